"""Telling whether the file of a user's algorithm has changed. Nothing here runs it."""

import ast
import hashlib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from ...envs.core import InputError
from ...envs.support import check_python_file


def algorithm_digest(reference: str) -> str:
    """Return a digest of the file in `file.py:name`, and of the modules beside it that it imports."""
    check_python_file(first := Path(reference.rpartition(":")[0]))
    files, digest = [first], hashlib.sha256()
    for file in files:  # which grows
        digest.update(source := file.read_bytes())
        files += sorted({path for path in _imported(source, file, first.parent) if path.is_file()} - {*files})
    return digest.hexdigest()[:16]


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
