"""The `shaping` and `league` tables of a recipe. docs/reference/recipes.md shows each field's text.

These defaults are part of the recipe format: a stored recipe must keep its meaning.
"""

from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import AfterValidator, Field, model_serializer, model_validator

from ...envs.support import PlainKeys, Schema, key_name
from ...evaluation.matches import MAX_AGENTS

Share = Annotated[float, Field(ge=0, le=1)]
Price = Annotated[float, Field(ge=-100, le=100)]


class ShapingTerm(Schema):
    """A reward for a figure or an observation field. A list counts as the sum of its values."""

    field: Annotated[str, AfterValidator(key_name)] | None = None
    """The figure or observation field to reward. By default, the entry's own name. A list counts as the sum of its
    values, and `owned[2]` picks one of them."""
    rise: Price = 0.0
    """The reward for each unit by which the value rises."""
    level: Price = 0.0
    """The reward at every step, for each unit by which the value is then above `baseline`."""
    baseline: float = 0.0
    """The value at which `level` pays nothing."""
    at_most: float | None = None
    """A higher value counts as this one."""
    until: float | None = Field(default=None, gt=0, le=1)
    """The fraction of the run by which the entry has faded to 0. Without it, the entry follows
    `ppo.final_shaping_share`."""

    @model_validator(mode="before")
    @classmethod
    def _a_number_pays_for_the_rise(cls, data: object) -> object:
        return data if isinstance(data, Mapping | cls) else {"rise": data}

    @model_serializer(mode="wrap")
    def _as_a_number_if_it_can_be(self, dump: Any) -> Any:
        """A sweep names its folders by a digest of this, which must not change for a released recipe."""
        return self.rise if vars(self) == vars(ShapingTerm(rise=self.rise)) else dump(self)


ShapingTerms = Annotated[dict[str, ShapingTerm], PlainKeys]


class ShapingTable(Schema):
    shaping: ShapingTerms


class LeagueSettings(Schema):
    """Who plays the other seats of a multi-player game."""

    opponents: Annotated[tuple[str, ...], Field(max_length=MAX_AGENTS)] = ()
    """Fixed agents to train against."""
    past_selves: int = Field(default=20, ge=0, le=1000)
    """How many snapshots of the learner join the league, at even intervals over the run."""
    on_call: int = Field(default=3, ge=1, le=1000)
    """How many of those snapshots are in play at a time. With few, each plays in large batches, which is faster."""
    latest_share: Share = 0.3
    """The fraction of the other seats that the current policy plays. The fixed agents and snapshots share the rest."""
    every_seat: bool = False
    """Whether to learn from those seats of the current policy too. `steps` then counts their decisions as well."""
