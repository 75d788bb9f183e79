"""The `ppo`, `shaping`, `teacher` and `league` tables of a recipe. docs/training.md explains each key.

These defaults are part of the recipe format: a stored recipe must keep its meaning.
"""

from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import AfterValidator, Field, model_serializer, model_validator

from ...envs.core.runtime import MAX_SLOTS
from ...envs.support import Schema, key_name, one_of
from ..evaluation.arena import MAX_AGENTS

Share = Annotated[float, Field(ge=0, le=1)]
Weight = Annotated[float, Field(ge=0, le=100)]
Price = Annotated[float, Field(ge=-100, le=100)]


class PPOSettings(Schema):
    """Named as in Stable-Baselines3, where it has the setting."""

    slots: int = Field(default=1024, ge=1, le=MAX_SLOTS)
    n_steps: int = Field(default=32, ge=2, le=65_536)
    batch_size: int = Field(default=2048, ge=2, le=2**24)
    n_epochs: int = Field(default=2, ge=1, le=100)
    learning_rate: float = Field(default=2e-3, gt=0, le=1)
    optimizer: Annotated[str, one_of("optimizer", ("adam", "muon"))] = "adam"
    gamma: Share = 0.998
    gae_lambda: Share = 0.9
    clip_range: float = Field(default=0.2, gt=0, le=10)
    ent_coef: Weight = 0.005
    barrier_coef: Weight = 0.0
    prediction_coef: Weight = 1.0
    forecast_coef: Weight = 1.0
    vf_coef: Weight = 0.5
    max_grad_norm: float = Field(default=0.5, gt=0, le=1000)
    skip_forced: bool = False
    # These three fall in a straight line, to this share of where they started.
    final_learning_rate_share: Share = 0.0
    final_exploration_share: Share = 1.0
    final_shaping_share: Share = 1.0


class ShapingTerm(Schema):
    """A reward for a figure or an observation field. A list counts as the sum of its values."""

    field: Annotated[str, AfterValidator(key_name)] | None = None  # by default, the term's own name
    rise: Price = 0.0  # for each unit that it rises by
    level: Price = 0.0  # at every step, for each unit that it then stands above `baseline`
    baseline: float = 0.0
    at_most: float | None = None  # a higher value counts as this
    until: float | None = Field(default=None, gt=0, le=1)  # the share of the run by which the term has faded

    @model_validator(mode="before")
    @classmethod
    def _a_number_pays_for_the_rise(cls, data: object) -> object:
        return data if isinstance(data, Mapping | cls) else {"rise": data}

    @model_serializer(mode="wrap")
    def _as_a_number_if_it_can_be(self, dump: Any) -> Any:
        """A sweep names its folders by a digest of this, which must not change for a released recipe."""
        return self.rise if vars(self) == vars(ShapingTerm(rise=self.rise)) else dump(self)


class TeacherSettings(Schema):
    """An agent whose choices the learner is also trained to copy, with a weight that fades."""

    agent: str
    weight: Weight = 1.0
    until: float = Field(default=0.1, gt=0, le=1)  # the share of the run
    learning_rate: Share = 0.0  # added to PPO's meanwhile: copying is far less noisy than learning from results
    lasting_weight: Weight = 0.0  # keeps rare habits alive, which noise would otherwise wear away


class LeagueSettings(Schema):
    """Who plays the other seats of a multi-player game."""

    opponents: Annotated[tuple[str, ...], Field(max_length=MAX_AGENTS)] = ()
    past_selves: int = Field(default=20, ge=0, le=1000)
    on_call: int = Field(default=3, ge=1, le=1000)
    latest_share: Share = 0.3
