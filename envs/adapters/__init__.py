"""Gymnasium and PettingZoo interfaces, each written once for all games."""

from .aec import GameAECEnv
from .common import METADATA, RENDER_MODES, action_space, check_render_mode, observation_space, render
from .parallel import GameParallelEnv
from .single import GameEnv
from .vector import GameVectorEnv
