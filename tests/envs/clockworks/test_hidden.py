"""What a seat may not know reaches none of its observations or views, and redraws vary exactly that."""

import itertools

import numpy as np
import pytest
from scipy.stats import chi2_contingency

from clockwork_rl.agents import resolve
from clockworks_scenarios import COLORS, SYMBOLS, deal, module, play_all, table


def seen(batch, seat, slot=0):
    view, variant = batch.view(slot, seat), batch.variant
    return view, variant.game.text(view, variant), batch.observe(np.array([slot]), np.array([seat])).tolist()


def redrawn(batch, seat, copies, slot=0):
    guesses = batch.copy(np.full(copies, slot))
    guesses.redraw(guesses.all, np.full(copies, seat), np.random.default_rng(0))
    return guesses


def serials(batch):
    return ["".join(SYMBOLS[symbol] for symbol in serial) for serial in batch.states["serial"]]


def test_this_rounds_cards_at_the_table_are_hidden_from_every_seat():
    first, *others = (table(5).play("000000").play(cards).batch for cards in ("0000", "1111", "SSSS"))
    for other, seat in itertools.product(others, range(6)):
        assert seen(other, seat) == seen(first, seat)
        assert other.masks.tolist() == first.masks.tolist()


def test_a_redraw_at_the_table_varies_only_the_legal_cards_that_others_chose():
    batch = table(0, spent=[1]).play("S11").batch
    guesses = redrawn(batch, 2, 60)
    chosen = guesses.states["chosen"]
    assert [set(chosen[:, seat].tolist()) for seat in range(6)] == [{0, 1, 2}, {0, 1}, {1}, {-1}, {-1}, {-1}]
    assert all(seen(guesses, 2, slot) == seen(batch, 2) for slot in range(10))


def test_a_hidden_serial_shows_only_through_the_cards_played():
    def batches(reveal):
        return [module(serial, 0, reveal=reveal).play("0").batch for serial in ("000000", "ZZZZZZ")]

    assert seen(batches(False)[0], 0) == seen(batches(False)[1], 0)
    assert all(ours != theirs for ours, theirs in zip(*(seen(batch, 0) for batch in batches(True)), strict=True))


def test_hiding_the_serial_changes_no_card():
    shown, hidden = (module("AB1CD5", 2, strikes=5, reveal=reveal).play("01S1") for reveal in (True, False))
    assert shown["rounds"] == hidden["rounds"]


def test_a_redraw_keeps_a_shown_serial():
    assert serials(redrawn(module("AB1CD5", 2).batch, 0, 3)) == ["AB1CD5"] * 3


@pytest.mark.parametrize("serial", [None, "JJJJJJ", "NNNNNN", "RRRRRR", "2L7V44"])
@pytest.mark.parametrize("cards", ["", "1", "10S1011"])
def test_a_redrawn_serial_varies_and_reproduces_every_card_seen(serial, cards):
    batch = deal("clockworks", 4, fixed={"serial": serial}, reveal=False, strikes=10)
    openings = [batch.view(slot, 0) for slot in batch.all]
    for card in cards:
        play_all(batch, card)
    for slot, opening in enumerate(openings):
        guesses = redrawn(batch, 0, 4, slot)
        assert len(set(serials(guesses))) > 1
        for index, guess in enumerate(serials(guesses)):
            assert seen(guesses, 0, index) == seen(batch, 0, slot)
            replay = guesses.copy(np.array([index]))
            replay.start(replay.all, replay.deals, opening | {"serial": guess})
            for card in cards:
                play_all(replay, card)
            assert replay.view(0, 0) == batch.view(slot, 0)


def test_redraws_are_distributed_like_random_serials_that_fit():
    batch = deal("clockworks", 1, fixed={"serial": "AB1CD5", "colors": COLORS, "arrow": 2}, reveal=False, strikes=3)
    play_all(batch, "0")
    fitting = []
    for seed in range(4):
        others = deal("clockworks", 30_000, seed, reveal=False, strikes=3)
        others.states["board"] = batch.states["rounds"]["before"][0, 0]
        play_all(others, "0")
        fits = (others.states["rounds"]["cards"][:, 0] == batch.states["rounds"]["cards"][0, 0]).all(axis=1)
        fitting.append(others.states[fits])
    expected, drawn = np.concatenate(fitting), redrawn(batch, 0, 4000).states
    assert len(expected) > 1000
    for field, index in [*itertools.product(["serial"], range(6)), *itertools.product(["characters"], range(5))]:
        counts = np.array([np.bincount(states[field][:, index], minlength=36) for states in (expected, drawn)])
        assert chi2_contingency(counts[:, counts.any(axis=0)]).pvalue > 1e-4, (field, index)


@pytest.mark.parametrize("forfeiter", [None, 1, 2])
def test_a_redraw_gives_announced_characters_the_cards_that_they_chose(forfeiter):
    batch = deal("clockworks-table", 60, fixed={"characters": ["9", "Q", "7", "G", "R", None]})
    characters, rng = resolve("characters", batch.variant), np.random.default_rng(0)
    for seat in range(5):
        batch.forfeit(batch.all) if seat == forfeiter else batch.move(
            batch.all, characters.choose(batch, batch.all, rng)
        )
    guesses = batch.copy(batch.all)
    guesses.states["chosen"] = np.minimum(guesses.states["chosen"], 0)  # so it cannot just keep the real cards
    guesses.redraw(guesses.all, guesses.to_act.copy(), rng)
    assert guesses.states["chosen"].tolist() == batch.states["chosen"].tolist()


def test_only_in_a_redrawn_game_do_the_others_keep_to_their_characters():
    batch = deal("clockworks-table", 1, fixed={"characters": ["1", "1", "1", "1", "1", None]})  # each would play 1
    guess = redrawn(batch, 0, 1)
    for game in batch, guess:
        for _ in range(6):
            play_all(game, "0")
    assert [game.view(0, 0)["rounds"][0]["cards"] for game in (batch, guess)] == ["000000", "011110"]


def test_without_history_only_the_last_round_shows():
    whole, last = (module("AB1CD5", 2, strikes=5, history=history).play("01S") for history in (True, False))
    blank = {"cards": "", "removed": None, "strike": False, "arrow": None}
    assert last["rounds"] == [blank, blank, whole["rounds"][-1]]
    for scenario, hides in (whole, False), (last, True):
        before, rounds = seen(scenario.batch, 0), scenario.batch.states["rounds"]
        rounds[0, :2] = np.zeros(2, rounds.dtype)
        rounds["before"]["players_left"][0, :2] = 6
        assert [old == new for old, new in zip(before, seen(scenario.batch, 0), strict=True)] == [hides] * 3
