"""A campaign as plain data: the Arena's view of the battle in hand, and all else under "campaign".

In a sidebar the ids are the sidebar's own. Only those under "sidebar" name pieces of the main battle.
"""

from ....core import Variant, View, is_in, top
from ...display.naming import piece_id, place_of
from ...display.view.battle import battle_view, ending
from ...display.view.plain_record import kit_of, reading
from ...display.view.question import pieces_offered
from ...hexes import QUADRANT_NAMES
from ...rules.combat import hit_chance
from ...rules.scoring import score
from ...rules.units import fielded
from ...state import Battle
from ...vocabulary import FIRST_SITE, NONE, STRANGERS, Faction, Hull, Landmark, Verb, berths_of, is_site
from ..components.kit import CampaignKit
from ..components.schema import CampaignComponents
from ..encoding import total_of
from ..rules.flow import campaign_action_on
from ..rules.strangers import is_derelict, stranger
from ..state import Campaign
from ..vocabulary import MAIN, SIDEBAR, VERB_NAMES, Branch, CampaignAct, CampaignVerb, Conduct, Deck, When

OWN_ACTIONS: dict[int, str] = {CampaignAct.BOARD: "board", CampaignAct.REACTIVATE: "reactivate"}
WITHOUT_A_GOAL = (Conduct.ROAMER, Conduct.DERELICT, Conduct.ALLIED)


def view(s: Campaign, variant: Variant, seat: int) -> View:
    s, kit, components = reading(s), kit_of(variant), variant.components
    b = s.battles[s.depth]
    shown = battle_view(b, kit.battle, components, seat, VERB_NAMES) | ending(s)
    if shown["question"]:
        _add_own_actions(s, b, kit, shown["question"]["deeds"])
    for fleet, main in zip(shown["fleets"], s.battles[MAIN].fleets, strict=False):
        fleet["faction"] = Faction(main.faction).label  # a sidebar's own fleets have none
    berths = berths_of(STRANGERS) if s.depth == MAIN else ()
    return shown | {
        "campaign": {
            "chapter": s.chapter + 1,
            "chapters": kit.chapter_count,
            "name": components.chapters[s.chapter].name,
            "threshold": kit.chapters[s.chapter].threshold,
            "scored": bool(s.scored),  # the main battle is over
            "restarted": bool(s.restarted),
            "seats": [_legacy(s, components, side) for side in range(s.seats)],
            "strangers": [_stranger(s, b, slot) for slot in berths if fielded(b, slot) or is_derelict(s, b, slot)],
            "latest_card": None if s.latest.deck == NONE else _latest_card(s, components),
            # An empty deck is made up again as it is drawn from.
            "cards_left": {deck.label: s.piles[deck].count or kit.decks[deck].count for deck in Deck},
            "sidebar": _sidebar(s, components) if s.depth == SIDEBAR else None,
        }
    }


def _add_own_actions(s: Campaign, b: Battle, kit: CampaignKit, unit_actions: View) -> None:
    task = top(b)
    if task.verb == CampaignVerb.RUN_STRANGER:
        for prey in pieces_offered(b):
            unit_actions[piece_id(prey)] = {"fire-1": round(100 * hit_chance(b, kit.battle, task.unit, prey))}
    elif task.verb == Verb.DEED:
        unit_actions[piece_id(task.target)] |= {
            name: None for action, name in OWN_ACTIONS.items() if b.choices.legal[action]
        }
    elif task.verb == Verb.ACT:
        for piece in pieces_offered(b):
            if (action := campaign_action_on(s, b, kit, task.unit, piece)) != NONE:
                unit_actions[piece_id(piece)][OWN_ACTIONS[action]] = None


def _legacy(s: Campaign, components: CampaignComponents, seat: int) -> View:
    """Return a seat's standing. Its total and Story Losses count the main battle as it stands."""
    legacy, fleet = s.legacies[seat], s.battles[MAIN].fleets[seat]
    return {
        "playing": is_in(s, seat),
        "total": total_of(s, seat),
        "this_battle": score(fleet),
        "branch": Branch(legacy.branch).label,
        "story_losses": legacy.story_losses + (1 if fleet.story_lost and not s.scored else 0),
        "reinforcements": dict(zip(Hull.names(), legacy.reinforcements, strict=True)),
        "recruit": None if legacy.recruit == NONE else components.cards[legacy.recruit][1].name,
    }


def _stranger(s: Campaign, b: Battle, slot: int) -> View:
    it = stranger(s, slot)
    conduct, bound = Conduct(it.conduct), it.conduct not in WITHOUT_A_GOAL
    sites = (piece_id(FIRST_SITE + index) for index in range(b.site_count) if b.sites[index].hex == it.goal)
    stays = conduct in (Conduct.DERELICT, Conduct.ALLIED)
    return {
        "id": piece_id(slot),
        "conduct": conduct.label,
        "goal": {"hex": place_of(it.goal), "site": next(sites, None)} if bound else None,
        "quadrant": QUADRANT_NAMES[it.quadrant] if conduct == Conduct.ROAMER else None,
        "countdown": None if stays else {"rounds": it.countdown, "running": bool(it.counting)},
        "payment": {"omnium": it.omnium, "percent": it.percent} if conduct == Conduct.ESCORT else None,
        "reactivation": {"omnium": it.omnium, "risk_percent": it.risk} if conduct == Conduct.DERELICT else None,
    }


def _latest_card(s: Campaign, components: CampaignComponents) -> View:
    drawn, deck = s.latest, Deck(s.latest.deck).label
    card = components.decks[deck][drawn.card]
    return {
        "deck": deck,
        "name": card.name,
        "seat": drawn.seat,
        "round": drawn.in_round,
        "outcome": When(drawn.outcome).label if card.task or drawn.outcome == When.TERRIBLE_DAY else "always",
    }


def _sidebar(s: Campaign, components: CampaignComponents) -> View:
    b, boarding, parties = s.battles[MAIN], s.boarding, s.battles[SIDEBAR].fleets

    def piece(slot: int) -> View:
        name = Landmark.BODY.label if kind == "landing" and is_site(slot) else None
        return {"id": piece_id(slot), "name": name or components.cards[b.units[slot].card][1].name}

    if boarding.unit == NONE:
        kind = "trial"
    elif not is_site(boarding.target):
        kind = "ship"
    else:
        kind = "station" if fielded(b, boarding.target) else "landing"
    return {
        "kind": kind,
        "unit": None if kind == "trial" else piece(boarding.unit),
        "target": piece(boarding.target),
        "attacker": {"side": boarding.attacker, "percentage": score(parties[boarding.attacker])},
        "defender": {"side": boarding.defender, "percentage": score(parties[boarding.defender])},
        "main_scenario": components.maps[b.scenario].name,
        "main_round": b.rounds,
    }


def faction_of(s: Campaign, _variant: Variant, seat: int) -> str:
    return Faction(s.battles[MAIN].fleets[seat].faction).label
