"""What a campaign's components file may say, how a mistake is refused, and that what is accepted can be played."""

import numpy as np
import pytest

from clockwork_rl.envs.core import InputError, top
from clockwork_rl.envs.core.runtime import StateBatch
from clockwork_rl.envs.fleet.campaign import game
from clockwork_rl.envs.fleet.campaign.components.schema import MOST, MOST_HEXES
from clockwork_rl.envs.fleet.campaign.vocabulary import Conduct, Do
from clockwork_rl.envs.fleet.components.cards import TAG_NAMES
from clockwork_rl.envs.fleet.hexes import QUADRANT_NAMES
from clockwork_rl.envs.fleet.state import MAX_TASKS
from clockwork_rl.envs.fleet.vocabulary import Hull, Landmark, Stat, Status, Verb
from clockwork_rl.envs.support import read_toml
from fleet_campaign_scenarios import Story, card, default_file, pays, shipped
from fleet_scenarios import gun

BAD_DAY = [pays(-1)]


def unit(name, **fields):
    return {"name": name, "source": "house", "hull": "skein", "hp": 10, "speed": 1} | fields


def spawn(**fields):
    return {"do": "spawn", "unit": "guard", "conduct": "roamer"} | fields


def refusal_of(file):
    with pytest.raises(InputError) as refused:
        game.with_components({}, file)
    return str(refused.value)


@pytest.mark.parametrize(
    ("deck", "fields", "field", "words"),
    [
        ("events", {"effects": [{"do": "hazzard"}]}, "effects[1].do", "hazard"),
        ("events", {"effects": []}, "effects", "at least 1"),
        ("events", {"effects": [pays(1)] * 6}, "effects", "at most 6"),
        ("events", {"effects": [spawn()] * 3}, "effects", "two that bring strangers"),
        ("events", {"effects": [spawn(unit="gaurd")]}, "effects", "guard"),
        ("events", {"terrible_day": [spawn(unit="gaurd")]}, "terrible_day", "guard"),
        ("events", {"effects": [{"do": "spawn"}]}, "unit", "a spawn names one"),
        ("events", {"effects": [spawn(conduct="allied")]}, "effects[1].conduct", "allied"),
        ("events", {"effects": [spawn(conduct="escort", amount=2)]}, "amount", "one escort"),
        ("events", {"effects": [spawn(amount=5)]}, "amount", "1 to 4"),
        ("events", {"effects": [spawn(quadrant="north")]}, "effects[1].quadrant", "north"),
        ("events", {"effects": [spawn(unit="hero", conduct="neutral")]}, "effects", "a neutral fleet earns none"),
        ("events", {"effects": [{"do": "damage", "amount": -5}]}, "amount", "not -5"),
        ("events", {"effects": [pays(1, risk=5)]}, "risk", "only a spawn"),
        ("events", {"effects": [pays(1, when="worse")]}, "when", "`task`"),
        ("events", {"task": {"int": 12}, "terrible_day": [pays(1, when="met")]}, "when", "Terrible Day"),
        ("events", {"task": {"luck": 12}}, "task", "luck"),
        ("events", {"task": {"int": 12, "sys": 12}}, "task", "at most 1"),
        ("events", {"terrible_day": []}, "terrible_day", "have one"),
        ("encounters", {"terrible_day": []}, "terrible_day", "have one"),
        ("encounters", {"terrible_day": [{"do": "encounter"}]}, "terrible_day", "cannot call for another"),
        ("explorations", {}, "terrible_day", "no others"),
    ],
)
def test_a_mistake_on_a_card_is_refused_with_the_card_and_the_field(deck, fields, field, words):
    file = default_file()
    file["strangers"].append(unit("hero", prize=1))
    file[deck] = [card(pays(1), name="fog", terrible_day=BAD_DAY) | fields]
    message = refusal_of(file)
    assert [word for word in (f"{deck}[fog]", field, words) if word not in message] == [], message


@pytest.mark.parametrize("field", ["scenario", "after_story_loss"])
def test_a_chapter_s_unknown_scenario_is_refused_with_the_chapter_and_the_field(field):
    file = default_file()
    file["chapters"][1] |= {"name": "second", field: "nowhere"}
    message = refusal_of(file)
    assert f"chapters[second].{field}" in message
    assert "nowhere" in message


@pytest.mark.parametrize(
    ("table", "name"), [("strangers", "marine"), ("strangers", "guard"), ("story_scenarios", "sidebar")]
)
def test_a_file_needs_the_sidebar_s_map_and_units(table, name):
    file = default_file()
    file[table] = [entry for entry in file[table] if entry["name"] != name]
    message = refusal_of(file)
    assert table in message
    assert repr(name) in message


@pytest.mark.parametrize(
    ("table", "entry", "words"),
    [
        ("strangers", unit("fort", tags=["structure"]), "strangers[fort]"),
        ("strangers", unit("pirate", fund=10), "strangers[pirate]"),
        ("strangers", unit("daedalust"), "'daedalust' is listed twice"),
        ("chapters", {"name": "fifth", "source": "house", "scenario": "skirmish", "threshold": 1}, "at most 4"),
    ],
)
def test_an_entry_that_does_not_fit_is_refused(table, entry, words):
    file = default_file()
    file[table].append(entry)
    assert words in refusal_of(file)


