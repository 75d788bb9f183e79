import json

import numpy as np
import pytest
from PIL import Image

from clockwork_rl import agents, envs, training
from clockwork_rl.evaluation.records import animation, export
from clockwork_rl.evaluation.records.narration import legal_moves
from helpers import KUHN_POKER, ROOT, SHORT, clockwork, refusal


@pytest.fixture
def saved(tmp_path):
    training.evaluate("air-pirates", "scripted", against="thrifty", games=1, record=tmp_path / "records")
    return next((tmp_path / "records").iterdir())


@pytest.mark.parametrize("game", [*envs.game_names(), KUHN_POKER], ids=lambda game: game[-16:])
def test_records_replay_to_what_was_evaluated_and_every_move_has_words(game, tmp_path):
    [result] = training.evaluate(game, "random", games=12, record=tmp_path, **SHORT.get(game, {})).results
    assert result == training.evaluate(game, "random", games=12, **SHORT.get(game, {})).results[0]
    records = [training.read_record(path, game) for path in tmp_path.iterdir()]
    assert len(records) == 12
    assert np.mean([record.payoffs[record.seat] for record in records]) == pytest.approx(result.mean_return)
    for record in records[:4]:
        for position in record.match.history():
            words = list(legal_moves(record.match.variant, position).values())
            assert len(list(filter(None, words))) == position.masks.sum()


def test_only_losses_are_kept_and_nothing_is_overwritten(tmp_path):
    flags = ["--games=40", "--record", tmp_path, "--only-losses", "--json"]
    losses = sum(
        json.loads(clockwork("evaluate", "cabal", "scripted", "--seed", seed, *flags).stdout)["results"][0]["losses"]
        for seed in (1, 2)
    )
    assert [training.read_record(path).payoffs for path in tmp_path.glob("scripted-*-loss-*")] == [[-1]] * losses
    assert len(list(tmp_path.iterdir())) == losses > 0
    assert "Add --record" in refusal("evaluate", "cabal", "scripted", "--only-losses")


def test_a_tournament_records_every_table_or_the_first_agent_s_losses(tmp_path):
    field = ["thrifty", "random", "spender"]
    training.tournament("air-pirates", field, games=6, record=tmp_path / "all")
    result = training.tournament("air-pirates", field, games=6, record=tmp_path / "lost", only_losses=True)
    assert len(list((tmp_path / "all").iterdir())) == 18
    lost = [training.read_record(path) for path in (tmp_path / "lost").iterdir()]
    assert [(one.agents[one.seat], one.payoffs[one.seat]) for one in lost] == [("thrifty", -1)] * result.results[
        0
    ].losses


def test_a_forfeit_and_the_characters_at_the_table_are_replayed(tmp_path):
    seen = []

    def quitter(view, legal):
        seen.append(view)
        return "nonsense"

    training.evaluate("clockworks-table", quitter, games=1, record=tmp_path)
    record = training.read_record(next(tmp_path.iterdir()))
    assert (record.actions[0], record.payoffs[0]) == (None, -0.2)
    assert next(record.positions()).view(0) == seen[0]
    assert sum(map(bool, seen[0]["characters"])) == 5


@pytest.mark.parametrize(
    ("game", "old", "new"),
    [
        ("cabal", "copies = 2", "copies = 3"),
        ("air-pirates", "stocks = 1", "stocks = 2"),
        ("clockworks", "red = ", "red = 1 #"),
    ],
)
def test_a_record_carries_its_components(game, old, new, tmp_path):
    mine = tmp_path / "mine.toml"
    mine.write_text((ROOT / "envs" / game.replace("-", "_") / "components.toml").read_text().replace(old, new, 1))
    digest = training.evaluate(game, "random", games=1, record=tmp_path / "records", components=mine).components
    mine.unlink()
    [path] = (tmp_path / "records").iterdir()
    assert training.read_record(path).match.variant.components_digest == digest


def test_a_record_says_that_a_move_was_taken_back(saved):
    record = training.read_record(saved)
    assert record.taken_back == 0
    assert "taken back" not in clockwork("replay", saved).stdout
    match, undone = record.match, record.match.actions[5:]
    match.take_back(5)
    for action in undone:
        match.play(action)
    record.save(saved)
    assert (training.read_record(saved).taken_back, training.read_record(saved).payoffs) == (1, record.payoffs)
    assert clockwork("replay", saved).stdout.endswith("A move was taken back.\n")


