"""What each character plays. A result lists its card with the arrow on seats 0 to 5; it sits at seat 2."""

import pytest

from clockwork_rl.envs import find_variant
from clockworks_scenarios import CHARACTERS, PERSONALITIES, cards_by_arrow, module

# The character, the removed seats, and its cards.
ALONE = {
    "toxic plays ones though passive": ("N", [], "111111"),
    "toxic plays its special with C % 5 + 2 left": ("N", [0], ".SSSSS"),
    "toxic plays ones again with fewer left": ("N", [0, 1], "..1111"),
    "half-dead plays zeros though passive": ("Z", [], "000000"),
    "half-dead plays its special with C % 5 + 2 left": ("H", [0, 1], "..SSSS"),
    "calculating fears half a turn": ("X", [], "111110"),
    "calculating rounds down": ("X", [4], "0111.1"),
    "calculating skips removed seats": ("X", [0, 1, 3], "..1.1S"),
    "empathetic fears both neighbours": ("B", [], "010100"),
    "empathetic does not close up removed seats": ("T", [1], "1.1011"),
    "apprehensive fears C % 6 + 1 spins": ("I", [], "010000"),
    "apprehensive skips removed seats": ("W", [0], ".11101"),
    "apprehensive counts past a full turn": ("Q", [0, 1, 3], "..0.11"),
    "time traveller fears C % 6 + 1 spins back": ("C", [], "000100"),
    "time traveller skips removed seats": ("7", [3], "111.10"),
    "traumatised and active plays one under the arrow": ("G", [], "001000"),
    "traumatised and passive plays zero under the arrow": ("6", [], "110111"),
    "a special needs a threat and C % 5 removed": ("G", [0], ".0S000"),
    "strange fears an even number removed": ("E", [], "111111"),
    "strange is calm at an odd number": ("E", [0], ".00000"),
    "strange keeps a special that falls due when calm": ("8", [0, 1, 3], "..1.11"),
    "occultist is calm at an even number removed": ("D", [], "000000"),
    "occultist fears an odd number": ("D", [0], ".11111"),
    "occultist plays its special when it falls due": ("D", [0, 1, 3], "..S.SS"),
    "paranoiac is always threatened": ("J", [0], ".11111"),
    "paranoiac plays its special in the last round": ("J", [0, 1, 3, 4], "..S..S"),
}

# Who sits where, the removed seats, and seat 2's cards. R is Passive and L is Active; both have C % 6 = 3.
MIMICS = {
    "copycat borrows the type at seat - 1 and keeps its own C and temper": ("-IRF--", [], "111101"),
    "seer borrows the type at seat + 1 and keeps its own C and temper": ("-FL7--", [], "100000"),
    "copycat of a half-dead ignores its temper": ("-0R---", [], "000000"),
    "copycat of a toxic times its own special": ("-FR---", [0, 5], ".SSSS."),
    "copycat still looks at a removed seat": ("F0R---", [1], "0.0000"),
    "seer still looks at a removed seat": ("--20F-", [3], "000.00"),
    "copycat of a player without a character is traumatised": ("F-R---", [], "110111"),
    "seer of a player without a character is paranoiac": ("--L-0-", [], "111111"),
    "copycat facing a seer is traumatised": ("FLR---", [], "110111"),
    "seer facing a copycat is paranoiac": ("--LR0-", [], "111111"),
    "a chain of copycats wraps around the table": ("USR--0", [], "000000"),
    "a chain of seers wraps around the table": ("0-LV2L", [], "000000"),
    "a chain of copycats that ends at a seer is traumatised": ("LSR--F", [], "110111"),
    "a chain of seers that ends at a copycat is paranoiac": ("--LVR0", [], "111111"),
    "a ring of copycats is traumatised": ("RSRURS", [], "110111"),
    "a ring of seers is paranoiac": ("2VLV2L", [], "111111"),
}


@pytest.mark.parametrize(("character", "removed", "cards"), ALONE.values(), ids=ALONE)
def test_a_personality(character, removed, cards):
    assert cards_by_arrow(f"--{character}---", removed=removed) == cards


@pytest.mark.parametrize(("seating", "removed", "cards"), MIMICS.values(), ids=MIMICS)
def test_a_mimic(seating, removed, cards):
    assert cards_by_arrow(seating, removed=removed) == cards


@pytest.mark.parametrize(("character", "cards"), [("N", ".11111"), ("G", ".01000"), ("6", ".10111")])
def test_a_spent_special_gives_way_to_the_usual_card(character, cards):
    assert cards_by_arrow(f"--{character}---", removed=[0], spent=True) == cards


def test_the_characters_have_the_manuals_personalities_and_tempers():
    components = find_variant("clockworks").components
    assert {name: "".join(components.characters_of(name)) for name in PERSONALITIES} == PERSONALITIES
    for character in CHARACTERS:
        assert (components.temper_of(character) == "active") == (character <= "4" or "A" <= character <= "M")


def test_mimics_beside_you_in_the_module_are_traumatised_and_paranoiac():
    assert module("R3000L", 0)["characters"] == ["R", "3", "0", "0", "0", None]
    assert [module("R3000L", arrow).play("0")["rounds"][0]["cards"][0] for arrow in (0, 1)] == ["0", "1"]
    assert [module("0000L0", arrow).play("0")["rounds"][0]["cards"][4] for arrow in (0, 4)] == ["1", "1"]
