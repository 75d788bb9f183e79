"""A game of Barricades as plain data."""

from ....core import Variant, View, top
from ...actions import ACTION_NAMES, ROOM_NAMES
from ...components.kit import NONE
from ...display.view import cards_in, hand_totals
from ...display.view import view as thunderstone_view
from .. import siege
from ..state import DEFEATS, LAIR, LOCATION_NAMES, Barricades, Step

TARGETS = (*ROOM_NAMES, "lair")
FIRST_LEVEL = 4  # of the Guardian; the finale's is 7
ASKS = {Step.CHOOSE_PLACE: "prepare", Step.BUILD: "build"}


def view(s: Barricades, variant: Variant, seat: int) -> View:
    shown, kit, index = thunderstone_view(s, variant, seat), variant.kit, variant.components.index
    if not s.over and top(s).verb in ASKS:
        shown["question"]["asks"] = ASKS[Step(top(s).verb)]
    choosing = not s.over and top(s).verb == Step.CHOOSE_PLACE
    for other, champion in enumerate(shown["champions"]):
        player, member = s.players[other], s.members[other]
        champion["hand"] = cards_in(player.hand, index)
        champion["hand_totals"] = hand_totals(s, kit, other) if choosing else None
        champion["deck_top"] = [index.names[kind] for kind in reversed(player.tops[: player.top_count])]
        champion["place"] = ACTION_NAMES[member.place] if member.place else None
        champion["has_acted"] = bool(member.has_acted)
        champion["party"] = None if member.party == NONE else TARGETS[member.party]
    health, xp = int(siege.guardian_health(s, kit, s.defeats)), int(siege.threat_now(s, kit).xp)
    for number, room in enumerate(shown["rooms"]):
        in_lair = number == 0 and room["monster"]["name"] == shown["guardian"]["name"]
        room["chits"] = int(s.chits[LAIR if in_lair else number])
        if in_lair:
            room["monster"]["health"] += health
            room["monster"]["xp"] += xp
        if fight := room["fight"]:
            dealt = room["chits"]
            fight |= {"dealt": dealt, "attack": fight["attack"] + dealt, "health": room["monster"]["health"]}
    shown["guardian"] |= {
        "level": FIRST_LEVEL + min(int(s.defeats), DEFEATS - 1),
        "health": health,
        "xp": xp,
        "chits": int(s.chits[LAIR]),
        "defeats": int(s.defeats),
        "fled": bool(s.guardian_fled),
    }
    return shown | {
        "round": int(s.rounds),
        "threat": int(siege.threat_level(s, kit)),
        "dice_each": int(siege.dice_each(s, kit)),
        "barricades_left": int(s.barricades_left),
        "village": {
            name: {
                "walls": int(kit.walls - there.damage),
                "barricades": int(there.barricades),
                "attacks": int(there.attacks),
            }
            for name, there in zip(LOCATION_NAMES, s.village, strict=True)
        },
    }
