"""Best responses: how much can be won against an agent that stands still."""

from .exploiting import exploit
