"""Rewrites the parts of the docs that come from the code: `make docs`."""

import io
import re
import runpy
import tempfile
import textwrap
from pathlib import Path

import numpy as np

from clockwork_rl import agents, training
from clockwork_rl.envs import find_game, find_variant
from clockwork_rl.envs.core import features_of, scalar_of, size_of
from clockwork_rl.envs.core.runtime import StateBatch, ask, events_of
from clockwork_rl.envs.render import picture_of, seat_names, shown_view
from clockwork_rl.envs.support import write_file
from clockwork_rl.evaluation.records.export import write_gif

DOCS = Path(__file__).parent
TABLE = re.compile(r"(<!-- observation:([\w-]+) -->\n).*?(<!-- /observation -->)", re.DOTALL)
GUIDE = re.compile(r"(<!-- guide:([\w-]+) -->\n).*?(<!-- /guide -->)", re.DOTALL)
PROMPT = re.compile(r"(<!-- prompt:([\w-]+) -->\n).*?(<!-- /prompt -->)", re.DOTALL)
CARD_LISTS = ("thunderstone", "fleet")
SCENES = {
    "cabal": (78, 40),
    "air-pirates": (4, 52),
    "clockworks": (3, 3),
    "thunderstone": (3, 162),
    "barricades": (3, 190),
    "fleet": (5, 78),
    "fleet-campaign": (4, 344),
}  # a deal, and how many scripted moves into it


def observation_table(name: str) -> str:
    observation = find_game(name).observation
    lines = [
        f"{size_of(observation)} `{scalar_of(observation)}` values.",
        "",
        "| Field | First index | Shape | Meaning |",
        "|---|---|---|---|",
    ]
    for field in features_of(observation).values():
        shape = " x ".join(map(str, field.positions.shape))
        lines.append(f"| `{field.name}` | {field.positions.flat[0]} | {shape} | {field.meaning} |")
    return "\n".join(lines) + "\n"


def guide(name: str) -> str:
    return "\n\n".join(textwrap.fill(part, 120) for part in find_game(name).guide.strip().split("\n\n")) + "\n"


def prompt(name: str) -> str:
    """What a text agent is sent for its second decision, with long lines wrapped."""
    sent = []
    training.evaluate(name, agents.TextAgent(lambda messages: sent.append(messages) or "<move>1</move>"), games=2)
    text = "\n\n".join(f"[{one['role']}]\n{one['content']}" for one in next(one for one in sent if len(one) > 2))
    return "\n".join(["```text", *(textwrap.fill(line, 120) for line in text.splitlines()), "```\n"])


def with_tables(page: str) -> str:
    page = PROMPT.sub(lambda match: match[1] + prompt(match[2]) + match[3], page)
    page = GUIDE.sub(lambda match: match[1] + guide(match[2]) + match[3], page)
    return TABLE.sub(lambda match: match[1] + observation_table(match[2]) + match[3], page)


def card_list(game: str) -> str:
    return runpy.run_path(str(DOCS / f"{game}_cards.py"))["page"]()


def picture(name: str) -> bytes:
    deal, moves = SCENES[name]
    games, rng = StateBatch(find_variant(name), 1), np.random.default_rng(0)
    games.start(games.all, np.array([deal]))
    script = agents.load_agent("scripted", name)
    for _ in range(moves - 1):
        games.move(games.all, ask(script, games, games.all, rng))
    before, last = games.copy(games.all), ask(script, games, games.all, rng)
    games.move(games.all, last)
    seat, content = int(games.to_act[0]), io.BytesIO()
    names = seat_names(games, ["scripted"] * games.variant.seats, seat)
    view = shown_view(games, seat, names, events_of(before, last.tolist()), before.view(0, seat))
    picture_of(games.variant, view).save(content, "png", optimize=True)
    return content.getvalue()


def animate(path: Path) -> None:
    """The first evaluation deal, whatever its result."""
    with tempfile.TemporaryDirectory() as records:
        training.evaluate("cabal", "pretrained", games=1, record=records)
        write_gif(path, training.read_record(next(Path(records).iterdir())), 0)


if __name__ == "__main__":
    for path in DOCS.glob("**/*.md"):
        write_file(path, with_tables(path.read_text(encoding="utf-8")))
    for game in CARD_LISTS:
        write_file(DOCS / "games" / f"{game}-cards.md", card_list(game))
    animate(DOCS / "images" / "cabal.gif")
    for game in SCENES:
        write_file(DOCS / "images" / f"{game}.png", picture(game))
