"""Playing agents on fixed deals, and scoring them with intervals."""

from .arena import (
    MAX_AGENTS,
    MAX_GAMES,
    DealChunk,
    Entrant,
    Outcomes,
    check_games,
    deal_chunks,
    play,
    play_against,
    results_of,
    unused_label,
    wins_of,
)
from .evaluator import Evaluation, baseline_names, enter_opponents, evaluate, play_and_score, selection_result
from .scores import Result, figure_names
