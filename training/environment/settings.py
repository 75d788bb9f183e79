"""The `shaping` and `league` tables of a recipe. docs/how-to/training.md explains each key.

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


ShapingTerms = Annotated[dict[str, ShapingTerm], PlainKeys]


class ShapingTable(Schema):
    shaping: ShapingTerms


class LeagueSettings(Schema):
    """Who plays the other seats of a multi-player game."""

    opponents: Annotated[tuple[str, ...], Field(max_length=MAX_AGENTS)] = ()
    past_selves: int = Field(default=20, ge=0, le=1000)
    on_call: int = Field(default=3, ge=1, le=1000)
    latest_share: Share = 0.3
    every_seat: bool = False
