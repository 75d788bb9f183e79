import runpy

import pytest
import torch
from torch import nn

from clockwork_rl import agents, training
from clockwork_rl.envs import InputError
from clockwork_rl.envs.support import load_reference

NET = """
from torch import nn

class Net(nn.Module):
    def __init__(self, observation_size, action_count, width=8, scale=1.0):
        super().__init__()
        self.body = nn.Sequential(nn.Linear(observation_size, width), nn.BatchNorm1d(width), nn.Dropout())
        self.policy, self.value, self.scale = nn.Linear(width, action_count), nn.Linear(width, 1), scale

    def forward(self, observations):
        features = self.body(observations)
        return self.scale * self.policy(features), self.value(features)
"""


@pytest.fixture(scope="module")
def observations():
    return torch.as_tensor(training.make_vec_env("cabal", 8, seed=0).reset()).float()


@pytest.fixture
def make(observations, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "net.py").write_text(NET)
    return lambda **arguments: load_reference("net.py:Net")(observations.shape[1], 23, **arguments)


def test_the_file_gives_the_modules_outputs_wherever_the_two_files_go(make, observations, tmp_path):
    (module := make())(observations)  # which moves the batch norm's statistics
    agents.save_agent(module, "shared/clone.safetensors", "cabal")
    assert module.training
    (tmp_path / "net.py").rename("shared/net.py")
    with pytest.raises(InputError, match="--trust"):
        agents.load_agent("shared/clone.safetensors", "cabal")
    found = agents.load_agent("shared/clone.safetensors", "cabal", trust=True).network(observations)
    logits, values = module.eval()(observations)
    assert torch.equal(found.logits, logits)
    assert torch.equal(found.values, values[:, 0])


def test_a_module_that_would_not_come_back_is_refused(make, tmp_path):
    class Local(nn.Linear):
        pass

    diverged = make()
    diverged.policy.bias.data[0] = torch.nan
    for module, message in [
        (make(width=4), "has other layers"),
        (make(scale=2.0), "gives other outputs"),
        (make().double(), r"Call float\(\)"),
        (diverged, "not all finite"),
        (Local(1, 1), "Put the class in a file of its own"),
        (nn.Linear(1, 1), "not a class of your own"),
    ]:
        with pytest.raises(InputError, match=message):
            agents.save_agent(module, "clone.safetensors", "cabal")
    assert not (tmp_path / "clone.safetensors").exists()


def test_a_script_that_holds_the_class_needs_a_main_guard(make, observations, tmp_path):
    save = f"agents.save_agent(Net({observations.shape[1]}, 23), 'clone.safetensors', 'cabal')"
    (script := tmp_path / "script.py").write_text(f"from clockwork_rl import agents{NET}\n{save}")
    with pytest.raises(InputError, match=r"would run all of script\.py again"):
        runpy.run_path(str(script), run_name="__main__")
    script.write_text(script.read_text().replace(save, f"if __name__ == '__main__':\n    {save}"))
    runpy.run_path(str(script), run_name="__main__")
    assert type(agents.load_agent("clone.safetensors", "cabal", trust=True).network.custom).__name__ == "Net"
