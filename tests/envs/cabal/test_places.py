"""Places, their offers, the Lens and the win. Meeting a card takes an hour, so 59 are left."""

import pytest

from cabal_scenarios import GEAR_EW, Scene

PRICES = [
    ("mobile-catacombs", "use", "part-1", {"health": 1}),
    ("springwind-alley", "use", "part-2", {"knowledge": 2}),
    ("floating-docks", "use", "part-3", {"strength": 3}),
    ("time-union", "use", "part-4", {"strength": 2, "knowledge": 2}),
    ("revolution-square", "use", "part-5", {"health": 2, "knowledge": 1, "hours": 2}),
    ("hive", "use", "map", {"strength": 2, "knowledge": 1}),
    ("amber-market", "buy-lens", "lens", {"health": 3}),
    ("amber-market", "buy-key", "key", {"health": 2, "knowledge": 2}),
]
every_offer = pytest.mark.parametrize(
    ("place", "action", "prize", "price"), PRICES, ids=[prize for _, _, prize, _ in PRICES]
)


def tracks_after(price):
    tracks = {"health": 6, "strength": 6, "knowledge": 6, "hours": 59}
    return {track: value - price.get(track, 0) for track, value in tracks.items()}


def test_a_place_covers_the_sector_with_its_own_exits():
    scene = Scene().lay(GEAR_EW, 0, 1).location_deck("librarie-cilenia").play("wait")
    assert scene.card == {
        "at": [0, 1],
        "sector": GEAR_EW,
        "exits": "NES",
        "icon": None,
        "place": "librarie-cilenia",
    }
    assert scene.legal == ["north", "east", "south", "wait", "study"]


def test_a_covered_gear_draws_no_more_cards():
    scene = Scene().meet("librarie-cilenia").location_deck("fog")
    scene.play("wait", "south", "north").shows(drawn=None, locations_left=1, discards=[])


@every_offer
def test_an_offer_gives_its_prize_for_its_price_and_no_further_hour(place, action, prize, price):
    scene = Scene().meet(place)
    scene.shows(phase="place")
    scene.play(action).shows(phase="turn", **tracks_after(price))
    assert [f"part-{part}" for part in scene["parts"]] + scene["items"] == [prize]


@every_offer
def test_an_offer_must_be_paid_in_full_and_leave_one_health_and_one_hour(place, action, prize, price):
    least = {"health": 1, "strength": 0, "knowledge": 0, "hours": 2}  # one of the hours is for the walk
    least = {track: value + price.get(track, 0) for track, value in least.items()}
    Scene(**least).meet(place).play(action).shows(phase="turn", health=1, strength=0, knowledge=0, hours=1)
    for track in price:
        assert action not in Scene(**least | {track: least[track] - 1}).meet(place).legal


@every_offer
def test_nothing_owned_is_offered_again(place, action, prize, price):
    assert action not in Scene(owns=[prize]).lay(1, 0, 1).location_deck(place).play("wait").legal


@every_offer
def test_the_lens_takes_one_off_knowledge_prices_only(place, action, prize, price):
    scene = Scene(owns=[] if prize == "lens" else ["lens"]).meet(place).play(action)
    scene.shows(**tracks_after(price | {"knowledge": max(price.get("knowledge", 0) - 1, 0)}))


def test_the_lens_brings_an_offer_within_reach():
    Scene(knowledge=1, owns=["lens"]).meet("springwind-alley").play("use").shows(parts=[2], knowledge=0)


def test_there_is_no_place_phase_without_an_offer_that_can_be_taken():
    Scene(strength=2).meet("floating-docks").shows(phase="turn")


def test_passing_is_free_and_ends_the_turn():
    scene = Scene().meet("time-union")
    assert scene.legal == ["use", "pass"]
    before = scene.view
    assert scene.play("pass").view == before | {"phase": "turn"}


@pytest.mark.parametrize("actions", [["wait"], ["south", "north"]])
def test_an_offer_stands_for_later_turns(actions):
    Scene().meet("floating-docks").play("pass", *actions, "use").shows(parts=[3])


@pytest.mark.parametrize("owns", [[], ["lens"]])
@pytest.mark.parametrize("face", range(1, 13))
def test_the_watchtower_gives_part_6_on_6_9_or_12_with_or_without_the_lens(face, owns):
    scene = Scene(owns=owns).meet("watchtower").load_die("offer_die", face).play("use")
    scene.shows(phase="turn", parts=[6] if face in (6, 9, 12) else [], **tracks_after({}))


def test_another_watchtower_roll_takes_another_turn():
    scene = Scene().meet("watchtower").load_die("offer_die", 1).play("use")
    assert "use" not in scene.legal
    scene.load_die("offer_die", 9).play("wait", "use").shows(parts=[6], hours=58)
    scene.play("wait").shows(phase="turn")


def test_studying_is_a_turn_of_its_own():
    scene = Scene().meet("librarie-cilenia")
    scene.shows(phase="turn", knowledge=6)
    scene.play("study").shows(phase="turn", knowledge=7, hours=58)


def test_study_is_offered_only_at_the_library_and_under_12_knowledge():
    assert "study" not in Scene().meet("hive").play("pass").legal
    assert "study" not in Scene(knowledge=11).meet("librarie-cilenia").play("study").legal


def test_the_market_sells_one_thing_a_turn():
    scene = Scene().meet("amber-market")
    assert scene.legal == ["buy-lens", "buy-key", "trade", "pass"]
    scene.play("buy-lens").shows(phase="turn")
    assert scene.play("wait").legal == ["buy-key", "trade", "pass"]


def test_the_market_trades_one_strength_for_one_knowledge_again_and_again():
    scene = Scene().meet("amber-market")
    scene.play("trade").shows(phase="turn", strength=5, knowledge=7, hours=59)
    scene.play("wait", "trade").shows(strength=4, knowledge=8, hours=58)


@pytest.mark.parametrize("tracks", [{"knowledge": 12}, {"strength": 0}])
def test_a_trade_needs_strength_and_room_for_knowledge(tracks):
    assert Scene(**tracks).meet("amber-market").legal == ["buy-lens", "buy-key", "pass"]


def test_the_sixth_part_wins_at_once_even_with_one_hour_left():
    scene = Scene(hours=2, owns=[f"part-{part}" for part in (1, 2, 4, 5, 6)]).meet("floating-docks")
    scene.shows(phase="place", won=False)
    scene.play("use").shows(phase="over", won=True, hours=1, parts=[1, 2, 3, 4, 5, 6])
    assert (scene.legal, scene.payoff) == ([], 1)


def test_five_parts_and_every_item_do_not_win():
    scene = Scene(owns=["part-1", "part-2", "part-4", "part-6", "lens", "key"]).meet("floating-docks")
    scene.set(owns=["map"]).play("use").shows(phase="turn", won=False)
