import pytest


@pytest.fixture(autouse=True)
def _no_learning_curves(monkeypatch):
    """Rendering one at each checkpoint takes over half of a tiny run's time. `tiny_run` and other folders draw them."""
    monkeypatch.setattr("clockwork_rl.training.runs.folder.learning_curve.png", lambda _figure: b"")
