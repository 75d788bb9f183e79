"""The site that `make docs` has built, opened from the disk."""

import re
from pathlib import Path

import pytest

from visitor import PHONE

SITE = Path(__file__).parents[3] / "build/docs"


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


def test_no_page_loads_anything_from_elsewhere_or_links_to_a_missing_file():
    pages = [path for path in SITE.rglob("*.html") if "furo" in path.read_text()]
    assert len(pages) > 50
    for page in pages:
        for tag, address in set(re.findall(r'<(\w+)\b[^<>]*? (?:src|href)="([^"#?]+)', page.read_text())):
            assert (tag == "a" and address.startswith("https://")) or (page.parent / address).is_file(), (page, address)
