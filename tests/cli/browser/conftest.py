"""The real server and headless Chromium."""

import json
import re
import shutil
import signal
import subprocess

import pytest
from playwright.sync_api import sync_playwright

from clockwork_rl import envs, training
from helpers import CLOCKWORK, CONNECT_FOUR
from visitor import DESKTOP, MARKUP, PHONE


@pytest.fixture(scope="session")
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


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


def opened(browser, address, **device):
    page, faults = browser.new_page(reduced_motion="reduce", **device), []
    page.set_default_timeout(20_000)
    page.on("pageerror", faults.append)
    page.on("request", lambda request: address in request.url or faults.append(request.url))
    page.add_init_script("""localStorage.table ??= '{"speed": "0", "opinions": false}'""")
    page.goto(address)
    yield page
    page.close()
    assert faults == []


@pytest.fixture
def page(browser, address):
    yield from opened(browser, address, viewport=DESKTOP)


@pytest.fixture
def phone(browser, address):
    yield from opened(browser, address, viewport=PHONE, has_touch=True)
