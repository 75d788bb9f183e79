"""Painting in cached tiles gives what Pillow gives when it draws everything afresh."""

import random
from concurrent.futures import ThreadPoolExecutor
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

from clockwork_rl.envs.render import BLUE, CARD, INK, PAPER, RED, Canvas, tiles, width_of

WIDTH, HEIGHT = 330, 215  # not whole tiles


def random_call(rng):
    """A Canvas method with its arguments, and the Pillow call that it stands for. Shapes may cross the edge."""
    points = [(rng.uniform(-30, WIDTH), rng.uniform(-30, HEIGHT)) for _ in range(3)]
    doubled, (x, y) = [(2 * x, 2 * y) for x, y in points], points[0]
    colour, line, radius = rng.choice([RED, BLUE, CARD]), rng.randint(1, 6), rng.randint(1, 30)
    fill, edge = rng.choice([(colour, None), (None, INK), (colour, INK)])
    width, height = rng.uniform(1, WIDTH), rng.uniform(1, HEIGHT)
    box = (
        ("box", x, y, width, height, fill, edge, radius, line),
        ("rounded_rectangle", [2 * x, 2 * y, 2 * (x + width), 2 * (y + height)], 2 * radius, fill, edge, 2 * line),
    )
    disc = (
        ("disc", (x, y), radius, fill, edge, line),
        ("ellipse", [2 * (x - radius), 2 * (y - radius), 2 * (x + radius), 2 * (y + radius)], fill, edge, 2 * line),
    )
    text = (
        ("text", (round(x), round(y)), "Quay 17", radius + 6, colour, "mm"),
        ("text", (2 * round(x), 2 * round(y)), "Quay 17", colour, ImageFont.load_default(2 * radius + 12), "mm"),
    )
    polygon = ("polygon", points, colour), ("polygon", doubled, colour)
    path = ("line", points, colour, line), ("line", doubled, colour, 2 * line)
    return rng.choice([box, box, box, disc, text, polygon, path])


def on_canvas(calls, width=WIDTH, height=HEIGHT):
    canvas = Canvas(width, height)
    for (method, *arguments), _ in calls:
        getattr(canvas, method)(*arguments)
    return canvas.pixels()


def by_pillow(calls):
    image = Image.new("RGB", (2 * WIDTH, 2 * HEIGHT), PAPER)
    for _, (method, *arguments) in calls:
        getattr(ImageDraw.Draw(image), method)(*arguments)
    return np.asarray(image.reduce(2))


def same(first, second):
    """Versions of Pillow differ a little in how they blend glyphs that overlap."""
    return np.abs(first.astype(int) - second).max() <= 8


@pytest.fixture(scope="module")
def frames():
    """Each is the last with one shape replaced and two swapped."""
    rng = random.Random(0)
    frames = [[random_call(rng) for _ in range(8)]]
    for _ in range(60):
        calls, (new, first, second) = list(frames[-1]), rng.sample(range(8), 3)
        calls[new], calls[first], calls[second] = random_call(rng), calls[second], calls[first]
        frames.append(calls)
    return [(calls, by_pillow(calls)) for calls in frames]


def test_a_frame_does_not_depend_on_earlier_ones_or_on_what_was_done_to_them(frames):
    for calls, expected in [*frames, *frames[::-3], frames[0], frames[0]]:
        pixels = on_canvas(calls)
        assert same(pixels, expected)
        pixels[:] = 0


def test_threads_can_paint_at_once(frames):
    tiles._kept.cache_clear()
    with ThreadPoolExecutor(4) as pool:
        painted = pool.map(on_canvas, [calls for calls, _ in frames])
    assert all(same(pixels, expected) for pixels, (_, expected) in zip(painted, frames, strict=True))


def test_only_tiles_with_new_contents_are_painted(frames):
    calls, dot = frames[0][0], (("disc", (20, 15), 3, INK), None)
    on_canvas(calls)
    before = tiles._kept.cache_info().misses
    for shown in ([*calls, dot], calls, [*calls, dot]):
        on_canvas(shown)
    assert tiles._kept.cache_info().misses == before + 1


def test_few_painters_are_kept():
    for side in range(1, 10):
        assert on_canvas([], side, side).shape == (side, side, 3)
    assert len(tiles._idle) == tiles.KEPT_PAINTERS


@pytest.mark.parametrize("anchor", ["lm", "mm", "rm"])
@pytest.mark.parametrize("words", ["", " ", "To AVAST, 25%…", "Society\nHall", "Old\nClock\nTower"])
def test_text_made_of_glyphs_is_pillows(words, anchor):
    anchor, font = "mm" if "\n" in words else anchor, ImageFont.load_default(26)
    calls = [
        (("text", (150, 99), words, 13, INK, anchor), ("text", (300, 198), words, INK, font, anchor, 1, "center")),
    ]
    assert same(on_canvas(calls), by_pillow(calls))
    assert width_of(line := words.split("\n")[0], 13) == font.getlength(line) / 2


def test_a_part_is_painted_where_it_lies_and_keeps_its_own_origin_as_svg():
    whole, sheet = Canvas(WIDTH, HEIGHT), Canvas(WIDTH, HEIGHT)
    part = sheet.part("Hand", "own", 100, 50, 120, 90)
    for canvas, x, y in ((whole, 110, 60), (part, 10, 10)):
        canvas.box(x, y, 40, 30, RED)
        with canvas.arriving(5, 0):
            canvas.text((x, y + 50), "Quay", bold=True)
        canvas.target("play", x, y, 40, 30)
        canvas.note("A card.", x, y, 40, 30)
    part.focus(100, -5, 60, 200)
    assert np.array_equal(whole.pixels(), sheet.pixels())
    [drawn] = sheet.parts()
    box, group = root = ElementTree.fromstring(drawn.svg)
    assert (root.get("viewBox"), box.get("x"), group.get("data-dx"), group[0].text) == ("0 0 120 90", "10", "5", "Quay")
    assert [(target.actions, target.box) for target in drawn.targets] == [(("play",), (10, 10, 40, 30))]
    assert (drawn.notes, drawn.focus) == ([("A card.", (10, 10, 40, 30))], (60, 0, 60, 90))


def test_text_stays_text_in_svg():
    canvas, hostile = Canvas(WIDTH, HEIGHT), '"/><script>&'
    canvas.text((0, 0), f"{hostile}\x1b", colour=hostile)
    [text] = ElementTree.fromstring(canvas.parts()[0].svg)
    assert (text.text.strip(), text.get("fill"), len(text)) == (hostile, hostile, 0)
