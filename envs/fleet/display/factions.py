"""A card for each faction: what sets it apart. The texts are ASCII, which the pictures' font can draw."""

from typing import NamedTuple

from ...core import Variant
from ..components.kit import STAGES
from ..components.schema import FACTION_NAMES, BattleOptions
from ..rules.factions import dracovirum, glimmelschlager, gnatus, hanakane, mems, plasmids, sein, tractatores
from ..rules.scoring import NURSERY_PERCENT
from ..rules.wrecks import CYCLE_PERCENT
from ..vocabulary import PARENTS, Faction


class FactionCard(NamedTuple):
    title: str
    gist: str
    rules: tuple[str, ...]


# With the options `hanakane_percent` and `sein_cap`.
CARDS = {
    Faction.DRACOVIRUM: FactionCard(
        "Dracovirum Empyr",
        "Its stations score double, and it chases clues.",
        (
            f"Any fleet's large ship can build a station beside a Rhexis, for {dracovirum.STATION_PRICE} Omnium in "
            f"{dracovirum.STATION_ROUNDS} rounds. This fleet's score double, and cost double when lost.",
            "While a clue is unclaimed, the nearest ship moves toward it by itself, and scores it on arrival.",
            f"A captured engineer may try to escape after {glimmelschlager.ROUNDS_BEFORE_ESCAPE} rounds.",
        ),
    ),
    Faction.FJARLAEGUR: FactionCard(
        "Fjarlaegur",
        "Each ship has a goal, which earns it a boon.",
        ("A ship's goal is a kill, or to reach a star or a Rhexis. Its boon is a higher stat or more damage.",),
    ),
    Faction.MEMS: FactionCard(
        "MEMS Collective",
        "Its pilots outlive their ships.",
        (
            "Each round of upkeep missed in a row is -1 to every stat and to damage. Ships shut down after "
            f"{min(mems.SHUT_DOWN_AFTER)} or more, and at {mems.WITHDRAW_AFTER} the fleet withdraws with no score. "
            f"A run of {min(mems.BONUS_AFTER)} or more payments gives +1.",
            "A ship can make its own ammunition, in place of its move or its action.",
            f"A destroyed ship ejects its pilot, a Daedalust, who dies unless within {mems.ROUNDS_TO_FLEE} rounds it "
            "retreats or reaches a foundry. There it builds a shell to fight on in.",
        ),
    ),
    Faction.HANAKANE: FactionCard(
        "Hanakane Murasaki",
        "Frail ships that feel only {felt}% of hits.",
        (
            "Only {felt}% of hits affect a ship. The rest pass through it.",
            f"A ship within {hanakane.STAR_REACH} hexes of its own kind of star gains Shields every round, up to "
            f"{hanakane.MOST_SHIELDS} times its own.",
            "Each miss gives the ship +1 to hit in its next attack.",
        ),
    ),
    Faction.SEIN: FactionCard(
        "Osakami Sein",
        "Grows stronger as it is attacked.",
        (
            "A ship gains 1 DR for each enemy that attacks it in a round.",
            f"Every {sein.FURY_STEP} damage that it takes adds {sein.FURY_GAIN} to its own attacks{{most}}, and every "
            f"{sein.SCAR_DAMAGE} leaves a scar: one more damage die.",
        ),
    ),
    Faction.TRACTATORES: FactionCard(
        "Tractatores",
        "Takes half damage, and strikes with Sequences.",
        (
            f"A Sequence costs Pips and takes {STAGES} rounds, in which the ship has high DR but cannot move or fire. "
            "Each round it rolls a die that strengthens or weakens the Sequence.",
            f"Then it marks a hex up to {min(tractatores.SEQUENCE_REACH)} to {max(tractatores.SEQUENCE_REACH)} hexes "
            "away, by its size. The Sequence strikes friend and foe there as a round ends.",
            "Its ships take half damage. A beaten one is banished, and can be recalled later for a fee.",
        ),
    ),
    Faction.GLIMMELSCHLAGER: FactionCard(
        "Glimmelschlager Syndicate",
        "Hires mercenaries, and captures weakened ships.",
        (
            "Each ship hires mercenaries from its own fund. They stop work if the Command unit falls or is jammed.",
            "Some ships can capture an enemy beside them that is at half strength or less. The captive then lends a "
            "ship its weapon and a third of its stats.",
            f"Raiding a Command unit and capturing its Maven earns {CYCLE_PERCENT}%, beyond the cap.",
            f"It may hold ships back until round {glimmelschlager.LAST_DEPLOYMENT}. It cannot order repairs.",
        ),
    ),
    Faction.GNATUS: FactionCard(
        "Duodecim Gnatus",
        "Throws its Skeins, which latch on to enemies.",
        (
            "A large ship can throw a Skein beside it, which then drifts on every round as well as moving.",
            f"An attached Skein rides along, has +{gnatus.ATTACHED_STRIKE} to hit, ignores "
            f"{gnatus.ATTACHED_PIERCING} DR, and gnaws for {gnatus.GNAWING} damage a round.",
        ),
    ),
    Faction.PLASMIDS: FactionCard(
        "Plasmids",
        "Builds Nurseries, which score beyond the cap.",
        (
            f"A Dreadnought builds a Nursery at a suitable star in {plasmids.NURSERY_ROUNDS} rounds, at "
            f"{plasmids.ROUND_PRICE} Omnium each. A Skein can double the pace.",
            f"Each Nursery that stands at the end earns {NURSERY_PERCENT}%, beyond the cap.",
        ),
    ),
}


def faction_card(name: str, options: BattleOptions) -> FactionCard:
    """Return the faction's card. A sub-faction's has its own rules first, and then its parent's."""
    faction = Faction(Faction.number(name))
    card, inherited = CARDS[faction], CARDS[PARENTS[faction]].rules if faction in PARENTS else ()
    terms = {"felt": options.hanakane_percent, "most": f", up to {options.sein_cap}" if options.sein_cap else ""}
    return FactionCard(
        card.title, card.gist.format(**terms), tuple(rule.format(**terms) for rule in card.rules + inherited)
    )


def option_cards(variant: Variant) -> dict[str, dict[str, list[str]]]:
    cards = {name: faction_card(name, variant.options) for name in FACTION_NAMES}
    return {"factions": {name: [card.title, card.gist, *card.rules] for name, card in cards.items()}}
