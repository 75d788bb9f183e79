"""The sentences on characters and rounds."""

import pytest

from clockwork_rl.envs.clockworks.wording import habit
from clockwork_rl.envs.core.runtime import events_of, known_to
from clockworks_scenarios import table


@pytest.mark.parametrize(
    ("character", "sentence"),
    [
        ("1", "Plays 1, or its special when 3 are left."),
        ("Z", "Plays 0, or its special when 2 are left."),
        ("J", "Plays 1. When exactly 4 are out, it plays its special instead."),
        (
            "I",
            "Plays 1 if 1 spin would hit it, and otherwise 0. "
            "When exactly 3 are out, it plays its special in place of the 1.",
        ),
        (
            "U",
            "Plays 0 if the arrow is on it, and otherwise 1. "
            "When nobody is out, it plays its special in place of the 0.",
        ),
    ],
)
def test_a_character_is_explained(character, sentence):
    scene = table(0, characters=[character, *[None] * 5])
    assert habit(scene.view, scene.batch.variant, 0) == sentence


def test_a_round_is_told_from_the_cards_to_the_hit():
    batch = table(0).batch
    assert known_to(0, events_of(batch, [2, 1, 0, 0, 0, 1]), ["You", *"BCDEF"]) == [
        "Round 1.",
        "B and F play the 1. C, D and E play the 0. You play your special, which adds 2 spins.",
        "The arrow makes 4 spins.",
        "E is hit, and is out.",
    ]
