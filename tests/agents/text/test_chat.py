import json
import pickle
import threading

import pytest
from chat_server import ChatServer, completion
from fastapi.testclient import TestClient

from clockwork_rl import agents, envs, training
from clockwork_rl.cli.web.catalog import Catalog
from clockwork_rl.cli.web.server import make_app
from helpers import KUHN_POKER, clockwork, refusal

KEY = "sk-made-up-for-this-test"
CABAL = ("evaluate", "cabal", "-o", "hours=4", "--games", 3)


@pytest.fixture
def server(monkeypatch):
    server = ChatServer()
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)  # so that a default address, if one were used, would show
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    yield server
    server.stop()


def evaluation(agent, *more):
    result = clockwork(*CABAL, agent, "--json", *more)
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)


def test_it_sends_the_settings_and_the_key_and_counts_tokens(server):
    agent = server.agent(temperature=0, name="Tiny", max_tokens=9)
    usage, asked = evaluation(agent)["usage"]["Tiny"], len(server.requests)
    assert usage == {
        "replies": asked, "unreadable": 0, "reused": 0, "prompt_tokens": 10 * asked, "completion_tokens": 2 * asked
    }  # fmt: skip
    assert server.requests[0] | {"messages": []} == {
        "model": "tiny:1b",
        "temperature": 0,
        "max_tokens": 9,
        "messages": [],
    }
    assert server.keys == {f"Bearer {KEY}"}


def test_another_variable_may_hold_the_key(server, monkeypatch):
    assert "not set" in refusal(*CABAL, server.agent(key_variable="MY_KEY"))
    monkeypatch.setenv("MY_KEY", "mine\n")
    evaluation(server.agent(key_variable="MY_KEY"))
    assert server.keys == {"Bearer mine"}


def test_a_server_that_is_slow_malformed_rate_limiting_and_down_in_turn(server, tmp_path):
    agent, released = server.agent(concurrency=1, request_retries=2), threading.Event()
    expected, needed = evaluation(agent)["results"][0], len(server.requests)

    server.answer = lambda _number: released.wait(10) and completion("too late")
    slow = server.agent(timeout=0.05, request_retries=0, concurrency=1)
    assert "no reply within 0.05 s" in refusal(*CABAL, slow, "--out", tmp_path)
    released.set()

    good, limited = completion("<move>1</move>"), (429, {"error": {"message": "Slow down"}})
    script = [completion("1", "length"), completion(None), good, limited, limited, good, good]
    server.answer = lambda _number: script.pop(0) if script else (503, "Gone")
    message = refusal(*CABAL, agent, "--out", tmp_path)
    assert "status 503: Gone" in message
    assert "Repeat the command" in message
    assert [path.name for path in tmp_path.iterdir()] == ["replies.jsonl"]

    server.answer, server.requests = lambda _number: good, []
    faster = server.agent(concurrency=4)
    found = evaluation(faster, "--out", tmp_path)
    assert found["results"][0] | {"agent": agent} == expected
    assert len(server.requests) == needed - 3
    assert [found["usage"][faster][key] for key in ("replies", "unreadable", "reused")] == [needed + 2, 2, 5]

    server.stop()
    assert evaluation(faster, "--out", tmp_path)["usage"][faster]["reused"] == needed + 2
    assert "cannot be reached" in refusal(*CABAL, server.agent(request_retries=0, temperature=1))


@pytest.mark.parametrize(
    ("answer", "said"),
    [
        ((401, {"error": {"message": f"Incorrect key {KEY[:12]}***"}}), "Check the key in OPENAI_API_KEY"),
        ((400, {"error": {"message": f"Too long for {KEY}"}}), "Too long for [key]"),
        ((404, ""), "Check the model's name"),
        ((429, ""), "Lower concurrency"),
        ((200, "<html>"), "did not answer with a chat completion"),
        ((200, {"choices": []}), "did not answer with a chat completion"),
        (completion([1]), "did not answer with a chat completion"),
    ],
)
def test_a_refusal_stops_the_run_and_shows_no_key(server, answer, said):
    server.answer = lambda _number: answer
    message = refusal(*CABAL, server.agent(request_retries=0))
    assert said in message
    assert KEY[:12] not in message


