"""The list of Fleet's units, maps and cards, made from its components files."""

from collections.abc import Iterator, Sequence

from clockwork_rl.envs import find_variant
from clockwork_rl.envs.fleet.campaign.components.schema import CampaignComponents, TermsEntry
from clockwork_rl.envs.fleet.campaign.display.card_text import card_text, effects_text
from clockwork_rl.envs.fleet.components.cards import SequenceEntry, UnitEntry, WeaponEntry
from clockwork_rl.envs.fleet.components.scenarios import ScenarioEntry, SiteEntry
from clockwork_rl.envs.fleet.display.naming import title
from clockwork_rl.envs.fleet.vocabulary import Stat
from clockwork_rl.envs.render import plural

from .thunderstone_cards import table

OPENING = """# Fleet's units, maps and cards

This page lists the default units and maps of [Fleet](fleet.md), and the cards of [its campaign](fleet-campaign.md).
**They are house values**, which this project made up, because the rulebook prints no unit cards, maps or decks.
A unit marked † takes some of its numbers from the rulebook.

To read the tables:

- **Vitae** is HP / Armor / Shields.
- **Stats** are {stats}, in that order.
- **Price**, **Treasury** and **Income** are in Omnium.
- **Prize** is the Victory Percentage for defeating the unit.
- A Sequence is shown with its base values, before its three rolls change them.
- A hex is given in axial coordinates (q, r), with (0, 0) at the centre.
- On an Exploration card, "the unit" is the explorer. On other cards, it is the drawing fleet's best unit in the stat
  that the card names, or in ANT if it names none.
- Every line of a card applies if that unit meets the line's condition.

To change a value, write your own [components file](fleet-components.md). `make generate` writes this page from the
default files of the [Arena](../../envs/fleet/components.toml) and the
[campaign](../../envs/fleet/campaign/components.toml).
"""
UNIT_COLUMNS = "Unit, Hull and tags, Vitae, Stats, Speed, Pips, Price, Prize, Weapons, Other"


def listed(*parts: object, between: str = ", ") -> str:
    return between.join(str(part) for part in parts if part)


def weapon_text(weapon: WeaponEntry) -> str:
    return listed(
        f"{title(weapon.name)}: " + f"{weapon.attacks} x " * (weapon.attacks > 1) + weapon.damage,
        title(weapon.type),
        f"range {weapon.range}",
        weapon.cooldown and f"cooldown {weapon.cooldown}",
        weapon.ammunition and f"ammunition {weapon.ammunition}",
        weapon.pips and plural(weapon.pips, "Pip"),
        *(f"needs {stat.upper()} {value}" for stat, value in weapon.needs.items()),
        weapon.sochair and "Sochair",
        weapon.special and "special",
        weapon.jams and "jams",
    )


def sequence_text(sequence: SequenceEntry) -> str:
    return (
        f"{title(sequence.name)} (Sequence): {sequence.damage}, area {sequence.area}, countdown {sequence.countdown}, "
        f"{sequence.save.upper()} DC {sequence.dc}, {plural(sequence.pips, 'Pip')}"
    )


def extras(unit: UnitEntry) -> Iterator[str]:
    if unit.dr:
        yield "DR " + ", ".join(f"{kind} {amount}" for kind, amount in unit.dr.items())
    for field in ("loot", "deployment_cost", "mercenary_slots", "fund", "throw", "attach_dc", "aspect"):
        if value := getattr(unit, field):
            yield f"{field.replace('_dc', ' DC').replace('_', ' ')} {value}"
    if boon := unit.remleit:
        gains = listed(boon.amount and f"+{boon.amount} {boon.stat.upper()}", boon.damage and f"+{boon.damage} damage")
        yield f"Rëmleit: {boon.goal.replace('-', ' ')} for {gains}"


def unit_row(unit: UnitEntry) -> Sequence[object]:
    return (
        f"{unit.copies} x " * (unit.copies > 1) + title(unit.name) + " †" * (unit.source != "house"),
        listed(title(unit.hull), *unit.tags),
        f"{unit.hp}/{unit.armor}/{unit.shields}",
        " ".join(str(unit.stat(name)) for name in Stat.names()),
        unit.speed,
        unit.pips or None,
        unit.price or None,
        unit.prize or None,
        listed(*map(weapon_text, unit.weapons), *map(sequence_text, unit.sequences), between="<br>"),
        "; ".join(extras(unit)),
    )


def site_text(site: SiteEntry) -> str:
    return listed(
        title(site.aspect if site.kind == "star" else site.kind) + " star" * (site.kind == "star"),
        site.kind == "rhexis" and f"of {plural(site.hexes, 'hex')}",
        site.value and f"{site.value}%",
        site.suitable and "for a Nursery",
        f"at {site.at}",
        between=" ",
    )


def scenario_row(one: ScenarioEntry) -> Sequence[object]:
    terms = listed(
        f"station {one.station_value}%",
        one.capture_value and f"capture {one.capture_value}%",
        one.bars_ambushers and "no ambushers",
    )
    sites = "; ".join(map(site_text, one.sites))
    return title(one.name), one.radius, one.rounds, one.rounds_to_hold, one.treasury, one.income, terms, sites


def terms_text(terms: TermsEntry) -> str:
    return listed(terms.omnium and f"+{terms.omnium} Omnium", terms.cap and f"cap +{terms.cap}")


def deck_tables(components: CampaignComponents) -> Iterator[str]:
    for deck, cards in components.decks.items():
        columns = ("Card", "Text", "Terrible Day")[: 3 if cards[0].terrible_day else 2]
        rows = ((title(card.name), card_text(card, components), effects_text(card.terrible_day)) for card in cards)
        yield table(title(deck), ", ".join(columns), (row[: len(columns)] for row in rows))


def page() -> str:
    components = find_variant("fleet-campaign").components
    chapters = [
        (
            title(one.name),
            title(one.scenario),
            one.after_story_loss and title(one.after_story_loss),
            f"{one.threshold}%",
            terms_text(one.victory),
            terms_text(one.defeat),
        )
        for one in components.chapters
    ]
    return OPENING.format(stats=" ".join(Stat.names()).upper()) + "".join(
        [
            *(table(title(fleet.name), UNIT_COLUMNS, map(unit_row, fleet.units)) for fleet in components.fleets),
            table("Standard units", UNIT_COLUMNS, map(unit_row, components.standard_units)),
            table("Strangers", UNIT_COLUMNS, map(unit_row, components.strangers)),
            table(
                "Scenarios",
                "Scenario, Radius, Rounds, Rounds to hold, Treasury, Income, Scoring, Sites",
                map(scenario_row, components.maps),
            ),
            table(
                "Chapters", "Chapter, Map, Map after a Story Loss, Threshold, Victory branch, Defeat branch", chapters
            ),
            *deck_tables(components),
        ]
    )
