"""Each game on a phone and on a desktop, through to its score sheet."""

import re

import pytest
from playwright.sync_api import expect

from clockwork_rl import envs, training
from helpers import CONNECT_FOUR, OUTCOMES
from visitor import (
    DESKTOP,
    PHONE,
    advised,
    made,
    photograph,
    play_on,
    resize,
    settle,
    start,
    type_move,
    without_verdicts,
)

# The parts that are wanted and reach below the room for the board, and the smallest type in any of those wanted.
MEASURE = """(wanted) => {
  const parts = [...board.children].filter(({ drawn }) => wanted === "needed" ? drawn.needed : drawn.role !== "extra");
  const fold = wanted === "needed" ? dock.getBoundingClientRect().top : stage.getBoundingClientRect().bottom;
  const texts = parts.flatMap((part) => [...part.querySelectorAll("text")]);
  const sizes = texts.map((text) => text.getAttribute("font-size") * text.getScreenCTM().a);
  const below = parts.filter((part) => part.getBoundingClientRect().bottom > fold + 1);
  return [below.map((part) => part.ariaLabel), Math.min(99, ...sizes)];
}"""

# How many lines of text the log's upper or lower edge cuts through.
CUT_LINES = """() => {
  const { top, bottom } = log.getBoundingClientRect(), range = new Range(), lines = [];
  for (const texts = document.createTreeWalker(log, NodeFilter.SHOW_TEXT); texts.nextNode(); ) {
    range.selectNode(texts.currentNode);
    lines.push(...range.getClientRects());
  }
  return lines.filter((line) => [top, bottom].some((edge) => line.top + 2 < edge && edge < line.bottom - 2)).length;
}"""


def check_fit(page, wanted, smallest_type):
    hidden, smallest = page.evaluate(MEASURE, wanted)
    assert hidden == []
    assert smallest >= smallest_type
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    for one in "#question", "#moves button >> nth=0", "#take-back":
        expect(page.locator(one)).to_be_in_viewport(ratio=0.99)


@pytest.mark.parametrize("game", [*envs.game_names(), "connect-four"])
def test_a_game_fits_a_phone_and_a_desktop_and_ends_on_a_score_sheet(phone, game):
    without_verdicts(phone)
    start(phone, game)
    for decisions in (1, 1) if game.startswith(("clockworks", "connect")) else (0, 12, 12):
        play_on(phone, decisions)
        if phone.inner_text("#status") != "Your move":
            break
        photograph(phone, f"{game}-phone")
        check_fit(phone, "needed", 10)
        assert phone.evaluate(CUT_LINES) == 0
        resize(phone, DESKTOP)
        photograph(phone, f"{game}-desktop")
        check_fit(phone, "essential", 8.5)
        resize(phone, PHONE)
        before = made(phone)
        advised(phone).tap()
        settle(phone)
        assert made(phone) > before
    play_on(phone)
    expect(phone.locator("#sheet td.result").first).to_contain_text(re.compile("Won|Lost|Drew"))
    expect(phone.locator("#sheet tr").first).to_be_in_viewport()
    expect(phone.locator("#log")).to_contain_text(re.compile(OUTCOMES.get(game, "Column")))
    assert not re.search(r"player_\d|\(s\)", phone.text_content("body"))
    photograph(phone, f"{game}-phone-over")
    assert phone.evaluate(CUT_LINES) == 0
    if game in ("fleet", "thunderstone"):
        check_points(phone)
    if game == "fleet-campaign":
        battles = re.findall(r"Battle \d: ", phone.inner_text("#sheet"))  # a threshold may end it after one
        assert battles
        expect(phone.locator("#rounds optgroup")).to_have_count(len(battles))


def check_points(page):
    """The points in the log add up to the final scores."""
    chips = page.eval_on_selector_all("#log data", "(all) => all.map((one) => [+one.dataset.seat, +one.value])")
    totals = [float(cell) for cell in page.locator("#sheet td.total").all_text_contents()]
    assert any(totals)
    assert [sum(amount for whose, amount in chips if whose == seat) for seat in (0, 1)] == pytest.approx(totals)


@pytest.mark.parametrize("game", ["cabal", "connect-four"])
def test_a_whole_game_by_buttons_board_and_keyboard(page, game, tmp_path):
    start(page, game, **{"hours": 16} if game == "cabal" else {})
    moves = 0
    while page.inner_text("#status") == "Your move":
        button, moves = advised(page), moves + 1
        name = button.get_attribute("data-actions")
        if moves % 4 == 1:
            on_board = page.locator(f".target[data-actions='{name}']")
            (on_board.first if on_board.count() == 1 else button).click()
            settle(page)
        else:
            type_move(page, button.locator("kbd").inner_text() if moves % 2 else name)
    expect(page.locator("#question")).to_have_text(re.compile("won|lost|A draw"))
    expect(page.locator("#error")).to_be_hidden()
    with page.expect_download() as download:
        page.click("#record")
    assert download.value.suggested_filename.startswith(f"{game}-you-")
    download.value.save_as(tmp_path / "game.json")
    record = training.read_record(tmp_path / "game.json", CONNECT_FOUR)
    assert sum(position.to_act == record.seat for position in record.positions()) == moves
