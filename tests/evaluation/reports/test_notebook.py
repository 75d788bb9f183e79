"""Results in a notebook, and printed."""

import nbformat
import pytest
from nbclient import NotebookClient

from clockwork_rl import training
from helpers import KUHN_POKER, clockwork, write_sweep


@pytest.mark.slow
def test_results_show_as_tables_and_plots_in_a_real_kernel(tmp_path, tiny_run, run_jobs_in_process):
    run_jobs_in_process()  # here, so that the kernel finds the training done
    training.sweep(write_sweep(tmp_path, 'recipe = "cabal"\nseeds = [1]'), out=tmp_path / "sweep")
    cells = [
        "from clockwork_rl import training\ntraining.evaluate('cabal', 'scripted', games=10)",
        "training.tournament('air-pirates', ['random', 'thrifty'], games=10)",
        f"training.Run({str(tiny_run.folder)!r})",
        "training.sweep('tiny.toml', out='sweep')",
        "training.benchmark_personalities(games=12)",
    ]
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(code) for code in [*cells, "print(_)"]])
    NotebookClient(notebook, kernel_name="python3", resources={"metadata": {"path": tmp_path}}).execute()
    *shown, printed = notebook.cells
    for cell in shown:
        html = cell.outputs[-1].data["text/html"]
        assert ("<table>" in html, "data:image/png" in html, "95% interval" in html) == (True, True, True)
    assert "Clearly beats" in "".join(output.text for output in printed.outputs)


@pytest.mark.parametrize("game", ["air-pirates", KUHN_POKER])
@pytest.mark.parametrize("command", ["evaluate", "tournament"])
def test_print_gives_the_terminal_s_tables(command, game):
    entrants = ["random", "search:simulations=2"]
    result = getattr(training, command)(game, entrants, games=4)
    assert f"{result}\n" == clockwork(command, game, *entrants, "--games=4").stdout


def test_an_agent_s_name_stays_text():
    def agent(view, legal):
        return legal[0]

    agent.name = "<script>[bold]\x1b"
    evaluation = training.evaluate("cabal", agent, games=2)
    assert "<script>" not in evaluation._repr_html_()
    assert r"<script>[bold]\x1b" in str(evaluation)
