"""The one gate for a `file.py:name` or a `chat:` server that a run folder, a tournament or other stored data names."""

from collections.abc import Iterable
from pathlib import Path

from ..envs.support import is_reference
from .loading import split_name
from .text import is_chat
from .trust import code_file, require_trust


def check_stored_code(stored: Iterable[object], named: Iterable[object], source: object) -> None:
    """Refuse to go on if stored data names a Python file or a chat server that the user has neither named nor trusted.

    Args:
        stored: The games, agents and other code that the data names. Those that are neither pass.
        named: The same from the command line, or from a recipe given on it.
        source: The file or folder that holds the data, for the message.
    """
    named = list(named)
    allowed = set(map(_python_file, named))
    for name in stored:
        if is_chat(name) and name not in named:
            require_trust(f"{source} would send your key to {name}, which this command does not name.")
        if (file := _python_file(name)) and file not in allowed:
            require_trust(f"{source} would run {name}, which this command does not name.")


def _python_file(name: object) -> Path | None:
    core = split_name(name).core if isinstance(name, str) else ""
    return code_file(core) if is_reference(core) else None
