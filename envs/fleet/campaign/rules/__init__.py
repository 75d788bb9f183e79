"""The campaign's rules."""
