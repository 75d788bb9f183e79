"""Safetensors files with a format version and a checksum: agent files and checkpoints."""

import hashlib
import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import safetensors
import safetensors.numpy

from ..envs.core import InputError
from ..envs.support import check_file, check_format, write_file

Arrays = dict[str, np.ndarray]

_LENGTH_BYTES = 8


def with_prefix(arrays: Mapping[str, np.ndarray], group: str) -> Arrays:
    """The arrays named `group/NAME`, by NAME."""
    return {name.partition("/")[2]: array for name, array in arrays.items() if name.startswith(f"{group}/")}


def weights_of(module: Any) -> Arrays:
    return {name: tensor.detach().cpu().numpy().copy() for name, tensor in module.state_dict().items()}


def write_tensors(path: Path, kind: str, version: int, arrays: Arrays, facts: Mapping[str, str]) -> None:
    arrays = {name: np.require(array, requirements="C") for name, array in arrays.items()}
    metadata = {
        "format": f"clockwork-rl {kind}",
        "format_version": str(version),
        "checksum": _checksum(arrays),
    }
    write_file(path, _with_sorted_header(safetensors.numpy.save(arrays, metadata | dict(facts))))


def read_tensors(path: Path, kind: str, version: int, limit: int) -> tuple[Arrays, dict[str, str]]:
    check_file(path, kind, limit)
    damaged = f"The {kind} {path} is truncated, damaged or of another kind. Copy it or make it again."
    try:
        with safetensors.safe_open(path, "np") as file:
            facts = file.metadata() or {}
            if facts.get("format") != f"clockwork-rl {kind}":
                raise InputError(f"{path} is not a clockwork-rl {kind}.")
            stated = facts.get("format_version", "")
            check_format(f"The {kind} {path}", int(stated) if stated.isdecimal() else stated, version)
            arrays = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
    except (safetensors.SafetensorError, TypeError):
        raise InputError(damaged) from None
    except OSError as error:
        raise InputError(f"The {kind} {path} cannot be read: {error}.") from None
    if facts.get("checksum") != _checksum(arrays):
        raise InputError(damaged)
    return arrays, facts


def _checksum(arrays: Arrays) -> str:
    digest = hashlib.sha256()
    for name in sorted(arrays):
        digest.update(name.encode() + arrays[name].tobytes())
    return digest.hexdigest()


def _with_sorted_header(content: bytes) -> bytes:
    """The library orders metadata at random; sorted, equal weights make equal files."""
    end = _LENGTH_BYTES + int.from_bytes(content[:_LENGTH_BYTES], "little")
    header = json.dumps(json.loads(content[_LENGTH_BYTES:end]), sort_keys=True, separators=(",", ":")).encode()
    header += b" " * (-len(header) % _LENGTH_BYTES)
    return len(header).to_bytes(_LENGTH_BYTES, "little") + header + content[end:]
