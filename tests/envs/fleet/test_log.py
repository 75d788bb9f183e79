"""The log, the questions and the score sheet: every point is accounted for, and every rule that acts says so."""

import re

import pytest
from fleet_display import MACHINE_TEXT, deployed, hearing, place, play, points_of, pose, scripted_game, told

from clockwork_rl.envs.core import named
from clockwork_rl.envs.core.runtime import known_to
from clockwork_rl.envs.fleet import game
from clockwork_rl.envs.fleet.components.kit import ASSAULT, NURSERY
from clockwork_rl.envs.fleet.components.schema import FACTION_NAMES
from clockwork_rl.envs.fleet.display.scores import CAUSES
from clockwork_rl.envs.fleet.rules import arena, combat, scoring, wrecks
from clockwork_rl.envs.fleet.rules.factions import dracovirum, mems, mercenaries, tractatores
from clockwork_rl.envs.fleet.rules.losses import destroy, seize
from clockwork_rl.envs.fleet.rules.refit import refit
from clockwork_rl.envs.fleet.state import BORROWED
from clockwork_rl.envs.fleet.vocabulary import BERTHS, FIRST_SITE, NONE, Cause, Verb
from clockwork_rl.envs.render import notes_of, score_sheet_of, shown_view

NAMES = ["You", "Red", "Green", "Gold"]
GAMES = [
    (1, "dracovirum,mems", "long-watch", {"Clues", "Over the cap"}),
    (7, "fjarlaegur,sein", "skirmish", {"Stations built or taken", "Stations lost"}),
    (1, "tractatores,glimmelschlager", "skirmish", {"Stations built or taken"}),
    (1, "hanakane,gnatus,plasmids", "four-fleets", set()),
]


@pytest.mark.big_game("fleet")
@pytest.mark.parametrize(("deal", "factions", "scenario", "rows"), GAMES, ids=[game[1] for game in GAMES])
def test_the_log_accounts_for_every_point_in_plain_words(deal, factions, scenario, rows):
    seats, said = factions.count(",") + 1, set()
    names = NAMES[:seats]
    for number, (batch, events) in enumerate(scripted_game("fleet", deal, factions=factions, scenario=scenario)):
        scores = [scoring.score(fleet) for fleet in batch.states[0].battle.fleets[:seats]]
        assert points_of(events, seats) == scores
        if number % 8 == 0 and not batch.over[0]:
            variant, view = batch.variant, shown_view(batch, int(batch.to_act[0]), names)
            said |= {variant.question(view), *notes_of(variant, view)}
            said |= {variant.describe(view, action) for action in batch.legal_names(0)}
    for event in (event for event in events if event.points):
        verb, amount = re.match(rf"player_{event.points[0]} (earns|loses) (\d+|none)", event.text).groups()
        assert int(amount.replace("none", "0")) * (1 if verb == "earns" else -1) == event.points[1]
    sheet = game.score_sheet(batch.states[0], batch.variant, events)
    assert [sum(cells[seat] for _, cells in sheet.rows[:-1]) for seat in range(seats)] == sheet.total[1] == scores
    assert rows <= {label for label, _ in sheet.rows}
    assert [words for words in (*said, *known_to(0, events, names)) if MACHINE_TEXT.search(words)] == []


def test_every_cause_has_its_words():
    assert set(CAUSES) == set(Cause)


def test_the_cap_and_what_goes_beyond_it_are_told():
    batch, b, kit = deployed("plasmids,dracovirum")
    b.fleets[0].percent, b.sites[3].builder = 23, 1
    b.fleets[0].raided[1] = b.fleets[0].maven_taken[1] = True
    with hearing(batch) as events:
        scoring.complete(b, kit, b.sites[0], 0)
        scoring.complete(b, kit, b.sites[1], 0)
        wrecks.complete_cycle(b, 0, 1)
        dracovirum.erect(b, kit, FIRST_SITE + 3, NURSERY)
        scoring.end_battle(b)
    assert [(event.points[1], named(event.text, NAMES)) for event in events if event.points] == [
        (2, "You earn 2% of the 6% for taking S1 Objective, and are at the cap of 25%."),
        (0, "You earn none of the 4% for taking S2 Rhexis, and are at the cap of 25%."),
        (
            2,
            "You earn 2% for raiding a Command unit and capturing a Maven, which the cap does not limit, and have 27%.",
        ),
        (2, "You earn 2% for the Nursery at S4, which the cap does not limit, and have 29%."),
    ]


def test_a_fleet_that_withdraws_or_forfeits_is_told_to_lose_its_score():
    batch, b, kit = deployed("mems,sein,dracovirum")
    b.fleets[0].percent, b.fleets[0].unpaid, b.fleets[2].percent = 7, mems.WITHDRAW_AFTER - 1, 3
    with hearing(batch) as events:
        mems.miss_upkeep(b, 0)
        arena.forfeit(batch.states[0], kit, 2)
    assert points_of(events, 3) == [-7, 0, -3]
    assert "player_0 loses 7% by withdrawing." in told(events)


