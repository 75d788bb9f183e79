"""An agent that plays a network's policy."""

from collections.abc import Sequence
from importlib.metadata import entry_points
from typing import Any, cast

import numpy as np
import torch

from ...envs.core import Game, InputError, Variant, size_of
from ...envs.core.runtime import NOT_FORCED, Chooser, SeatMemory, StateBatch, forced_actions
from ...envs.support import pickled_as
from ..architecture import Architecture
from ..familiarity import TrainingVariant
from ..tensor_file import Arrays, weights_of
from .building import load_network
from .inference import Inference
from .memory import Carry
from .network import Network
from .sampling import pick_actions, probabilities_of
from .standalone import RecurrentStandalonePolicy, StandalonePolicy


class NeuralAgent:
    """An agent that plays by a neural network. It takes the most probable action if greedy, and otherwise samples one.

    A network with memory gives a `RecurrentNeuralAgent`.

    Example:
        >>> from clockwork_rl import agents, envs
        >>> agent, batch = agents.load_agent("pretrained", "cabal"), envs.make_batch("cabal", 4, seed=1)
        >>> probabilities, values = agent.policy(batch.observe(), batch.action_masks())
        >>> probabilities.shape, values.shape
        ((4, 23), (4,))
    """

    variant: Variant | None = None  # what it was loaded for; older pickles name none
    training_variants: Sequence[TrainingVariant] = ()
    _cached: Inference | None = None

    def __new__(cls, network: Network | None = None, *_args: Any, **_kwargs: Any) -> Any:
        return object.__new__(RecurrentNeuralAgent if network and network.trunk.state_size else cls)

    def __init__(
        self, network: Network, greedy: bool, variant: Variant | None = None, learned: Sequence[TrainingVariant] = ()
    ) -> None:
        self.network, self.greedy, self.variant, self.training_variants = network, greedy, variant, learned

    @classmethod
    def playing(cls, variant: Variant, network: Network, learned: Sequence[TrainingVariant] = ()) -> "NeuralAgent":
        """Greedy in a solo or co-operative game. Against opponents, a policy may need to mix its moves."""
        return cls(network, not variant.has_rivals, variant, learned)

    def __reduce_ex__(self, protocol: Any) -> Any:
        trunk = self.network.trunk
        if trunk.game is None:
            self._cached = None
            return super().__reduce_ex__(protocol)
        architecture, weights = trunk.architecture.model_dump(mode="json"), weights_of(self.network)
        arguments = trunk.game, architecture, weights, self.greedy, self.variant, self.training_variants
        return pickled_as("neural-agent", *arguments)

    def act(self, observations: np.ndarray, masks: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        """Return an action for each row.

        Args:
            observations: One observation, or a row for each, as the environments give them.
            masks: Their action masks.
            rng: The source of random numbers for sampling.
        """
        if np.ndim(observations) == 1:
            return self.act(np.asarray(observations)[None], np.asarray(masks)[None], rng)[0]
        observations, legal = np.asarray(observations), np.asarray(masks) != 0
        if len(legal) == len(observations) == 1 and np.count_nonzero(legal) > 1:
            return pick_actions(self._logits(observations), legal, self.greedy, rng)
        actions = forced_actions(legal)
        if (open_choices := np.flatnonzero(actions == NOT_FORCED)).size:
            are_all = open_choices.size == len(legal) == len(observations)
            rows = slice(None) if are_all else open_choices  # a slice spares a copy
            actions[rows] = pick_actions(self._logits(observations[rows]), legal[rows], self.greedy, rng)
        return actions

    def chooser_for(self, batch: StateBatch) -> Chooser:
        def choose(rng: np.random.Generator) -> int:
            if len(legal := batch.single.mask.nonzero()[0]) == 1:
                return legal.item()
            logits = self._logits(batch.single.observe(batch.to_act.item())[None])
            return pick_actions(logits, batch.masks, self.greedy, rng).item()

        return choose

    def policy(self, observations: np.ndarray, masks: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return each action's probability, and the value estimate.

        Args:
            observations: One observation, or a row for each, as the environments give them.
            masks: Their action masks. An illegal action has probability 0.

        Raises:
            InputError: The shapes are not the game's.
        """
        observations, masks = np.array(observations, np.float32), np.asarray(masks)
        if observations.ndim == 1:
            probabilities, values = self.policy(observations[None], masks[None])
            return probabilities[0], values[0]
        if game := self.network.trunk.game:
            _check_shapes(game, observations, masks)
        logits, values = self._inference(observations, with_values=True)
        return probabilities_of(logits, masks != 0), values

    def to_torch(self) -> StandalonePolicy:
        """Return a copy of the network that does what `policy` does, on tensors. `torch.export` accepts it."""
        return StandalonePolicy(self.network.copy().cpu()).eval()

    def to_sb3(self, env: Any = None, **settings: Any) -> Any:
        """Return a `training.PPO` that starts from a copy of these weights.

        Args:
            env: From `training.make_vec_env`. By default 256 games, with the options that the agent was loaded with.
            **settings: Arguments of `training.PPO`. Those left out get values that suit fine-tuning.
        """
        # Agents know no algorithm. The installed package names one, under this entry point.
        for converter in entry_points(group="clockwork_rl.converters", name="sb3"):
            return converter.load()(self, env, settings)
        raise InputError("This installation of clockwork-rl is out of date. In the checkout, run pip install -e .")

    @property
    def _inference(self) -> Inference:
        if not (self._cached and self._cached.is_for(self.network)):
            self._cached = Inference(self.network)
        return self._cached

    def _logits(self, observations: np.ndarray) -> np.ndarray:
        return self._inference(observations)[0]


class RecurrentNeuralAgent(NeuralAgent):
    """Plays a network with memory. Each seat of each game has its own state, which a forced move leaves as it was."""

    def __init__(self, network: Network, *args: Any, **kwargs: Any) -> None:
        super().__init__(network, *args, **kwargs)
        self.seat_memory = SeatMemory(network.trunk.state_size)

    def __reduce_ex__(self, protocol: Any) -> Any:
        return (*super().__reduce_ex__(protocol), {"seat_memory": self.seat_memory})

    def act(self, observations: np.ndarray, masks: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        raise InputError(
            "This agent has memory, so it must know which game it is in. Use your environment's ask(agent), or "
            "act_with_memory, or keep the states yourself with policy(observations, masks, states)."
        )

    def act_with_memory(
        self, observations: np.ndarray, masks: np.ndarray, rng: np.random.Generator, game_ids: np.ndarray,
        first_moves: np.ndarray,
    ) -> np.ndarray:  # fmt: skip
        """Return an action for each row, and update that row's state. Use it in place of `act`.

        Args:
            observations: A row for each decision, as the environments give them.
            masks: Their action masks.
            rng: The source of random numbers for sampling.
            game_ids: A small whole number for each row, which is different for each seat of each game in progress.
            first_moves: True where the row is that seat's first decision, so that its state starts afresh.
        """
        legal, game_ids = np.asarray(masks) != 0, np.asarray(game_ids)
        actions, states = forced_actions(legal), self.seat_memory.states_for(game_ids)
        states[game_ids[np.asarray(first_moves, np.bool_)]] = 0
        if (rows := np.flatnonzero(actions == NOT_FORCED)).size:
            carry = Carry(torch.as_tensor(states[game_ids[rows]], device=self.network.device))
            with self._inference.in_torch(len(rows)):
                logits, *_, after = self.network(self.network.inputs(np.asarray(observations)[rows]), carry)
            states[game_ids[rows]] = after.cpu().numpy()
            actions[rows] = pick_actions(logits.cpu().numpy(), legal[rows], self.greedy, rng)
        return actions

    def policy(  # pyright: ignore[reportIncompatibleMethodOverride]
        self, observations: np.ndarray, masks: np.ndarray, states: np.ndarray | None = None
    ) -> tuple[np.ndarray, ...]:
        """Return each action's probability, the value estimate, and the states for each seat's next decision.

        Args:
            observations: One observation, or a row for each, as the environments give them.
            masks: Their action masks. An illegal action has probability 0.
            states: What the same seats' last decisions returned. At a game's first, None or a row of zeros.

        Raises:
            InputError: The shapes are not the game's and the network's.
        """
        observations, masks = np.array(observations, np.float32), np.array(masks, np.float32)
        shape = (*observations.shape[:-1], self.network.trunk.state_size)
        states = np.zeros(shape, np.float32) if states is None else np.array(states, np.float32)
        if states.shape != shape:
            raise InputError(f"These observations need states of shape {shape}, not {states.shape}.")
        if observations.ndim == 1:
            return tuple(rows[0] for rows in self.policy(observations[None], masks[None], states[None]))
        _check_shapes(cast(Game, self.network.trunk.game), observations, masks)
        inputs = (torch.as_tensor(array, device=self.network.device) for array in (observations, masks, states))
        with self._inference.in_torch(len(observations)):
            return tuple(output.cpu().numpy() for output in RecurrentStandalonePolicy(self.network)(*inputs))

    def to_torch(self) -> RecurrentStandalonePolicy:
        """Return a copy of the network that does what `policy` does, on tensors. It always needs `states`."""
        return RecurrentStandalonePolicy(self.network.copy().cpu()).eval()


def _check_shapes(game: Game, observations: np.ndarray, masks: np.ndarray) -> None:
    wanted = [(*observations.shape[:1], size_of(game.observation)), (*observations.shape[:1], len(game.actions))]
    if [observations.shape, masks.shape] != wanted:
        raise InputError(
            f"{game.name} needs observations of shape {wanted[0]} and masks of shape {wanted[1]}, "
            f"not {observations.shape} and {masks.shape}."
        )


def stored_agent(
    game: Game, architecture: dict[str, Any], weights: Arrays, greedy: bool, variant: Variant | None = None,
    learned: Sequence[TrainingVariant] = (),
) -> NeuralAgent:  # fmt: skip
    """Rebuild a pickled agent."""
    network = load_network(game, Architecture.parse(architecture, "network"), weights)
    return NeuralAgent(network, greedy, variant, learned)
