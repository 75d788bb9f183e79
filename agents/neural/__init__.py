"""Agents that play a network's policy. Importing this package imports torch."""

from .agent import NeuralAgent, RecurrentNeuralAgent
from .building import build_network, load_network
from .custom import CustomNetwork
from .inference import Inference
from .item_list import take_rows
from .layers import activation_class
from .memory import Carry, kept_states
from .network import Network, Outputs, Trunk
from .sampling import legal_softmax, log_probabilities_of, pick_actions, sample, scratch_for
from .standalone import to_onnx
from .standardiser import Standardiser
from .warm_start import warm_start
