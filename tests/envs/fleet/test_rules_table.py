import re

from helpers import ROOT

PAGE = (ROOT / "docs/games/fleet-rules.md").read_text()
ROWS = [[cell.strip() for cell in line.split("|")[1:-1]] for line in PAGE.splitlines() if re.match(r"\| R\d", line)]


def source_of(*patterns):
    return "\n".join(path.read_text() for pattern in patterns for path in ROOT.glob(pattern))


def test_each_of_the_133_rules_has_its_row_in_order():
    assert [(row[0], len(row)) for row in ROWS] == [(f"R{number}", 4) for number in range(1, 134)]


def test_every_test_named_exists():
    defined = set(re.findall(r"^def (test_\w+)", source_of("tests/envs/fleet/**/*.py"), re.MULTILINE))
    assert set(re.findall(r"`(test_\w+)`", PAGE)) - defined == set()


def test_every_row_names_a_test_and_at_most_ten_give_a_reason_instead():
    untested = [row for row in ROWS if "`test_" not in row[3]]
    assert [row[0] for row in untested if not re.match(r"No test: \w", row[3])] == []
    assert len(untested) <= 10


def test_every_ruling_that_the_source_cites_is_in_the_table():
    cited = set(re.findall(r"\bG\d+\b", source_of("envs/fleet/**/*.py")))
    assert cited - set(re.findall(r"\bG\d+\b", PAGE)) == set()
