"""What callers step: a batch, one seat against agents, a single game and a position."""
