"""The settings that describe a network. They are checked without importing torch."""

from typing import Annotated

from pydantic import Field

from ..envs.core.schema import Schema, one_of

ACTIVATIONS = {
    "relu": "ReLU",
    "tanh": "Tanh",
    "elu": "ELU",
    "gelu": "GELU",
    "silu": "SiLU",
    "leaky-relu": "LeakyReLU",
}

Layers = Annotated[tuple[Annotated[int, Field(ge=1, le=4096)], ...], Field(max_length=8)]


class Architecture(Schema):
    """Widths of the hidden layers: first those that policy and value share, then each one's own."""

    shared: Layers = (128, 128)
    policy: Layers = ()
    value: Layers = ()
    standardise: bool = True  # centre and scale the observation first
    activation: Annotated[str, one_of("activation", ACTIVATIONS)] = "relu"
