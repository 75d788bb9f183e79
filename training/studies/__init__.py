"""Studies that serve one game. Importing this package imports those games, so `training` does it lazily."""

from .personalities import BENCHMARK_GAME, PersonalityReport, benchmark_personalities
from .solutions import solve_game, summarise_solution
