"""Stopping on Ctrl-C and SIGTERM. This imports little, so that it is in place from the first instant."""

import _thread
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NoReturn

RETRY_SECONDS = 0.05

_received: list[int] = []


@contextmanager
def stopping_on_signals() -> Iterator[None]:
    """Raise KeyboardInterrupt for either signal, even if a library turns it into another error or drops it."""
    # A shell starts a background job with Ctrl-C ignored, and it must stay so.
    handled = [number for number in (signal.SIGINT, signal.SIGTERM) if signal.getsignal(number) != signal.SIG_IGN]
    for number in handled:
        signal.signal(number, _interrupt)
    sys.unraisablehook = _retry_if_dropped
    try:
        yield
    except Exception as error:
        if _received:
            raise KeyboardInterrupt from error
        raise
    finally:
        for number in handled:
            signal.signal(number, signal.SIG_DFL)  # no traceback while the interpreter shuts down


def was_signalled() -> bool:
    return bool(_received)


def exit_stopped(stop: BaseException, where: str | None = None) -> NoReturn:
    """Say that the command was stopped, with the notes on `stop`, and exit as a shell expects."""
    print(f"Stopped in {where}." if where else "Stopped.", *getattr(stop, "__notes__", []), file=sys.stderr, flush=True)
    raise SystemExit(128 + (_received[0] if _received else signal.SIGINT))


def _interrupt(number: int, _frame: object) -> None:
    _received.append(number)
    raise KeyboardInterrupt


def _retry_if_dropped(dropped: Any) -> None:
    """Python drops an exception that is raised in a destructor or a C callback, such as the compiler's."""
    if isinstance(dropped.exc_value, KeyboardInterrupt) and _received:
        timer = threading.Timer(RETRY_SECONDS, _thread.interrupt_main, [_received[0]])
        timer.daemon = True
        timer.start()
    else:
        sys.__unraisablehook__(dropped)
