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
from helpers import CLOCKWORK, CONNECT_FOUR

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
    page.goto(address)
    yield page
    page.close()
    assert faults == []


def photograph(page, name):
    if folder := os.environ.get("SCREENSHOTS"):
        page.screenshot(path=Path(folder) / f"{name}.png")


def settle(page):
    page.wait_for_selector("main[aria-busy=false]")


def start(page, game, players=()):
    page.check(f"input[value={game}]")
    if game == "thunderstone":
        page.fill("[name=keys]", "1")
    if game.startswith("fleet"):
        page.fill("[name=rounds]", "3")
        page.select_option("[name=factions]", "mems,random")
    if game == "fleet-campaign":
        page.fill("[name=battles]", "2")
    for seat, player in enumerate(players):
        page.select_option(f"#player-{seat}", player)
    photograph(page, "lobby")
    page.click("#start")
    settle(page)


def advised(page):
    page.click("#hint")
    expect(page.locator("#advice")).to_contain_text("suggests", timeout=COMPILING_MILLISECONDS)
    return int(re.search(r"suggests (\d+)", page.inner_text("#advice"))[1])


@pytest.mark.parametrize(
    ("game", "pictured"),
    [
        ("cabal", 35),
        ("air-pirates", 22),
        ("clockworks", 3),
        ("clockworks-table", 2),
        ("connect-four", 3),
        ("thunderstone", 40),
        ("fleet", 14),
        ("fleet-campaign", 30),
    ],
)
def test_a_whole_game_by_buttons_board_and_keyboard(page, game, pictured, tmp_path):
    start(page, game)
    moves = 0
    while page.inner_text("#status") == "Your move":
        number, moves = advised(page), moves + 1
        button = page.locator("#moves button").nth(number - 1)
        on_board = page.locator("#targets").get_by_title(button.locator("span").inner_text(), exact=True)
        if moves == pictured:
            photograph(page, game)
        if moves % 3 == 0:
            page.fill("#typed", str(number) if moves % 2 else button.get_attribute("title"))
            page.press("#typed", "Enter")
        else:
            (on_board if on_board.count() else button).click(timeout=10_000)
        settle(page)
    expect(page.locator("#status")).to_have_text(re.compile("Won by|Lost by|A draw"))
    expect(page.locator("#error")).to_be_hidden()
    photograph(page, f"{game}-over")
    with page.expect_download() as download:
        page.click("#record")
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


def test_agents_are_watched(page):
    start(page, "air-pirates", ["bluffer", "scripted"])
    expect(page.locator("#counter")).to_have_text(re.compile(r"^[2-9] /"), timeout=30_000)
    expect(page.locator("#judge")).to_have_text("Opinions of bluffer")
    expect(page.locator("#typing")).to_be_hidden()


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
    photograph(page, "replay")
    page.click("#last")
    expect(page.locator("#status")).to_contain_text("Won by")
    assert len(page.get_attribute("#curve polyline", "points").split()) > 10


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
