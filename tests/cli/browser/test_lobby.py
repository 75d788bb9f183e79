"""The lobby and the runs."""

from playwright.sync_api import expect

from visitor import photograph, settle


def test_your_seat_is_kept_when_players_leave_and_an_error_goes_once_it_is_mended(page, address):
    page.check("input[value=air-pirates]")
    page.fill("[name=players]", "4")
    page.select_option("#player-3", "")
    page.fill("[name=players]", "9")
    expect(page.locator("#error")).to_have_text("For “Players”, give a whole number from 2 up to 4.")
    page.fill("[name=players]", "3")
    expect(page.locator("#error")).to_be_hidden()
    page.click("#start")
    settle(page)
    page.goto(address)
    expect(page.locator("#seats select option:checked")).to_have_text(["scripted", "scripted", "You"])
    expect(page.locator("#player-2")).not_to_contain_text("bluffer")
    page.locator("#tables a").first.click()
    expect(page.locator("#status")).to_have_text("Your move")


def test_options_are_in_words_and_a_faction_is_taken_by_its_card(page):
    page.check("input[value=thunderstone]")
    expect(page.locator("#options")).to_contain_text("Side quests")
    assert "_" not in page.inner_text("#setup")
    page.check("input[value=fleet]")
    card = page.locator("#cards .option-card", has=page.locator("h3", has_text="Sein")).first
    card.click()
    expect(page.locator("#factions-0")).to_have_value("sein")
    expect(card.locator("h3 small")).to_have_text("You")
    photograph(page, "lobby")


def test_a_run_is_listed_with_its_curve_and_can_be_watched_or_played(page):
    for button, status in ("Watch", "Game over"), ("Play with its hints", "Your move"):
        page.goto(page.url.rpartition("/")[0] + "/runs.html")
        expect(page.locator("#runs")).to_contain_text("seed 1 · 4,096 steps")
        expect(page.locator("#runs img")).to_have_js_property("naturalWidth", 880)
        photograph(page, "runs")
        page.get_by_role("button", name=button).click()
        settle(page)
        expect(page.locator("#status")).to_have_text(status)
        expect(page.locator("#judge")).to_have_text("Opinions of run:tiny")
