"""Running a game's rules: batches of states, one seat against agents, and single positions."""

from .agent import Agent, RandomAgent, ask, is_agent, is_neural, seat_agent
from .batch import Batch
from .deals import MAX_SEED, Purpose, check_seed, following_deals, new_deals
from .drivers import FORFEIT, ILLEGAL, stream_seeder
from .position import Position, action_number
from .single_agent import OURS, SingleAgentBatch
from .state_batch import MAX_SLOTS, IllegalActionError, StateBatch, Step
from .threads import usable_cores
