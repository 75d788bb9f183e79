"""The replies that a run has paid for, kept as they come so that none is asked for twice."""

import hashlib
import json
from collections import defaultdict
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from ...envs.support import InputError, check_format, write_file

FORMAT_VERSION, KIND = 1, "replies"


class Reply(NamedTuple):
    text: str
    prompt_tokens: int
    completion_tokens: int
    is_reused: bool = False


class KeptReplies:
    """A file of JSON lines, which only grows: a header, then each reply under a digest of its question.

    A `finished` line ends a run. Of the replies before it only the `lasting` ones are used again, since a function
    may have been edited under the same name.
    """

    def __init__(self, path: Path) -> None:
        self._path, self._replies = path, defaultdict[str, list[Reply]](list)
        if not path.exists():
            write_file(path, json.dumps({"format": FORMAT_VERSION, "kind": KIND}) + "\n")
        content = path.read_bytes()
        header, *lines = map(_object_in, content.splitlines() or [b""])
        if header.get("kind") != KIND:
            raise InputError(f"{path} is not a file of saved replies. Move it, or choose another --out.")
        check_format(path, header.get("format"), FORMAT_VERSION)
        ended = max((number for number, line in enumerate(lines) if line.get("finished")), default=0)
        for number, line in enumerate(lines):
            match line:
                case {"question": str(key), "text": str(text), "tokens": [int(prompt), int(completion)]}:
                    if number >= ended or line.get("lasting"):
                        self._replies[key].append(Reply(text, prompt, completion, is_reused=True))
        self._gap = "" if content.endswith(b"\n") else "\n"  # a kill may have cut the last line short

    def take(self, question: list[Any]) -> Reply | None:
        """Each reply is used once, so two games that ask the same still get a sample each."""
        replies = self._replies.get(_digest(question))
        return replies.pop(0) if replies else None

    def add(self, question: list[Any], reply: Reply, lasting: bool) -> None:
        self._append(question=_digest(question), text=reply.text, tokens=reply[1:3], lasting=lasting)

    def finish(self) -> None:
        self._append(finished=True)

    def _append(self, **line: Any) -> None:
        with self._path.open("a", encoding="ascii") as file:
            file.write(f"{self._gap}{json.dumps(line)}\n")
        self._gap = ""


def _digest(question: list[Any]) -> str:
    return hashlib.sha256(json.dumps(question).encode()).hexdigest()[:32]


def _object_in(line: bytes) -> dict[str, Any]:
    with suppress(ValueError, RecursionError):
        if isinstance(value := json.loads(line), dict):
            return value
    return {}
