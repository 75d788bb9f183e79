"""One module for each `clockwork` command."""
