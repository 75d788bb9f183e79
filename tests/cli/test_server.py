import io
import json
import mimetypes
import re
import socket

import numpy as np
import pytest
from fastapi.testclient import TestClient
from PIL import Image

from clockwork_rl import training
from clockwork_rl.cli.web import store
from clockwork_rl.cli.web.catalog import Catalog
from clockwork_rl.cli.web.server import make_app
from clockwork_rl.envs.render import picture_of
from helpers import KUHN_POKER, ROOT, refusal

HOME = "http://127.0.0.1:8000"


def serving(games=(), agents=(), records=(), runs=None):
    return TestClient(make_app(Catalog(games, agents, records, runs, None), seed=1), HOME)


def begin(client, game, players, **more):
    reply = client.post("/api/tables", json={"game": game, "players": players, **more})
    assert reply.status_code == 200, reply.text
    return f"/api/tables/{reply.json()['id']}"


def play_out(client, table):
    """Takes the first move each time, and yields the state before it."""
    state = client.get(table).json()
    while not state["over"]:
        if state["waiting"]:
            state = client.post(f"{table}/advance", json={}).json()
            continue
        yield state
        at = len(state["log"])
        action = client.get(f"{table}/frames/{at}").json()["moves"][0][0]
        state = client.post(f"{table}/moves", json={"action": action, "at": at}).json()


@pytest.mark.parametrize("route", ["seats", "tables", "replays", "tables/none/moves"])
def test_a_first_request_prints_no_warning(route, recwarn):
    assert serving().post(f"/api/{route}", json={}).status_code == 400
    assert not recwarn.list


@pytest.mark.parametrize(
    ("name", "media_type"), [("table.js", "text/javascript"), ("style.css", "text/css"), ("icon.svg", "image/svg+xml")]
)
def test_files_keep_their_types_whatever_the_system_says(name, media_type):
    mimetypes.add_type("text/plain", name[name.index(".") :])  # as Windows' registry may
    assert serving().get(f"/{name}").headers["content-type"].startswith(media_type)


def test_the_board_is_the_rgb_array_and_the_finished_game_is_a_record(tmp_path):
    client = serving()
    table = begin(client, "cabal", [None], options={"hours": 5}, adviser="pretrained")
    states = list(play_out(client, table))
    (tmp_path / "game.json").write_bytes(client.get(f"{table}/record").content)
    match = training.read_record(tmp_path / "game.json").match
    board = Image.open(io.BytesIO(client.get(f"{table}/boards/{len(states)}").content))
    assert np.array_equal(board, picture_of(match.variant, match.batch.view(0, 0)))
    assert sum(states[0]["opinions"]["0"]["probabilities"].values()) == pytest.approx(1)


def test_nothing_sent_to_a_person_depends_on_the_other_s_secrets(tmp_path):
    """Two rivals differ only in their first card, which is secret until the person has chosen too."""
    (tmp_path / "rivals.py").write_text("zero = lambda view, legal: 'zero'\none = lambda view, legal: 'one'\n")

    def sent(rival):
        name = f"{tmp_path}/rivals.py:{rival}"
        client = serving(["clockworks-table"], [name])
        table = begin(client, "clockworks-table", [name, None, *["random"] * 4])
        replies = [client.get(f"{table}{part}") for part in ("", "/frames/0", "/frames/1", "/boards/0", "/boards/1")]
        replies.append(client.post(f"{table}/outlook", json={}))
        assert client.post(f"{table}/outlook?seat=0", json={}).status_code == 403
        for part in ("?seat=0", "/frames/1?seat=0", "/boards/1?seat=0", "/record"):
            assert client.get(table + part).status_code == 403
        replies.append(client.post(f"{table}/hint", json={}))
        assert {reply.status_code for reply in replies} == {200}
        return [reply.content.replace(f"rivals.py:{rival}".encode(), b"") for reply in replies]

    assert sent("zero") == sent("one")


def test_a_wrong_or_repeated_move_changes_nothing():
    client = serving()
    table = begin(client, "cabal", [None])
    assert client.post(f"{table}/moves", json={"action": "north", "at": 0}).status_code == 400
    replies = [client.post(f"{table}/moves", json={"action": "Roll to strength", "at": 0}) for _ in range(2)]
    assert [reply.status_code for reply in replies] == [200, 409]
    assert len(client.get(table).json()["log"]) == 1
    assert [client.get(f"{table}/frames/{at}").status_code for at in (-1, 2, "x")] == [400] * 3


@pytest.mark.parametrize(
    "body",
    [
        {"game": KUHN_POKER, "players": [None, "random"]},
        {"game": "cabal", "players": [str(ROOT / "agents/weights/cabal.safetensors")]},
        {"game": "cabal", "players": ["search:simulations=100000"]},
        {"game": "cabal", "players": [None], "adviser": "mine.py:agent"},
        {"game": "cabal", "players": [None], "options": {"components": str(ROOT / "envs/cabal/components.toml")}},
        {"game": "cabal", "players": [None], "options": {"hours": 10**6}},
        {"game": "cabal", "players": [None], "seed": 1},
        {"game": "air-pirates", "players": [None, None]},
        {"game": "air-pirates", "players": [None]},
        {"game": "\ud800", "players": []},
        [],
    ],
)
def test_a_request_names_only_what_was_offered(body):
    reply = serving().post("/api/tables", content=json.dumps(body), headers={"Content-Type": "application/json"})
    assert (reply.status_code, list(reply.json())) == (400, ["error"])


