"""The Fleet admirals."""

from ...loading import shipped
from ..script import Script
from .admiral import play_admiral
from .appraisal import Style

# Tuned by the cross-entropy method, on training deals of the skirmish between random factions.
ADMIRAL = {
    "guns": 0.14,
    "leader": 0.07,
    "finish": 2.09,
    "caution": 0.04,
    "leader_caution": 0.02,
    "pursuit": 0.3,
    "slippery": 1.16,
    "hold": 0.41,
    "streak": 0.44,
    "crowd": 0.25,
    "deny": 0.45,
    "pull": 0.26,
    "peril": 0.97,
    "sequence": 0.13,
    "captive": 0.48,
    "attach": 0.16,
    "throw": 0.29,
    "break_free": 0.1,
    "station": 0.62,
    "nursery": 0.41,
    "star": 0.25,
    "remleit": 1.93,
    "repair": 0.51,
    "ammunition": 0.33,
    "savings": 3.73,
}

AGENTS = {
    "scripted": lambda _variant: Script(play_admiral, Style, **ADMIRAL),
}
PRETRAINED = [shipped("fleet-v1"), shipped("fleet-gen2")]
