"""What Clockworks asks, and what each card and character does, in words."""

from ..core import Variant, View
from ..render import plural
from .personalities import acts_as, habits_of, traits_of
from .state import BY_TEMPER, NO_CHARACTER, Special, Threat

EARLY = "while three or more are in"
POWERS = {
    "orange": f"doubles the spins and cancels yellow, {EARLY}",
    "yellow": "moves the arrow to the opposite seat before it spins",
    "green": f"makes the arrow skip green, {EARLY}",
    "cyan": "saves cyan if the arrow stops there",
}
MODULE_POWERS = POWERS | {
    "orange": f"doubles the spins, and sends yellow's on round the table, {EARLY}",
    "yellow": "adds 1 spin, and 1 for each player in the two seats after the arrow",
}
LABELS = {"orange": "Double", "yellow": "Opposite", "green": "Skip", "cyan": "Shield"}
THREATS = {
    Threat.HALF_WAY: "if half as many spins as there are players, rounded down, would hit it",
    Threat.BESIDE_ARROW: "if the arrow is on a seat next to it",
    Threat.AHEAD: "if {spins} would hit it",
    Threat.BEHIND: "if {spins} counter-clockwise would hit it",
    Threat.UNDER_ARROW: "if the arrow is on it",
    Threat.EVEN_OUT: "if an even number are out",
    Threat.ODD_OUT: "if an odd number are out",
}
RULESETS = {
    "manual": ["The manual", "The rules as they are printed.", f"Yellow's special {POWERS['yellow']}."],
    "module": ["The module", "What the published module really does.", f"Yellow's special {MODULE_POWERS['yellow']}."],
}


def option_cards(_variant: Variant) -> dict[str, dict[str, list[str]]]:
    return {"ruleset": RULESETS}


def power(variant: Variant, color: str) -> str:
    """What a colour's special does."""
    if color in POWERS:
        return (MODULE_POWERS if variant.kit.module_ruleset else POWERS)[color]
    spins = getattr(variant.components.spins, color)
    return f"{'takes away' if spins < 0 else 'adds'} {plural(abs(spins), 'spin')}"


def power_label(variant: Variant, color: str) -> str:
    return LABELS.get(color) or f"Spins {getattr(variant.components.spins, color):+}"


def personality_at(view: View, variant: Variant, seat: int) -> int:
    """The personality that a known character plays by."""
    names = variant.components.character_names
    return acts_as(variant.kit, [NO_CHARACTER if who is None else names.index(who) for who in view["characters"]], seat)


def habit(view: View, variant: Variant, seat: int) -> str:
    """How the character at `seat` plays, or nothing if it is unknown."""
    if (who := view["characters"][seat]) is None:
        return ""
    _, number, active = traits_of(variant.kit, variant.components.character_names.index(who))
    threat, special, card = habits_of(variant.kit, personality_at(view, variant, seat))
    condition = THREATS.get(Threat(threat), "").format(spins=plural(number % 6 + 1, "spin"))
    out = ("nobody is out", "exactly 1 is out", *(f"exactly {count} are out" for count in (2, 3, 4)))[number % 5]
    if card == BY_TEMPER and condition:
        usually = f"Plays {int(active)} {condition}, and otherwise {int(not active)}"
        threatened = f"in place of the {int(active)}"
    else:
        usually = f"Plays {int(active == (threat == Threat.ALWAYS)) if card == BY_TEMPER else card}"
        threatened = f"instead {condition}".strip()
    if special == Special.PLAYERS_LEFT:
        return f"{usually}, or its special when {number % 5 + 2} are left."
    if special == Special.NEVER or threat == Threat.NEVER:
        return f"{usually}, and never its special."
    when = f"When {out}" if special == Special.THREATENED_AND_OUT else "While it has one"
    return f"{usually}. {when}, it plays its special {threatened}."


def question(view: View, _variant: Variant) -> str:
    return f"Round {len(view['rounds']) + 1}. Which card do you play, so that the arrow misses you?"


def describe(view: View, variant: Variant, action: str) -> str:
    color = view["colors"][view["seat"]]
    if action == "special":
        return f"Play the {color} special, which {power(variant, color)}"
    return "Play the 1: one more spin" if action == "one" else "Play the 0: no spin"
