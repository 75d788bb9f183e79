"""The benchmark of the Clockworks personalities."""

from .benchmark import PersonalityReport, benchmark_personalities

__all__ = ["PersonalityReport", "benchmark_personalities"]