def swap(index, action):
    return lambda record: record["actions"].__setitem__(index, action)


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (swap(4, "hide-low"), "Move 5, 'hide-low', is not legal"),
        (swap(3, "pass"), "Move 4, 'pass', is not the one recorded"),
        (lambda record: record.update(seed=record["seed"] + 1), "Move 1,"),
        (lambda record: record["actions"].append("pass"), "after the end"),
        (lambda record: record["actions"].pop(), "is missing"),
        (lambda record: record["result"]["payoffs"].reverse(), "Its result"),
        (lambda record: record.update(result=None), "Its result"),
        (lambda record: record.update(format=4, novelty=1), "Upgrade"),
        (lambda record: record.update(version=1), "version 1"),
        (lambda record: record.update(seed="7"), "seed"),
        (lambda record: record.update(seat=2), "2 seat(s)"),
        (lambda record: record.update(actions=["keep"] * 20_001), "at most 20000"),
        (lambda record: record.update(game=KUHN_POKER), "is not built in"),
        (lambda record: record["options"].update(components="mine.toml"), "Unknown key 'components'"),
        (lambda record: record["components"].update(digest="0"), "Move 1,"),
        (lambda record: record["components"].update(compressed="AAAA"), "components are damaged"),
        (lambda record: record.update(revision=1), "revision 1"),
        (lambda record: record.update(arrangement={"serial": "AB1CD5"}), "arrangement"),
        (lambda record: record.clear(), "not a valid format version"),
        (lambda record: record.pop("seed"), "required"),
    ],
)
def test_an_edited_record_is_refused(saved, edit, cause):
    record = json.loads(saved.read_text())
    edit(record)
    saved.write_text(json.dumps(record))
    assert cause in refusal("replay", saved)


@pytest.mark.parametrize(
    "content", [b"", b'{"format": 1', b"[]", b"\xff", b"[" * 10**5, b" " * (3 << 20)], ids=range(6)
)
def test_a_damaged_file_is_refused(saved, content):
    saved.write_bytes(content)
    assert str(saved) in refusal("replay", saved)


def test_names_in_a_record_are_only_text(saved, tmp_path):
    (tmp_path / "agent.py").write_text("raise SystemExit('this file was run')")
    saved.write_text(json.dumps(json.loads(saved.read_text()) | {"agents": [f"{tmp_path}/agent.py:x", "\x1b[2J[red]"]}))
    shown = clockwork("replay", saved)
    assert (shown.exit_code, "\x1b" in shown.stdout) == (0, False)
    assert "agent.py:x (orange): " in shown.stdout
    assert "\\x1b[2J[red] (teal)" in shown.stdout


def test_card_names_in_a_record_cannot_steer_the_terminal(tmp_path):
    deck = tmp_path / "deck.toml"
    deck.write_text((ROOT / "envs/cabal/components.toml").read_text().replace('"fog"', '"\\u001bfog"'))
    training.evaluate("cabal", "scripted", games=3, record=tmp_path / "records", components=deck)
    shown = clockwork("replay", tmp_path / "records").stdout
    assert ("Drawn: \\x1bfog" in shown, "\x1b" in shown) == (True, False)


def test_a_gif_has_a_frame_for_each_position(tmp_path):
    training.evaluate("clockworks", "scripted", games=1, record=tmp_path)
    [path] = tmp_path.iterdir()
    assert "overwrite a record" in refusal("replay", path, "--gif", path)
    clockwork("replay", path, "--gif", tmp_path / "game.gif")
    with Image.open(tmp_path / "game.gif") as gif:
        assert gif.n_frames == len(training.read_record(path).actions) + 1


def test_a_gif_s_long_caption_ends_within_its_frame():
    position = envs.make_batch("cabal", 1, seed=0).position(0)
    frame = np.array(animation._frame(envs.find_variant("cabal"), position.view(), "Events. " * 99, "A move. " * 99))
    margin = frame[-animation.CAPTION_HEIGHT :, -19:]
    assert (margin == margin[0, 0]).all()


