"""Intervals and significance tests."""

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
