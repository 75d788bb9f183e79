"""What each Clockworks card would do, in words."""

from ..core import Variant, View

POWERS = {"orange": "doubles", "yellow": "goes opposite", "green": "is skipped", "cyan": "survives a hit"}


def power(variant: Variant, color: str) -> str:
    return POWERS.get(color) or f"spins {getattr(variant.components.spins, color):+}"


def describe(view: View, variant: Variant, action: str) -> str:
    color = view["colors"][view["seat"]]
    if action == "special":
        return f"Play the {color} special: {power(variant, color)}"
    return "Play the 1: one more spin" if action == "one" else "Play the 0: no spin"
