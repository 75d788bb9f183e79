"""The real server and headless Chromium. With SCREENSHOTS=DIR, pictures of each test are kept there."""

import json
import os
import re
import shutil
import signal
import subprocess
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from clockwork_rl import envs, training
from helpers import CLOCKWORK, CONNECT_FOUR, OUTCOMES

MARKUP = '<img src=x onerror="document.title=1">'
COMPILING_MILLISECONDS = 300_000


@pytest.fixture(scope="module")
def address(tmp_path_factory, tiny_run):
    records = tmp_path_factory.mktemp("records")
    training.evaluate("air-pirates", "pretrained", games=4, record=records)
    first = min(records.iterdir())
    (records / "zz-marked.json").write_text(json.dumps(json.loads(first.read_text()) | {"agents": [MARKUP, "plain"]}))
    offers = [*envs.game_names(), CONNECT_FOUR, "--records", records, "--runs", tiny_run.folder.parent]
    with subprocess.Popen(
        [*CLOCKWORK, "serve", *offers, "--port=0", "--seed=5"],
        stdout=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a background job inherits it ignored
    ) as server:
        yield re.search(r"http\S+", server.stdout.readline().decode())[0]
        server.send_signal(signal.SIGINT)
    assert server.returncode == 130


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def page(browser, address):
    page, faults = browser.new_page(viewport={"width": 1440, "height": 860}), []
    page.set_default_timeout(COMPILING_MILLISECONDS)
    page.on("pageerror", faults.append)
    page.on("request", lambda request: address in request.url or faults.append(request.url))
    page.add_init_script("""localStorage.table ??= '{"speed": "0"}'""")
    page.goto(address)
    yield page
    page.close()
    assert faults == []


def photograph(page, name):
    if folder := os.environ.get("SCREENSHOTS"):
        page.screenshot(path=Path(folder) / f"{name}.png")


def settle(page):
    page.wait_for_selector("main[aria-busy=false]")


def type_move(page, words):
    page.fill("#typed", words)
    page.press("#typed", "Enter")
    settle(page)


def go_on(page, name):
    """Returns what the table stopped to say."""
    said = []
    while page.is_visible("#continue"):
        said.append(page.inner_text("#status"))
        photograph(page, f"{name}-stop-{len(said)}")
        page.click("#continue")
        settle(page)
    return said


def start(page, game, players=()):
    page.check(f"input[value={game}]")
    if game.startswith("thunderstone"):
        page.fill("[name=keys]", "1")
    if game.startswith("fleet"):
        page.fill("[name=rounds]", "3")
        page.select_option("#factions-0", "mems")
        page.select_option("#factions-1", "sein")
    if game.startswith("fleet-campaign"):
        page.fill("[name=battles]", "2")
    for seat, player in enumerate(players):
        page.select_option(f"#player-{seat}", player)
    photograph(page, "lobby")
    page.click("#start")
    settle(page)


def advised(page):
    page.click("#hint")
    expect(page.locator("#advice")).to_contain_text("suggests", timeout=COMPILING_MILLISECONDS)
    return re.search(r"suggests (\d+)", page.inner_text("#advice"))[1]


