"""RLlib's example is run in tests/evaluation/cluster."""

import re

import pytest

from helpers import example, example_in_process

pytestmark = pytest.mark.slow


def test_stock_maskable_ppo_in_subprocesses(tmp_path):
    assert re.fullmatch(
        r"After 512 steps it finds \d\.\d\d parts a game\.\n", example("sb3_subprocesses", 512, tmp_path)
    )


def test_the_pettingzoo_loop_is_zero_sum():
    totals = [float(line.split()[1]) for line in example_in_process("pettingzoo_loop", 20).splitlines()]
    assert (len(totals), sum(totals), any(totals)) == (3, 0, True)


def test_the_plain_ppo_learns():
    assert float(re.search(r"([\d.]+)%", example_in_process("plain_ppo", 12))[1]) > 75


def test_stock_maskable_ppo_meets_its_snapshots():
    printed = example_in_process("sb3_league", 40_000)
    assert re.search(r"40960 \{'thrifty': [\d.]+, 'latest-self': [\d.]+, 'past-selves': [\d.]+\}", printed)


def test_the_masked_dqn_learns():
    assert float(re.search(r"Greedy +([\d.]+)%", example_in_process("masked_dqn", 600))[1]) > 70
