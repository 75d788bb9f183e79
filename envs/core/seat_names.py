"""Seats' names. Games write of `player_0` in the third person, and whoever shows their words gives the names."""

import functools
import re
from collections.abc import Sequence

YOU = "You"

# Keys that `render.shown_view` adds to a view.
NAMES, LAST_MOVE, LAST_VIEW = "seat_names", "last_move", "last_view"
DISPLAY_KEYS = (NAMES, LAST_MOVE, LAST_VIEW)

_IRREGULAR = {"is": "are", "was": "were", "has": "have", "dies": "die", "ties": "tie", "lies": "lie"}
_ADVERB = r"(?:(?:also|already|always|never|now|only|so|still|then) )?+"
_VERB = re.compile(rf"(\bYou(?:, who)? {_ADVERB})([a-z]+)")
_LATER_VERB = re.compile(rf"(, (?:and|but|or|then) {_ADVERB})([a-z]+)")
_CLAUSE_ABOUT_YOU = re.compile(r"(?:^|(?<=[.:;!?] ))You [a-z](?:[^.;!?\n]|\.(?=\S))*", re.MULTILINE)


def named(text: str, names: Sequence[str]) -> str:
    """Put `names` in place of `player_0`, `player_1` and so on, and make the grammar agree with the name "You".

    The verb after "You" agrees with it. If "You" begins a clause, so does each "its" in that clause, and each verb
    after ", and", ", but", ", or" or ", then".

    Example:
        >>> named("player_0 hits player_1, and keeps its lead. player_1 takes player_0's card.", ["You", "Red"])
        'You hit Red, and keep your lead. Red takes your card.'
    """
    if not names:
        return text
    text = _placeholders(tuple(names)).sub(lambda found: names[int(found[1])] if found[1] else found[0], text)
    if YOU not in names or YOU not in text:
        return text
    text = _CLAUSE_ABOUT_YOU.sub(lambda clause: re.sub(r"\bits\b", "your", _LATER_VERB.sub(_agree, clause[0])), text)
    text = _VERB.sub(_agree, text).replace("You's", "Your")
    return re.sub(r"(?<=[\w,;] )You(?=r?\b)", "you", text)


@functools.lru_cache(maxsize=64)
def _placeholders(names: tuple[str, ...]) -> re.Pattern[str]:
    """A name may itself hold `player_1`, and is then left whole."""
    whole = [re.escape(name) for name in names if "player_" in name and not re.fullmatch(r"player_\d", name)]
    return re.compile("|".join([*whole, rf"\bplayer_([0-{len(names) - 1}])\b"]))


def _agree(found: re.Match[str]) -> str:
    before, verb = found.groups()
    if verb in _IRREGULAR:
        return before + _IRREGULAR[verb]
    if verb in ("as", "its", "this"):
        return found[0]
    return before + re.sub(r"(?:(?<=ss|sh|ch)|(?<=[xo]))es$|(?<![su])s$", "", re.sub(r"ies$", "y", verb))
