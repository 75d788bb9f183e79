"""A neural agent as probabilities, a torch module, ONNX and a model: all four must agree with how it plays."""

import numpy as np
import onnxruntime
import pytest
import torch

from clockwork_rl import agents, envs, training
from clockwork_rl.envs.core.runtime import StateBatch, new_deals
from helpers import OWN_CODE, TINY, clockwork, python, refusal

pytestmark = pytest.mark.slow
# Exporting takes seconds, so of two networks with the same layers only one is exported.
LIKE = {"clockworks-table": "clockworks", "barricades": "thunderstone", "fleet-campaign": "fleet"}


def positions(game, rows=9):
    """Interpreted, since a big game would take half a minute to compile."""
    batch, rng = StateBatch(envs.find_variant(game, {}), rows, compiled=False), np.random.default_rng(0)
    batch.start(batch.all, new_deals(rng, rows))
    for _ in range(3):
        batch.move(batch.all, (batch.masks * (1 + rng.random(batch.masks.shape))).argmax(1))
        over = np.flatnonzero(~batch.masks.any(1))
        batch.start(over, new_deals(rng, len(over)))
    return batch.observe(batch.all), batch.masks.copy()


def assert_all_forms_agree(game, name, folder, exported=True):
    agent, (observations, masks) = agents.load_agent(name, game, trust=True), positions(game)
    probabilities, values = agent.policy(observations, masks)
    agent.greedy = True
    assert probabilities.argmax(1).tolist() == agent.act(observations, masks, np.random.default_rng(0)).tolist()
    assert (probabilities * masks).sum(1) == pytest.approx(1, abs=1e-5)

    tensors = torch.from_numpy(observations), torch.from_numpy(masks)
    module, policy = agent.to_torch(), agent.to_sb3().policy
    with torch.no_grad():
        forms = [
            module(*tensors),
            (policy.get_distribution(tensors[0], masks).distribution.probs, policy.predict_values(tensors[0])[:, 0]),
        ]
    if exported:
        assert clockwork("export", game, name, folder / "agent.onnx", "--trust").exit_code == 0
        session = onnxruntime.InferenceSession(folder / "agent.onnx")
        for rows in (1, 9):
            inputs = {"observations": observations[:rows], "masks": masks[:rows]}
            forms.append(session.run(["probabilities", "values"], inputs))
    for found in forms:
        for part, wanted in zip(found, (probabilities, values), strict=True):
            np.testing.assert_allclose(np.asarray(part), wanted[: len(part)], atol=1e-4)


def layers_of(game):
    """`forecast` is for training alone."""
    return agents.load_agent("pretrained", game).network.trunk.architecture.model_dump(exclude={"forecast"})


@pytest.mark.parametrize("game", envs.game_names())
def test_every_shipped_network(game, tmp_path):
    is_repeat = game in LIKE and layers_of(game) == layers_of(LIKE[game])
    assert_all_forms_agree(game, "pretrained", tmp_path, exported=not is_repeat)


def test_torch_export_accepts_the_module():
    """The export to ONNX, which every network gets above, goes through it too."""
    module, tensors = agents.load_agent("pretrained", "cabal").to_torch(), tuple(map(torch.tensor, positions("cabal")))
    torch.testing.assert_close(torch.export.export(module, tensors).module()(*tensors), module(*tensors))


def test_a_user_s_network(tmp_path):
    (tmp_path / "mine.py").write_text(OWN_CODE)
    settings = {key: value for key, value in TINY.items() if "network" not in key}
    settings |= {"network.custom": f"{tmp_path}/mine.py:Net", "network.standardise": True}
    assert_all_forms_agree("cabal", training.train("cabal", out=tmp_path / "run", settings=settings).best, tmp_path)


def test_to_sb3_needs_no_import_of_training():
    done = python("from clockwork_rl import agents; print(agents.load_agent('pretrained', 'cabal').to_sb3().n_envs)")
    assert done.stdout == "256\n"


def test_export_replaces_a_different_file_only_when_asked(tmp_path):
    (file := tmp_path / "a.onnx").write_text("mine")
    command = "export", "air-pirates", "pretrained-1", file
    assert "--overwrite" in refusal(*command)
    assert file.read_text() == "mine"
    assert [clockwork(*command, *more).exit_code for more in (["--overwrite"], [])] == [0, 0]


@pytest.mark.parametrize(
    ("agent", "file", "cause"), [("scripted", "a.onnx", "no network"), ("pretrained", "a", ".onnx")]
)
def test_what_cannot_be_exported_is_refused(agent, file, cause, tmp_path):
    assert cause in refusal("export", "cabal", agent, tmp_path / file)
    assert not list(tmp_path.iterdir())
