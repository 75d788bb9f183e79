import json
import mimetypes
import re
import socket

import pytest
from fastapi.testclient import TestClient

from clockwork_rl import training
from clockwork_rl.cli.web import store, win_chances
from clockwork_rl.cli.web.catalog import Catalog
from clockwork_rl.cli.web.server import make_app
from helpers import KUHN_POKER, ROOT, refusal

HOME = "http://127.0.0.1:8000"


def serving(games=(), agents=(), records=(), runs=None):
    return TestClient(make_app(Catalog(games, agents, records, runs, None), seed=1), HOME)


def begin(client, game, players, **more):
    reply = client.post("/api/tables", json={"game": game, "players": players, **more})
    assert reply.status_code == 200, reply.text
    return f"/api/tables/{reply.json()['id']}"


def settled(client, table, seat=""):
    while (
        len((state := client.post(f"{table}/advance{seat}", json={}).json())["log"]) < state["moves"]
        or state["waiting"]
    ):
        pass
    return state


def play_out(client, table):
    """Takes the first move each time, and yields the frame before it."""
    while not (state := settled(client, table))["over"]:
        yield (frame := client.get(f"{table}/frames/{state['moves']}").json())
        client.post(f"{table}/moves", json={"action": frame["moves"][0]["name"], "at": state["moves"]})


def saved(client, table, folder):
    (folder / "game.json").write_bytes(client.get(f"{table}/record").content)
    return training.read_record(folder / "game.json")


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


def test_a_lost_game_ends_on_its_score_sheet_a_verdict_and_a_record(tmp_path):
    client = serving()
    table = begin(client, "cabal", [None], options={"hours": 5}, adviser="pretrained")
    assert client.post(f"{table}/verdict", json={}).status_code == 409
    frames = list(play_out(client, table))
    assert sum(move["chance"] for move in frames[0]["moves"]) == pytest.approx(1)
    assert not any("sheet" in frame for frame in frames)
    last = client.get(f"{table}/frames/{len(frames)}").json()
    assert (last["result"], last["lost"], last["sheet"]["results"]) == ("You lost.", True, ["Lost"])
    stages = [client.post(f"{table}/verdict", json={}).json() for _ in range(4)]
    assert [one["done"] for one in stages] == [False, False, False, True]
    assert stages[-1]["headline"].startswith("Lost against long odds")
    assert saved(client, table, tmp_path).actions == [frame["moves"][0]["name"] for frame in frames]


def test_a_take_back_returns_to_the_person_s_last_click_and_marks_the_record(tmp_path):
    client = serving()
    table = begin(client, "air-pirates", [None, "thrifty"])
    assert client.post(f"{table}/take-back", json={"at": settled(client, table)["moves"]}).status_code == 409
    frames, game = [], play_out(client, table)
    for _ in range(12):
        frames.append((next(game), settled(client, table)))
    for frame, state in frames[-2:5:-1]:  # across a checkpoint
        now = client.post(f"{table}/take-back", json={"at": settled(client, table)["moves"]}).json()
        assert (now["log"], client.get(f"{table}/frames/{now['moves']}").json()) == (state["log"], frame)
    assert list(play_out(client, table))
    assert saved(client, table, tmp_path).taken_back == 5


def test_a_run_of_moves_stops_at_one_that_is_not_legal_and_is_taken_back_whole():
    client = serving()
    table = begin(client, "clockworks", [None], options={"strikes": 9})
    state = client.post(f"{table}/moves", json={"action": "one", "then": ["zero", "nonsense", "one"], "at": 0}).json()
    assert state["moves"] == 2
    assert client.post(f"{table}/take-back", json={"at": 2}).json()["moves"] == 0


def test_a_watcher_is_told_what_the_seat_in_view_knows():
    client = serving()
    table = begin(client, "air-pirates", ["thrifty", "scripted"])
    for seat in (0, 1):
        log = settled(client, table, f"?seat={seat}")["log"]
        assert {move["seat"] for move in log if move["words"].startswith("Hide")} == {seat}
        assert "player_" not in json.dumps(log)
    assert max(map(int, client.post(f"{table}/win-chances?moves=9", json={}).json()["chances"])) <= 9


def test_nothing_sent_to_a_person_depends_on_the_other_s_secrets(tmp_path):
    """Two rivals differ only in their first card, which is secret until the person has chosen too."""
    card, name = tmp_path / "card", f"{tmp_path}/rivals.py:rival"
    (tmp_path / "rivals.py").write_text(f"import pathlib\nrival = lambda *_: pathlib.Path({str(card)!r}).read_text()")

    def sent(secret):
        card.write_text(secret)
        client = serving(["clockworks-table"], [name])
        table = begin(client, "clockworks-table", [name, None, *["random"] * 4])
        replies = [client.get(f"{table}{part}") for part in ("", "/about", "/frames/0", "/frames/1")]
        replies.append(client.post(f"{table}/win-chances?moves=1", json={}))
        assert client.post(f"{table}/win-chances?moves=1&seat=0", json={}).status_code == 403
        for part in ("?seat=0", "/frames/1?seat=0", "/record"):
            assert client.get(table + part).status_code == 403
        replies.append(client.post(f"{table}/hint", json={}))
        assert {reply.status_code for reply in replies} == {200}
        return [reply.content for reply in replies]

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
    assert len(settled(client, f"/api/tables/{replies[0].json()['id']}", "?seat=1")["log"]) == good["moves"]


