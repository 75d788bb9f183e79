"""The manual's MLflow example, against a store in a temporary folder."""

import csv
import re

import pytest

from helpers import ROOT


def test_the_example_logs_every_column(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in "MLFLOW_DISABLE_TELEMETRY", "DO_NOT_TRACK":
        monkeypatch.setenv(name, "true")
    [example] = re.findall(r"```py\n(.*?)```", (ROOT / "docs/how-to/training.md").read_text(), re.DOTALL)
    exec(example, names := {})
    mlflow, rows = names["mlflow"], list(csv.DictReader(names["run"].metrics.read_text().splitlines()))
    for column in rows[0]:
        history = mlflow.MlflowClient().get_metric_history(mlflow.last_active_run().info.run_id, column)
        wanted = {int(row["steps"]): float(row[column]) for row in rows if row[column]}
        assert {one.step: one.value for one in history} == pytest.approx(wanted, rel=1e-5)
    with mlflow.start_run() as run:
        names["MLflowFormat"]().write({"against/search:guide=../a.zip": 0.5}, {})
    assert mlflow.get_run(run.info.run_id).data.metrics == {"against/search/guide/a/zip": 0.5}
