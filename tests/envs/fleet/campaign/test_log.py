"""The campaign's log and score sheet."""

import re

import pytest
from fleet_display import MACHINE_TEXT, hearing, play, points_of, scripted_game, started, told

from clockwork_rl.envs.core.runtime import known_to
from clockwork_rl.envs.fleet.campaign import game
from clockwork_rl.envs.fleet.campaign.encoding import total_of
from clockwork_rl.envs.fleet.campaign.rules import decks, flow, sidebar
from clockwork_rl.envs.fleet.campaign.vocabulary import MAIN, SIDEBAR, Deck
from clockwork_rl.envs.fleet.rules.losses import destroy, seize
from clockwork_rl.envs.fleet.rules.scoring import earn
from clockwork_rl.envs.fleet.vocabulary import BERTHS, FIRST_STRANGER, NONE, Cause, Verb
from clockwork_rl.envs.render import parts_of, score_sheet_of, shown_view

NAMES = ["You", "Red", "Green"]


def opened(factions, **options):
    batch = started({"factions": factions, **options}, "fleet-campaign")
    while batch.states[0].battles[MAIN].phase != Verb.MOVEMENT:
        play(batch, "deploy-all" if "deploy-all" in batch.legal_names(0) else "done")
    return batch, batch.states[0], batch.states[0].battles[MAIN], batch.variant.kit


def end_battle(batch, *percents):
    s = batch.states[0]
    for seat, percent in enumerate(percents):
        earn(s.battles[s.depth], seat, percent, Cause.CARD, NONE)
    s.battles[s.depth].over = True
    flow.apply(s, batch.variant.kit, NONE)
    batch.refresh(batch.all)


@pytest.mark.big_game("fleet-campaign")
@pytest.mark.parametrize("factions", ["glimmelschlager,fjarlaegur", "sein,plasmids,tractatores"])
def test_the_log_accounts_for_every_point_and_every_card(factions):
    seats = factions.count(",") + 1
    for batch, events in scripted_game("fleet-campaign", 1, factions=factions, battles=2, rounds=6):
        totals = [total_of(batch.states[0], seat) for seat in range(seats)]
        assert points_of(events, seats) == totals
    sheet = game.score_sheet(batch.states[0], batch.variant, events)
    assert [label for label, _ in sheet.rows] == ["Battle 1: First Contact", "Battle 2: The Shoals", "Story Losses"]
    assert [first + second for first, second in zip(sheet.rows[0][1], sheet.rows[1][1], strict=True)] == totals
    assert sheet.rows[1][1] == [legacy.latest for legacy in batch.states[0].legacies[:seats]]
    drawn = sum(sum(pile.drawn) + sum(pile.drawn_terrible) for pile in batch.states[0].piles)
    assert sum(" draws the " in words for words in told(events)) == drawn > 0
    assert [words for words in known_to(0, events, NAMES[:seats]) if MACHINE_TEXT.search(words)] == []


def test_a_battle_s_winner_is_named_and_only_those_who_go_on_carry_anything_over():
    batch, _, b, kit = opened("glimmelschlager,fjarlaegur,mems")
    seize(b, kit.battle, 0, BERTHS + 1)
    b.units[BERTHS].has_boon = b.units[BERTHS + 2].has_boon = True
    destroy(b, kit.battle, BERTHS + 2, NONE)  # its boon is lost with it
    with hearing(batch) as events:
        end_battle(batch, 3, 9, 0)
    said = told(events)
    assert next(event.text for event in events if event.state).startswith("Battle 1 ends. player_1 wins it.")
    assert [event.text for event in events if event.kind == "chapter"] == ["Battle 2: The Shoals."]
    first, second = (words for words in said if "carries over" in words)
    assert re.match(r"player_0 carries over \d+ Omnium, 1 captive and 3 facsimiles\. The defeat branch", first)
    assert re.match(r"player_1 .* Omnium and B1 Far Hearth's boon\. Still held captive: B2 Star Pilgrim\. ", second)


def test_a_battle_that_is_fought_again_takes_its_points_back():
    batch, s, *_ = opened("dracovirum,gnatus")
    s.chapter = 1
    with hearing(batch) as events:
        end_battle(batch, 3, 2)
        play(batch, "restart")
    assert [event.points for event in events if event.points] == [(0, 3), (1, 2), (0, -3), (1, -2)]
    assert "Battle 2: The Shoals, fought again." in told(events)


def test_a_sidebar_s_points_are_no_player_s_but_a_vip_s_are():
    batch, s, b, kit = opened("dracovirum,gnatus")
    s.piles[Deck.ENCOUNTERS].count = 1
    s.piles[Deck.ENCOUNTERS].cards[0] = [card.name for card in batch.variant.components.encounters].index("the-sleeper")
    decks.draw_card(s, b, kit, Deck.ENCOUNTERS, 0, NONE, False)
    flow.apply(s, kit, NONE)
    with hearing(batch) as events:
        sidebar.open_sidebar(s, kit, 0, NONE, FIRST_STRANGER)
        destroy(s.battles[SIDEBAR], kit.battle, FIRST_STRANGER, 0)
        sidebar.close_sidebar(s, kit)
    assert "player_0 earns 1% for beating X1 Guard, and has 1% in the sidebar." in told(events)
    assert points_of(events, 2) == [kit.vip_percent, 0] == [total_of(s, 0), 0]


def test_every_card_since_the_last_look_is_drawn():
    batch, s, b, kit = opened("dracovirum,gnatus")
    with hearing(batch) as events:
        for seat, deck in ((0, Deck.EVENTS), (1, Deck.EXPLORATIONS)):
            decks.draw_card(s, b, kit, deck, seat, NONE, False)
        flow.apply(s, kit, NONE)
    parts = parts_of(batch.variant, shown_view(batch, 0, NAMES[:2], events))
    cards = next(part.svg for part in parts if part.name == "Just drawn")
    assert all(words in cards for words in ("You draw the Event ", "Red draws the Exploration "))


def test_a_tie_goes_to_the_fewest_story_losses():
    batch, _, b, _ = opened("dracovirum,gnatus", battles=1)
    b.fleets[0].story_lost = True
    with hearing(batch) as events:
        end_battle(batch, 5, 5)
    sheet = score_sheet_of(batch, events, NAMES[:2])
    assert sheet["rows"] == [["Battle 1: First Contact", "5", "5"], ["Story Losses", "1", "0"]]
    assert sheet["tie"] == "A tie goes to the fewest Story Losses, and so to Red."