@pytest.mark.parametrize(
    ("how", "status"),
    [
        ({"json": {}, "headers": {"Host": "rebound.example:8000"}}, 403),
        ({"json": {}, "headers": {"Origin": "http://other.example"}}, 403),
        ({"json": {}, "headers": {"Origin": "http://127.0.0.1:9"}}, 403),
        ({"json": {}, "headers": {"Origin": "null"}}, 403),
        ({"json": {"game": "x" * 20_000}}, 413),
        ({"content": iter([b"{}"])}, 411),
        ({"data": {"game": "cabal"}}, 415),
        ({"content": b"[" * 10_000, "headers": {"Content-Type": "application/json"}}, 400),
        ({"json": {"game": "cabal"}, "headers": {"Origin": HOME}}, 200),
    ],
)
def test_the_guard(how, status):
    reply = serving().post("/api/seats", **how)
    assert (reply.status_code, reply.headers["Content-Security-Policy"][:18]) == (status, "default-src 'self'")


def test_the_longest_idle_table_is_closed_at_the_limit(monkeypatch):
    monkeypatch.setattr(store, "MAX_SESSIONS", 2)
    client = serving()
    first, second = (begin(client, "cabal", [None]) for _ in range(2))
    client.get(first)
    begin(client, "cabal", [None])
    assert [client.get(table).status_code for table in (first, second)] == [200, 404]


def test_a_user_s_game_and_its_records(tmp_path):
    training.evaluate(KUHN_POKER, "random", games=1, record=tmp_path)
    (tmp_path / "zz-damaged.json").write_text("{")
    client = serving([KUHN_POKER], records=[tmp_path])
    assert list(play_out(client, begin(client, "kuhn-poker", [None, "search"])))
    good, damaged = client.get("/api/offers").json()["records"]
    keys = (good["id"], damaged["id"], str(tmp_path / good["file"]))
    replies = [client.post("/api/replays", json={"record": key}) for key in keys]
    assert [reply.status_code for reply in replies] == [200, 400, 400]
    assert len(client.get(f"/api/tables/{replies[0].json()['id']}?seat=1").json()["log"]) == good["moves"]


def test_runs_are_listed_and_offered_for_their_own_game(tiny_run):
    client = serving(agents=[str(tiny_run)], runs=tiny_run.folder.parent)
    [run] = client.get("/api/runs").json()
    assert (run["name"], run["game"], run["result"]["games"]) == ("tiny", "cabal", 64)
    assert client.get(f"/api/runs/{run['id']}/curve.png").content == tiny_run.learning_curve.read_bytes()
    assert client.get("/api/runs/tiny/curve.png").status_code == 404
    games = client.get("/api/offers").json()["games"]
    assert [game["name"] for game in games if str(tiny_run) in game["agents"]] == ["cabal"]


def test_a_run_s_agent_has_a_short_name_and_its_warning_reaches_the_page(tiny_run, tmp_path):
    client = serving(runs=tiny_run.folder.parent)
    assert "run:tiny" in client.post("/api/seats", json={"game": "cabal"}).json()["agents"]
    assert "run:tiny" not in client.post("/api/seats", json={"game": "clockworks"}).json()["agents"]
    assert client.get(begin(client, "cabal", ["run:tiny"])).json()["players"] == ["run:tiny"]
    (tmp_path / "calm.toml").write_text('extends = "default"\n[events.fog]\ncopies = 0')
    client = TestClient(make_app(Catalog(["cabal"], [], [], None, tmp_path / "calm.toml"), seed=1), HOME)
    [warning] = client.get(begin(client, "cabal", ["pretrained"])).json()["warnings"]
    assert "components" in warning


def test_only_agents_that_fit_are_offered(tmp_path):
    ask = serving(runs=tmp_path).post
    two, three = (ask("/api/seats", json={"game": "air-pirates", "options": {"players": n}}).json() for n in (2, 3))
    assert set(two["agents"]) - set(three["agents"]) == {"gunner", "engineer", "bluffer"}


def test_every_option_is_explained():
    for game in serving().get("/api/offers").json()["games"]:
        assert all(option["meaning"] for option in game["options"].values()), game["name"]


def test_the_chance_of_winning_is_one_even_at_a_table_that_the_agent_never_saw():
    client = serving()
    table = begin(client, "cabal", [None], options={"hours": 999})
    assert 0.5 < client.post(f"{table}/outlook", json={}).json()["chances"]["0"] <= 1
    table = begin(client, "clockworks-table", ["pretrained-1"] * 6)
    firsts = [client.post(f"{table}/outlook?seat={seat}", json={}).json()["chances"][str(seat)] for seat in range(6)]
    assert sum(firsts) == pytest.approx(1, abs=0.35)


def test_open_tables_are_listed_and_a_record_has_a_telling_name():
    client = serving()
    table = begin(client, "air-pirates", [None, "thrifty"])
    [listed] = client.get("/api/tables").json()
    assert (f"/api/tables/{listed['id']}", listed["players"]) == (table, ["you", "thrifty"])
    *_, state = play_out(client, table)
    assert len(state["events"]) == len(state["log"])
    named = client.get(f"{table}/record").headers["content-disposition"]
    assert re.fullmatch(r'attachment; filename="air-pirates-you-vs-thrifty-loss-[0-9a-f]{6}\.json"', named)


def test_mistakes_on_the_command_line(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "Choose another" in refusal("serve", "--port", taken.getsockname()[1])
    assert "does not exist" in refusal("serve", "--records", tmp_path / "none.json")
    assert "Unknown cabal agent" in refusal("serve", "--agent", "nobody")


def test_the_pages_load_nothing_from_elsewhere_and_write_no_markup():
    source = "".join(path.read_text() for path in (ROOT / "cli/web/static").iterdir())
    assert "://" not in source.replace("http://www.w3.org/2000/svg", "")
    assert "HTML" not in source
