import pytest

from clockwork_rl.envs.render import PAPER, Canvas, plural, wrapped
from clockwork_rl.envs.thunderstone.display.card_text import title
from thunderstone_scenarios import INDEX

WIDTH = 100


@pytest.mark.parametrize("size", [10, 12, 14])
def test_no_name_is_drawn_past_its_width(size):
    canvas = Canvas(3 * WIDTH, 40)
    for name in [*map(title, INDEX.kinds), "W" * 40, "Wm " * 13, "l" * 40]:
        for line in wrapped(name, WIDTH, size, 2):
            canvas.text((0, 20), line, size)
    assert (canvas.pixels()[:, WIDTH + 1 :] == list(bytes.fromhex(PAPER[1:]))).all()


def test_words_are_kept_whole_and_what_is_left_out_is_marked():
    assert wrapped("Tome of Knowledge", WIDTH, 12, 2) == ("Tome of", "Knowledge")
    assert wrapped("Tome of Knowledge", WIDTH, 12, 1) == ("Tome of…",)


def test_plurals():
    counts = [(1, "hex"), (2, "hex"), (0, "Key"), (1000, "copy"), (2, "Story Loss")]
    assert [plural(*count) for count in counts] == ["1 hex", "2 hexes", "0 Keys", "1,000 copies", "2 Story Losses"]
