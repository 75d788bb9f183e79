"""A campaign's view as text: where it stands, above the battle in hand."""

from ....core import Variant, View
from ...display.naming import SIDE_LETTERS
from ...display.text import text as battle_text
from . import phrases


def text(view: View, variant: Variant) -> str:
    campaign = view["campaign"]
    lines = [f"{phrases.chapter(view)}. Each fleet needs a total of {campaign['threshold']}% by its end"]
    for seat, legacy in enumerate(campaign["seats"]):
        standing = f"  {SIDE_LETTERS[seat]} {legacy['total']}%"
        lines.append(", ".join(filter(None, (standing, phrases.legacy_facts(view, legacy)))))
    lines += [". ".join(filter(None, phrases.latest_card(view, variant.components))), phrases.cards_left(view)]
    for heading, entries in (
        ("Strangers", phrases.strangers(view)),
        ("Sidebar", campaign["sidebar"] and phrases.sidebar(view)),
    ):
        if entries:
            lines += [heading, *(f"  {entry}" for entry in entries)]
    return battle_text(view, variant, lines)
