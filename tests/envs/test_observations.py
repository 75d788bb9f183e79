"""Each public field of the view is changed in turn, and the observation must change with it."""

import pytest

from blind_spots import blind_spots
from clockwork_rl import envs
from helpers import ROOT

# Fields of the state that can change the view alone, in the games that observe everything.
THUNDERSTONE = {
    "tags",  # of a room's Monster, which follow from its card
    "revealed",  # whether the hand is on the table, which follows from the question
    *("optional", "step", "verb"),  # of the tasks on the agenda, from which the view tells what is being resolved
    "starter_physical",  # the Starter cards' part of the Attack, which the view gives for a fight's sum
}
FLEET = {
    *("damage_bonus", "lent_vitae", "suffered"),  # observed in steps of 5 or 10
    *("family", "initiative", "seat", "target"),  # each has a twin that is observed, and never differs from it in play
    "legal",  # the action mask
    "weapons",  # observed by firepower and reach; the name and damage type follow from the card that has it
}
# Only the view names the fight in progress, and gives each played card's own values. The manual says so.
VIEW_ONLY = {"battle", "battle.room", "in_play.values"}
EXCEPTIONS = {
    "thunderstone": THUNDERSTONE,
    "barricades": THUNDERSTONE,
    "fleet": FLEET,
    "fleet-campaign": FLEET,
}


@pytest.mark.parametrize("game", EXCEPTIONS)
def test_the_observation_has_all_that_the_view_has(game):
    missed, shown = blind_spots(game)
    missed = {path: fields for path, fields in missed.items() if path not in VIEW_ONLY}
    assert len(shown) > 25
    assert missed.keys() - shown == set()
    assert set().union(*missed.values()) - EXCEPTIONS[game] == set()


@pytest.mark.parametrize("game", [name for name in envs.game_names() if name not in EXCEPTIONS])
def test_the_manual_lists_what_a_released_observation_never_shows(game):
    missed, shown = blind_spots(game)
    manual = (ROOT / "docs/how-to/environments.md").read_text().partition("## What observations leave out")[2]
    row = next(line for line in manual.splitlines() if line.startswith(f"| `{game}` |"))
    never = missed.keys() - shown
    assert never
    assert [path for path in never if f"`{path}`" not in row and f"`{path.partition('.')[0]}`" not in row] == []
