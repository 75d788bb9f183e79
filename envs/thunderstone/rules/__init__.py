"""Thunderstone's rules."""
