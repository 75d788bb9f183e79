"""Each game's own scripted agents. A module here exports AGENTS: factories by name."""
