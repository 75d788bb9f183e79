"""Studies that serve one game."""
