"""Agents that play a network's policy. Importing this package imports torch."""

from .agent import NeuralAgent
from .building import build_network, load_network
from .custom import CustomNetwork
from .network import Network, Outputs, Standardiser, Trunk, activation_class
from .sampling import legal_softmax, sample, scratch_for
from .standalone import to_onnx
from .warm_start import warm_start
