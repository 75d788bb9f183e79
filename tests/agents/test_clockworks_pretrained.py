"""Clockworks' shipped networks play every table, and play it well."""

import pytest

from clockwork_rl import training


@pytest.mark.parametrize("ruleset", ["manual", "module"])
def test_the_open_table_is_familiar_under_both_rulesets(ruleset):
    result = training.evaluate("clockworks-table", "pretrained", games=500, ruleset=ruleset).results[0]
    assert not result.unfamiliar
    assert result.win_rate > 0.985
