"""The admiral plays version 1 with the same weights."""

from ..loading import shipped
from .fleet_campaign import AGENTS as AGENTS

PRETRAINED = [shipped("fleet-campaign-v1")]
