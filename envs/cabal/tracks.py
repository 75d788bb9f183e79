"""Health, strength, knowledge and hours: gains, losses and prices."""

from ..core import EVERYONE, knock_out, report, rule
from .state import PARTS, Cabal, Kit, Prize, Tracks


@rule
def change(s: Cabal, kit: Kit, health: int = 0, strength: int = 0, knowledge: int = 0, hours: int = 0) -> None:
    """Tracks stop at 0 and at their limits. The game is lost the moment health or hours reach 0."""
    s.health = min(max(s.health + health, 0), kit.limits.health)
    s.strength = min(max(s.strength + strength, 0), kit.limits.strength)
    s.knowledge = min(max(s.knowledge + knowledge, 0), kit.limits.knowledge)
    s.hours = max(s.hours + hours, 0)
    if s.health == 0 or s.hours == 0:
        knock_out(s, 0)


@rule
def tracks_of(s: Cabal) -> tuple[int, int, int, int]:
    return s.health, s.strength, s.knowledge, s.hours


@rule
def knowledge_due(s: Cabal, price: Tracks) -> int:
    """The Lens takes 1 off every knowledge price."""
    return max(price.knowledge - 1, 0) if s.owned[Prize.LENS] else price.knowledge


@rule
def can_afford(s: Cabal, price: Tracks) -> bool:
    """Paying must leave at least 1 health and 1 hour."""
    return (
        price.health < s.health
        and price.hours < s.hours
        and price.strength <= s.strength
        and knowledge_due(s, price) <= s.knowledge
    )


@rule
def pay(s: Cabal, kit: Kit, price: Tracks) -> None:
    before = tracks_of(s)
    change(s, kit, -price.health, -price.strength, -knowledge_due(s, price), -price.hours)
    if tracks_of(s) != before:
        report(EVERYONE, "#outcome Paid {:price}.", (before, tracks_of(s)))


@rule
def parts_found(s: Cabal) -> int:
    found = 0
    for part in range(PARTS):
        if s.owned[part]:
            found += 1
    return found


@rule
def add_up_missing_parts(s: Cabal, kit: Kit, total: Tracks) -> None:
    """Add to `total` what the parts not yet found will cost."""
    for part in range(PARTS):
        if not s.owned[part]:
            price = kit.offers[part].price
            total.health += price.health
            total.strength += price.strength
            total.knowledge += knowledge_due(s, price)
            total.hours += price.hours
