"""Gymnasium and PettingZoo interfaces, each written once for all games."""

from .aec import GameAECEnv
from .common import (
    RENDER_MODES,
    check_render_mode,
    check_settable,
    new_metadata,
    render,
)
from .parallel import GameParallelEnv
from .single import GameEnv
from .slot import SLOT_METHODS, Slot
from .vector import GameVectorEnv
