import json
import re
import runpy

import pytest

from clockwork_rl import training
from helpers import ROOT

SCRIPT = runpy.run_path(ROOT / "benchmarks/results.py")


def rates_in(text):
    return set(re.findall(r"\d+\.\d+%", text))


def test_the_pages_state_the_figures_in_the_files():
    assert [path for path, text in SCRIPT["pages"]() if path.read_text() != text] == []


def test_the_readme_repeats_only_published_win_rates():
    published = "".join(text for _, text in SCRIPT["pages"]())
    assert rates_in((ROOT / "README.md").read_text()) - rates_in(published) == set()


def test_a_rate_is_not_found_inside_a_larger_one():
    assert rates_in("wins 99.9%, or (0.03%)") == {"99.9%", "0.03%"}


def test_every_result_and_shipped_agent_has_a_command():
    entries, made = SCRIPT["entries"]([]).values(), set()
    for entry in entries:
        for pattern, target in entry.get("keep", {}).items():
            made |= set((ROOT / "results" / target).glob(pattern)) if "*" in pattern else {ROOT / "results" / target}
    assert made == {path for path in (ROOT / "results").rglob("*.*") if path.suffix != ".md"}
    shipped = {entry["ships"][1] for entry in entries if "ships" in entry}
    assert shipped == {path.stem for path in (ROOT / "agents/weights").iterdir()}


def test_the_check_fails_on_a_figure_that_does_not_hold(tmp_path, capsys):
    evaluation = training.evaluate("clockworks", "pretrained-3", games=300).to_dict()
    (file := tmp_path / "clockworks/known.json").parent.mkdir()
    file.write_text(json.dumps(evaluation))
    SCRIPT["check"](["clockworks/known"], tmp_path)
    assert "is inside" in capsys.readouterr().out
    evaluation["results"][0]["win_rate"] -= 0.05
    file.write_text(json.dumps(evaluation))
    with pytest.raises(SystemExit, match="no longer hold"):
        SCRIPT["check"](["clockworks/known"], tmp_path)