def test_a_card_that_is_listed_twice_is_refused():
    assert "'card' is listed twice" in refusal_of(default_file() | {"explorations": [card(pays(1))] * 2})


def test_a_file_takes_the_arena_s_tables_unless_it_has_its_own():
    file, rules = read_toml(game.default_components, "file"), default_file()["rules"]
    assert "rules" not in file
    variant = game.with_components({}, file | {"Rules": rules | {"repair_price": rules["repair_price"] + 1}})
    assert variant.kit.battle.house.repair_price == shipped().kit.battle.house.repair_price + 1
    assert variant.components.fleets == shipped().components.fleets


def test_components_come_back_unchanged_from_their_stored_values():
    assert game.with_components({}, default_file()).kits.tobytes() == shipped().kits.tobytes()


def test_the_fullest_interlude_fits_the_agenda():
    s = Story("dracovirum", "fjarlaegur", "dracovirum", "dracovirum")
    escort, filler = spawn(unit="stranger", conduct="escort"), [pays(1)] * 4
    s.deck("encounters", card(escort, escort, *filler)).deck(
        "explorations", card({"do": "encounter"}, pays(1), *filler)
    )
    s.site("rhexis", (0, 0))
    for seat in range(4):
        s.unit(seat, (seat + 1, 3))
    s.to_round(3).unit(0, (1, 0))
    for flagship in s.flagships:
        s.destroy(flagship, by=-1)
    assert s.until("escort").b.tasks < MAX_TASKS


def odd_file(rng):
    """Accepted, but with tiny maps and with every tag, conduct and effect at random and at its limits."""

    def pick(*choices):
        return choices[rng.integers(len(choices))]

    def stranger(name):
        tags = [tag for tag in TAG_NAMES if tag != "structure" and rng.random() < 0.3]
        body = {"hull": pick(*Hull.names()), "hp": pick(1, 500), "speed": pick(0, 2, 6), "pips": 2, "price": 100}
        stats = {stat: pick(0, 10, 40) for stat in Stat.names()}
        return unit(name, tags=tags, stats=stats, weapons=pick([], [gun("9d13+500", range=pick(1, 10))]), **body)

    def effect(deck, may_spawn):
        barred = ("spawn", "encounter") if not may_spawn else ("encounter",) if deck == "encounters" else ()
        do = pick(*[do for do in (*Do.names(), *["spawn"] * 12) if do not in barred])
        if do != "spawn":
            return {"do": do, "amount": pick(1, MOST.get(do, MOST_HEXES))}
        conduct = pick(*Conduct.names()[:-1])
        where = {"quadrant": pick(*QUADRANT_NAMES), "goal": pick(*Landmark.names())}
        return spawn(unit=pick(*names), conduct=conduct, amount=1 if conduct in ("escort", "derelict") else 4, **where)

    def deck_card(deck, number):
        day = [] if deck == "explorations" else [effect(deck, True), effect(deck, True)]
        return card(*[effect(deck, place < 2) for place in range(4)], name=f"card-{number}", terrible_day=day)

    file, names = default_file(), ["marine", "guard", "first", "second", "third"]
    file["strangers"] = [stranger(name) for name in names]
    for deck in ("events", "encounters", "explorations"):
        file[deck] = [deck_card(deck, number) for number in range(pick(1, 16))]
    sites = [{"kind": pick(*Landmark.names()[1:]), "at": at} for at in ((0, 0), (1, -2), (-1, 2))]
    homes = [(-2, 0), (2, 0), (0, -2), (0, 2)]
    small = {"name": "small", "source": "house", "radius": pick(2, 3), "rounds": 4, "treasury": 2000, "sites": sites}
    file["story_scenarios"].append(small | {"homes": [homes[:2], homes[:3], homes]})
    for chapter in file["chapters"]:
        chapter |= {"scenario": "small", "after_story_loss": pick("small", "sidebar"), "threshold": pick(0, 0, 5)}
    for fleet in file["fleets"]:
        leader = next(entry for entry in fleet["units"] if "command" in entry.get("tags", ()))
        fleet["units"] = [leader | {"tags": [*leader["tags"], "boarder"]}, fleet["units"][-1]]
    return file


def play_an_odd_file(seed):
    rng = np.random.default_rng(seed)
    options = {"players": 2 + seed % 3, "battles": 2}
    batch = StateBatch(game.with_components(options, odd_file(rng)), 1, compiled=False)
    batch.start(batch.all, np.array([seed]))
    state, rare = batch.states[0], [game.action_names.index(name) for name in ("board", "reactivate")]
    while not batch.over[0]:
        legal = np.flatnonzero(batch.masks[0])
        if state.seats_in > 2 and rng.random() < 0.01:
            batch.forfeit(batch.all)
        else:
            batch.move(batch.all, np.array([rng.choice([act for act in legal if act in rare] or legal)]))
        b = state.battles[state.depth]
        hexes = [unit.hex for unit in b.units if unit.status == Status.FIELDED]
        assert len(set(hexes)) == len(hexes) or top(b).verb in (Verb.MOVE, Verb.CLOSE_IN)
    return state


@pytest.mark.parametrize("seed", range(4))
def test_a_file_that_is_accepted_can_be_played(seed):
    state = play_an_odd_file(seed)
    assert (state.over, state.truncated) == (True, False)
    assert state.seats_in >= 1
