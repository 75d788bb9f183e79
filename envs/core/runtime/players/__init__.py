"""Asking agents for their moves."""
