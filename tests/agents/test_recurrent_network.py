"""Playing a network with memory: its state belongs to one seat of one game."""

import pickle

import gymnasium as gym
import numpy as np
import onnxruntime
import pettingzoo
import pytest
import torch

from clockwork_rl import agents, envs, training
from clockwork_rl.agents.agent_file import write_agent
from clockwork_rl.agents.architecture import Architecture
from clockwork_rl.agents.neural import build_network
from clockwork_rl.envs import InputError
from clockwork_rl.evaluation.matches import Entrant
from clockwork_rl.evaluation.play import PlaySession, move_probabilities
from clockwork_rl.evaluation.review import plays_out_quickly
from helpers import refusal

TABLE = "clockworks-table"
NETWORKS = {"air-pirates": {"shared": [16, 16]}, TABLE: {"shared": [16], "per_item": {"field": "seats", "layers": [8]}}}


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    """Greedy agents whose large weights make their moves depend on their states."""
    folder, generator = tmp_path_factory.mktemp("recurrent"), torch.Generator().manual_seed(0)
    for game, layers in NETWORKS.items():
        network = build_network(envs.find_game(game), Architecture.parse(layers | {"memory": 8}, "network"))
        for name, weights in network.named_parameters():
            torch.nn.init.normal_(weights, std=1 if "memory" in name else 0.3, generator=generator)
        write_agent(folder / f"{game}.safetensors", envs.find_variant(game), network, greedy=True)
    return {game: folder / f"{game}.safetensors" for game in NETWORKS}


class Seat:
    """The moves of one seat of one game, with the state kept by hand."""

    def __init__(self, agent):
        self.agent, self.state = agent, None

    def move(self, observation, mask):
        probabilities, _, self.state = self.agent.policy(observation, mask, self.state)
        return probabilities.argmax()


def finished_match(path, game):
    variant = envs.find_variant(game)
    session = PlaySession.begin(variant, [Entrant.of(path, variant)] * variant.seats, np.random.default_rng(1))
    session.advance()
    return session.match


def test_each_seat_of_each_game_has_its_own_state_whether_or_not_forced_moves_are_asked(files):
    agent = agents.load_agent(files["air-pirates"], "air-pirates")
    batches, seats = [envs.make_batch("air-pirates", 2, seed=seed) for seed in (1, 2)], {}
    forced = differs = 0
    for turn, batch in enumerate(batches * 40):
        if turn == 40:  # the same deals again
            batch.reset(seed=1)
            del seats[batch, 0], seats[batch, 1]
        actions, games = batch.ask(agent), zip(batch.observe(), batch.action_masks(), batch.to_act, strict=True)
        for slot, (observation, mask, seat) in enumerate(games):
            forced += mask.sum() == 1
            if mask.sum() > 1:
                by_hand = seats.setdefault((batch, slot), [Seat(agent), Seat(agent)])[seat]
                assert actions[slot] == by_hand.move(observation, mask)
                differs += actions[slot] != Seat(agent).move(observation, mask)
        batch.step(actions)
    assert min(forced, differs) > 0


def test_the_parallel_api_keeps_each_player_s_state(files):
    agent, env = agents.load_agent(files[TABLE], TABLE), pettingzoo.make("parallel", "clockwork_rl/clockworks-v0")
    for seed in range(3):
        seen, seats = env.reset(seed=seed)[0], {player: Seat(agent) for player in env.possible_agents}
        while env.agents:
            actions = {player: env.ask(agent, player) for player in env.agents}
            assert actions == {player: seats[player].move(*seen[player].values()) for player in env.agents}
            seen = env.step(actions)[0]


def test_a_pickled_environment_s_opponent_goes_on_from_its_state(files):
    def play(env, steps):
        steps = (env.step(env.action_masks().argmax()) for _ in range(steps))
        return [observation.tolist() for observation, *_ in steps]

    env = gym.make("clockwork_rl/AirPirates-v0", opponents=files["air-pirates"]).unwrapped
    env.reset(seed=1)
    play(env, 4)
    twin = pickle.loads(pickle.dumps(env))
    assert play(twin, 5) == play(env, 5)
    states = [one._agent_batch.opponents[0].seat_memory.snapshot(one._agent_batch.batch) for one in (env, twin)]
    assert states[0].any()
    assert np.array_equal(*states)


def test_hints_opinions_and_saved_games_recall_the_game_so_far(files):
    whole = finished_match(files["air-pirates"], "air-pirates")
    variant, names = whole.variant, whole.variant.game.action_names
    entrant, part = Entrant.of(files["air-pirates"], variant), type(whole)(variant, whole.deal, whole.names, {})
    for number, action in enumerate(whole.actions[:20]):
        chances = move_probabilities(entrant.agent, whole, number, part.batch)
        assert max(chances, key=chances.get) == names[action]
        assert PlaySession(part, [], np.random.default_rng(0)).hint(entrant) == names[action]
        part.play(action)
    PlaySession(part, [entrant] * 2, np.random.default_rng(0)).advance()
    assert part.actions == whole.actions


@pytest.mark.slow
def test_torch_and_onnx_take_and_return_the_state(files, tmp_path):
    agent, batch = agents.load_agent(files[TABLE], TABLE), envs.make_batch(TABLE, 3, seed=0)
    states = np.random.default_rng(0).uniform(-1, 1, (3, 6 * 8)).astype(np.float32)
    inputs = {"observations": batch.observe(), "masks": batch.action_masks(), "states": states}
    inputs["masks"][0] = [1, 0, 0]
    wanted = agent.policy(**inputs)
    assert (wanted[2] == states).all(axis=1).tolist() == [True, False, False]
    session = onnxruntime.InferenceSession(agents.export_onnx(TABLE, agent, tmp_path / "agent.onnx"))
    with torch.no_grad():
        in_torch = agent.to_torch()(*map(torch.from_numpy, inputs.values()))
    for found in in_torch, session.run(["probabilities", "values", "next_states"], inputs):
        for part, expected in zip(found, wanted, strict=True):
            np.testing.assert_allclose(np.asarray(part), expected, atol=1e-4)


def test_what_cannot_carry_the_state_refuses_it(files, tmp_path):
    path = files["air-pirates"]
    agent, batch = agents.load_agent(path, "air-pirates"), envs.make_batch("air-pirates", 1, seed=0)
    with pytest.raises(InputError, match="has memory"):
        agent.act(batch.observe(), batch.action_masks(), np.random.default_rng(0))
    with pytest.raises(InputError, match=r"states of shape \(1, 8\)"):
        agent.policy(batch.observe(), batch.action_masks(), np.zeros(8))
    assert "has memory" in refusal("evaluate", "air-pirates", f"search:guide={path}")
    assert training.evaluate("air-pirates", path, games=4, record=tmp_path).results[0].forfeits == 0
    assert "has memory" in refusal("review", tmp_path, "--adviser", path)
    assert not plays_out_quickly(Entrant("", agent))  # so the browser's win chances come from the usual adviser
