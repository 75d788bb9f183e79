"""The network that points at pieces, and starting one network from another's weights."""

import numpy as np
import pytest
import torch

from clockwork_rl import agents, envs, training
from clockwork_rl.agents.architecture import Architecture, item_positions
from clockwork_rl.agents.neural import build_network
from clockwork_rl.agents.neural.warm_start import warm_start
from clockwork_rl.envs import find_game
from clockwork_rl.envs.core import bounds_of, features_of, size_of
from helpers import TINY, TINY_FLAGS, refusal

ARENA, CAMPAIGN = find_game("fleet"), find_game("fleet-campaign")
POINTER = {"field": "pieces", "layers": [16, 8], "groups": ["ours", "foe", "site"], "first_action": "own-1"}
FIRST = ARENA.action_names.index("own-1")
ROWS = item_positions(ARENA, "pieces")


def network(game, seed=0, **settings):
    torch.manual_seed(seed)
    return build_network(game, Architecture.parse({"standardise": False, "pointer": POINTER} | settings, "network"))


def observations(count, pieces):
    seen = np.random.default_rng(0).integers(
        0, bounds_of(ARENA.observation)[1].astype(int) + 1, (count, size_of(ARENA.observation))
    )
    seen[:, features_of(ARENA.observation)["pieces.ours"].positions] = 1
    seen[:, ROWS[pieces:].ravel()] = 0
    return torch.tensor(seen, dtype=torch.float32)


@pytest.mark.parametrize("pieces", [0, 12])
def test_leaving_out_the_pieces_in_no_group_changes_no_output_or_gradient(pieces):
    net, seen = network(ARENA), observations(5, pieces)
    seen[0, ROWS[3:].ravel()] = 0
    is_present = seen[:, ROWS].any(2)

    def outputs_and_gradients(inputs):
        logits, values, *_ = net(inputs)
        logits = logits[:, FIRST : FIRST + len(ROWS)][is_present]
        return logits, values, torch.autograd.grad(logits.sum() + values.sum(), [*net.parameters()])

    every_piece = outputs_and_gradients(seen.clone().requires_grad_())
    torch.testing.assert_close(outputs_and_gradients(seen), every_piece, atol=1e-3, rtol=1e-4)
    with torch.autocast("cpu"):  # which pads the pieces
        torch.testing.assert_close(outputs_and_gradients(seen.bfloat16())[:2], every_piece[:2], atol=0.05, rtol=0.05)


@torch.no_grad()
def test_two_pieces_that_swap_rows_swap_scores_and_nothing_else_changes():
    net, seen = network(ARENA), observations(4, 12)
    net.policy[-1].weight.zero_(), net.policy[-1].bias.zero_()
    swapped = seen.clone()
    swapped[:, ROWS[[2, 9]].ravel()] = seen[:, ROWS[[9, 2]].ravel()]
    before, after = net(seen), net(swapped)
    assert not torch.allclose(before.logits[:, FIRST + 2], before.logits[:, FIRST + 9])
    assert torch.allclose(before.logits[:, [FIRST + 2, FIRST + 9]], after.logits[:, [FIRST + 9, FIRST + 2]], atol=1e-5)
    assert torch.allclose(before.values, after.values, atol=1e-5)


@torch.no_grad()
def test_a_judgement_does_not_depend_on_the_rest_of_the_batch():
    net, few = network(ARENA), observations(1, 5)
    alone, together = net(few), net(torch.cat([few, observations(3, 30)]))
    assert torch.allclose(alone.logits[0, : FIRST + 5], together.logits[0, : FIRST + 5], atol=1e-5)
    assert torch.allclose(alone.values[0], together.values[0], atol=1e-5)


@torch.no_grad()
def test_the_arena_s_weights_judge_the_same_fields_of_a_campaign_alike():
    old, new, seen = network(ARENA), network(CAMPAIGN, seed=1), observations(4, 12)
    warm_start(old, ARENA, new, CAMPAIGN)
    wider = torch.zeros(4, size_of(CAMPAIGN.observation))
    for name, feature in features_of(CAMPAIGN.observation).items():
        known = features_of(ARENA.observation).get(name)
        if known is None:
            wider[:, feature.positions.ravel()] = 1
        else:
            positions = feature.positions[tuple(map(slice, known.positions.shape))]
            wider[:, positions.ravel()] = seen[:, known.positions.ravel()]
    assert torch.allclose(new(wider).logits[:, : len(ARENA.actions)], old(seen).logits, atol=1e-4)
    assert torch.allclose(new(wider).values, old(seen).values, atol=1e-4)


@pytest.mark.parametrize("settings", [{"shared": [128, 64]}, {"shared": [128]}])
def test_other_layers_are_refused(settings):
    with pytest.raises(envs.InputError, match="has other layers"):
        warm_start(network(ARENA), ARENA, network(CAMPAIGN, **settings), CAMPAIGN)


def test_a_run_starts_from_another_s_weights(tiny_run, tmp_path):
    settings = TINY | {"start.agent": str(tiny_run.folder), "steps": 1, "ppo.learning_rate": 1e-9}
    run = training.train("cabal", out=tmp_path / "run", seed=2, settings=settings)
    old, new = (agents.load_agent(path, "cabal").network for path in (tiny_run.best, run.last))
    assert all(torch.allclose(a, b, atol=1e-6) for a, b in zip(old.parameters(), new.parameters(), strict=True))


@pytest.mark.parametrize(
    ("game", "setting", "words"),
    [
        ("cabal", "start.agent=scripted", "has no weights"),
        ("cabal", "start.agent=pretrained", "start.agent has other"),
        ("fleet", "network.standardise=true", "standardise = false"),
        ("fleet", "network.pointer.first_action=site-1", "too few actions"),
        ("fleet", "network.pointer.groups=['foes']", "Did you mean 'foe'"),
    ],
)
def test_a_recipe_that_cannot_work_is_refused_before_it_gets_a_folder(game, setting, words, tmp_path):
    assert words in refusal("train", game, *TINY_FLAGS, f"--set={setting}", "--out", tmp_path / "run")
    assert not (tmp_path / "run").exists()
