"""Arrays of states, and the compiled loops that deal, move and observe them."""
