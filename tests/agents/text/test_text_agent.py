import asyncio
import copy
import json
import random
import shutil
import threading

import gymnasium as gym
import numpy as np
import pytest

from clockwork_rl import agents, envs, training
from clockwork_rl.evaluation.play import seat_person
from clockwork_rl.evaluation.records import record
from helpers import KUHN_POKER, ROOT, clockwork, refusal

STORED = ROOT / "tests/stored/format-3"


def first(messages):
    return "I take the first.\n<move>1</move>"


def down(messages):
    raise ConnectionError("It is down")


def length(messages):
    return sum(len(message["content"]) for message in messages)


@pytest.mark.parametrize(
    ("game", "how"),
    [
        ("cabal", {"hours": 40}),
        ("clockworks", {}),
        ("clockworks-table", {}),
        pytest.param("thunderstone", {"turns": 3}, marks=pytest.mark.big_game("thunderstone")),
    ],
)
def test_relaying_scripted_s_choices_gets_scripted_s_results(game, how, tmp_path):
    """The relay knows nothing but the transcripts, so these also hold exactly what a text agent is sent."""
    how |= {"games": 3} | ({"against": "pretrained:greedy"} if game == "clockworks-table" else {})
    expected = training.evaluate(game, "scripted", record=tmp_path, **how).results[0]
    chats = [chat["messages"] for chat in training.record_chats(tmp_path, agent="scripted", max_chars=12_000)]
    choices = {json.dumps(chat[:at]): chat[at]["content"] for chat in chats for at in range(2, len(chat), 2)}
    relay = agents.TextAgent(lambda messages: choices[json.dumps(messages)], concurrency=3, max_chars=12_000)
    found = training.evaluate(game, relay, **how).results[0]
    for key in "wins", "losses", "forfeits", "mean_return", "figures":
        assert getattr(found, key) == getattr(expected, key)


@pytest.mark.parametrize("is_async", [False, True])
def test_as_many_games_wait_at_once_as_are_allowed(is_async):
    """Seats rotate, so games that went in step would not all be waiting."""
    waiting, counts, full = set(), [], threading.Event()

    def plain(messages):
        waiting.add(id(messages))
        counts.append(len(waiting))
        if len(waiting) == 5:
            full.set()
        assert full.wait(20)
        waiting.remove(id(messages))
        return "1"

    async def awaited(messages):
        return await asyncio.to_thread(plain, messages)

    training.evaluate(KUHN_POKER, agents.TextAgent(awaited if is_async else plain, concurrency=5), games=8)
    assert max(counts) == 5


def test_one_slow_reply_holds_up_no_other_game():
    others_are_over, calls = threading.Event(), iter(range(10**6))

    def reply(messages):
        assert next(calls) or others_are_over.wait(20)
        return "1"

    agent = agents.TextAgent(reply, concurrency=2)
    found = training.evaluate(
        "cabal", agent, games=4, hours=3, on_progress=lambda done, _: done == 3 and others_are_over.set()
    )
    assert found.results[0].forfeits == 0


def test_the_order_of_replies_changes_nothing():
    async def unhurried(messages):
        await asyncio.sleep(delays.random() / 500)
        return "1"

    delays = random.Random(0)
    players = agents.TextAgent(unhurried, concurrency=12, name="a"), agents.TextAgent(first, name="a")
    one, other = (training.evaluate(KUHN_POKER, agent, games=24, against="random") for agent in players)
    assert one == other


def test_some_unreadable_replies_cost_tries_and_not_games():
    rng = random.Random(0)
    agent = agents.TextAgent(lambda messages: "Hmm." if rng.random() < 0.06 else "1", name="model")
    found = training.evaluate("cabal", agent, games=10, hours=15)
    assert found.results[0].forfeits == 0
    assert 0.02 < found.usage["model"]["unreadable"] / found.usage["model"]["replies"] < 0.12
    assert "Unreadable" in str(found)


def test_it_forfeits_after_its_last_try():
    found = training.evaluate("cabal", agents.TextAgent(lambda messages: "Hmm.", retries=1, name="model"), games=2)
    assert (found.results[0].forfeits, found.usage["model"]["replies"], found.usage["model"]["unreadable"]) == (2, 4, 4)
    assert found.results[0].illegal_move.startswith("'Hmm.'")


@pytest.mark.parametrize("max_chars", [0, 8000])
def test_a_conversation_is_cut_and_keeps_the_rules_and_no_forced_move(max_chars):
    sent = []
    agent = agents.TextAgent(lambda messages: sent.append(messages) or "1", max_chars=max_chars)
    training.evaluate("cabal", agent, games=1, hours=30)
    assert all(len(messages) == 2 or length(messages) <= max_chars for messages in sent)
    assert (max(map(len, sent)) > 2, sum(len(messages) == 2 for messages in sent) > 1) == (bool(max_chars), True)
    assert all(envs.find_game("cabal").guide.strip() in messages[0]["content"] for messages in sent)
    assert all("\n2. " in messages[-1]["content"] for messages in sent)


@pytest.mark.parametrize(
    ("reply", "said"),
    [
        (down, "ConnectionError: It is down"),
        (lambda messages: None, "not NoneType"),
        (lambda _: next(iter(())), "Stop"),
    ],
)
def test_a_function_that_fails_stops_the_run(reply, said):
    with pytest.raises(envs.InputError, match=said):
        training.evaluate("cabal", agents.TextAgent(reply), games=2)


def test_a_hundred_games_are_the_default_wherever_it_sits():
    agent = agents.TextAgent(first)
    found = training.evaluate(KUHN_POKER, "random", against=agent)
    assert (found.games, list(found.usage)) == (100, ["first (other seats)"])
    assert training.tournament(KUHN_POKER, [agent, "random"]).games == 100
    assert training.evaluate(KUHN_POKER, "random").games == 10_000


