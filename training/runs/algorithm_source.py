"""Telling whether the file of a user's algorithm has changed. Nothing here runs it."""

import ast
import hashlib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from ...envs.core import InputError
from ...envs.support import check_python_file, reference_file

_as_imported: dict[Path, bytes] = {}  # the modules beside the algorithms that this process has loaded


def algorithm_digest(reference: str) -> str:
    """Return a digest of the file in `file.py:name`, and of the modules beside it that it imports."""
    return hashlib.sha256(b"".join(_sources(reference).values())).hexdigest()[:16]


def check_imports_are_current(reference: str) -> None:
    """Call once the file is loaded. An edited file is loaded again, but Python keeps the modules that it imports."""
    for path, source in list(_sources(reference).items())[1:]:
        if _as_imported.setdefault(path, source) != source:
            raise InputError(f"{path.name} has changed since Python imported it. Restart Python to use the new one.")


def _sources(reference: str) -> dict[Path, bytes]:
    check_python_file(first := reference_file(reference))
    files, sources = [first], {}
    for file in files:  # which grows
        sources[file] = source = file.read_bytes()
        files += sorted({path for path in _imported(source, file, first.parent) if path.is_file()} - {*files})
    return sources


def check_unchanged(reference: str, digest: str) -> None:
    if algorithm_digest(reference) != digest:
        raise InputError(
            f"The file of {Path(reference).name} has changed since this command began, and results from before and "
            "after would be mixed. Undo the edit, or run the command again."
        )


def _imported(source: bytes, file: Path, folder: Path) -> Iterator[Path]:
    """Yield each file under `folder` that an import in `source` could mean."""
    with suppress(SyntaxError, ValueError, IndexError):  # loading the file reports it
        for node in ast.walk(ast.parse(source)):
            if isinstance(node, ast.Import | ast.ImportFrom):
                level, module = getattr(node, "level", 0), getattr(node, "module", None) or ""
                for alias in node.names:
                    path = file.parents[level - 1] if level else folder
                    for part in filter(str.isidentifier, f"{module}.{alias.name}".split(".")):
                        yield from (path / f"{part}.py", (path := path / part) / "__init__.py")
