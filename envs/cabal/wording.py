"""What Cabal asks, what each action would do, and why one is not on offer."""

from collections.abc import Iterable

from ..core import Variant, View, plain_words
from ..render import listed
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
VITAL = ("health", "hours")  # a payment must leave 1 of each


def question(view: View, _variant: Variant) -> str:
    match view["phase"]:
        case "setup":
            return f"You rolled {view['roll']} of {D12}. Is that your knowledge or strength? The other gets the rest."
        case "map":
            return f"The Map allows {amounts([('more steps', view['steps_left'])])} in this hour. Walk on, or stop?"
        case "place":
            return f"{card_name(card_at(view, view['pawn']))} makes an offer. Do you take it?"
        case "event":
            return f"You drew {plain_words(view['drawn'])}. Do you pay, or suffer it?"
    return "How do you spend the next hour?"


def describe(view: View, variant: Variant, action: str) -> str:
    if action in DIRECTIONS:
        card = card_at(view, beside_pawn(view, action))
        return f"Walk {action} to {card_name(card)}" if card else f"Explore {action}"
    if action.startswith("roll-to"):
        knowledge = view["roll"] if action == "roll-to-knowledge" else D12 - view["roll"]
        return f"Start with {knowledge} knowledge and {D12 - knowledge} strength"
    if action.startswith("sewer"):
        there = next(card["at"] for card in view["city"] if sewer_number(variant, card) == int(action[-1]))
        east, north = (to - at for to, at in zip(there, view["pawn"], strict=True))
        way = amounts([("east" if east > 0 else "west", abs(east)), ("north" if north > 0 else "south", abs(north))])
        return f"Take the sewer to entrance {action[-1]}, {way} of here"
    if action in ("pay", "suffer") and (event := drawn_event(view, variant)):
        return f"Pay {amounts(_due(view, event.pay or Price()))}" if action == "pay" else f"Suffer it: {harm_of(event)}"
    return FIXED.get(action) or _offer(view, variant, action)


def beside_pawn(view: View, direction: str) -> list[int]:
    index = DIRECTIONS.index(direction)
    return [view["pawn"][0] + EASTWARD[index], view["pawn"][1] + NORTHWARD[index]]


def card_at(view: View, at: list[int]) -> View:
    """Empty if none lies there."""
    return next((card for card in view["city"] if card["at"] == at), {})


def sewer_number(variant: Variant, card: View) -> int:
    """That of the action that leads to `card`, or 0."""
    return list(variant.kit.sewers).index(card["sector"]) + 1 if card["icon"] == "key" else 0


def drawn_event(view: View, variant: Variant) -> EventCard | None:
    return next((event for event in variant.components.events if event.name == view["drawn"]), None)


def offers_at(variant: Variant, place: str | None) -> tuple[Offer, ...]:
    return next((card.offers for card in variant.components.places if card.name == place), ())


def place_name(place: str) -> str:
    return plain_words(place).title()


def card_name(card: View) -> str:
    if card["sector"] == HALL or card["place"]:
        return place_name(card["place"] or "society-hall")
    return {"gear": "a gear", "key": "a sewer entrance", None: "a street"}[card["icon"]]


def amounts(tracks: Iterable[tuple[str, int]]) -> str:
    return listed(f"{n} {track.removesuffix('s') if n == 1 else track}" for track, n in tracks if n) or "nothing"


def gains_and_losses(changes: Iterable[tuple[str, int]], lose: str, gain: str) -> list[str]:
    changes = list(changes)
    lost, gained = ([(track, sign * change) for track, change in changes if sign * change > 0] for sign in (-1, 1))
    return [f"{verb} {amounts(part)}" for verb, part in ((lose, lost), (gain, gained)) if part]


def prize_name(prize: str) -> str:
    if prize == "knowledge":
        return "1 knowledge"
    return prize.replace("-", " ") if "part" in prize else f"the {prize.title()}"


def rolls_text(offer: Offer) -> str:
    return f"a d{D12} shows {listed(map(str, sorted(set(offer.rolls or ()))), 'or')}"


def harm_of(event: EventCard, escapes: Iterable[str] = ()) -> str:
    effects = gains_and_losses(event.effect, "lose", "gain") + ["swap this sector for another"] * event.replaces_sector
    unless = " or ".join([*escapes, *[f"a d{D12} is at most your {event.test}"] * (event.test != "none")])
    return (listed(effects) or "nothing happens") + f", unless {unless}" * bool(unless)


def cost_of(view: View, offer: Offer) -> str:
    price = [amounts([due]) for due in _due(view, offer.price) if due[1]]
    return ", ".join(price + [rolls_text(offer)] * bool(offer.rolls)) or "nothing"


def _due(view: View, price: Price) -> Price:
    return price.model_copy(update={"knowledge": max(price.knowledge - ("lens" in view["items"]), 0)})


def shortfall(view: View, price: Price) -> str:
    """Why `price` cannot be paid, or nothing if it can."""
    due = _due(view, price)
    short = [track for track, amount in due if amount and amount + (track in VITAL) > view[track]]
    held = listed(amounts([(track, view[track])]) if view[track] else f"no {track}" for track in short)
    last = listed(track.removesuffix("s") for track in short if view[track] == getattr(due, track))
    return f"costs {amounts(due)}, with {held} in hand{f': the last {last} cannot be spent' * bool(last)}" * bool(short)


def withheld(view: View, variant: Variant) -> list[str]:
    """Why each prize of the place under the pawn is not on offer, unless it is owned already."""
    owned, reasons = [*(f"part-{part}" for part in view["parts"]), *view["items"]], []
    for offer in offers_at(variant, card_at(view, view["pawn"])["place"]):
        if offer.prize == "knowledge" and view["knowledge"] == variant.components.limits.knowledge:
            reasons.append("No offer of knowledge, which is at its limit.")
        elif offer.prize not in owned and (why := shortfall(view, offer.price)):
            reasons.append(f"No offer of {prize_name(offer.prize)}, which {why}.")
    return reasons


def _offer(view: View, variant: Variant, action: str) -> str:
    place = card_at(view, view["pawn"])["place"]
    seller = (PLACE_NAMES.index(place), Action[action.upper().replace("-", "_")])
    prize = next(PRIZE_NAMES[prize] for prize, sold in SELLERS.items() if sold == seller)
    offer = next(offer for offer in offers_at(variant, place) if offer.prize == prize)
    deal = f"{prize_name(prize)}, for {amounts(_due(view, offer.price))}"
    return f"Try for {deal}: it is yours if {rolls_text(offer)}" if offer.rolls else f"Take {deal}"
