"""PPO with action masks. Only the settings are exported, because the other modules import torch."""

from .settings import LONG_UPDATE, PPOSettings, SchedulePoints, TeacherSettings
