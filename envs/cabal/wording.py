"""What each of Cabal's actions would do, in words."""

from collections.abc import Iterable

from ..core import Variant, View, plain_words
from .city import EASTWARD, NORTHWARD
from .components import PLACE_NAMES, PRIZE_NAMES, SELLERS, EventCard, Offer, Price
from .state import D12, HALL, Action

DIRECTIONS = ("north", "east", "south", "west")
FIXED = {
    "wait": "Wait here for an hour",
    "rest": "Rest: 2 hours for 1 health",
    "train": "Train: 1 hour for 1 strength",
    "study": "Study: 1 hour for 1 knowledge",
    "stop": "Stop here",
    "pass": "Decline the offer",
}


def _beside_pawn(view: View, direction: str) -> list[int]:
    index = DIRECTIONS.index(direction)
    return [view["pawn"][0] + EASTWARD[index], view["pawn"][1] + NORTHWARD[index]]


def describe(view: View, variant: Variant, action: str) -> str:
    if action in DIRECTIONS:
        card = _card_at(view, _beside_pawn(view, action))
        return f"Walk {action} to {_card_name(card)}" if card else f"Explore {action}"
    if action.startswith("roll-to"):
        knowledge = view["roll"] if action == "roll-to-knowledge" else D12 - view["roll"]
        return f"Start with {knowledge} knowledge and {D12 - knowledge} strength"
    if action.startswith("sewer"):
        sector = variant.kit.sewers[int(action[-1]) - 1]
        x, y = next(card["at"] for card in view["city"] if card["sector"] == sector)
        return f"Take the sewer to the entrance {x} east and {y} north of the Hall"
    if action in ("pay", "suffer"):
        return _answer(view, next(event for event in variant.components.events if event.name == view["drawn"]), action)
    return FIXED.get(action) or _offer(view, variant, action)


def _card_at(view: View, at: list[int]) -> View | None:
    return next((card for card in view["city"] if card["at"] == at), None)


def _card_name(card: View) -> str:
    if card["sector"] == HALL or card["place"]:
        return plain_words(card["place"] or "society-hall").title()
    return {"gear": "a gear", "key": "a sewer entrance", None: "a street"}[card["icon"]]


def amounts(tracks: Iterable[tuple[str, int]], sign: str = "") -> str:
    parts = [f"{n:{sign}} {track.removesuffix('s') if abs(n) == 1 else track}" for track, n in tracks if n]
    return ", ".join(parts) or "nothing"


def prize_name(prize: str) -> str:
    return (
        "1 knowledge"
        if prize == "knowledge"
        else prize.replace("-", " ")
        if "part" in prize
        else f"the {prize.title()}"
    )


def rolls_text(offer: Offer) -> str:
    return f"a d{D12} shows {' or '.join(map(str, sorted(set(offer.rolls or ()))))}"


def _due(view: View, price: Price) -> str:
    return amounts(price.model_copy(update={"knowledge": max(price.knowledge - ("lens" in view["items"]), 0)}))


def _answer(view: View, event: EventCard, action: str) -> str:
    if action == "pay":
        return f"Pay {_due(view, event.pay or Price())}"
    unless = "" if event.test == "none" else f", unless a {event.test} test succeeds"
    return f"Suffer it: {amounts(event.effect, '+')}{unless}"


def _offer(view: View, variant: Variant, action: str) -> str:
    place = (_card_at(view, view["pawn"]) or {})["place"]
    seller = (PLACE_NAMES.index(place), Action[action.upper().replace("-", "_")])
    prize = next(PRIZE_NAMES[prize] for prize, sold in SELLERS.items() if sold == seller)
    offers = next(card.offers for card in variant.components.places if card.name == place)
    offer = next(offer for offer in offers if offer.prize == prize)
    deal = f"{prize_name(prize)}, for {_due(view, offer.price)}"
    return f"Try for {deal}: it is yours if {rolls_text(offer)}" if offer.rolls else f"Take {deal}"
