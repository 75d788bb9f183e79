"""The `clockwork` command. Each command imports what it needs when it runs, which keeps --help quick."""

from .app import main

__all__ = ["main"]