def test_runs_are_listed_and_offered_for_their_own_game(tiny_run):
    client = serving(agents=[str(tiny_run)], runs=tiny_run.folder.parent)
    [run] = client.get("/api/runs").json()
    assert (run["name"], run["game"], run["result"]["games"]) == ("tiny", "cabal", 64)
    assert client.get(f"/api/runs/{run['id']}/curve.png").content == tiny_run.learning_curve.read_bytes()
    assert client.get("/api/runs/tiny/curve.png").status_code == 404
    key = run["id"]
    for playing, name in (False, "run:tiny"), (True, "You"):
        table = f"/api/tables/{client.post(f'/api/runs/{key}/tables', json={'playing': playing}).json()['id']}"
        assert (client.get(f"{table}/about").json()["names"], client.get(table).json()["judge"]) == ([name], "run:tiny")
    games = client.get("/api/offers").json()["games"]
    assert [game["name"] for game in games if str(tiny_run) in game["agents"]] == ["cabal"]


def test_a_run_s_agent_has_a_short_name_and_its_warning_reaches_the_page(tiny_run, tmp_path):
    client = serving(runs=tiny_run.folder.parent)
    assert "run:tiny" in client.post("/api/seats", json={"game": "cabal"}).json()["agents"]
    assert "run:tiny" not in client.post("/api/seats", json={"game": "clockworks"}).json()["agents"]
    assert client.get(f"{begin(client, 'cabal', ['run:tiny'])}/about").json()["names"] == ["run:tiny"]
    (tmp_path / "calm.toml").write_text('extends = "default"\n[events.fog]\ncopies = 0')
    client = TestClient(make_app(Catalog(["cabal"], [], [], None, tmp_path / "calm.toml"), seed=1), HOME)
    [warning] = client.get(f"{begin(client, 'cabal', ['pretrained'])}/about").json()["warnings"]
    assert "components" in warning
    [warning] = client.get(f"{begin(client, 'cabal', ['pretrained'], options={'hours': 9})}/about").json()["warnings"][
        :1
    ]
    assert "not trained with “Hours” at 9" in warning


def test_only_agents_that_fit_are_offered(tmp_path):
    ask = serving(runs=tmp_path).post
    two, three = (ask("/api/seats", json={"game": "air-pirates", "options": {"players": n}}).json() for n in (2, 3))
    assert set(two["agents"]) - set(three["agents"]) == {"gunner", "engineer", "bluffer"}


def test_every_option_is_explained():
    for game in serving().get("/api/offers").json()["games"]:
        assert all(option["meaning"] for option in game["options"].values()), game["name"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"players": 9}, "For “Players”, give a whole number from 2 up to 4."),
        ({"keys": 1.5}, "For “Keys”, give a whole number from 1 up to 6."),
        ({"keys": None}, "For “Keys”, give a whole number from 1 up to 6."),
        ({"hero_piles": True}, "“Hero piles” is part of Epic mode. Set “Adventure” to Epic too."),
    ],
)
def test_a_wrong_option_is_explained_in_the_lobby_s_words(options, message):
    assert serving().post("/api/seats", json={"game": "thunderstone", "options": options}).json() == {"error": message}


def test_the_chance_of_winning_holds_at_a_table_that_the_agent_never_saw():
    client = serving()
    table = begin(client, "cabal", [None], options={"hours": 999})
    assert 0.5 < client.post(f"{table}/win-chances?moves=0", json={}).json()["chances"]["0"] <= 1


@pytest.mark.parametrize("agent", ["pretrained-1", "pretrained-2"])
def test_watched_agents_chances_add_up_to_one(agent, monkeypatch):
    """Each is that of the seat's own agent, against cards that the others chose as they would."""
    monkeypatch.setattr(win_chances, "CURVE_PLAYOUTS", 500)
    client = serving()
    table = begin(client, "clockworks-table", [agent] * 6)
    settled(client, table)
    firsts = [client.post(f"{table}/win-chances?seat={seat}&moves=5", json={}).json() for seat in range(6)]
    assert {one["player"] for one in firsts} == {agent}
    assert sum(one["chances"][str(seat)] for seat, one in enumerate(firsts)) == pytest.approx(1, abs=0.1)


def test_open_tables_are_listed_and_a_record_has_a_telling_name():
    client = serving()
    table = begin(client, "air-pirates", [None, "thrifty"])
    [listed] = client.get("/api/tables").json()
    assert (f"/api/tables/{listed['id']}", listed["players"]) == (table, ["You", "thrifty (teal)"])
    assert list(play_out(client, table))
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
