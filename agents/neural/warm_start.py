"""Starting one network from another's weights, even from another game: inputs and actions are matched by name."""

import numpy as np
import torch

from ...envs.core import Game, InputError, features_of, size_of
from .network import Network


def input_labels(game: Game) -> np.ndarray:
    """A name for each value of the observation."""
    labels = np.empty(size_of(game.observation), object)
    for feature in features_of(game.observation).values():
        for index, position in np.ndenumerate(feature.positions):
            labels[position] = f"{feature.name}{index}"
    return labels


def _named_axes(network: Network, game: Game) -> dict[str, dict[int, list[str]]]:
    """For each tensor, the names along those of its axes that run over inputs or actions."""
    trunk, last = network.trunk, len(list(network.policy.children())) - 1
    labels = input_labels(game)[: trunk.width]
    axes = {f"trunk.standardiser.{name}": {0: labels.tolist()} for name in ("mean", "variance")}
    axes |= {f"policy.{last}.{name}": {0: game.action_names} for name in ("weight", "bias")}
    if trunk.forecaster:
        flags = range(trunk.forecaster.out_features // len(game.actions))
        forecasts = [f"{action} {flag}" for action in game.action_names for flag in flags]
        axes |= {f"trunk.forecaster.{name}": {0: forecasts} for name in ("weight", "bias")}
    readers = {}
    if trunk.pointer:
        readers = {"trunk.pointer.entry": labels[trunk.pointer.items.positions[0]]}
        readers["trunk.pointer.context"] = labels[trunk.pointer.items.outside_positions]
    elif not trunk.per_item:
        readers = dict.fromkeys(["trunk.layers"] if len(trunk.layers) else ["policy", "value"], labels)
    for reader, names in readers.items():
        axes.setdefault(f"{reader}.0.weight", {})[1] = names.tolist()
    return axes


def _named_shape(item: tuple[str, torch.Tensor]) -> tuple[str, torch.Size]:
    return item[0], item[1].shape


@torch.no_grad()
def warm_start(source: Network, source_game: Game, target: Network, target_game: Game) -> None:
    """Copy weights into `target`. New inputs and actions get zero weights, so the old ones keep their logits."""
    architecture = source.trunk.architecture
    if not architecture.fits(target.trunk.architecture):
        theirs = architecture.model_dump_json(exclude_none=True)
        raise InputError(f"start.agent has other layers than the recipe's network. Its own are {theirs}.")
    if (architecture.per_item or architecture.custom) and source_game.encoding != target_game.encoding:
        kind = "custom" if architecture.custom else "per_item"
        raise InputError(f"start.agent plays another game, and {kind} layers cannot be carried over to this one.")
    old, new = source.state_dict(), target.state_dict()
    old_axes, new_axes = _named_axes(source, source_game), _named_axes(target, target_game)
    if architecture.custom and [*map(_named_shape, old.items())] != [*map(_named_shape, new.items())]:
        raise InputError("start.agent has other layers than network.custom.")
    for name, wanted in new.items():
        given = old[name].to(wanted.device)
        for axis, names in new_axes.get(name, {}).items():
            places = {label: place for place, label in enumerate(old_axes[name][axis])}
            known = [place for place, label in enumerate(names) if label in places]
            shape = (*given.shape[:axis], len(names), *given.shape[axis + 1 :])
            wider = given.new_ones(shape) if name.endswith("variance") else given.new_zeros(shape)
            wider.movedim(axis, 0)[known] = given.movedim(axis, 0)[[places[names[place]] for place in known]]
            given = wider
        wanted.copy_(given)
