"""The order of the site. The build fails if a page is missing from it."""

import shutil
from typing import Any


def within(folder: str, names: str) -> list[str]:
    return [f"/{folder}/{name}" for name in names.split()]


SECTIONS = {
    "Start here": ["Overview <self>", "/docs/getting-started"],
    "Guides": within("docs/guides", "cabal captains personalities compare"),
    "Games": within("docs/games", "cabal air-pirates clockworks thunderstone barricades fleet fleet-campaign"),
    "How-to": within(
        "docs/how-to",
        "environments agents training self-play evaluation tournaments sweeps playing search language-models "
        "ppo extending memory own-algorithm export what-if own-game",
    ),
    "Reference": [
        *within("docs/reference", "api commands recipes run-folder formats benchmark glossary"),
        "/results/README",
        "/CHANGELOG",
    ],
    "Internals": within("docs/internals", "architecture compilation parallel-training contributing"),
}
RESULTS = (
    "benchmark speed cabal air-pirates clockworks thunderstone barricades fleet "
    "search balance own-games language-models"
)
SUBPAGES = {
    "docs/games/thunderstone": ["thunderstone-components", "thunderstone-cards"],
    "docs/games/fleet": ["fleet-rules", "fleet-components", "fleet-cards"],
    "docs/reference/api": within("docs/reference/api", "envs environments agents training evaluation experiments core"),
    "results/README": [f"{name}/README" for name in RESULTS.split()],
}


def add_toctrees(app: Any, page: str, source: list[str]) -> None:
    trees = SECTIONS if page == app.config.root_doc else {"": SUBPAGES[page]} if page in SUBPAGES else {}
    for caption, pages in trees.items():
        options = [":hidden:", *([f":caption: {caption}"] if caption else [])]
        source[0] += "\n".join(["\n\n```{toctree}", *options, "", *pages, "```\n"])


def add_index(app: Any, error: Exception | None) -> None:
    if not error:
        shutil.copy(app.outdir / f"{app.config.root_doc}.html", app.outdir / "index.html")


def setup(app: Any) -> None:
    app.connect("source-read", add_toctrees)
    app.connect("build-finished", add_index)
