"""Exact exploitability in Kuhn and Leduc poker, computed by OpenSpiel.

It is what a perfect best response wins a hand, averaged over the two seats.

python benchmarks/poker.py exact FOLDER   for the last checkpoint of each run in it
python benchmarks/poker.py nfsp SECONDS   for OpenSpiel's NFSP on Leduc poker, with its own example's settings
"""

import json
import sys
import time
from pathlib import Path
from typing import Any

import numpy as np
import pyspiel
from open_spiel.python.algorithms.exploitability import exploitability
from open_spiel.python.policy import TabularPolicy

from clockwork_rl import agents, envs
from clockwork_rl.evaluation.reports.provenance import hardware
from clockwork_rl.training.recipes import load_recipe
from clockwork_rl.training.runs import find_runs

RANKS = ("jack", "queen", "king")
THEIRS = {"kuhn-poker": "kuhn_poker", "leduc-poker": "leduc_poker(suit_isomorphism=True)"}  # suits decide nothing
NFSP_SETTINGS = (
    "replay_buffer_capacity", "reservoir_buffer_capacity", "min_buffer_size_to_learn", "anticipatory_param",
    "batch_size", "learn_every", "rl_learning_rate", "sl_learning_rate", "optimizer_str", "loss_str",
    "update_target_network_every", "discount_factor", "epsilon_decay_duration", "epsilon_start", "epsilon_end",
)  # fmt: skip


def their_state(game: Any, position: envs.Position) -> Any:
    """Return OpenSpiel's state for the same cards and moves."""
    state, view = game.new_initial_state(), position.view()
    for seat in (0, 1):
        state.apply_action(RANKS.index(position.view(seat)["card"]))
    for stage, moves in enumerate(view["moves"] if "shared" in view else [view["moves"]]):
        if stage:
            state.apply_action(RANKS.index(view["shared"]))
        for move in moves:
            state.apply_action(position.action_names.index(move))
    return state


def exact_exploitability(reference: str, agent: Any = None) -> float:
    """`agent` is a neural one, or None for random play."""
    game, batch = pyspiel.load_game(THEIRS[envs.find_game(reference).name]), envs.make_batch(reference, 4096, seed=0)
    policy, rng = TabularPolicy(game), np.random.default_rng(0)
    unseen, explorer = set(policy.state_lookup if agent else ()), agents.load_agent("random", reference)
    while unseen:
        observations, masks = batch.observe(), batch.action_masks()
        for slot in np.unique(observations, axis=0, return_index=True)[1].tolist():
            key = their_state(game, batch.position(slot)).information_state_string()
            probabilities = agent.policy(observations[slot], masks[slot])[0].astype(float)
            policy.policy_for_key(key)[:] = probabilities / probabilities.sum()
            unseen.discard(key)
        batch.step(batch.ask(explorer, rng))
    return exploitability(game, policy)


def exact(folder: str) -> dict[str, Any]:
    rows, game = [], ""
    for run in find_runs(Path(folder)):
        game, facts = load_recipe(run.recipe_file).game, json.loads(run.facts_file.read_text())
        found = exact_exploitability(game, agents.load_agent(run.last, game))
        rows.append({key: facts[key] for key in ("seed", "steps", "workers", "training_seconds")} | {"exact": found})
    return {"runs": rows, "random": exact_exploitability(game)}


def nfsp(seconds: str) -> dict[str, Any]:
    import torch
    from open_spiel.python import rl_environment
    from open_spiel.python.examples import nfsp_leduc_pytorch as example
    from open_spiel.python.pytorch.nfsp import MODE, NFSP, set_seed

    torch.set_num_threads(1)
    set_seed(1)
    example.FLAGS.mark_as_parsed()
    settings = {key: example.FLAGS[key].default for key in NFSP_SETTINGS}
    env = rl_environment.Environment(THEIRS["leduc-poker"])
    env.seed(1)
    sizes = env.observation_spec()["info_state"][0], env.action_spec()["num_actions"]
    players = [NFSP(seat, *sizes, [128], **settings) for seat in (0, 1)]
    hands, stop = 0, time.monotonic() + float(seconds)
    while time.monotonic() < stop:
        step, hands = env.reset(), hands + 1
        while not step.last():
            step = env.step([players[step.current_player()].step(step).action])
        for player in players:
            player.step(step)
    found = exploitability(env.game, example.NFSPPolicies(env, players, MODE.AVERAGE_POLICY))
    return {"seed": 1, "seconds": float(seconds), "hands": hands, "exact": float(found)}


if __name__ == "__main__":
    if len(sys.argv) != 3 or sys.argv[1] not in ("exact", "nfsp"):
        raise SystemExit(__doc__)
    print(json.dumps({"hardware": hardware(), **{"exact": exact, "nfsp": nfsp}[sys.argv[1]](sys.argv[2])}, indent=2))
