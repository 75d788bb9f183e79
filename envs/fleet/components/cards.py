"""A unit card in a components file."""

import re
from typing import Annotated, Self

from pydantic import AfterValidator, Field, model_validator

from ...core import Entry, InputError, Name, fields_of
from ...support import Schema, one_of
from ..rules.dice import DAMAGE_DICE
from ..vocabulary import Aspect, Damage, Hull, Remleit, Stat
from .kit import ARMS, MAX_SPEED, TABLE_ROWS, Tags

TAG_NAMES = tuple(field.name.replace("_", "-") for field in fields_of(Tags))
MOST_DICE = 99


def read_dice(expression: str) -> tuple[int, int, int]:
    """Read a dice expression (R1, R5) as count, sides and bonus: `3d8+20` is (3, 8, 20)."""
    parts = re.fullmatch(r"([0-9]{1,2})d([0-9]{1,3})([+-][0-9]{1,4})?", expression.replace(" ", "").lower())
    if not parts or int(parts[1]) == 0:
        raise InputError(f"{expression!r:.40} is not a dice expression. Write 1 to {MOST_DICE} dice as 3d8 or 3d8+20.")
    if int(parts[2]) not in DAMAGE_DICE:
        raise InputError(f"There is no d{parts[2]} for damage. Use {', '.join(f'd{sides}' for sides in DAMAGE_DICE)}.")
    return int(parts[1]), int(parts[2]), int(parts[3] or 0)


def _checked_dice(expression: str) -> str:
    read_dice(expression)
    return expression


DiceText = Annotated[str, AfterValidator(_checked_dice)]
StatName = Annotated[str, one_of("stat", Stat.names())]
StatValue = Annotated[int, Field(ge=0, le=40)]
Few = Annotated[int, Field(ge=0, le=10)]
Amount = Annotated[int, Field(ge=0, le=20_000)]
Shift = Annotated[int, Field(ge=-2000, le=2000)]


class WeaponEntry(Schema):
    name: Name
    damage: DiceText
    type: Annotated[str, one_of("damage type", Damage.names())]
    range: int = Field(ge=1, le=10)
    attacks: int = Field(default=1, ge=1, le=10)
    cooldown: Few = 0
    ammunition: Few = 0
    pips: Few = 0
    needs: Annotated[dict[StatName, StatValue], Field(max_length=1)] = Field(default_factory=dict)
    sochair: bool = False
    special: bool = False
    jams: bool = False

    @model_validator(mode="after")
    def _a_sochair_costs_a_pip(self) -> Self:
        if self.sochair and self.pips != 1:
            raise InputError("pips: a Sochair costs 1 Pip.")
        return self


class RowEntry(Schema):
    lowest: int = Field(ge=1, le=200)
    damage: Shift = 0
    area: int = Field(default=0, ge=-2, le=2)
    countdown: int = Field(default=0, ge=-2, le=2)
    dc: int = Field(default=0, ge=-20, le=20)


def _rising(rows: tuple[RowEntry, ...]) -> tuple[RowEntry, ...]:
    lowest = [row.lowest for row in rows]
    if rows and (lowest[0] != 1 or lowest != sorted(set(lowest))):
        raise InputError("The rows' `lowest` must start at 1 and rise.")
    return rows


Rows = Annotated[tuple[RowEntry, ...], Field(max_length=TABLE_ROWS), AfterValidator(_rising)]


class SequenceEntry(Schema):
    name: Name
    damage: DiceText
    pips: Few
    area: int = Field(ge=0, le=3)
    countdown: int = Field(ge=0, le=2)
    save: StatName
    dc: int = Field(ge=1, le=60)
    planning: Annotated[Rows, Field(min_length=1)]
    permutations: Annotated[Rows, Field(min_length=1)]
    perfunction: Rows = ()

    @property
    def tables(self) -> tuple[tuple[RowEntry, ...], ...]:
        return (self.planning, self.permutations, self.perfunction)


class RemleitEntry(Schema):
    goal: Annotated[str, one_of("goal", Remleit.names()[1:])]
    stat: StatName
    amount: Few
    damage: Annotated[int, Field(ge=0, le=2000)] = 0


class UnitEntry(Entry):
    name: Name
    hull: Annotated[str, one_of("hull", Hull.names())]
    copies: int = Field(default=1, ge=1, le=100)
    tags: tuple[Annotated[str, one_of("tag", TAG_NAMES)], ...] = ()
    stats: dict[StatName, StatValue] = Field(default_factory=dict)  # 10 unless given
    hp: Annotated[Amount, Field(ge=1)]
    armor: Amount = 0
    shields: Amount = 0
    dr: dict[Annotated[str, one_of("damage type", ("all", *Damage.names()))], StatValue] = Field(default_factory=dict)
    speed: int = Field(ge=0, le=MAX_SPEED)
    pips: Few = 0
    price: Amount = 0
    prize: Few = 0
    loot: Amount = 0
    deployment_cost: Amount = 0
    mercenary_slots: Few = 0
    fund: Amount = 0
    throw: Annotated[int, Field(ge=0, le=MAX_SPEED)] | None = None
    attach_dc: Annotated[int, Field(ge=1, le=60)] | None = None
    aspect: Annotated[str, one_of("aspect", Aspect.names())] | None = None
    remleit: RemleitEntry | None = None
    weapons: Annotated[tuple[WeaponEntry, ...], Field(max_length=ARMS)] = ()
    sequences: Annotated[tuple[SequenceEntry, ...], Field(max_length=ARMS)] = ()

    @model_validator(mode="after")
    def _nothing_resists_universal_damage_by_name(self) -> Self:
        if "universal" in self.dr:
            raise InputError("dr: there is no DR against Universal damage alone. Use `all`.")
        return self

    @model_validator(mode="after")
    def _can_pay_for_its_arms(self) -> Self:
        for field, arms in (("weapons", self.weapons), ("sequences", self.sequences)):
            for arm in arms:
                if arm.pips > self.pips:
                    raise InputError(f"{field}[{arm.name}].pips: it costs {arm.pips}, and the unit holds {self.pips}.")
        return self

    def stat(self, name: str) -> int:
        return self.stats.get(name, 10)

    @property
    def is_vip(self) -> bool:
        """Whether it starts aboard or in reserve, and not on the map."""
        return "command" not in self.tags and ("maven" in self.tags or "vip" in self.tags)