@pytest.mark.parametrize(
    ("game", "pictured"),
    [
        ("cabal", 35),
        ("air-pirates", 22),
        ("clockworks", 3),
        ("clockworks-table", 2),
        ("connect-four", 3),
        ("thunderstone", 20),
        ("barricades", 20),
        ("fleet", 14),
        ("fleet-campaign", 30),
    ],
)
def test_a_whole_game_by_buttons_board_and_keyboard(page, game, pictured, tmp_path):
    start(page, game)
    moves, stops = 0, []
    while page.inner_text("#status") == "Your move":
        key, moves = advised(page), moves + 1
        button = page.locator(f"#moves button:has(kbd:text-is('{key}'))")
        on_board = page.locator("#targets").get_by_title(button.locator("span").inner_text(), exact=True)
        if moves == pictured:
            photograph(page, game)
        if moves % 8 == 1:
            (on_board if on_board.count() else button).click(timeout=10_000)
            settle(page)
        else:
            type_move(page, key if moves % 2 else button.get_attribute("title"))
        stops += go_on(page, game)
    expect(page.locator("#log")).to_contain_text(re.compile(OUTCOMES.get(game, "Column")))
    assert game != "fleet-campaign" or any(re.match(OUTCOMES[game], said) for said in stops)
    expect(page.locator("#status")).to_have_text(re.compile("Won by|Lost by|A draw"))
    expect(page.locator("#error")).to_be_hidden()
    photograph(page, f"{game}-over")
    with page.expect_download() as download:
        page.click("#record")
    assert download.value.suggested_filename.startswith(f"{game}-you-")
    download.value.save_as(tmp_path / "game.json")
    record = training.read_record(tmp_path / "game.json", CONNECT_FOUR)
    assert sum(position.to_act == record.seat for position in record.positions()) == moves


def test_a_typing_slip_is_explained_and_a_reload_keeps_the_game(page):
    start(page, "cabal")
    page.fill("#typed", "roll to strenth")
    page.press("#typed", "Enter")
    expect(page.locator("#error")).to_contain_text("Did you mean 'roll-to-strength'?")
    settle(page)
    page.locator("#moves button").first.click()
    settle(page)
    page.reload()
    expect(page.locator("#counter")).to_have_text("1 / 1")


@pytest.mark.parametrize("apart", [0, 150, 400])
def test_a_double_click_plays_one_move(page, apart):
    start(page, "cabal")
    box = page.locator("#moves button").first.bounding_box()
    page.mouse.click(box["x"] + 20, box["y"] + 10)
    page.wait_for_timeout(apart)
    # Wherever the next position has put its first move.
    page.evaluate("""document.querySelector("#moves button").click()""")
    settle(page)
    expect(page.locator("#counter")).to_have_text("1 / 1")


def test_typing_1_plays_the_1_and_a_move_s_words_work(page):
    page.check("input[value=clockworks]")
    page.fill("[name=strikes]", "9")
    page.click("#start")
    settle(page)
    type_move(page, "1")
    type_move(page, page.locator("#moves span").first.inner_text())
    expect(page.locator("#log button")).to_have_text([re.compile("Play the 1"), re.compile("Play the 0")])


def test_an_option_is_edited_or_corrected_and_start_works_at_once(page, address):
    page.check("input[value=air-pirates]")
    page.fill("[name=players]", "9")
    expect(page.locator("#error")).to_contain_text("4")
    page.fill("[name=players]", "3")
    page.click("#start")
    settle(page)
    expect(page.locator("#text")).to_contain_text("player_2")
    page.goto(address)
    expect(page.locator("[name=players]")).to_have_value("3")
    expect(page.locator("#options")).to_contain_text("2 to 4")
    expect(page.locator("#player-2")).not_to_contain_text("bluffer")
    photograph(page, "lobby-again")
    page.locator("#tables a").first.click()
    expect(page.locator("#text")).to_contain_text("player_2")


def test_agents_moves_play_out_one_by_one_and_can_be_skipped(page):
    page.check("input[value=air-pirates]")
    page.fill("[name=players]", "4")
    page.select_option("#player-3", "")
    page.evaluate("""localStorage.table = '{"speed": "1600"}'""")
    page.click("#start")
    expect(page.locator("#counter")).to_have_text(re.compile(r"^1 / "), timeout=COMPILING_MILLISECONDS)
    expect(page.locator("#log > li")).to_have_count(1)
    page.click("#skip")
    expect(page.locator("#status")).to_have_text("Your move")


def test_a_stale_tab_catches_up_and_a_failed_request_recovers(page):
    start(page, "cabal")
    page.request.post(page.url.replace("table.html#", "api/tables/") + "/moves", data={"action": "1", "at": 0})
    expect(page.locator("#counter")).to_have_text("1 / 1")
    settle(page)
    page.route("**/frames/*", lambda route: route.abort(), times=1)
    type_move(page, "1")
    expect(page.locator("#error")).to_contain_text("does not answer")
    expect(page.locator("#counter")).to_have_text("2 / 2")
    expect(page.locator("#error")).to_be_hidden()


