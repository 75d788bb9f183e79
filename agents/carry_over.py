"""Starting one network from another's weights, even from another game: inputs and actions are matched by name."""

from collections.abc import Sequence

import numpy as np
import torch

from ..envs.core import Game, InputError
from ..envs.core.features import features_of, size_of
from .network import Network


def _labels(game: Game) -> np.ndarray:
    """A name for each value of the observation."""
    labels = np.empty(size_of(game.observation), object)
    for feature in features_of(game.observation).values():
        for index, position in np.ndenumerate(feature.positions):
            labels[position] = f"{feature.name}{index}"
    return labels


def _named_axes(network: Network, game: Game) -> dict[str, tuple[int, Sequence[str]]]:
    """For each tensor with an axis that runs over inputs or actions: that axis, and the names along it."""
    labels, pointer, last = _labels(game), network.trunk.pointer, len(list(network.policy.children())) - 1
    axes = {f"trunk.standardiser.{name}": (0, labels.tolist()) for name in ("mean", "variance")}
    axes |= {f"policy.{last}.{name}": (0, game.action_names) for name in ("weight", "bias")}
    if pointer:
        axes["trunk.pointer.entry.0.weight"] = (1, labels[pointer.item_positions].tolist())
        axes["trunk.pointer.context.0.weight"] = (1, labels[pointer.outside_positions].tolist())
    elif not network.trunk.per_item:
        readers = ["trunk.layers"] if len(network.trunk.layers) else ["policy", "value"]
        axes |= {f"{reader}.0.weight": (1, labels.tolist()) for reader in readers if f"{reader}.0.weight" not in axes}
    return dict(axes)


@torch.no_grad()
def carry_over(source: Network, source_game: Game, target: Network, target_game: Game) -> None:
    """New inputs start with no weight, so `target` first plays as `source` did wherever their actions are the same."""
    old, new = source.state_dict(), target.state_dict()
    old_axes, new_axes = _named_axes(source, source_game), _named_axes(target, target_game)
    for name in sorted(old.keys() | new.keys()):
        if name not in old or name not in new:
            raise InputError(f"start.agent has other layers than the recipe's network ({name}). Make them the same.")
        given, wanted = old[name].to(new[name].device), new[name]
        if name in new_axes:
            axis, names = new_axes[name]
            places = {label: place for place, label in enumerate(old_axes[name][1])}
            kept = [place for place, label in enumerate(names) if label in places]
            given, wanted = given.movedim(axis, 0)[[places[names[place]] for place in kept]], wanted.movedim(axis, 0)
            if axis == 1:
                wanted.zero_()
        else:
            kept = slice(None)
        if given.shape != wanted[kept].shape:
            raise InputError(f"start.agent has other widths than the recipe's network ({name}). Make them the same.")
        wanted[kept] = given
