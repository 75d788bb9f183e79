"""Intervals and significance tests."""

from .aggregates import aggregate_iqm, performance_profile, probability_of_improvement
from .intervals import (
    BLOCKS,
    TAIL,
    DealBootstrap,
    Interval,
    block_mean,
    holm,
    interquartile_mean,
    mean_interval,
    paired_difference,
    paired_p_value,
    percentile_interval,
    probability_of_beating,
    two_rates_p_value,
    widened,
    wilson_interval,
)
