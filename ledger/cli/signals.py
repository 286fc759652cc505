"""`kill` and Ctrl-C end a command by an exception, so that it leaves no draft behind."""

import signal
import sys


def stop_cleanly() -> None:
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    sys.unraisablehook = _in_a_finalizer


def _in_a_finalizer(lost: "sys.UnraisableHookArgs") -> None:
    """The exception can come between any two lines, and Python drops one that ends a `__del__`."""
    if lost.exc_type in (SystemExit, KeyboardInterrupt):
        from threading import Timer

        # Sent again from here, it would be dropped again.
        again = signal.SIGTERM if lost.exc_type is SystemExit else signal.SIGINT
        Timer(0.001, signal.raise_signal, [again]).start()
    # One that ends an `__init__` leaves an object whose `__del__` misses its attributes.
    elif lost.exc_type is not AttributeError:
        sys.__unraisablehook__(lost)
