"""What callers step: a batch, one seat against agents, and a position."""