def test_it_plays_cross_play_but_not_on_a_cluster():
    found = training.tournament(f"{ROOT}/tests/support/team_game.py:game", [agents.TextAgent(first), "random"], games=2)
    assert found.usage["first"]["replies"] > 0
    with pytest.raises(envs.InputError, match="--ray"):
        training.tournament(KUHN_POKER, [agents.TextAgent(first), "random"], ray="local")


def test_a_stopped_run_goes_on_and_a_finished_function_is_asked_again(tmp_path):
    def run(most):
        def reply(messages):
            calls.append(messages)
            return down(messages) if len(calls) > most else "1"

        calls = []
        found = training.evaluate(KUHN_POKER, agents.TextAgent(reply), games=12, out=tmp_path)
        return len(calls), found.usage["reply"]["replies"]

    with pytest.raises(envs.InputError):
        run(5)
    with (tmp_path / "replies.jsonl").open("a") as file:
        file.write('{"question": "cut sh')
    with pytest.raises(envs.InputError):
        run(2)
    asked, used = run(100)
    assert (asked, run(100)) == (used - 7, (used, used))


@pytest.mark.parametrize(
    ("content", "said"), [("mine\n", "not a file of saved"), ('{"format": 2, "kind": "replies"}', "newer")]
)
def test_another_file_of_that_name_is_left_alone(tmp_path, content, said):
    (file := tmp_path / "replies.jsonl").write_text(content)
    with pytest.raises(envs.InputError, match=said):
        training.evaluate(KUHN_POKER, agents.TextAgent(first), games=1, out=tmp_path)
    assert file.read_text() == content


def test_as_an_opponent_it_has_a_conversation_for_each_game_and_survives_a_copy():
    sent = []
    agent = agents.TextAgent(lambda messages: sent.append(messages) or "1", concurrency=2)
    env = gym.make_vec("clockwork_rl/AirPirates-v0", 2, opponents=agent, seat=0)
    _, info = env.reset(seed=0)
    while max(map(len, sent), default=0) < 8:
        info = env.step(info["action_mask"].argmax(axis=1))[4]
    assert any("player_0" in messages[-1]["content"].partition("Position:")[0] for messages in sent)
    twin, actions = copy.deepcopy(env), info["action_mask"].argmax(axis=1)
    assert np.array_equal(env.step(actions)[0], twin.step(actions)[0])
    sent.clear()
    _, info = env.reset(seed=0)
    while not sent:
        info = env.step(info["action_mask"].argmax(axis=1))[4]
    assert len(sent[0]) == 2


def test_a_table_stays_responsive_while_it_thinks():
    released, calls = threading.Event(), []
    agent = agents.TextAgent(lambda messages: calls.append(released.wait(20)) or "Hello. <move>1</move>")
    session, _ = seat_person(envs.find_variant(KUHN_POKER), [agent], 1, 0)
    for _ in range(3):
        session.advance(0)
    assert (session.agent_to_act, session.match.actions) == (True, [])
    released.set()
    session.advance()
    assert (session.match.replies, calls) == ({0: ["Hello. <move>1</move>"]}, [True])
    session.match.take_back(0)
    assert session.match.replies == {}


def test_a_record_keeps_the_words_and_replay_shows_them_as_text(tmp_path):
    replies = iter(["No \x1b[31midea \ud800", *["<think>So.</think>[b]Go[/b] <move>1</move>"] * 50])
    training.evaluate(
        "cabal", agents.TextAgent(lambda messages: next(replies)), games=1, hours=2, record=tmp_path / "r"
    )
    shown = clockwork("replay", tmp_path / "r").stdout
    assert "> No \\x1b[31midea ?\n" in shown
    assert "> <think>So.</think>[b]Go[/b]" in shown
    assert clockwork("replay", tmp_path / "r", "--chat", tmp_path / "c.jsonl").exit_code == 0
    [chat] = map(json.loads, (tmp_path / "c.jsonl").read_text().splitlines())
    assert {message["content"] for message in chat["messages"][2::2]} == {"<think>So.</think>[b]Go[/b] <move>1</move>"}
    assert "--overwrite" in refusal("replay", tmp_path / "r", "--chat", tmp_path / "c.jsonl", "--max-chars", 0)


def test_an_unfinished_record_does_not_show_a_rival_s_words(tmp_path):
    session, seat = seat_person(envs.find_variant(KUHN_POKER), [agents.TextAgent(first)], 1, 0)
    session.advance()
    training.GameRecord(session.match, seat).save(tmp_path / "game.json")
    shown = [clockwork("replay", tmp_path, "--game", KUHN_POKER, *more).stdout for more in ([], ["--seat", 0])]
    assert ["I take the first" in text for text in shown] == [False, True]


def test_long_replies_never_make_a_record_too_large_to_read(tmp_path, monkeypatch):
    monkeypatch.setattr(record, "MAX_REPLY_BYTES", 2000)
    training.evaluate("cabal", agents.TextAgent(lambda _: "é" * 999 + "\n1"), games=1, hours=2, record=tmp_path)
    replies = [texts for texts in training.read_record(next(tmp_path.iterdir())).replies if texts]
    assert len(json.dumps(replies)) <= 2000
    assert all(text.endswith("é\n1") for [text] in replies)


def test_stored_words_and_kept_replies_still_open(tmp_path):
    assert ["Hmm.", first([])] in training.read_record(STORED / "records/cabal.json").replies
    shutil.copy(STORED / "replies.jsonl", tmp_path)
    kept = agents.KeptReplies(tmp_path / "replies.jsonl")
    assert [kept.take(["a question"]), kept.take(["a question"])] == [("<move>1</move>", 10, 2, True), None]
