"""Playing agents on fixed deals, and scoring them with intervals."""

from .arena import Entrant, results_of
from .evaluator import Evaluation, evaluate
from .scores import Result, agent_label
