"""A picture of each game, and the README's animation."""

import io
import tempfile
from pathlib import Path

import numpy as np

from clockwork_rl import agents, training
from clockwork_rl.envs import find_variant
from clockwork_rl.envs.core.runtime import StateBatch, ask, events_of
from clockwork_rl.envs.render import picture_of, seat_names, shown_view
from clockwork_rl.evaluation.records import write_gif

SCENES = {
    "cabal": (78, 40),
    "air-pirates": (4, 52),
    "clockworks": (3, 3),
    "thunderstone": (3, 162),
    "barricades": (3, 190),
    "fleet": (5, 78),
    "fleet-campaign": (4, 344),
}  # a deal, and how many scripted moves into it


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
