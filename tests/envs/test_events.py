"""What rules report, in every game."""

import json
import re

import gymnasium as gym
import pettingzoo
import pytest

from clockwork_rl import agents, envs, training
from clockwork_rl.envs import testing
from helpers import KUHN_POKER, OUTCOMES, ROOT, SHORT, big_game_marks, edited

GAMES = [pytest.param(name, marks=big_game_marks(name)) for name in envs.game_names()]


@pytest.mark.parametrize("game", GAMES)
def test_every_game_says_what_came_of_its_moves_and_why_it_ended(game, tmp_path):
    options = {"keys": 1} if game == "thunderstone" else SHORT.get(game, {})
    training.evaluate(game, "scripted", games=2, record=tmp_path, **options)
    told = []
    for record in map(training.read_record, sorted(tmp_path.iterdir())):
        events = record.events(record.seat)
        assert len(events) == len(record.actions)
        assert re.fullmatch(r"[A-Z][^:]+: .+\.", events[-1][-1])
        told += [sentence for move in events for sentence in move]
    assert re.search(OUTCOMES[game], "\n".join(told))
    assert [sentence for sentence in told if not re.fullmatch(r"[^{}<>]+[.!]", sentence)] == []


@pytest.mark.parametrize("game", GAMES)
def test_a_move_run_again_as_python_is_the_compiled_move(game):
    batch = envs.make_batch(game, 1, seed=3)
    position, script = batch.position(0), agents.load_agent("scripted", game)
    plain = type(position._batch)(position._batch.variant, 1, compiled=False)
    plain.start(plain.all, position._batch.deals)
    for _ in range(150):
        plain.move(plain.all, action := batch.ask(script))
        position.apply(int(action[0]))
        assert plain.states.tobytes() == position._batch.states.tobytes()
        if batch.step(action).terminated[0]:
            break


def test_a_released_record_gains_events_unchanged():
    [file] = (ROOT / "tests/stored/format-1/records").glob("cabal*.json")
    record = training.read_record(file)
    assert sum(map(len, record.events(0))) > len(record.actions) / 2
    now, then = json.loads(record.text()), json.loads(file.read_text())
    assert {key for key in then if now[key] != then[key]} == {"format", "components", "checks"}


def test_an_environment_a_position_and_a_record_agree():
    env = gym.make("clockwork_rl/Cabal-v0").unwrapped
    env.reset(seed=2)
    assert env.events() == []
    script, over, told = agents.load_agent("scripted", "cabal"), False, []
    while not over:
        position, action = env.position(), env.ask(script)
        position.apply(action)
        over = env.step(action)[2]
        assert env.events() == position.events()
        told += env.events()
    assert sum(bool(re.search(r"[Gg]ained part \d", sentence)) for sentence in told) == len(env.view()["parts"])


def test_secret_cards_are_named_once_they_are_turned_over():
    env = pettingzoo.make("aec", "clockwork_rl/clockworks-v0").unwrapped
    env.reset(seed=1)
    for _ in range(5):
        env.step(1)
        assert env.events("player_5") == []
    env.step(0)
    assert "player_3 and player_4 play the 1. player_5 plays the 0." in " ".join(env.events("player_5"))

    parallel = pettingzoo.make("parallel", "clockwork_rl/clockworks-v0").unwrapped
    parallel.reset(seed=1)
    parallel.step({agent: int(agent != "player_5") for agent in parallel.agents})
    assert parallel.events("player_5") == env.events("player_5")


def test_a_user_s_game_reports_too():
    position = envs.make_batch(KUHN_POKER, 1, seed=1).position(0)
    for _ in range(2):
        position.apply(0)
    cards = [position.view(seat)["card"] for seat in (0, 1)]
    assert position.events(1) == ["The cards are shown: a {} against a {}.".format(*cards)]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("told", "status"),
    [('EVERYONE, "I hold {:card}."', "failed"), ('EVERYONE, "#hold"', "failed"), ('seat, "I hold {:card}."', "ok")],
)
def test_the_conformance_suite_finds_an_event_that_leaks(told, status, tmp_path):
    line = "        s.to_act = other\n"
    game, _ = edited(tmp_path, line, f"{line}        report({told}, s.cards[seat])\n")
    assert {one.check: one.status for one in testing.check_game(game)}["events"] == status
