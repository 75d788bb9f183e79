import hashlib
import pickle

import numpy as np
import pytest

from clockwork_rl import envs, training
from clockwork_rl.envs.core.runtime import Purpose
from clockwork_rl.training.benchmark.runs import reference_runs
from helpers import ROOT, big_game_marks

TASKS = training.benchmark_tasks()
EACH = [pytest.param(name, marks=big_game_marks(task.game)) for name, task in TASKS.items()]


def test_version_1_is_frozen():
    fixed = [task.model_dump_json(exclude={"best_known", "best_agent"}) for task in TASKS.values()]
    assert hashlib.sha256(repr((list(TASKS), fixed)).encode()).hexdigest()[:12] == "de18487d8229"


@pytest.mark.parametrize("name", EACH)
def test_random_scores_0_and_scripted_1(name):
    """If a retune fails this, give the task its old components."""
    task = TASKS[name]
    assert task.variant().components_digest == task.components
    assert [task.score(task.result(agent)) for agent in ("random", "scripted")] == pytest.approx([0, 1], abs=0.02)


@pytest.mark.parametrize("name", EACH)
def test_a_task_asks_only_real_decisions_and_repeats(name):
    def play(seed):
        env, rng, paid = training.make_task(name, 8, seed), np.random.default_rng(0), []
        observations = env.reset()
        for _ in range(30):
            masks = env.action_masks()
            assert (masks.sum(axis=1) > 1).all()
            observations, rewards, *_ = env.step((masks + rng.random(masks.shape)).argmax(axis=1))
            paid.append(rewards)
        return observations.tobytes(), np.array(paid).tobytes()

    assert play(1) == play(1) != play(2)


def test_the_evaluation_s_opponent_is_held_out():
    assert [name for name, task in TASKS.items() if task.against in task.opponents] == []


def test_training_deals_no_game_of_the_evaluation():
    assert training.make_task("cabal", 1)._purpose == Purpose.TRAINING


def test_every_training_opponent_is_seated():
    env = training.make_task("air-pirates-4", 64, 1)
    env.reset()
    assert set(env.agent_batch.seating.ravel().tolist()) == {-1, 0, 1, 2}


def test_the_sparse_task_pays_only_for_the_result():
    def rewards(name):
        env, rng = training.make_task(name, 64, 1), np.random.default_rng(0)
        env.reset()
        steps = [env.step((env.action_masks() + rng.random((64, 23))).argmax(axis=1)) for _ in range(20)]
        return {float(reward) for _, paid, dones, _ in steps for reward in paid[~dones]}

    assert rewards("cabal-sparse") == {0} != rewards("cabal")


def test_a_task_s_environment_pickles():
    env = training.make_task("air-pirates-2", 4, 1)
    env.reset()
    copy, actions = pickle.loads(pickle.dumps(env)), env.action_masks().argmax(axis=1)
    assert (copy.step(actions)[0] == env.step(actions)[0]).all()


def test_a_caller_cannot_change_a_task():
    training.benchmark_tasks()["cabal"].steps["small"] = 1
    assert training.benchmark_tasks()["cabal"].steps["small"] > 1


def test_an_unknown_task_is_refused():
    with pytest.raises(envs.InputError, match="cabal-sparse"):
        training.make_task("cabal-spars", 1)


@pytest.mark.parametrize("budget", ["small", "full"])
def test_each_reference_has_every_seed_of_every_task_at_its_budget(budget):
    runs = reference_runs(budget)
    for name in {run.algorithm for run in runs} | {"ppo"}:
        own = [(run.task, run.seed, run.budget) for run in runs if run.algorithm == name and run.curve]
        seeds = range(1, max(len(own) // len(TASKS), 3) + 1)
        assert sorted(own) == sorted((task, seed, TASKS[task].steps[budget]) for task in TASKS for seed in seeds)
    assert [run for run in runs if run.curve[-1].score != TASKS[run.task].score(run.curve[-1].result)] == []


def test_the_manual_describes_every_task():
    manual = (ROOT / "docs/reference/benchmark.md").read_text()
    assert [name for name, task in TASKS.items() if f"| `{name}` | {task.tests} |" not in manual] == []
