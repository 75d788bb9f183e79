"""What a seat observes in Thunderstone Quest, and the figures that measure a game."""
