"""A fight's sum, in the same words before it and after."""

from typing import NamedTuple

from ...core import View


class Fight(NamedTuple):
    """The values of `rules.dungeon.fight_sum`, and the dice that the Monster has yet to add to its Health."""

    physical: int
    magic: int
    void_physical: int  # from Starter cards, or what the Monster is Immune to
    void_magic: int
    immune: int
    armor: int
    magic_resistance: int
    unbeatable: int
    dealt: int  # by the party, earlier in this round
    attack: int
    health: int
    dice: int = 0

    @property
    def wins(self) -> bool:
        return self.attack >= self.health and not self.unbeatable

    @property
    def target(self) -> str:
        return f"{self.health}" + f" + {self.dice}d6" * (self.dice > 0)

    @property
    def verdict(self) -> str:
        if self.unbeatable:
            return "it cannot be beaten"
        spare = self.attack - self.health
        if spare < self.dice:
            return f"{self.dice - spare} short" + " or more" * (self.dice > 0)
        return "a win" if spare >= 6 * self.dice else f"a win if it rolls {spare} or less"

    def in_full(self) -> str:
        """Such as "7 Attack less 2 Armor = 5, against 7 Health"."""
        if self.unbeatable:
            return f"{self.physical + self.magic} Attack, but without what is Required against it"
        kinds = (
            (self.physical, "Attack", self.void_physical, self.armor, "Armor"),
            (self.magic, "magic Attack", self.void_magic, self.magic_resistance, "Magic Resistance"),
        )
        terms = [self._term(*kind) for kind in kinds if kind[0]] or ["0 Attack"]
        terms += [f"{self.dealt} dealt by the party"] * (self.dealt > 0)
        is_plain = len(terms) == 1 and self.attack == self.physical + self.magic
        return ", plus ".join(terms) + f" = {self.attack}" * (not is_plain) + f", against {self.target} Health"

    def _term(self, attack: int, kind: str, void: int, defence: int, shield: str) -> str:
        cuts = [f"{void} {'that it is Immune to' if self.immune else 'from Starter cards'}"] * (void > 0)
        if defence > attack - void > 0:
            return " less ".join([f"{attack} {kind}", *cuts]) + f" stopped by {defence} {shield}"
        cuts += [f"{defence} {shield}"] * (0 < defence <= attack - void)
        return f"{attack} {kind}" + f" less {' and '.join(cuts)}" * bool(cuts)

    def in_short(self) -> str:
        """Such as "7 less 2 Armor = 5, against 7"."""
        brought, void = self.physical + self.magic, self.void_physical + self.void_magic
        stopped = brought + self.dealt - self.attack
        causes = [(void, "Immune" if self.immune else "Starter"), (self.armor * bool(self.physical), "Armor")]
        causes = [one for one in (*causes, (self.magic_resistance * bool(self.magic), "Resistance")) if one[0]]
        steps = f" less {stopped} stopped" * (stopped > 0)
        if len(causes) == 1 and not self.unbeatable:
            [(amount, cause)] = causes
            steps = f" less {amount} {cause}" if stopped in (amount, brought) else f" less {stopped} for {cause}"
        steps += f" + {self.dealt} dealt" * (self.dealt > 0)
        return (
            f"{brought}{steps} = {self.attack}, against {self.target}" if steps else f"{brought} against {self.target}"
        )


def fight_in(room: View) -> Fight | None:
    """What the cards in play would do to the Monster in `room`, while their Champion is on the way to a fight."""
    return Fight(**room["fight"]) if room["fight"] else None
