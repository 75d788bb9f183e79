"""Playing, watching and replaying at the table."""

import re

import pytest
from playwright.sync_api import expect

from visitor import (
    COMPILING_MILLISECONDS,
    MARKUP,
    SCREENSHOTS,
    api,
    made,
    photograph,
    play_on,
    prefer,
    settle,
    start,
    type_move,
    without_verdicts,
)


def targets_of(frame):
    return [target for part in frame["parts"] for target in part["targets"]]


def test_a_first_tap_reads_and_a_second_plays(phone):
    start(phone, "thunderstone", keys=4)
    play_on(phone, until=lambda frame: sum(one["words"].startswith("Buy") for one in targets_of(frame)) > 1)
    before, (card, other, *_) = made(phone), phone.locator(".target[aria-label^=Buy]").all()
    for target in other, card:
        target.evaluate("(one) => one.scrollIntoView({block: 'start'}) ?? scrollBy(0, -150)")
        phone.wait_for_timeout(100)  # for the scroll's event, which closes a note
        target.tap()
        expect(phone.locator("#note button").first).to_have_text(words := target.get_attribute("aria-label"))
        expect(phone.locator("#note p").first).not_to_be_empty()
        assert api(phone, "")["moves"] == before
        photograph(phone, "first-tap")
        if target is other:
            phone.tap("#question")
            expect(phone.locator("#note")).to_be_hidden()
    card.tap()
    expect(phone.locator("#log > li").nth(before)).to_contain_text(f"You: {words}")


def test_a_hex_is_aimed_at_with_one_click_which_one_take_back_undoes(page):
    prefer(page, opinions=bool(SCREENSHOTS))  # the docs' picture has the curve, which takes a while
    start(page, "fleet", rounds="")
    play_on(page, 24)
    play_on(page, until=lambda frame: any(len(one["actions"]) > 2 for one in targets_of(frame)))
    before, hexes = made(page), page.locator(".target.run").all()
    far = max(hexes, key=lambda one: len(one.get_attribute("data-actions").split()))
    steps = len(far.get_attribute("data-actions").split())
    if SCREENSHOTS:
        expect(page.locator("#curve polyline")).to_have_attribute("points", re.compile(r"(\S+ ){24}"), timeout=120_000)
    far.hover()
    expect(page.locator("#note .does")).to_have_text(far.get_attribute("aria-label"))
    photograph(page, "aiming")
    far.click()
    settle(page)
    assert [move["seat"] for move in api(page, "")["log"][before : before + steps - 1]] == [0] * (steps - 1)
    page.click("#take-back")
    expect(page.locator("#counter")).to_have_text(f"{before} / {before}")
    expect(page.locator("#log > li")).to_have_count(before)
    expect(page.locator(".target.run")).to_have_count(len(hexes))
    page.click("#open-cards")
    expect(page.locator("#cards h3 small")).to_have_count(2)
    photograph(page, "cards")


def test_a_campaign_stops_where_a_battle_ends(page):
    without_verdicts(page)
    start(page, "fleet-campaign", ["scripted", "scripted"], rounds=1)
    expect(page.locator("#pause")).to_contain_text("Battle 1", timeout=COMPILING_MILLISECONDS)
    photograph(page, "pause")
    before = made(page)
    page.click("#continue")
    expect(page.locator("#counter")).not_to_have_text(re.compile(f"^{before} /"))


def test_the_list_stays_put_with_the_focus_and_your_own_move_stays_in_view(page):
    start(page, "air-pirates")
    play_on(page, 19)
    corners = set()
    page.locator("#moves button").first.focus()
    for _ in range(12):
        box, before = page.locator("#moves button").first.bounding_box(), made(page)
        corners.add((box["x"], box["y"]))
        page.keyboard.press("Enter")
        settle(page)
        expect(page.locator("#moves button:focus")).to_have_count(1)
        expect(page.locator("#log > li").nth(before)).to_be_in_viewport(ratio=0.9)
    assert len(corners) == 1
    page.focus("#rounds")
    page.select_option("#rounds", index=2)
    expect(page.locator("#counter")).to_have_text(re.compile(f"^{(jumped := int(page.input_value('#rounds')))} /"))
    page.keyboard.press("ArrowRight")
    expect(page.locator("#counter")).to_have_text(re.compile(f"^{jumped + 1} /"))
    expect(page.locator("#rounds")).to_be_focused()


def test_a_slip_is_explained_and_a_reload_keeps_the_game(page):
    start(page, "clockworks", strikes=9)
    type_move(page, "zeor")
    expect(page.locator("#error")).to_contain_text("Did you mean")
    type_move(page, "1")
    type_move(page, page.locator("#moves span").first.inner_text())
    page.reload()
    expect(page.locator("#log button")).to_have_text([re.compile("Play the 1"), re.compile("Play the 0")])


@pytest.mark.parametrize("apart", [0, 300])
def test_a_double_click_plays_one_move(page, apart):
    start(page, "cabal")
    page.evaluate(
        """async (apart) => {
          const click = () => moves.querySelector("button").dispatchEvent(new MouseEvent("click", { detail: 1 }));
          click(), await new Promise((resolve) => setTimeout(resolve, apart)), click();
        }""",
        apart,
    )
    settle(page)
    expect(page.locator("#counter")).to_have_text("1 / 1")


