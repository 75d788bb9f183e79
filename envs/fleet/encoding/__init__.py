"""What a seat observes in Fleet, and the figures that measure a game."""
