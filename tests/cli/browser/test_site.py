"""The site that `make docs` has built, opened from the disk."""

import re
import runpy
import subprocess
from pathlib import Path

import pytest
from playwright.sync_api import expect

from visitor import PHONE

ROOT = Path(__file__).parents[3]
SITE = ROOT / "build/docs"


@pytest.fixture
def reader(browser):
    page, faults = browser.new_page(viewport=PHONE, offline=True), []
    page.on("pageerror", faults.append)
    page.on("requestfailed", faults.append)
    page.on("request", lambda request: request.url.startswith((SITE.as_uri(), "data:")) or faults.append(request.url))
    yield page
    page.close()
    assert faults == []


def test_search_finds_a_function_and_a_recipe_key(reader):
    for word, place in ("make_batch", "api/envs.html#clockwork_rl.envs.make_batch"), ("lasting_weight", "recipes.html"):
        reader.goto(f"{(SITE / 'search.html').as_uri()}?q={word}")
        reader.click(f"#search-results a[href*='{place}']")
        assert word in reader.inner_text("article h1 >> xpath=..")


@pytest.mark.parametrize("name", ["index", "docs/games/fleet-cards", "docs/reference/api/core", "results/cabal/README"])
def test_a_page_fits_a_phone_and_needs_no_network(reader, name):
    reader.goto((SITE / f"{name}.html").as_uri())
    assert reader.evaluate("document.querySelector('article').scrollWidth") <= PHONE["width"]


def test_a_laptop_shows_where_a_page_is_and_what_it_holds(reader):
    reader.set_viewport_size({"width": 1280, "height": 800})
    reader.goto((SITE / "docs/reference/commands.html").as_uri())
    expect(reader.locator(".current-page > a")).to_be_in_viewport()
    expect(reader.locator(".toc-tree a[href='#clockwork-train']")).to_be_in_viewport()


def test_the_site_holds_no_cache_and_no_untracked_file(tmp_path):
    assert [*SITE.rglob("*.pickle"), *SITE.rglob("*.pyc*")] == []
    contents = runpy.run_path(str(ROOT / "docs/site/linked_files.py"))["contents"]
    for name in ("shipped.toml", "mine.toml", "runs/metrics.csv"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    assert len(contents(tmp_path)) == 3  # without a repository, as in a source archive
    for command in (["init", "-q"], ["add", "shipped.toml"]):
        subprocess.run(["git", *command], cwd=tmp_path, check=True)
    assert contents(tmp_path) == [tmp_path / "shipped.toml"]


def test_no_page_loads_anything_from_elsewhere_or_links_to_a_missing_file():
    pages = [path for path in SITE.rglob("*.html") if "furo" in path.read_text()]
    assert len(pages) > 50
    for page in pages:
        for tag, address in set(re.findall(r'<(\w+)\b[^<>]*? (?:src|href)="([^"#?]+)', page.read_text())):
            assert (tag == "a" and address.startswith("https://")) or (page.parent / address).is_file(), (page, address)
