"""`kill` and Ctrl-C end a command by an exception, so that it leaves no draft behind."""

import signal
import sys
from types import FrameType


def install_signal_handlers() -> None:
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    sys.unraisablehook = _in_a_finalizer


def _in_a_finalizer(lost: "sys.UnraisableHookArgs") -> None:
    """The exception can come between any two lines, and Python drops one that ends a `__del__`."""
    stop = lost.exc_value
    if isinstance(stop, SystemExit | KeyboardInterrupt):

        def raise_again(frame: FrameType, *_: object) -> None:
            # Raised within this hook, it would be dropped again.
            if frame.f_code is not _in_a_finalizer.__code__:
                raise stop

        # Python calls this at the next call or return, and forgets it once it has raised.
        sys.setprofile(raise_again)
    # One that ends an `__init__` leaves an object whose `__del__` misses its attributes.
    elif lost.exc_type is not AttributeError:
        sys.__unraisablehook__(lost)
