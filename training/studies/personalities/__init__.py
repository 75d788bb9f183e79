"""The benchmark of the Clockworks personalities."""

from .benchmark import BENCHMARK_GAME, benchmark_personalities
from .report import PersonalityReport
