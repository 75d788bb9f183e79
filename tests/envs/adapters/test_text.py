import copy
import pickle
import re
from dataclasses import replace

import gymnasium as gym
import pytest
from gymnasium.utils.env_checker import check_env

from clockwork_rl import agents, envs
from clockwork_rl.envs.adapters.text import move_typed
from clockwork_rl.envs.testing.text import check_text
from helpers import KUHN_POKER

MOVES = {"north": "Walk north: a new sector", "rest": "Rest (2 hours)"}


def poker(**how):
    env = envs.make_text_env(KUHN_POKER, seat=0, opponents=lambda view, legal: "bet", **how)
    env.reset(seed=0)
    return env


@pytest.mark.parametrize("game", [*envs.game_names(), KUHN_POKER])
def test_every_game_has_rules_first_and_then_numbered_moves(game):
    env, rules = envs.make_text_env(game), envs.find_game(game)
    prompt, info = env.reset(seed=0)
    assert (rules.guide or rules.summary).strip() in prompt
    for _ in range(6):
        listed = re.findall(r"^(\d+)\. .*  \[(.+)\]$", prompt, re.MULTILINE)
        assert [name for _, name in listed] == info["legal_moves"]
        assert len(listed) > 1
        prompt, _, terminated, truncated, info = env.step(f"<move>{listed[-1][0]}</move>")
        assert not info["unreadable"]
        assert "You are playing" not in prompt
        if terminated or truncated:
            assert "Your game is over" in prompt
            break


def test_it_passes_gymnasium_s_checks_and_copies():
    check_env(env := envs.make_text_env("cabal"), skip_render_check=True)
    env.reset(seed=1)
    twins = [copy.deepcopy(env), pickle.loads(pickle.dumps(env))]
    assert [twin.step("1") for twin in twins] == [env.step("1")] * 2


def test_it_plays_the_game_of_the_same_seed_with_its_events_and_rewards():
    text, plain = envs.make_text_env("cabal", hours=30), gym.make("clockwork_rl/Cabal-v0", hours=30).unwrapped
    text.reset(seed=3), plain.reset(seed=3)
    script, done = agents.load_agent("scripted", "cabal", hours=30), False
    while not done:
        action = plain.ask(script)
        events, total = [], 0
        prompt, reward, done, *_ = text.step(plain.action_names[action])
        while action is not None:
            total += plain.step(action)[1]
            events += plain.events()
            action = int(plain.action_masks().argmax()) if plain.action_masks().sum() == 1 else None
        assert (reward, done) == (total, not plain.action_masks().any())
        assert len(re.findall(r"^- (?!You: )", re.split(r"Notes:|Position:", prompt)[0], re.MULTILINE)) == len(events)
    assert reward == -1


def test_the_others_open_moves_are_told():
    prompt = envs.make_text_env(KUHN_POKER, seat=1, opponents=lambda view, legal: "bet").reset(seed=0)[0]
    assert re.search(r"What happened:\n- player_0.*\bbet", prompt, re.IGNORECASE)


@pytest.mark.parametrize(
    "reply",
    [
        "<move>2</move>",
        "Not <move>1</move> but <MOVE> Bet </MOVE>, I think.",
        "<think><move>1</move></think>\nOne is weak.\n**2**\n\n",
        "2. Bet  [bet]",
        "<move>\n`bet`\n</move>",
        "2.",
    ],
)
def test_a_reply_is_read_from_its_mark_or_its_last_line(reply):
    assert poker().step(reply) == poker().step("bet")


@pytest.mark.parametrize(
    ("reply", "why"),
    [
        ("", "names no move"),
        ("<think>2", "names no move"),
        ("<move></move>", "names no move"),
        ("<move>7</move>", "from 1 to 2"),
        ("<move>2", "Unknown move"),
        ("2\nor maybe not", "Unknown move"),
        ("1. Pass\n2. Bet", "ends in a list"),
        ("1. Bet", "not the words of move 1"),
    ],
)
def test_an_unreadable_reply_is_told_why_and_moves_nothing(reply, why):
    prompt, *rest, info = (env := poker()).step(reply)
    assert why in prompt
    assert (rest, info["unreadable"]) == ([0, False, False], True)
    assert env.step("bet") == poker().step("bet")


def test_an_illegal_move_is_named_and_the_last_try_forfeits():
    env = envs.make_text_env("cabal", retries=1)
    legal = env.reset(seed=0)[1]["legal_moves"]
    illegal = next(name for name in envs.find_game("cabal").action_names if name not in legal)
    assert f"{illegal} is not legal now" in env.step(illegal)[0]
    env.step("1"), env.step("?")  # each decision has its own tries
    prompt, *rest, info = env.step("?")
    assert (rest, info) == ([-1, True, False], {"legal_moves": [], "unreadable": True})
    assert "Your game is over" in prompt
    with pytest.raises(gym.error.ResetNeeded):
        env.step("1")


def test_mistakes_are_refused():
    with pytest.raises(envs.InputError, match="retries"):
        envs.make_text_env("cabal", retries=-1)
    with pytest.raises(envs.InputError, match="An action is a reply"):
        poker().step(1)


@pytest.mark.parametrize("line", ["2.", "2) rest", "2: Rest", "2. Rest (2 hours)  [rest]"])
def test_a_typed_move_may_repeat_its_line(line):
    assert move_typed(line, MOVES) == "rest"


def test_the_check_finds_a_secret_in_the_prompt():
    game = envs.find_game(KUHN_POKER)
    check_text(game)
    leaky = replace(game, view=lambda s, variant, seat: {"cards": s.cards}, text=None, describe=None, question=None)
    with pytest.raises(AssertionError, match=r"is sent 'cards: .* depends on a secret"):
        check_text(replace(leaky, picture=None))
