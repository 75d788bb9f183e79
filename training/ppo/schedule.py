"""The hyperparameters that change as a run goes on."""

from typing import NamedTuple

import numpy as np

from .settings import PPOSettings, SchedulePoints, TeacherSettings


class Schedule(NamedTuple):
    """Their values for one update."""

    learning_rate: float
    ent_coef: float
    barrier_coef: float
    teacher_coef: float
    gamma: float
    gae_lambda: float
    magnet_coef: float
    shaping_share: float
    latest_share: float


class Progression(NamedTuple):
    """How far a run has got: 0 at the first update, and just under 1 at the last."""

    run: float
    fading: float  # the share of `fade_steps`, at most 1, so that faded shaping does not return in an extended run


def schedule_at(
    progress: Progression,
    points: SchedulePoints,
    ppo: PPOSettings,
    teacher: TeacherSettings | None,
    latest_share: float,
) -> Schedule:
    def value(name: str, done: float, first: float, final: float | None = None) -> float:
        """Without a `final` value, it holds from its last point on."""
        values = {0.0: first} | {one.at: getattr(one, name) for one in points if getattr(one, name) is not None}
        if final is not None:
            values.setdefault(1.0, final)
        return float(np.interp(done, list(values), list(values.values())))

    learning_rate = ppo.learning_rate * value("learning_rate_share", progress.run, 1, ppo.final_learning_rate_share)
    exploration, teacher_coef = value("exploration_share", progress.run, 1, ppo.final_exploration_share), 0.0
    if teacher:
        teaching_left = max(1 - progress.fading / teacher.until, 0)
        teacher_coef = teacher.weight * teaching_left + teacher.lasting_weight * (1 - progress.fading)
        learning_rate += teacher.learning_rate * teaching_left**2
    return Schedule(
        learning_rate,
        ent_coef=ppo.ent_coef * exploration,
        barrier_coef=ppo.barrier_coef * exploration,
        teacher_coef=teacher_coef,
        gamma=value("gamma", progress.fading, ppo.gamma),
        gae_lambda=value("gae_lambda", progress.fading, ppo.gae_lambda),
        magnet_coef=value("magnet_coef", progress.fading, ppo.magnet_coef),
        shaping_share=value("shaping_share", progress.fading, 1, ppo.final_shaping_share),
        latest_share=value("latest_share", progress.fading, latest_share),
    )


def standardiser_rate(progress: float, update: int, warm_started: bool) -> float:
    """How far the observation statistics move toward the rollout of `update`, which counts from 1.

    Early statistics go stale fast; late ones must hold still as the learning rate runs out.
    """
    return max(0 if warm_started else 1 / update, 0.05) * (1 - progress) ** 2