def test_a_lost_game_s_costly_moves_are_marked_on_the_curve(page):
    start(page, "cabal", ["random"])
    mark = page.locator("#curve .costly").last
    number = mark.get_attribute("data-move")
    mark.click()
    expect(page.locator("#counter")).to_have_text(re.compile(f"^{number} / "))
    expect(page.locator("#costly")).to_contain_text("Better by")
    photograph(page, "review")


@pytest.mark.parametrize("game", ["cabal", "air-pirates", "thunderstone", "barricades", "fleet"])
def test_a_phone_shows_the_board_at_full_size_with_its_notes(page, game):
    page.set_viewport_size({"width": 390, "height": 844})
    start(page, game)
    for _ in range(12):
        type_move(page, advised(page))
    page.locator("#moves button").first.click()
    settle(page)
    page.evaluate("scrollTo(0, 0)")
    photograph(page, f"{game}-phone")
    assert page.evaluate("board.width === board.naturalWidth && document.documentElement.scrollWidth <= 390")
    page.click("#zoom")
    scale, frame = page.evaluate("board.width / board.naturalWidth"), page.inner_text("#counter").split()[0]
    notes = page.request.get(f"{page.url.replace('table.html#', 'api/tables/')}/frames/{frame}").json()["notes"]
    text, (x, y, width, height) = min((note for note in notes if note[1]), key=lambda note: note[1][2] * note[1][3])
    page.hover(".board", position={"x": scale * (x + width / 2), "y": scale * (y + height / 2)}, force=True)
    expect(page.locator("#note")).to_have_text(text)
    photograph(page, f"{game}-note")


def test_agents_are_watched(page):
    page.evaluate("""localStorage.table = '{"speed": "700"}'""")
    start(page, "air-pirates", ["bluffer", "scripted"])
    expect(page.locator("#counter")).to_have_text(re.compile(r"^[2-9] /"), timeout=30_000)
    expect(page.locator("#judge")).to_have_text("Opinions of bluffer")
    expect(page.locator("#typing")).to_be_hidden()
    assert "you" not in page.text_content("#text")


def test_a_record_is_stepped_and_scrubbed(page):
    page.locator("#records button").first.click()
    settle(page)
    moves, counter = page.locator("#log li").count(), page.locator("#counter")
    page.click("#forward")
    page.keyboard.press("ArrowRight")
    expect(counter).to_have_text(f"2 / {moves}")
    page.select_option("#seat", "1")
    expect(page.locator("#moves")).to_contain_text(re.compile(r"\(played\).*%", re.DOTALL))
    page.select_option("#seat", "0")
    expect(page.locator("#moves li")).to_have_count(0)
    page.fill("#scrubber", "48")
    expect(counter).to_have_text(f"48 / {moves}")
    expect(page.locator("#curve polyline")).to_have_attribute("points", re.compile(r"(\S+ ){10}"), timeout=60_000)
    photograph(page, "replay")
    page.click("#last")
    expect(page.locator("#status")).to_contain_text("Won by")
    page.select_option("#rounds", index=2)
    expect(page.locator("#latest")).to_contain_text("attacks")
    place = counter.inner_text()
    page.reload()
    expect(counter).to_have_text(place)


def test_names_stay_text(page):
    page.fill("#filter", "marked")
    expect(page.locator("#records")).to_contain_text(MARKUP)
    page.click("#records button")
    expect(page.locator("#log")).to_contain_text(MARKUP)
    expect(page.locator("img")).to_have_count(1)


def test_runs_are_listed_with_their_curves(page):
    page.click("text=Runs")
    expect(page.locator("#runs")).to_contain_text("cabal · seed 1 · 4,096 steps")
    expect(page.locator("#runs img")).to_have_js_property("naturalWidth", 880)
    photograph(page, "runs")
