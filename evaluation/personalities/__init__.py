"""The benchmark of the Clockworks personalities, and solving one module. Importing it imports that game."""

from .benchmark import BENCHMARK_GAME, benchmark_personalities
from .report import PersonalityReport
from .solutions import solve_game, summarise_solution
