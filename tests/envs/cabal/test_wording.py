"""Cabal says why an offer is missing, or an event could not be paid."""

import pytest

from cabal_scenarios import Scene
from clockwork_rl.envs.cabal.narration import words
from clockwork_rl.envs.core.events import listening
from clockwork_rl.envs.core.runtime import known_to
from clockwork_rl.envs.render import parts_of


def told(card, **tracks):
    scene = Scene(**tracks)
    with listening(lambda kind, value: words(scene.batch.variant, kind, value)) as events:
        scene.meet(card)
    return scene, known_to(0, events)


@pytest.mark.parametrize(
    ("card", "tracks", "reason"),
    [
        ("floating-docks", {"strength": 2}, "No offer of part 3, which costs 3 strength, with 2 strength in hand."),
        (
            "mobile-catacombs",
            {"health": 1},
            "No offer of part 1, which costs 1 health, with 1 health in hand: the last health cannot be spent.",
        ),
        (
            "springwind-alley",
            {"knowledge": 0, "owns": ["lens"]},
            "No offer of part 2, which costs 1 knowledge, with no knowledge in hand.",
        ),
        ("amber-market", {"knowledge": 12}, "No offer of knowledge, which is at its limit."),
        ("cutpurses", {"strength": 1}, "Cutpurses cannot be paid. It costs 2 strength, with 1 strength in hand."),
    ],
)
def test_the_reason_is_told(card, tracks, reason):
    assert reason in told(card, **tracks)[1]


@pytest.mark.parametrize("strength", range(1, 5))
@pytest.mark.parametrize("owns", [[], ["part-3"]])
def test_a_reason_is_given_just_when_a_wanted_offer_is_missing(strength, owns):
    scene, sentences = told("floating-docks", strength=strength, owns=owns)
    drawn = "".join(part.svg for part in parts_of(scene.batch.variant, scene.view))
    assert ("No offer" in sentences[-1]) == ("No offer" in drawn) == ("use" not in scene.legal and not owns)
