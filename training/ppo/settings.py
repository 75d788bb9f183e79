"""The `ppo`, `schedule` and `teacher` tables of a recipe. docs/how-to/training.md explains each key.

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
    n_steps: int = Field(default=32, ge=2, le=65_536)
    batch_size: int = Field(default=2048, ge=2, le=2**24)
    n_epochs: int = Field(default=2, ge=1, le=100)
    learning_rate: float = Field(default=2e-3, gt=0, le=1)
    optimizer: Optimizer = "adam"
    gamma: Share = 0.998
    gae_lambda: Share = 0.9
    clip_range: float = Field(default=0.2, gt=0, le=10)
    ent_coef: Weight = 0.005
    barrier_coef: Weight = 0.0
    magnet_coef: Weight = 0.0
    magnet_rate: Share = 0.02
    prediction_coef: Weight = 1.0
    forecast_coef: Weight = 1.0
    vf_coef: Weight = 0.5
    max_grad_norm: float = Field(default=0.5, gt=0, le=1000)
    kept_share: KeptShare = 1.0
    skip_forced: bool = False
    # These three fall in a straight line, to this share of where they started.
    final_learning_rate_share: Share = 0.0
    final_exploration_share: Share = 1.0
    final_shaping_share: Share = 1.0

    def model_arguments(self) -> dict[str, Any]:
        """Return those that `PPO` takes. The others describe the environment and the schedules."""
        return {key: value for key, value in self if key not in ("slots", "skip_forced") and "final_" not in key}


def check_kept_share(kept_share: float, has_memory: bool, key: str = "kept_share") -> None:
    if has_memory and kept_share < 1:
        raise InputError(f"network.memory learns from whole sequences of steps. Set {key} to 1.")


class SchedulePoint(Schema):
    """What some settings have become at the share `at` of the run. They go from point to point in straight lines."""

    at: Share
    learning_rate_share: Weight | None = None
    exploration_share: Weight | None = None
    shaping_share: Weight | None = None
    gamma: Share | None = None
    gae_lambda: Share | None = None
    magnet_coef: Weight | None = None
    latest_share: Share | None = None

    @model_validator(mode="after")
    def _starts_where_the_recipe_says(self) -> Self:
        homes = {"gamma": "ppo", "gae_lambda": "ppo", "magnet_coef": "ppo", "latest_share": "league"}
        for name, table in homes.items():
            if self.at == 0 and getattr(self, name) is not None:
                raise InputError(f"{name} starts at {table}.{name}. Set that, and take it out of the point at 0.")
        return self


def _check_order(points: tuple[SchedulePoint, ...]) -> tuple[SchedulePoint, ...]:
    if any(earlier.at >= later.at for earlier, later in pairwise(points)):
        raise InputError("Give the points in rising order of `at`, each `at` once.")
    return points


SchedulePoints = Annotated[tuple[SchedulePoint, ...], Field(max_length=64), AfterValidator(_check_order)]


class TeacherSettings(Schema):
    """An agent whose choices the learner is also trained to copy, with a weight that fades."""

    agent: str
    weight: Weight = 1.0
    until: float = Field(default=0.1, gt=0, le=1)  # the share of the run
    learning_rate: Share = 0.0  # added to PPO's meanwhile: copying is far less noisy than learning from results
    lasting_weight: Weight = 0.0  # keeps rare habits alive, which noise would otherwise wear away
