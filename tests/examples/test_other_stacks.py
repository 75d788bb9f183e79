"""RLlib's example is run in tests/cluster."""

import re

import pytest

from helpers import example

pytestmark = pytest.mark.slow


def test_stock_maskable_ppo_in_subprocesses(tmp_path):
    assert re.fullmatch(
        r"After 512 steps it finds \d\.\d\d parts a game\.\n", example("sb3_subprocesses", 512, tmp_path)
    )


def test_the_pettingzoo_loop_is_zero_sum(tmp_path):
    totals = [float(line.split()[1]) for line in example("pettingzoo_loop", 20, tmp_path).splitlines()]
    assert (len(totals), sum(totals), any(totals)) == (3, 0, True)


def test_the_plain_ppo_learns(tmp_path):
    assert float(re.search(r"([\d.]+)%", example("plain_ppo", 12, tmp_path))[1]) > 75


def test_stock_maskable_ppo_meets_its_snapshots(tmp_path):
    printed = example("sb3_league", 80_000, tmp_path)
    assert re.search(r"81920 \{'thrifty': [\d.]+, 'latest-self': [\d.]+, 'past-selves': [\d.]+\}", printed)


def test_the_masked_dqn_learns(tmp_path):
    assert float(re.search(r"Greedy +([\d.]+)%", example("masked_dqn", 600, tmp_path))[1]) > 70
