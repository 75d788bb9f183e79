"""What can be done with agents that exist. Nothing here trains, and `training` exports the public names."""
