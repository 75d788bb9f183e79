"""Fitting a recipe to this machine."""

import math
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from ...envs.core import InputError
from ...envs.core.runtime import usable_cores
from ..ppo import LONG_UPDATE
from .recipe import Recipe

# Less than this for each worker does not repay its process.
ROWS_WORTH_A_WORKER, SLOTS_WORTH_A_WORKER, STEPS_WORTH_A_WORKER = 512, 64, 50_000


def fit_to_machine(recipe: Recipe) -> Recipe:
    import torch

    device = torch.device(recipe.device)
    if device.type == "cuda" and (device.index or 0) >= torch.cuda.device_count():
        raise InputError(f"torch finds no {recipe.device} device here. Set device=cpu.")
    return settle_precision(recipe)


def settle_precision(recipe: Recipe) -> Recipe:
    """Replace the precision `auto`: with bfloat16 where the processor has it built in, and otherwise float32."""
    if recipe.precision != "auto":
        return recipe
    import torch

    native = recipe.device == "cpu" and getattr(torch.cpu, "_is_avx512_bf16_supported", bool)()
    return recipe.model_copy(update={"precision": "bfloat16" if native else "float32"})


def settle_workers(recipe: Recipe, cores: int | None = None) -> Recipe:
    """Replace the `auto` number of workers: with one for each core, as far as the recipe has work for them."""
    if recipe.workers != "auto":
        return recipe
    room = (cores or usable_cores()) // recipe.threads if recipe.device == "cpu" else 1
    most, shares = min(room, recipe.steps // STEPS_WORTH_A_WORKER), _most_shares(recipe)
    paired_workers = 2 * min(most // 2, shares)
    workers = paired_workers if overlaps(recipe, paired_workers) else min(most, shares)
    return recipe.model_copy(update={"workers": max(workers, 1)})


def overlaps(recipe: Recipe, workers: int) -> bool:
    """Whether this many workers pair up, so that one collects a rollout while the other learns from the last.

    A long update costs a pair one more forward pass. So with `auto`, they then pair up only if they are too many to
    split each minibatch among them. A network with memory never does, nor a run with a `kept_share`: its states, or the
    advantages that pick the rows, would be an update behind too.
    """
    if workers % 2 or recipe.device != "cpu" or recipe.network.memory or recipe.ppo.kept_share < 1:
        return False
    if recipe.overlap != "auto":
        return bool(recipe.overlap)
    gradient_steps = math.ceil(recipe.steps_per_update / recipe.ppo.batch_size) * recipe.ppo.n_epochs
    return gradient_steps < LONG_UPDATE or workers > _most_shares(recipe)


def _most_shares(recipe: Recipe) -> int:
    """Into how many parts it pays to cut the slots and each minibatch."""
    least_slots = SLOTS_WORTH_A_WORKER
    if recipe.network.memory:  # each share needs a slot for every minibatch
        least_slots = max(least_slots, math.ceil(recipe.steps_per_update / recipe.ppo.batch_size))
    return min(recipe.minibatch_rows // ROWS_WORTH_A_WORKER, recipe.ppo.slots // least_slots)


def keep_freed_memory() -> None:
    """Stop glibc from returning each tensor's memory to the system, only to fault it in again for the next.

    It keeps blocks up to the size of the largest that it has freed, if that is under 32 MiB.
    """
    np.empty(31 << 20, np.uint8)


@contextmanager
def torch_threads(count: int) -> Iterator[None]:
    import torch

    before = torch.get_num_threads()
    torch.set_num_threads(count)
    keep_freed_memory()
    try:
        yield
    finally:
        torch.set_num_threads(before)
