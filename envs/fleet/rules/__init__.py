"""Fleet's rules."""
