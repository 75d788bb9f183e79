import csv
import json

import pytest
from stable_baselines3.common.logger import KVWriter, Logger

from clockwork_rl import training
from clockwork_rl.envs import InputError
from helpers import TINY

pytestmark = pytest.mark.slow

SHORT = TINY | {"steps": 1024, "evaluation.checkpoints": 1, "evaluation.selection_games": 8, "evaluation.games": 8}


class Rows(KVWriter):
    def __init__(self):
        self.by_step = {}

    def write(self, key_values, key_excluded, step=0):
        self.by_step[step] = dict(key_values)


def test_every_output_gets_every_cell_and_a_resumed_run_loses_none(tmp_path, capsys):
    alone, inside = Rows(), Rows()
    outputs = [alone, Logger(None, [inside]), "JSON", "stdout"]
    run = training.train("cabal", out=tmp_path, settings=SHORT, logger=outputs)
    training.train("cabal", out=tmp_path, steps=1536, resume=True, logger=outputs)
    lines = [line for start in "12" for line in (run.logs / start / "progress.json").read_text().splitlines()]
    rows = [
        {key: float(row[key]) for key in row if row[key]} for row in csv.DictReader(run.metrics.read_text().split())
    ]
    assert list(alone.by_step) == [512, 1024, 1536]
    for found in alone.by_step.values(), inside.by_step.values(), map(json.loads, lines):
        assert list(found) == [pytest.approx(row, rel=1e-5) for row in rows]
    assert capsys.readouterr().out.count("selection_win_rate") == 2
    training.train("cabal", out=tmp_path, settings=SHORT, steps=512, overwrite=True)
    assert not run.logs.exists()


@pytest.mark.parametrize(("logger", "message"), [("jsn", "Did you mean 'json'"), ([Rows], "takes a Logger or")])
def test_a_wrong_logger_leaves_no_folder(logger, message, tmp_path):
    with pytest.raises(InputError, match=message):
        training.train("cabal", out=tmp_path / "run", logger=logger)
    assert not (tmp_path / "run").exists()