def test_agents_moves_play_out_one_by_one_until_they_are_skipped_or_taken_back(page):
    page.check("input[value=air-pirates]")
    page.fill("[name=players]", "4")
    page.select_option("#player-3", "")
    prefer(page, speed="1600")
    page.click("#start")
    expect(page.locator("#counter")).to_have_text("1 / 1", timeout=COMPILING_MILLISECONDS)
    expect(page.locator("#guide")).to_be_visible()
    photograph(page, "how-to-play")
    page.click("#skip")
    expect(page.locator("#status")).to_have_text("Your move")
    page.reload()
    settle(page)
    expect(page.locator("#guide")).to_be_hidden()
    type_move(page, "1")
    before = made(page)
    page.locator("#moves button").last.click()
    expect(page.locator("#skip")).to_be_visible()
    page.click("#take-back")  # while the replies are still playing out
    expect(page.locator("#counter")).to_have_text(f"{before} / {before}")


def test_a_stale_tab_catches_up_and_a_failed_request_recovers(page):
    start(page, "cabal")
    api(page, "/moves", {"action": "1", "at": 0})
    expect(page.locator("#counter")).to_have_text("1 / 1")
    settle(page)
    page.route("**/frames/*", lambda route: route.abort(), times=1)
    type_move(page, "1")
    expect(page.locator("#error")).to_contain_text("does not answer")
    expect(page.locator("#counter")).to_have_text("2 / 2")
    expect(page.locator("#error")).to_be_hidden()


def test_a_lost_game_s_verdict_is_awaited_and_then_marked_on_the_curve(page):
    held = []
    page.route(re.compile("/verdict"), lambda route: held.append(route), times=1)
    prefer(page, opinions=True)
    start(page, "cabal", ["random"])
    expect(page.locator("#verdict")).to_contain_text("Working out why")
    while not held:
        page.wait_for_timeout(50)
    held[0].continue_()
    expect(page.locator("#verdict h2")).to_have_text("Lost mostly by bad choices.", timeout=COMPILING_MILLISECONDS)
    expect(page.locator("#log > li").last).to_be_in_viewport()
    photograph(page, "verdict")
    mark = page.locator("#curve .choices").last
    number = mark.get_attribute("data-move")
    mark.dispatch_event("click")
    expect(page.locator("#counter")).to_have_text(re.compile(f"^{number} / "))
    expect(page.locator("#moves")).to_contain_text("(played)")
    expect(page.locator("#verdict")).to_contain_text("Better by")


def test_watching_gives_away_no_later_move_no_ending_and_no_hidden_die(page):
    prefer(page, speed="1600", opinions=True)
    start(page, "air-pirates", ["bluffer", "scripted"])
    page.click("#play")
    while not api(page, "/advance", "{}")["over"]:
        pass
    for _ in range(50 - made(page)):
        page.keyboard.press("ArrowRight")
    expect(page.locator("#counter")).to_have_text("50 / 50")
    expect(page.locator("#log > li")).to_have_count(50)
    expect(page.locator("#judge")).to_have_text("Opinions of bluffer")
    for later in "#sheet", "#record", "#moves em", "#typed":
        expect(page.locator(later)).to_be_hidden()
    photograph(page, "watching")
    for seat, agent in ("0", "bluffer"), ("1", "scripted"):
        page.select_option("#seat", seat)
        expect(page.locator("#log button", has_text=": Hide").first).to_contain_text(agent)
        assert all(line.startswith(agent) for line in page.locator("#log button", has_text=": Hide").all_inner_texts())
    page.click("#last")
    expect(page.locator("#sheet")).to_be_visible()


def test_a_record_is_stepped_and_scrubbed(page):
    prefer(page, opinions=True)
    page.locator("#records button").first.click()
    settle(page)
    moves, counter = api(page, "")["moves"], page.locator("#counter")
    page.click("#forward")
    page.keyboard.press("ArrowRight")
    expect(counter).to_have_text(f"2 / {moves}")
    page.fill("#scrubber", "48")
    expect(counter).to_have_text(f"48 / {moves}")
    expect(page.locator("#curve polyline")).to_have_attribute("points", re.compile(r"(\S+ ){10}"), timeout=60_000)
    page.click("#first")
    page.select_option("#seat", "0")
    expect(page.locator("#moves")).to_contain_text(re.compile(r"\(played\).*%", re.DOTALL))
    page.select_option("#seat", "1")
    expect(page.locator("#moves li")).to_have_count(0)
    page.reload()
    expect(counter).to_have_text(f"0 / {moves}")
    expect(page.locator("#log > li")).to_have_count(48)


def test_names_stay_text(page):
    page.fill("#filter", "marked")
    expect(page.locator("#records")).to_contain_text(MARKUP)
    page.click("#records button")
    settle(page)
    page.click("#last")
    for place in "#log", "#sheet":
        expect(page.locator(place)).to_contain_text(MARKUP)
    expect(page.locator("#board")).to_contain_text("<img")
    expect(page.locator("main img")).to_have_count(0)
