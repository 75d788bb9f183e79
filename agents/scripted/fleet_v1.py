"""The admiral plays version 1 with the same weights."""

from ..loading import shipped
from .fleet import AGENTS as AGENTS

PRETRAINED = [shipped("fleet-v1")]
