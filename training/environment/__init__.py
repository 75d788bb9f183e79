"""What a learner trains on: the VecEnv, further rewards and the league. Only what needs no torch is exported."""

from .league import League, LeagueBatch
from .reward import Reward
from .settings import LeagueSettings, ShapingTerms
from .shaping import Shaping, shaping_from
