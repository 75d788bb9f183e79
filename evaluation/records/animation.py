"""A record as an animated GIF."""

import io
from pathlib import Path

import numpy as np
from PIL import Image

from ...envs.core import InputError, Variant, View
from ...envs.core.runtime import events_of, known_to
from ...envs.render import FADED, Canvas, picture_of, shortened, shown_view, wrapped
from ...envs.support import write_export
from .narration import numbered_caption
from .record import GameRecord

MAX_FRAMES = 1000
CAPTION_HEIGHT, EVENT_LINES = 76, 2
FRAME_MILLISECONDS, LAST_FRAME_MILLISECONDS = 600, 3000


def write_gif(path: Path, record: GameRecord, seat: int, overwrite: bool = True) -> None:
    """Write a frame for each position as `seat` saw it, with what has just happened and the next move."""
    match = record.match
    if len(match.actions) >= MAX_FRAMES:
        raise InputError(f"A GIF holds at most {MAX_FRAMES:,} frames. Watch this record with clockwork serve.")
    scenes, events, before, names = [], [], None, match.seat_names
    for number, batch in enumerate(match.history()):
        view, caption = shown_view(batch, seat, names, events, before), numbered_caption(match, batch, number, seat)
        scenes.append((view, " ".join(known_to(seat, events, names)), caption))
        events, before = events_of(batch, match.actions[number : number + 1]), batch.view(0, seat)
    # One palette for all frames lets each store only what changed.
    samples = [np.array(_frame(match.variant, *scene)).reshape(1, -1, 3) for scene in scenes[::-8][:12]]
    palette = Image.fromarray(np.hstack(samples)).quantize(128, Image.Quantize.FASTOCTREE)
    frames = (_frame(match.variant, *scene) for scene in scenes)  # one at a time: in full colour each takes megabytes
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    durations = [FRAME_MILLISECONDS] * len(rest) + [LAST_FRAME_MILLISECONDS]
    first.save(content := io.BytesIO(), "GIF", save_all=True, append_images=rest, duration=durations, loop=0)
    write_export(path, content.getvalue(), overwrite)


def _frame(variant: Variant, view: View, events: str, caption: str) -> Image.Image:
    board = picture_of(variant, view)
    canvas, room = Canvas(board.width, CAPTION_HEIGHT), board.width - 40
    canvas.paragraph((20, 10), wrapped(events, room, 14, EVENT_LINES), 19, 14, FADED)
    canvas.text((20, CAPTION_HEIGHT - 22), shortened(" ".join(caption.split()), room, 16), 16)
    frame = Image.new("RGB", (board.width, board.height + CAPTION_HEIGHT))
    frame.paste(board)
    frame.paste(Image.fromarray(canvas.pixels()), (0, board.height))
    return frame
