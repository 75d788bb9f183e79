"""Running a game's rules: batches of states, one seat against agents, and single positions.

Imports point one way: `interfaces` use `players`, which use `states`.
"""

from .interfaces.batch import Batch
from .interfaces.position import Position
from .interfaces.single_agent import SingleAgentBatch
from .interfaces.transitions import OpenTransitions, Transitions
from .players.agent import Agent, Chooser, answers_of, ask, has_memory, is_agent, is_neural, playable, seat_agent
from .players.random_agent import RandomAgent
from .players.seat_memory import SeatMemory
from .players.turns import CALLER, NOT_FORCED, ask_movers, forced_actions
from .states.actions import IllegalActionError, action_number, check_actions
from .states.deals import MAX_DEAL, MAX_SEED, Purpose, check_reset_seed, check_seed, following_deals, new_deals
from .states.drivers import FORFEIT, ILLEGAL, stream_seeder
from .states.move_log import LOGGED_MOVES
from .states.replay_for_events import batch_at, ending_of, events_of, known_to, opening_rounds, recent_events
from .states.secrets import state_fields, subscript
from .states.single_game import Repeated
from .states.slots import MAX_SLOTS
from .states.state_batch import StateBatch, Step
from .states.threads import usable_cores
