"""The policy and value network."""

import copy
from typing import Any, NamedTuple, Self

import numpy as np
import torch
from torch import Tensor, nn

from ...envs.core import Game, InputError, size_of
from ..architecture import Architecture, forecast_positions, item_positions
from ..tensor_file import Arrays
from .layers import hidden_layers, layers_with_memory, run_heads, transposed
from .memory import Carry, read_layers
from .per_item import PerItemLayers
from .pointer import PointerLayers
from .standardiser import Standardiser, write_bfloat16


class TrunkOutputs(NamedTuple):
    features: Tensor
    predictions: Tensor | None = None  # log-probabilities
    keys: Any = None  # of the items that are also actions
    states: Tensor | None = None


class Trunk(nn.Module):
    """The layers that policy and value share. Stable-Baselines3 takes it as a features extractor."""

    game: Game | None = None  # a pickle of version 1 names none
    width: int | None = None  # how much of the observation it reads
    state_size = 0  # how many numbers one seat's memory holds

    def __init__(self, _space: object, game: Game, architecture: Architecture) -> None:
        super().__init__()
        self.game, self.architecture = game, architecture
        game, per_item = architecture.as_read(game), architecture.per_item
        self.width = inputs = size_of(game.observation)
        alike = item_positions(game, per_item.field, per_item.also) if per_item and per_item.symmetric else None
        self.standardiser = Standardiser(inputs, alike) if architecture.standardise else nn.Identity()
        self.per_item = PerItemLayers(game, architecture, per_item) if per_item else None

        def stack(widths: tuple[int, ...]) -> nn.Sequential:
            return nn.Sequential(*hidden_layers(widths, architecture))

        self.pointer = PointerLayers(game, architecture.pointer, stack) if architecture.pointer else None
        first = self.per_item or self.pointer
        widths = (first.width if first else inputs, *architecture.shared)
        self.layers, self.memory, last = layers_with_memory(
            widths, architecture, 0 if per_item else architecture.memory
        )
        self.features_dim = last
        self.state_size = architecture.memory * (len(item_positions(game, per_item.field)) if per_item else 1)
        key_width = first.key_width if first else 0
        self.query = nn.Linear(last, key_width) if key_width else None
        forecasts = len(game.actions) * len(forecast_positions(game, architecture))
        self.forecaster = nn.Linear(last, forecasts) if forecasts else None

    @torch.no_grad()
    def ignore(self, positions: np.ndarray) -> None:
        """Give no weight to these values of the observation, which lie outside any list that is read by item."""
        first: Any = self.pointer.context[0] if self.pointer else self.layers[0]
        columns = np.searchsorted(self.pointer.items.outside_positions, positions) if self.pointer else positions
        first.weight[:, columns.tolist()] = 0

    def inputs(self, observations: Tensor) -> Tensor:
        """Return what `read` takes: the part of the observations that the network reads, standardised."""
        return self.standardiser(observations[..., : self.width].float())

    def read(self, inputs: Tensor, carry: Carry | None = None) -> TrunkOutputs:
        """`inputs` are standardised observations."""
        keys = predictions = item_states = None
        if self.pointer:
            inputs, keys = self.pointer(inputs)
        elif self.per_item:
            inputs, keys, predictions, item_states = self.per_item(inputs, carry)
        features, states = read_layers(self.layers, getattr(self, "memory", None), inputs, carry)
        return TrunkOutputs(features, predictions, keys, item_states if states is None else states)

    def with_items(self, logits: Tensor, keys: Any, queries: Tensor) -> Tensor:
        """Add each item's score to its action's logit. `logits` and `queries` have a column for each observation."""
        items: Any = self.pointer or self.per_item
        margins = 0, 0, items.actions.start, logits.shape[0] - items.actions.stop
        return logits.add(nn.functional.pad(items.scores(keys, queries), margins), alpha=items.key_width**-0.5)

    def forward(self, observations: Tensor) -> Tensor:
        return self.read(self.inputs(observations)).features


class Outputs(NamedTuple):
    """In float32, whatever the layers compute in."""

    logits: Tensor
    values: Tensor
    predictions: Tensor | None
    features: Tensor  # the trunk's, in its own precision
    states: Tensor | None = None  # of the memory after each row, likewise


class Network(nn.Module):
    source_digest = ""  # of the file of a user's own class

    def __init__(self, trunk: Trunk, policy: nn.Module, value: nn.Module) -> None:
        super().__init__()
        self.trunk, self.policy, self.value = trunk, policy, value

    def load_weights(self, weights: Arrays, assign: bool = False) -> None:
        self.load_state_dict({name: torch.tensor(array) for name, array in weights.items()}, assign=assign)

    def copy(self, weights: Arrays | None = None) -> Self:
        """Return an independent network for playing, with `weights` if they are given."""
        twin = copy.deepcopy(self, {id(self.trunk.game): self.trunk.game})
        if weights is not None:
            twin.load_weights(weights)
        return twin.eval()

    @property
    def device(self) -> torch.device:
        return next(self.parameters()).device

    def inputs(self, observations: np.ndarray, out: Tensor | None = None) -> Tensor:
        """Return the standardised observations, which `forward` takes: in `out`, or else in float32."""
        if (width := self.trunk.width) and observations.shape[-1] < width:
            raise InputError(f"The network reads {width} values of an observation, not {observations.shape[-1]}.")
        if out is not None and out.dtype == torch.bfloat16 and out.is_cpu:
            return write_bfloat16(observations, self.trunk.standardiser, out)
        shareable = np.require(observations, requirements=["C", "W"])  # torch takes no reversed or read-only view
        inputs = self.trunk.inputs(torch.as_tensor(shareable, device=self.device))
        return inputs if out is None else out.copy_(inputs)

    def forward(self, inputs: Tensor, carry: Carry | None = None) -> Outputs:
        trunk: Any = self.trunk
        features, predictions, keys, states = trunk.read(inputs, carry)
        logits, values, *queries = run_heads([self.policy, self.value, *[trunk.query] * (keys is not None)], features)
        logits = logits.float() if keys is None else trunk.with_items(logits.float(), keys, *queries)
        return Outputs(transposed(logits), values.float().flatten(), predictions, features, states)

    def forecast(self, features: Tensor, actions: np.ndarray | Tensor) -> Tensor | None:
        """Return the logits of the `forecast` flags after `actions`, or None if the network forecasts nothing."""
        if not self.trunk.architecture.forecast:
            return None
        trunk: Any = self.trunk
        by_action = trunk.forecaster(features).unflatten(1, (len(trunk.game.actions), -1))
        return by_action[np.arange(len(actions)), actions].float()
