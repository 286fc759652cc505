"""Makes `kill` and Ctrl-C raise an exception, so that a command's temporary files are removed."""

import signal
import sys
from types import FrameType


def install_signal_handlers() -> None:
    signal.signal(signal.SIGTERM, _exit_on_signal)
    if sys.platform == "win32":
        # Ctrl-Break would otherwise end the process at once.
        signal.signal(signal.SIGBREAK, signal.default_int_handler)
    sys.unraisablehook = _handle_unraisable


def _exit_on_signal(signal_number: int, frame: FrameType | None) -> None:
    # By convention, a process that a signal stopped exits with 128 plus the signal's number.
    sys.exit(128 + signal_number)


def _handle_unraisable(unraisable: "sys.UnraisableHookArgs") -> None:
    """Handle an exception that was raised inside a `__del__`, where Python would discard it.

    A signal can arrive between any two lines. If it arrives during a `__del__`, its exception has
    to be raised again afterwards, or the command would carry on.
    """
    exception = unraisable.exc_value
    if isinstance(exception, SystemExit | KeyboardInterrupt):

        def raise_again(frame: FrameType, *_: object) -> None:
            # If it were raised before this hook has returned, it would be discarded again.
            if frame.f_code is not _handle_unraisable.__code__:
                raise exception

        # Python calls a profile function at every call and return, and removes it once it raises.
        sys.setprofile(raise_again)
    elif unraisable.exc_type is AttributeError:
        # A signal during an `__init__` leaves a half-built object, whose `__del__` then fails in
        # this way. That is not worth a traceback.
        return
    else:
        sys.__unraisablehook__(unraisable)