@pytest.mark.parametrize(
    "name",
    [
        "chat:",
        "chat:model=m",
        "chat:model=m,url=",
        "chat:url=URL",
        "chat:model=m,model=n,url=URL",
        f"chat:model=m,url=URL,{KEY}",
        f"chat:model=m,url=URL,api_key={KEY}",
        f"chat:model=m,url=URL,key_variable={KEY}",
        f"chat:model=m,url=URL?key={KEY}",
        f"chat:model=m,url=http://me:{KEY}@HOST/v1",
        "chat:model=m,url=HOST/v1",
        "chat:model=m,url=http://127.0.0.1:99999/v1",
        "chat:model=m,url=URL,concurrency=0",
        "chat:model=m,url=URL,temprature=1",
        "search:guide=chat:model=m,url=URL",
    ],
)
def test_a_wrong_name_is_refused_before_anything_is_sent(server, name):
    name = name.replace("URL", server.url).replace("HOST", f"127.0.0.1:{server.server_port}")
    assert KEY not in refusal(*CABAL, name)
    assert server.requests == []


def test_the_key_is_stored_nowhere_and_reasoning_is_recorded(server, tmp_path):
    server.answer = lambda _number: completion(f"{KEY} <move>1</move>", reasoning_content="<move>2</move>?")
    agent = agents.load_agent(server.agent(), "cabal")
    training.evaluate("cabal", agent, games=1, hours=2, out=tmp_path, record=tmp_path / "games")
    stored = [pickle.dumps(agent), *(path.read_bytes() for path in tmp_path.rglob("*.*"))]
    assert not any(KEY.encode() in content for content in stored)
    replies = training.read_record(next(tmp_path.glob("games/*"))).replies
    assert next(filter(None, replies)) == ["<think><move>2</move>?</think>\n[key] <move>1</move>"]
    assert server.requests[1]["messages"][2]["content"] == "[key] <move>1</move>"


def test_a_stored_tournament_cannot_send_the_key_to_a_server_of_its_own(server, tmp_path):
    agent = server.agent()
    first = training.tournament(KUHN_POKER, [agent, "random"], games=4, out=tmp_path)
    asked = len(server.requests)
    with pytest.raises(envs.InputError, match="would send your key"):
        training.tournament(KUHN_POKER, ["random", "random"], out=tmp_path, extend=True)
    assert len(server.requests) == asked == first.usage[agent]["replies"]
    second = training.tournament(KUHN_POKER, ["random", "random", agent], out=tmp_path, extend=True)
    assert second.usage[agent]["replies"] == len(server.requests) > asked


def test_a_person_keeps_the_game_when_the_server_fails(server):
    server.answer = lambda number: completion("My secret is a king. <move>1</move>") if number else (500, "")
    result = clockwork("play", KUHN_POKER, "--against", server.agent(request_retries=0), "--seat", 1, typed="\n1\n\n")
    assert result.exit_code == 0
    assert "status 500" in result.stdout
    assert "to keep its record" in result.stdout
    assert "secret is" not in result.stdout
    assert server.requests[0] == server.requests[1]


def test_the_browser_offers_only_the_named_server_and_keeps_its_words_until_the_end(server):
    failing = [True]
    server.answer = lambda _number: (500, "") if failing else completion("<b>A king</b> <move>1</move>")
    catalog = Catalog([KUHN_POKER], [server.agent(name="Tiny", request_retries=0)], [], None, None)
    client = TestClient(make_app(catalog, seed=1), "http://127.0.0.1:8000")

    def begin(*players):
        return client.post("/api/tables", json={"game": "kuhn-poker", "players": players})

    def settled(table):
        while (reply := client.post(f"{table}/advance", json={})).status_code == 200 and reply.json()["waiting"]:
            pass
        return reply

    assert begin(None, server.agent()).status_code == 400
    table = f"/api/tables/{begin(None, 'Tiny').json()['id']}"
    assert client.post(f"{table}/moves", json={"action": "bet", "at": 0}).status_code == 200
    assert "status 500" in settled(table).text
    failing.clear()
    assert settled(table).json()["replies"] == {"1": ["<b>A king</b> <move>1</move>"]}

    state = settled(f"/api/tables/{begin('Tiny', None).json()['id']}")
    assert (state.json()["moves"], "A king" in state.text) == (1, False)