def test_arrays_hold_what_each_mover_saw_and_was_paid(tmp_path):
    shown = []

    class Spy:
        def act(self, observations, masks, rng):
            actions = agents.load_agent("random", "air-pirates").act(observations, masks, rng)
            shown.append((observations[0], masks[0], actions[0]))
            return actions

    training.evaluate("air-pirates", Spy, against="thrifty", games=1, players=3, record=tmp_path / "one")
    [path] = (tmp_path / "one").iterdir()
    clockwork("replay", tmp_path / "one", path, "--arrays", tmp_path / "moves.npz")
    arrays = dict(np.load(tmp_path / "moves.npz"))
    for seat, payoff in enumerate(training.read_record(path).payoffs):
        own = (arrays["seats"] == seat) & (arrays["episodes"] == 1)
        assert arrays["rewards"][own].tolist() == [0] * (own.sum() - 1) + [payoff]
        assert arrays["terminated"][own].tolist() == [False] * (own.sum() - 1) + [True]
    ours = (arrays["seats"] == 0) & (arrays["episodes"] == 0)
    for name, column in zip(("observations", "masks", "actions"), zip(*shown, strict=True), strict=True):
        assert np.array_equal(arrays[name][ours], column)
    assert not arrays["truncated"].any()


def test_arrays_name_each_mover_and_can_keep_one_agent_s_moves(tmp_path):
    training.evaluate("air-pirates", "scripted", against="thrifty", games=2, record=(games := tmp_path / "games"))
    everyone = training.record_arrays(games)
    clockwork("replay", games, "--arrays", tmp_path / "ours.npz", "--agent=scripted")
    ours, kept = dict(np.load(tmp_path / "ours.npz")), everyone["agents"] == "scripted"
    assert set(everyone["agents"]) == {"scripted", "thrifty"}
    assert all(np.array_equal(ours[name], array[kept]) for name, array in everyone.items())
    assert (set(ours["seats"]), ours["terminated"].sum()) == ({0, 1}, 2)
    assert "'scripted', 'thrifty'" in refusal("replay", games, "--arrays", tmp_path / "none.npz", "--agent=script")
    assert "--arrays" in refusal("replay", games, "--agent=scripted")


@pytest.mark.parametrize("agent", [None, "random"])
def test_arrays_of_many_records_are_those_of_each_in_turn(agent, tmp_path, monkeypatch):
    monkeypatch.setattr(export, "GAMES_AT_ONCE", 3)
    for players in (2, 3):
        how = {"against": "scripted", "players": players, "record": tmp_path / str(players)}
        training.evaluate("air-pirates", "random", games=4, **how)
    files = sorted(tmp_path.glob("*/*.json"))
    each = [training.record_arrays(file, agent=agent) for file in files]
    together = training.record_arrays([*files[:-1], training.read_record(files[-1])], agent=agent)
    assert together.pop("episodes").tolist() == [number for number, one in enumerate(each) for _ in one["seats"]]
    for name, array in together.items():
        assert np.array_equal(array, np.concatenate([one[name] for one in each])), name


def test_arrays_name_the_edited_record_among_many(tmp_path):
    training.evaluate("air-pirates", "scripted", games=3, record=tmp_path)
    record = json.loads((edited := sorted(tmp_path.iterdir())[1]).read_text())
    swap(4, "no-such-move")(record)
    edited.write_text(json.dumps(record))
    with pytest.raises(
        envs.InputError, match=f"{edited.name}: Move 5, 'no-such-move', is not legal there. Legal: keep"
    ):
        training.record_arrays(tmp_path)


@pytest.mark.parametrize("flag", ["--gif", "--arrays"])
def test_an_export_replaces_another_file_only_when_told_to(flag, tmp_path):
    training.evaluate("clockworks", "random", games=1, record=tmp_path / "games")
    (out := tmp_path / "mine").write_text("mine")
    command = "replay", tmp_path / "games", flag, out
    assert ("--overwrite" in refusal(*command), out.read_text()) == (True, "mine")
    assert [clockwork(*command, *more).exit_code for more in (["--overwrite"], [])] == [0, 0]
    assert out.read_bytes()[:2] in (b"GI", b"PK")
