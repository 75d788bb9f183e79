"""The hyperparameters that change as a run goes on."""

from typing import NamedTuple

from .settings import PPOSettings, TeacherSettings


class Schedule(NamedTuple):
    """Their values for one update."""

    learning_rate: float
    ent_coef: float
    barrier_coef: float
    teacher_coef: float
    shaping_share: float


class Progression(NamedTuple):
    """Shares that are done: 0 at the first update, and just under 1 at the last."""

    run: float
    fading: float  # of `fade_steps`. What helped a young policy does not come back when a run is extended


def schedule_at(progress: Progression, ppo: PPOSettings, teacher: TeacherSettings | None) -> Schedule:
    def annealed(final_share: float, done: float = progress.run) -> float:
        return 1 - done * (1 - final_share)

    learning_rate, teacher_coef = ppo.learning_rate * annealed(ppo.final_learning_rate_share), 0.0
    if teacher:
        teaching_left = max(1 - progress.fading / teacher.until, 0)
        teacher_coef = teacher.weight * teaching_left + teacher.lasting_weight * (1 - progress.fading)
        learning_rate += teacher.learning_rate * teaching_left**2
    return Schedule(
        learning_rate,
        ent_coef=ppo.ent_coef * annealed(ppo.final_exploration_share),
        barrier_coef=ppo.barrier_coef * annealed(ppo.final_exploration_share),
        teacher_coef=teacher_coef,
        shaping_share=annealed(ppo.final_shaping_share, progress.fading),
    )


def standardiser_rate(progress: float, update: int, warm_started: bool) -> float:
    """How far the observation statistics move toward the rollout of `update`, which counts from 1.

    Early statistics go stale fast; late ones must hold still as the learning rate runs out.
    """
    return max(0 if warm_started else 1 / update, 0.05) * (1 - progress) ** 2
