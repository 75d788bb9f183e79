"""Turning the runs and sweeps of earlier releases into today's."""
