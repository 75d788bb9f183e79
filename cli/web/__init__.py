"""Playing in the browser. Nothing here or in static/ knows any one game."""
