"""Turning what earlier releases stored into today's games."""
