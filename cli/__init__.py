"""The `clockwork` command. Each command imports what it needs when it runs, which keeps --help quick."""

__all__ = ["main"]


def main() -> None:
    """Run the command in `sys.argv`. Every import is inside the `try`, so Ctrl-C gives no traceback at any point."""
    try:
        from .signals import stopping_on_signals

        with stopping_on_signals():
            from .app import run

            run()
    except KeyboardInterrupt as stop:
        from .signals import exit_stopped

        exit_stopped(stop)
