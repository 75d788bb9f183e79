"""Fitting a recipe to this machine."""

from collections.abc import Iterator
from contextlib import contextmanager

from ...envs.core import InputError
from .recipe import Recipe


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


@contextmanager
def torch_threads(count: int) -> Iterator[None]:
    import torch

    before = torch.get_num_threads()
    torch.set_num_threads(count)
    try:
        yield
    finally:
        torch.set_num_threads(before)
