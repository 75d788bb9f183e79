import re
import tomllib

from helpers import ROOT

PAGE = (ROOT / "docs/games/fleet-rules.md").read_text()
TESTS = tomllib.loads((ROOT / "tests/envs/fleet/rule_tests.toml").read_text())
RULES = [f"R{number}" for number in range(1, 134)]


def source_of(*patterns):
    return "\n".join(path.read_text() for pattern in patterns for path in ROOT.glob(pattern))


def test_each_of_the_133_rules_is_on_the_page_in_order():
    assert re.findall(r"^- \*\*(R\d+)\.\*\* \w", PAGE, re.MULTILINE) == RULES


def test_every_test_named_exists():
    defined = set(re.findall(r"^def (test_\w+)", source_of("tests/envs/fleet/**/*.py"), re.MULTILINE))
    assert {name for names in TESTS.values() if isinstance(names, list) for name in names} - defined == set()


def test_every_rule_names_a_test_and_at_most_ten_give_a_reason_instead():
    assert [rule for rule, names in TESTS.items() if names] == RULES
    assert sum(isinstance(names, str) for names in TESTS.values()) <= 10


def test_every_ruling_that_the_source_cites_is_on_the_page():
    cited = set(re.findall(r"\bG\d+\b", source_of("envs/fleet/**/*.py")))
    assert cited - set(re.findall(r"\bG\d+\b", PAGE)) == set()
