"""A torch module that a user trained in their own way, as a network that an agent file can hold."""

import ast
import copy
import inspect
import sys
from pathlib import Path

import numpy as np
import torch
from torch import nn

from ...envs.core import Game, InputError, bounds_of
from ...envs.support import blamed_on
from ..agent_file import are_usable
from ..architecture import Architecture
from ..tensor_file import weights_of
from .building import build_network
from .network import Network

SAMPLE_ROWS = 16


def network_from_module(module: nn.Module, game: Game) -> Network:
    """Rebuild `module` from its class's file, as loading will. Raise `InputError` unless the outputs are the same."""
    name, architecture = type(module).__name__, Architecture.parse({"custom": _reference(type(module))}, "The module")
    if any(one.is_floating_point() and one.dtype != torch.float32 for one in module.parameters()):
        raise InputError(f"An agent file holds float32 weights. Call float() on your {name} first.")
    differs = (
        f"An agent file is loaded as {name}(observation_size, action_count) with your state_dict, and for {game.name} "
        "that {}. Make your arguments its defaults, and keep all else that it needs in parameters or buffers."
    )
    network = build_network(game, architecture).eval()
    try:
        network.get_submodule("custom").load_state_dict(module.state_dict())
    except RuntimeError:
        raise InputError(differs.format("has other layers")) from None
    if not are_usable(weights_of(network), architecture):
        raise InputError(f"The weights of your {name} are not all finite. Did its training diverge?")
    low, high = bounds_of(game.observation)
    inputs = network.inputs(np.random.default_rng(0).uniform(low, high, (SAMPLE_ROWS, len(low))))
    with torch.no_grad(), torch.random.fork_rng(devices=[]):
        seed = torch.get_rng_state()  # a module may draw noise
        found = network(inputs.clone())
        torch.set_rng_state(seed)
        with blamed_on(f"Running a copy of your {name}"):
            logits, values = copy.deepcopy(module).cpu().eval()(inputs)
    if not (torch.equal(found.logits, logits.float()) and torch.equal(found.values, values.float().flatten())):
        raise InputError(differs.format("gives other outputs"))
    return network


def _reference(kind: type) -> str:
    """Return the `file.py:name` that loads this class."""
    name, home = kind.__name__, sys.modules.get(kind.__module__)
    if kind.__module__.partition(".")[0] in ("torch", "clockwork_rl"):
        raise InputError(
            f"{name} is not a class of your own. Write one, in a Python file, that is made as "
            "Net(observation_size, action_count) and returns (logits, values)."
        )
    path, advice = Path(getattr(home, "__file__", None) or ""), "Put the class in a file of its own, and import it."
    if path.suffix != ".py" or not path.is_file() or kind.__qualname__ != name:
        raise InputError(f"An agent file names its class, and {name} is not at the top of a Python file. {advice}")
    if _is_running_unguarded(path, vars(home)):
        raise InputError(
            f"Loading the agent would run all of {path.name} again. {advice} "
            'Or put the rest under `if __name__ == "__main__":`.'
        )
    return f"{path.resolve()}:{name}"


def _is_running_unguarded(path: Path, members: dict[str, object]) -> bool:
    """Whether this call comes from the file's top level, outside a test of `__name__`."""
    top = (one for one in inspect.stack(0) if one.function == "<module>" and one.frame.f_globals is members)
    guards = [
        range(node.lineno, (node.end_lineno or 0) + 1)
        for node in ast.parse(path.read_bytes()).body
        if isinstance(node, ast.If) and "__name__" in ast.unparse(node.test)
    ]
    return any(not any(one.lineno in guard for guard in guards) for one in top)