@pytest.mark.parametrize(
    ("lost", "tie"),
    [(True, "never lost its Command unit, and so to you."), (False, "do not settle the tie, so it stands.")],
)
def test_the_score_sheet_says_how_a_tie_was_settled(lost, tie):
    batch, b, kit = deployed("dracovirum,gnatus")
    b.over, b.fleets[1].story_lost = True, lost
    arena.apply(batch.states[0], kit, NONE)
    sheet = score_sheet_of(batch, [], NAMES[:2])
    assert sheet["tie"].endswith(tie)
    assert sheet["rows"][-1] == ["Command unit", "kept", "lost" if lost else "kept"]


def test_a_clue_says_why_it_moves_a_ship():
    batch, b, _ = deployed("dracovirum,gnatus", "long-watch")
    place(b, 3, 0, -4)
    with hearing(batch) as events:
        pose(batch, Verb.MOVE, 3, amount=4)
    assert told(events) == ["A4 Crystal Dart moves by itself: its fleet's nearest ship must head for the clue at S8."]


def test_a_sequence_s_roll_says_whose_it_is_and_what_keeping_or_rerolling_gives():
    batch, b, kit = deployed("tractatores,gnatus")
    pose(batch, Verb.MOVE, 0, amount=2)
    begin = batch.variant.describe(batch.view(0, 0), "plan-1")
    assert begin.startswith("Begin Unwrite for 2 Pips: 3 rounds without moving or firing, then 12d13+608 damage")
    with hearing(batch) as events:
        play(batch, "plan-1")
        tractatores.work_on_sequence(b, kit, 0)
    pose(batch, None, NONE)
    assert re.fullmatch(
        r"Your A1 First Axiom rolls \d+ on a d42, plus 1 for INT, for Planning, round 1 of 3 of Unwrite: .+",
        named(told(events)[-1], NAMES),
    )
    b.units[0].rolls[0] = 12
    assert [batch.variant.describe(batch.view(0, 0), action) for action in ("done", "reroll")] == [
        "Keep the 12: -205 damage",
        "Reroll the d42: 26% for -205 damage; 48% for no change; 26% for +275 damage",
    ]


@pytest.mark.parametrize(("at_foundry", "why"), [(False, "its time is up"), (True, "it has left the foundry")])
def test_a_pilot_s_death_says_why_and_the_wreck_keeps_its_ship_s_name(at_foundry, why):
    batch, b, kit = deployed("mems,gnatus")
    with hearing(batch) as events:
        destroy(b, kit, 1, 1)
        b.units[1].timer, b.units[1].at_foundry = 1, at_foundry
        mems.tend_daedalust(b, kit, 1)
    assert any(words.startswith("Its pilot ejects, and will die unless within 6 rounds") for words in told(events))
    assert told(events)[-2].startswith(f"The pilot A2 dies: {why}")
    assert any(note.startswith("The wreck of A2 Anvil Frame,") for note in notes_of(batch.variant, batch.view(0, 0)))


def test_the_mercenary_that_fires_is_named():
    batch, b, kit = deployed("glimmelschlager,mems")
    seize(b, kit, 0, BERTHS + 1)
    mercenaries.board_host(b, mercenaries.member(b, 0, 0), 0)
    mercenaries.hire(b, kit, 0, ASSAULT)
    refit(b, kit)
    with hearing(batch) as events:
        combat.fire(b, kit, 0, BERTHS, BORROWED)
        combat.strike(b, kit, 0, BERTHS)
    assert told(events)[0].endswith(" of its mercenary, Anvil Frame.")
    assert told(events)[-1].startswith("A1's Assault mercenary rolls ")


@pytest.mark.parametrize(
    ("factions", "expected"),
    [
        (
            "tractatores,fjarlaegur",
            ["Pips pay for its shots and its Sequences", "(a perk, once a battle", "a boon for life"],
        ),
        ("glimmelschlager,mems", ["Its Assault mercenary fires 2d10", "MEMS Collective: Each round of upkeep"]),
    ],
)
def test_notes_explain_what_ships_have(factions, expected):
    batch, b, kit = deployed(factions)
    if factions.startswith("glimmelschlager"):
        mercenaries.hire(b, kit, 0, ASSAULT)
    notes = " ".join(notes_of(batch.variant, batch.view(0, 0)))
    assert [words for words in expected if words not in notes] == []


def test_each_faction_has_a_card_that_follows_the_options():
    cards = game.configure({"hanakane_percent": 90, "sein_cap": 300}).option_cards()["factions"]
    assert tuple(cards) == FACTION_NAMES
    assert "Only 90% of hits" in cards["hanakane"][2]
    assert "up to 300" in " ".join(cards["sein"])
    assert cards["sein"][-3:] == cards["mems"][-3:]
    assert [line for lines in cards.values() for line in lines if MACHINE_TEXT.search(line) or not line.isascii()] == []
