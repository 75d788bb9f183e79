"""Agents that play a network's policy. Importing this package imports torch."""

from .agent import NeuralAgent
from .network import Network, Standardiser, Trunk, activation_class
from .sampling import legal_softmax, sample, scratch_for
from .sb3 import network_of
from .warm_start import warm_start
