"""What a visitor does on the pages. With SCREENSHOTS=DIR, the tests' pictures are kept there."""

import os
import re
from pathlib import Path

from playwright.sync_api import expect

DESKTOP, PHONE = {"width": 1280, "height": 800}, {"width": 390, "height": 844}
MARKUP = '<img src=x onerror="document.title=1">'
COMPILING_MILLISECONDS = 300_000
SCREENSHOTS = os.environ.get("SCREENSHOTS")
JSON = {"Content-Type": "application/json"}


def photograph(page, name):
    if SCREENSHOTS:
        page.screenshot(path=Path(SCREENSHOTS) / f"{name}.png")


def prefer(page, **preferences):
    page.evaluate(
        "(more) => localStorage.table = JSON.stringify({...JSON.parse(localStorage.table), ...more})", preferences
    )


def settle(page):
    page.wait_for_selector("main[aria-busy=false] .part", timeout=COMPILING_MILLISECONDS)


def start(page, game, players=(), **options):
    """Sets a short game up in the lobby, and closes how to play."""
    page.check(f"input[value={game}]")
    short = {"thunderstone": {"keys": 1}, "barricades": {"turns": 6}, "fleet": {"rounds": 3}}
    short["fleet-campaign"] = {"rounds": 2, "battles": 2}
    for name, value in (short.get(game, {}) | options).items():
        page.fill(f"[name={name}]", str(value))
    for seat, faction in enumerate(["mems", "sein"] * game.startswith("fleet")):
        page.select_option(f"#factions-{seat}", faction)
    for seat, player in enumerate(players):
        page.select_option(f"#player-{seat}", player)
    page.click("#start")
    settle(page)
    page.keyboard.press("Escape")


def type_move(page, words):
    page.fill("#typed", words)
    page.press("#typed", "Enter")
    settle(page)


def advised(page):
    """Asks for a hint, and returns its button."""
    page.click("#hint")
    expect(page.locator("#advice")).to_contain_text("suggests", timeout=COMPILING_MILLISECONDS)
    return page.locator("#moves .suggested")


def resize(page, size):
    page.set_viewport_size(size)
    page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")


def made(page):
    return int(page.inner_text("#counter").split()[0])


def api(page, path, body=None):
    url = page.url.replace("table.html#", "api/tables/") + path
    reply = page.request.fetch(
        url, method="GET" if body is None else "POST", data=body, headers=JSON, timeout=COMPILING_MILLISECONDS
    )
    assert reply.ok, reply.text()
    return reply.json()


def play_on(page, decisions=10**6, until=None):
    """Follows the hints behind the page's back, which is much quicker, and lets it catch up. `until` takes a frame."""
    state = api(page, "")
    while True:
        while state["waiting"]:
            state = api(page, f"/advance?known={state['moves']}", "{}")
        if state["over"] or not decisions or (until and until(api(page, f"/frames/{state['moves']}"))):
            break
        move = {"action": api(page, "/hint", "{}")["action"], "at": state["moves"]}
        state, decisions = api(page, f"/moves?known={state['moves']}", move), decisions - 1
    page.evaluate("onfocus().then(() => last.click())")
    expect(page.locator("#counter")).to_have_text(f"{state['moves']} / {state['moves']}", timeout=60_000)
    settle(page)


def without_verdicts(page):
    """A big game's takes a while."""
    page.route(re.compile("/verdict"), lambda route: route.abort())
