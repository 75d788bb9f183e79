import re

import pytest

from clockwork_rl import envs, training
from helpers import CONNECT_FOUR, SHORT, clockwork, refusal


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("game", [*envs.game_names(), CONNECT_FOUR], ids=lambda game: game[-16:])
def test_a_whole_game_is_played_and_saved(game, tmp_path):
    options = [f"-o{key}={value}" for key, value in SHORT.get(game, {}).items()]
    played = clockwork("play", game, "--seed=1", *options, typed="hint\n" + "1\n" * 1500 + "save\n")
    assert (played.exit_code, "suggests" in played.stdout) == (0, True)
    record = training.read_record(next(tmp_path.glob("*-1.json")), game)
    assert (record.agents[record.seat], record.payoffs is None) == ("you", False)


def test_a_slip_asks_again_and_plays_nothing():
    slips = ["99", "0", "-1", "²", "roll-to-strenth", "north", "", "save /dev/null/x", "9" * 5000]
    played = clockwork(
        "play", "cabal", "--seed=1", typed="\n".join([*slips, " Roll to STRENGTH ", "save a b.json", "quit"])
    )
    assert "Type a number from 1 to 2" in played.stdout
    assert "Did you mean 'roll-to-strength'?" in played.stdout
    assert training.read_record("a b.json").actions == ["roll-to-strength"]


def test_a_saved_game_goes_on_and_no_other_file_is_replaced(tmp_path):
    (tmp_path / "notes").write_text("mine")
    first = clockwork("play", "air-pirates", "--seed=1", "--seat=1", "--against=thrifty", typed="1\nsave notes\nsave\n")
    assert ("exists already" in first.stdout, (tmp_path / "notes").read_text()) == (True, "mine")
    before = training.read_record("air-pirates-1.json")
    clockwork("play", "air-pirates", "--resume", "air-pirates-1.json", typed="1\nsave\n")
    after = training.read_record("air-pirates-1.json")
    assert (len(before.actions), after.actions[:3], len(after.actions), after.seat) == (3, before.actions, 6, 1)
    assert after.agents == ["thrifty", "you"]
    assert "'you' is not built in" in refusal("play", "air-pirates", "--resume", "air-pirates-1.json", "--seat=0")
    assert "a game of air-pirates" in refusal("play", "cabal", "--resume", "air-pirates-1.json")


def test_the_other_captain_s_hidden_die_is_not_told():
    played = clockwork("play", "air-pirates", "--seed=1", "--seat=0", "--against=thrifty", typed="1\n" * 200).stdout
    assert "thrifty (teal): Chooses in secret" in played
    assert "(teal): Hide" not in played


def test_a_move_is_typed_as_shown_and_a_card_by_its_own_number():
    clockwork(
        "play", "clockworks", "--seed=1", "-o", "strikes=9", typed="1\n0\nplay the 1\nPlay the 0: no spin\nsave a\n"
    )
    assert training.read_record("a").actions[:4] == ["one", "zero", "one", "zero"]


def test_the_terminal_and_the_replay_say_what_happened():
    played = clockwork("play", "air-pirates", "--seed=1", typed="rules\n" + "1\n" * 300 + "save a\n").stdout
    assert "The last ship" in played
    for printed in (played, replayed := clockwork("replay", "a").stdout):
        assert re.search(r"^    .*takes a hit", printed, re.MULTILINE)
        assert "    One ship is left: " in printed
        assert re.search(r"You +\S+ \(teal\).*Sections built.*Damage rating +\d", printed, re.DOTALL)
        assert "player_" not in printed
        assert "(teal): Hide" not in printed
    assert "Which die do you hide from" in played
    training.evaluate("air-pirates", "scripted", games=1, record="watched")
    assert ("You roll" in replayed, "You roll" in clockwork("replay", "watched").stdout) == (True, False)


def test_an_attack_is_told_by_its_target():
    flags = ["--seed=1", "--seat=0", "--against=scripted", "-o", "players=3"]
    played = clockwork("play", "air-pirates", *flags, typed="1\n" * 200).stdout
    attacks = set(re.findall(r"(scripted \S+): Attack (.+)", played))
    assert attacks
    assert [pair for pair in attacks if pair[0] == pair[1]] == []


def test_opponents_must_fit_the_seats():
    assert "solo game" in refusal("play", "cabal", "--against=random")
    assert "one opponent or 3" in refusal("play", "air-pirates", "-o", "players=4", *["--against=random"] * 2)
