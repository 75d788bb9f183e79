"""Turning the agents of earlier releases into today's. Importing it does not import torch."""

from .facts import upgraded_facts, upgraded_variant
