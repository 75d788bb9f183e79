"""A user's subclass of `PPO` as the learner of a run: its class, its keywords, its errors and its own state."""

import copy
import inspect
import io
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import torch

from ...agents import Arrays
from ...envs.core import InputError
from ...envs.support import describe_error, is_out_of_memory, load_reference, unknown
from ..ppo.algorithm import PPO
from ..ppo.update.optimizers import trained_tensors
from ..recipes.recipe import Recipe
from .algorithm_source import check_imports_are_current


def algorithm_class(reference: str | None) -> type[PPO]:
    if not reference:
        return PPO
    kind = load_reference(reference)
    check_imports_are_current(reference)
    if not (isinstance(kind, type) and issubclass(kind, PPO)):
        raise InputError(f"algorithm: {Path(reference).name} is not a subclass of clockwork_rl.training.PPO.")
    return kind


def own_keywords(reference: str | None) -> list[str]:
    return [one.name for one in own_parameters(algorithm_class(reference))]


def own_parameters(algorithm: type[PPO]) -> list[inspect.Parameter]:
    """Return the keywords that the class's `__init__` names, and those of its bases short of `PPO`."""
    own = (kind for kind in algorithm.__mro__ if kind not in PPO.__mro__ and "__init__" in vars(kind))
    return [
        one
        for kind in own
        for one in list(inspect.signature(kind.__init__).parameters.values())[1:]
        if one.kind in (one.POSITIONAL_OR_KEYWORD, one.KEYWORD_ONLY) and one.name not in ("policy", "env")
    ]


def make_model(recipe: Recipe, env: Any, **arguments: Any) -> PPO:
    """`arguments` are those that every algorithm gets."""
    kind, keywords = algorithm_class(recipe.algorithm), own_keywords(recipe.algorithm)
    for key in recipe.algorithm_arguments:
        if key in arguments:
            place = f"Set ppo.{key} instead." if hasattr(recipe.ppo, key) else "Give your keyword another name."
            raise InputError(f"algorithm_arguments: the run gives {key} itself. {place}")
        if key not in keywords:
            known = [one for one in keywords if one not in arguments]
            raise unknown(f"keyword of {kind.__name__}.__init__ ({_place_of(kind)}):", key, known)
    with blamed_on_algorithm(recipe):
        return kind("MlpPolicy", env, **arguments, **copy.deepcopy(recipe.algorithm_arguments))


@contextmanager
def blamed_on_algorithm(recipe: Recipe) -> Iterator[None]:
    """Report an exception as the fault of the user's algorithm, if there is one and nothing else has the blame."""
    try:
        yield
    except (Exception, SystemExit) as error:
        if not recipe.algorithm or isinstance(error, InputError | ChildProcessError) or is_out_of_memory(error):
            raise
        raise InputError(f"The algorithm {Path(recipe.algorithm).name} failed. {describe_error(error)}") from error


def _place_of(kind: type) -> str:
    """The file and line of its `__init__`, or else of its first method."""
    methods = (one for one in (vars(kind).get("__init__"), *vars(kind).values()) if inspect.isfunction(one))
    code = next((method.__code__ for method in methods), None)
    return f"{Path(code.co_filename).name}, line {code.co_firstlineno}" if code else "it has none of its own"


def saved_state(model: PPO) -> Arrays:
    """Return, for a checkpoint, the tensors that the class added and the attributes in its `saved_attributes`."""
    arrays = {name: tensor.numpy(force=True) for name, tensor in _added_tensors(model).items()}
    for name in getattr(model, "saved_attributes", ()):
        if not hasattr(model, name):
            raise InputError(
                f"{type(model).__name__}.saved_attributes lists {name!r}, which its __init__ does not set."
            )
        value = getattr(model, name)
        try:
            torch.save(value.state_dict() if hasattr(value, "state_dict") else value, file := io.BytesIO())
            _unpacked(packed := np.frombuffer(file.getvalue(), np.uint8))
        except Exception:
            raise InputError(
                f"A checkpoint cannot hold {type(model).__name__}.{name}. Make it of numbers, text, arrays, tensors, "
                "lists and dicts, or give it state_dict and load_state_dict methods."
            ) from None
        arrays[name] = packed
    return arrays


def restore_state(model: PPO, arrays: Arrays) -> None:
    """An attribute that the checkpoint lacks keeps its first value."""
    for name, tensor in _added_tensors(model).items():
        tensor.data.copy_(torch.tensor(arrays[name]) if name in arrays else tensor)
    for name in arrays.keys() & set(getattr(model, "saved_attributes", ())):
        if hasattr(present := getattr(model, name), "load_state_dict"):
            present.load_state_dict(_unpacked(arrays[name]))
        elif isinstance(present, torch.nn.Parameter):  # an optimizer may hold it
            present.data = _unpacked(arrays[name]).data.to(present.device)
        else:
            setattr(model, name, _unpacked(arrays[name], model.device))


def _added_tensors(model: PPO) -> dict[str, torch.Tensor]:
    """Those of the policy and its optimizer that are no part of the network."""
    known = {*model.network.parameters(), *model.network.buffers()}
    added = [one for one in (*trained_tensors(model.policy), *model.policy.buffers()) if one not in known]
    return {f"tensors/{number}": tensor for number, tensor in enumerate(added)}


def _unpacked(packed: np.ndarray, device: Any = "cpu") -> Any:
    """Only plain data, tensors and NumPy's numbers are let in, so a checkpoint cannot run code."""
    makers: Any = [np.zeros(0).__reduce__()[0], np.float64().__reduce__()[0], np.ndarray, np.dtype]
    with torch.serialization.safe_globals([*makers, *(type(np.dtype(code)) for code in "?bhilqBHILQefd")]):
        return torch.load(io.BytesIO(packed.tobytes()), map_location=device, weights_only=True)
