"""The browser table. Nothing here or in static/ knows any one game."""
