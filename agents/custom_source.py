"""The Python file behind an agent whose network is a user's own class. Nothing here runs it."""

import hashlib
from collections.abc import Mapping
from pathlib import Path, PureWindowsPath

from ..envs.core import InputError
from ..envs.support import check_python_file, reference_file


def source_digest(reference: str) -> str:
    """Return a digest of the file in `file.py:name`."""
    path = reference_file(reference)
    check_python_file(path)
    return hashlib.sha256(path.read_bytes()).hexdigest()[:16]


def find_source(agent: Path, reference: str, facts: Mapping[str, str]) -> str:
    """Return where the class is now: in the file that `agent` names, or in one of that name beside `agent`."""
    named, _, name = reference.rpartition(":")
    places = Path(named), agent.resolve().with_name(PureWindowsPath(named).name)  # which splits at either slash
    found = [f"{path}:{name}" for path in places if path.is_file()]
    if not found:
        raise InputError(f"The agent {agent} needs the class {name} from {named!r}. Put that file beside the agent.")
    return next((one for one in found if source_digest(one) == facts.get("source_digest")), found[0])
