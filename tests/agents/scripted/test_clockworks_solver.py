"""The solver, `clockwork solve`, and the detective."""

import json

import numpy as np
import pytest

from clockwork_rl import agents
from clockwork_rl.envs.core import InputError
from clockworks_scenarios import COLORS, SIGNS, deal, deal_of, module, play_out
from helpers import clockwork, refusal

CARDS = ["zero", "one", "special"]
EXAMPLE = {"serial": "AB1CD5", "colors": ["red", "blue", "cyan", "yellow", "orange", "green"], "arrow": 2}
# Under `manual`, every line of play in this deal takes a strike.
UNWINNABLE = {"serial": "0I2GU7", "colors": ["red", "yellow", "blue", "cyan", "green", "orange"], "arrow": 4}


def fewest_strikes(batch):
    """For each game, by trying every sequence of legal cards; infinity if none wins."""
    fewest, origins = np.full(len(batch), np.inf), batch.all
    while len(origins):
        slots, cards = np.nonzero(batch.masks)
        batch, origins = batch.copy(slots), origins[slots]
        batch.move(batch.all, np.ascontiguousarray(cards))
        won = batch.payoffs[:, 0] > 0
        np.minimum.at(fewest, origins[won], batch.states["strikes"][won])
    return fewest


@pytest.mark.parametrize("ruleset", ["manual", "module"])
@pytest.mark.parametrize("strikes", [1, 3])
@pytest.mark.slow
def test_the_solver_agrees_with_brute_force_from_every_position(ruleset, strikes):
    batch, outcomes = deal("clockworks", 40, ruleset=ruleset, strikes=strikes), set()
    batch.start(batch.all[:1], batch.deals[:1], UNWINNABLE)  # lost positions are too rare to meet by chance
    while len(batch):
        fewest, solved = fewest_strikes(batch), play_out(batch.copy(batch.all), "solver")
        assert np.where(solved.payoffs[:, 0] > 0, solved.states["strikes"], np.inf).tolist() == fewest.tolist()
        outcomes.update(fewest.tolist())
        slots, cards = np.nonzero(batch.masks)
        batch = batch.copy(slots)
        batch.move(batch.all, np.ascontiguousarray(cards))
        batch = batch.copy(np.flatnonzero(~batch.over))
    assert outcomes >= set(range(strikes))
    assert np.inf in outcomes or (ruleset, strikes) != ("manual", 1)


def test_the_solver_uses_a_spare_strike_when_it_must():
    assert fewest_strikes(deal("clockworks", 1, fixed=UNWINNABLE)).tolist() == [np.inf]
    batch = play_out(deal("clockworks", 1, fixed=UNWINNABLE, strikes=3), "solver")
    assert (batch.payoffs[0, 0], batch.view(0, 0)["strikes"]) == (1, 1)


def test_the_solver_refuses_a_hidden_serial():
    with pytest.raises(InputError, match="detective"):
        agents.load_agent("solver", "clockworks", reveal=False)


@pytest.mark.slow
def test_the_detective_beats_scripted_when_the_serial_is_hidden():
    detective, scripted = (
        (play_out(deal("clockworks", 500, reveal=False), agent).payoffs > 0).mean()
        for agent in ("detective", "scripted")
    )
    assert detective > scripted + 0.1


def replay(fixed, cards, ruleset):
    return module(**fixed, ruleset=ruleset).play("".join(SIGNS[CARDS.index(card)] for card in cards))


@pytest.mark.parametrize("ruleset", ["manual", "module"])
def test_a_solution_wins_without_a_strike(ruleset):
    batch = deal("clockworks", 10)
    for fixed in (deal_of(batch.view(slot, 0)) for slot in batch.all):
        solution = agents.solve_clockworks(**fixed, ruleset=ruleset)
        assert solution.winnable
        assert replay(fixed, solution.cards, ruleset).payoffs == [1]


# The command


def command(fixed=EXAMPLE, **changes):
    flags = fixed | {"colors": ",".join(fixed["colors"])} | changes
    return ["solve", "clockworks", *(f"--{key}={value}" for key, value in flags.items())]


def solved(*arguments, **changes):
    result = clockwork(*command(*arguments, **changes), "--json")
    assert result.exit_code == 0
    return json.loads(result.stdout)


def test_json_gives_winning_cards_for_the_real_module_by_default():
    answer = solved()
    assert (answer["winnable"], answer["ruleset"]) == (True, "module")
    assert answer["personalities"] == ["time-traveller", "occultist", "occultist", "calculating", "empathetic", None]
    scene = replay(EXAMPLE, answer["cards"], "module")
    assert (scene.payoffs, scene["rounds"]) == ([1], answer["rounds"])


def test_the_text_gives_each_personality_every_card_and_who_goes_out():
    answer, lines = solved(), [line.split() for line in clockwork(*command()).stdout.splitlines()]
    seats = ["bottom-left", "top-left", "top", "top-right", "bottom-right"]
    for seat, color, who, personality in zip(seats, EXAMPLE["colors"], "CD5AB", answer["personalities"], strict=False):
        assert [seat, color, f"{who}:", f"{personality},"] in [line[:4] for line in lines]
    for number, played in enumerate(answer["rounds"], 1):
        result = "cyan escapes" if played["removed"] is None else f"{seats[played['removed']]} is out"
        assert [str(number), *played["cards"], *result.split()] in lines
    assert " ".join(lines[-1]) == f"Play: {', '.join(answer['cards'])}"


@pytest.mark.parametrize(
    ("seat", "name"), list(enumerate(["bottom-left", "top-left", "top", "top-right", "bottom-right", "you"]))
)
def test_seats_may_be_named(seat, name):
    assert solved(arrow=name) == solved(arrow=seat)


def test_case_and_spaces_do_not_matter():
    assert solved(serial=" ab1cd5 ", colors="RED, Blue,cyan , yellow,ORANGE,green", ruleset="Module") == solved()


def test_an_unwinnable_deal_is_said_to_be():
    answer = solved(UNWINNABLE, ruleset="manual")
    assert (answer["winnable"], answer["cards"]) == (False, [])
    assert "no win without a strike" in clockwork(*command(UNWINNABLE, ruleset="manual")).stdout
    assert solved(UNWINNABLE)["winnable"]


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"serial": "AB1CO5"}, ["'O'", "digit 0"]),
        ({"serial": "ab1co5"}, ["'o'", "digit 0"]),
        ({"serial": "AB1CY5"}, ["'Y'"]),
        ({"serial": "AB1CD"}, ["'AB1CD'", "6 characters"]),
        ({"serial": "AB1CD55"}, ["'AB1CD55'", "6 characters"]),
        ({"colors": ",".join([*COLORS[:5], "RED"])}, ["'red' is repeated", "blue"]),
        ({"colors": ",".join([*COLORS[:5], "pink"])}, ["colour 'pink'"]),
        ({"colors": "red,blue"}, ["6 colours", "red,blue"]),
        ({"arrow": 6}, ["0 to 5", "not 6"]),
        ({"arrow": -1}, ["0 to 5", "not -1"]),
        ({"arrow": "centre"}, ["seat 'centre'"]),
        ({"ruleset": "house"}, ["ruleset 'house'"]),
    ],
)
def test_bad_input_is_named(changes, words):
    message = refusal(*command(**changes))
    assert [word for word in words if word not in message] == []


def test_only_clockworks_can_be_solved():
    assert "'cabal'" in refusal("solve", "cabal", *command()[2:])
