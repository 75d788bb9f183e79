"""Collecting a rollout, and the buffer that holds it."""
