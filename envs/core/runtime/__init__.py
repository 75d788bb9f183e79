"""Running a game's rules: batches of states, one seat against agents, and single positions."""

from .actions import IllegalActionError, action_number, check_actions
from .agent import Agent, Chooser, answers_of, ask, is_agent, is_neural, playable, seat_agent
from .batch import Batch
from .deals import MAX_DEAL, MAX_SEED, Purpose, check_reset_seed, check_seed, following_deals, new_deals
from .drivers import FORFEIT, ILLEGAL, Repeated, stream_seeder
from .move_log import LOGGED_MOVES
from .position import Position
from .random_agent import RandomAgent
from .replay_for_events import batch_at, ending_of, events_of, known_to
from .secrets import state_fields, subscript
from .single_agent import SingleAgentBatch
from .state_batch import MAX_SLOTS, StateBatch, Step
from .threads import usable_cores
from .transitions import OpenTransitions, Transitions
from .turns import CALLER, NOT_FORCED, ask_movers, forced_actions
