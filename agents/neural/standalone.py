"""An agent as a plain torch module, and as an ONNX file."""

import logging
import warnings

import numpy as np
import torch
from torch import Tensor, nn

from ...envs.core import Game, InputError, bounds_of
from ...envs.support import describe_error, require_extra
from .memory import Carry, kept_states
from .network import Network


class StandalonePolicy(nn.Module):
    """Takes raw observations and action masks, and returns the actions' probabilities and the values."""

    def __init__(self, network: Network) -> None:
        super().__init__()
        self.network = network

    def forward(self, observations: Tensor, masks: Tensor) -> tuple[Tensor, Tensor]:
        logits, values, *_ = self.network(self.network.trunk.inputs(observations))
        return _probabilities(logits, masks), values


class RecurrentStandalonePolicy(StandalonePolicy):
    """It also takes each row's state, which is all zero at a game's first decision, and returns the next."""

    def forward(self, observations: Tensor, masks: Tensor, states: Tensor) -> tuple[Tensor, ...]:  # pyright: ignore
        logits, values, *_, after = self.network(self.network.trunk.inputs(observations), Carry(states))
        return _probabilities(logits, masks), values, kept_states(states, after, masks)


def _probabilities(logits: Tensor, masks: Tensor) -> Tensor:
    legal = masks.float()
    # Not -inf, so that a finished game's row, which has no legal action, gives zeros and no NaN.
    return logits.masked_fill(legal == 0, torch.finfo(logits.dtype).min).softmax(-1) * legal.sign()


def to_onnx(module: StandalonePolicy, game: Game) -> bytes:
    """Its inputs have the dtypes that the environments give, and any number of rows."""
    require_extra("onnx", "export needs ONNX", "onnxscript")
    observations, masks = np.stack([*bounds_of(game.observation)] * 2), np.ones((4, len(game.actions)), np.int8)
    example, outputs = {"observations": observations, "masks": masks}, ["probabilities", "values"]
    if size := module.network.trunk.state_size:
        example["states"] = np.zeros((4, size), np.float32)
        outputs.append("next_states")
    log = logging.getLogger("torch.onnx")
    level = log.level
    log.setLevel(logging.ERROR)  # it lists the libraries that are not installed
    try:
        with warnings.catch_warnings(action="ignore"):
            program = torch.onnx.export(
                module,
                tuple(map(torch.from_numpy, example.values())),
                input_names=list(example),
                output_names=outputs,
                dynamic_shapes=[{0: torch.export.Dim("batch")}] * len(example),
                dynamo=True,
                verbose=False,
            )
    except torch.onnx.OnnxExporterError as error:
        cause = describe_error(error.__cause__ or error).splitlines()[0]
        raise InputError(f"torch cannot export this network to ONNX. {cause}") from error
    finally:
        log.setLevel(level)
    assert program is not None
    for node in program.model.graph.all_nodes():
        node.metadata_props.clear()  # stack traces, with the paths of this machine
    return program.model_proto.SerializeToString()
