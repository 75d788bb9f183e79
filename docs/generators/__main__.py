"""`python -m docs.generators [text] [pictures]` rewrites those parts, and by default both."""

import sys
from pathlib import Path

from clockwork_rl.envs.support import write_file

from . import pictures
from .pages import CARD_LISTS, with_blocks

DOCS = Path(__file__).parents[1]

parts = sys.argv[1:] or ["text", "pictures"]
if unknown := set(parts) - {"text", "pictures"}:
    sys.exit(f"The parts are text and pictures, not {unknown.pop()}.")
if "text" in parts:
    for path in DOCS.glob("**/*.md"):
        write_file(path, with_blocks(path.read_text(encoding="utf-8")))
    for name, page in CARD_LISTS.items():
        write_file(DOCS / name, page())
if "pictures" in parts:
    pictures.animate(DOCS / "images" / "cabal.gif")
    for game in pictures.SCENES:
        write_file(DOCS / "images" / f"{game}.png", pictures.picture(game))
