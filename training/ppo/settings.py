"""The `ppo`, `schedule` and `teacher` tables of a recipe. docs/reference/recipes.md shows each field's text.

These defaults are part of the recipe format: a stored recipe must keep its meaning.
"""

from itertools import pairwise
from typing import Annotated, Any, Self

from pydantic import AfterValidator, Field, model_validator

from ...envs.core.runtime import MAX_SLOTS
from ...envs.support import InputError, Schema, one_of
from ..environment.settings import Share

LONG_UPDATE = 16  # gradient steps; fewer seldom use up the clip range, so a stale rollout needs no proximal pass

Weight = Annotated[float, Field(ge=0, le=100)]
KeptShare = Annotated[float, Field(ge=0.01, le=1)]
Optimizer = Annotated[str, one_of("optimizer", ("adam", "muon"))]


class PPOSettings(Schema):
    """Named as in Stable-Baselines3, where it has the setting."""

    slots: int = Field(default=1024, ge=1, le=MAX_SLOTS)
    """The number of games played in parallel. `ppo.n_envs` is another name for it."""
    n_steps: int = Field(default=32, ge=2, le=65_536)
    """The number of steps that each of those games adds to a rollout."""
    batch_size: int = Field(default=2048, ge=2, le=2**24)
    """The number of steps in a minibatch."""
    n_epochs: int = Field(default=2, ge=1, le=100)
    """The number of passes over each rollout."""
    learning_rate: float = Field(default=2e-3, gt=0, le=1)
    """The learning rate at the start of the run."""
    optimizer: Optimizer = "adam"
    """`muon` uses Muon for the hidden layers' weights, and Adam for the rest. Give it about twice the learning rate."""
    gamma: Share = 0.998
    """The discount factor."""
    gae_lambda: Share = 0.9
    """The lambda of generalised advantage estimation (GAE)."""
    clip_range: float = Field(default=0.2, gt=0, le=10)
    """The clipping range of the probability ratio."""
    ent_coef: Weight = 0.005
    """The weight of the entropy bonus."""
    barrier_coef: Weight = 0.0
    """The weight of a log-barrier bonus: the mean log-probability of the legal actions. Unlike the entropy bonus, it
    brings back an action whose probability is almost 0."""
    magnet_coef: Weight = 0.0
    """The weight of the KL divergence from the magnet, a moving average of the network. It steadies self-play."""
    magnet_rate: Share = 0.02
    """How far the magnet moves toward the network after each update."""
    prediction_coef: Weight = 1.0
    """The weight of the auxiliary loss of `network.per_item.predict`."""
    forecast_coef: Weight = 1.0
    """The weight of the auxiliary loss of `network.forecast`."""
    vf_coef: Weight = 0.5
    """The weight of the value loss."""
    max_grad_norm: float = Field(default=0.5, gt=0, le=1000)
    """The gradient is clipped to this norm."""
    kept_share: KeptShare = 1.0
    """The fraction of each rollout to learn from: the steps with the largest absolute advantages. 0.5 halves the cost
    of an update. A value below 1 rules out `network.memory`, and workers then never overlap."""
    skip_forced: bool = False
    """Whether a move with only one legal action is played automatically. It then does not count as a step."""
    final_learning_rate_share: Share = 0.0
    """The learning rate falls linearly to this fraction of its initial value."""
    final_exploration_share: Share = 1.0
    """`ent_coef` and `barrier_coef` fall linearly to this fraction of their initial values."""
    final_shaping_share: Share = 1.0
    """Shaping rewards fall linearly to this fraction of their initial values."""

    def model_arguments(self) -> dict[str, Any]:
        """Return those that `PPO` takes. The others describe the environment and the schedules."""
        return {key: value for key, value in self if key not in ("slots", "skip_forced") and "final_" not in key}


def check_kept_share(kept_share: float, has_memory: bool, key: str = "kept_share") -> None:
    if has_memory and kept_share < 1:
        raise InputError(f"network.memory learns from whole sequences of steps. Set {key} to 1.")


class SchedulePoint(Schema):
    """What some settings have become at the share `at` of the run. They go from point to point in straight lines."""

    at: Share
    """Where the point lies, as a fraction of the run. Give the points in rising order. For all but the learning rate
    and exploration, it is a fraction of `fade_steps`."""
    learning_rate_share: Weight | None = None
    """A factor on `ppo.learning_rate`. After its last point, it moves on to `ppo.final_learning_rate_share`."""
    exploration_share: Weight | None = None
    """A factor on `ppo.ent_coef` and `ppo.barrier_coef`. After its last point, it moves on to
    `ppo.final_exploration_share`."""
    shaping_share: Weight | None = None
    """A factor on each shaping entry that has no `until`. After its last point, it moves on to
    `ppo.final_shaping_share`."""
    gamma: Share | None = None
    """The value of `ppo.gamma`. It stays constant after its last point."""
    gae_lambda: Share | None = None
    """The value of `ppo.gae_lambda`. It stays constant after its last point."""
    magnet_coef: Weight | None = None
    """The value of `ppo.magnet_coef`. It stays constant after its last point."""
    latest_share: Share | None = None
    """The value of `league.latest_share`. It stays constant after its last point."""

    @model_validator(mode="after")
    def _starts_where_the_recipe_says(self) -> Self:
        homes = {"gamma": "ppo", "gae_lambda": "ppo", "magnet_coef": "ppo", "latest_share": "league"}
        for name, table in homes.items():
            if self.at == 0 and getattr(self, name) is not None:
                raise InputError(f"{name} starts at {table}.{name}. Set that, and remove it from the point at 0.")
        return self


def _check_order(points: tuple[SchedulePoint, ...]) -> tuple[SchedulePoint, ...]:
    if any(earlier.at >= later.at for earlier, later in pairwise(points)):
        raise InputError("Give the points in rising order of `at`, each `at` once.")
    return points


SchedulePoints = Annotated[tuple[SchedulePoint, ...], Field(max_length=64), AfterValidator(_check_order)]


class TeacherSettings(Schema):
    """An agent whose choices the learner is also trained to copy, with a weight that fades."""

    agent: str
    """The agent to imitate. It is asked what it would do in the learner's own games."""
    weight: Weight = 1.0
    """The initial weight of the imitation loss."""
    until: float = Field(default=0.1, gt=0, le=1)
    """The fraction of the run by which that weight has faded to 0."""
    learning_rate: Share = 0.0
    """An addition to the learning rate, which fades over the same time. Imitation is far less noisy than learning
    from rewards, so it can take larger steps."""
    lasting_weight: Weight = 0.0
    """A further weight that fades over the whole run. It preserves rare habits, which noise would wear away."""
