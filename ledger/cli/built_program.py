"""The entry point of the one-file program that PyInstaller builds from `packaging/`."""

import os
import shutil
import subprocess
import sys
import traceback
from contextlib import closing, suppress

from ledger import __main__ as installed_program
from ledger.cli.context import Context
from ledger.cli.errors import INTERRUPTED, REFUSED, SUCCESS, print_refusal
from ledger.cli.main import COMPLETION_VARIABLE, exit_at_once, invoke
from ledger.cli.screen import prepare_streams
from ledger.cli.signals import install_signal_handlers
from ledger.core.own_process import BUNDLE_VARIABLES, WORKER_VARIABLE
from ledger.core.refusals import Refusal

LIBRARY_PATH = "LD_LIBRARY_PATH"
TITLE = "Campaign Ledger"
# Programs that show a message on a Linux desktop. The message goes after these words.
MESSAGE_BOXES = (
    ("zenity", "--error", "--no-markup", "--title", TITLE, "--text"),
    ("kdialog", "--title", TITLE, "--error"),
    ("notify-send", "--urgency=critical", TITLE),
    ("xmessage", "-center"),
)


def main() -> None:
    """Be the whole command line. With no arguments, as after a double click, run `ledger app`."""
    _hide_the_bundle()
    _bring_certificates()
    if sys.argv[1:] or COMPLETION_VARIABLE in os.environ or WORKER_VARIABLE in os.environ:
        installed_program.main()
    else:
        exit_at_once(open_the_app())


def _hide_the_bundle() -> None:
    """Give other programs the environment that this one was started in.

    PyInstaller points the library path at the libraries that it unpacked. A browser that loaded
    those in place of the system's own could fail to start.
    """
    for name in list(os.environ):
        if name.startswith("_PYI_") or (name == LIBRARY_PATH and sys.platform == "linux"):
            BUNDLE_VARIABLES[name] = os.environ.pop(name)
    if original := os.environ.get(f"{LIBRARY_PATH}_ORIG"):
        os.environ[LIBRARY_PATH] = original


def _bring_certificates() -> None:
    """Let the bot check Discord's certificate on a system unlike the one that built the program.

    OpenSSL looks for certificates where the builder's system kept them. Windows has its own store.
    """
    if "discord" not in sys.argv or sys.platform == "win32":
        return
    import ssl

    import certifi

    if not ssl.get_default_verify_paths().cafile:
        os.environ["SSL_CERT_FILE"] = certifi.where()


def open_the_app() -> int:
    """Run `ledger app` and return its exit code. If it fails, wait until the error is read."""
    prepare_streams()
    install_signal_handlers()
    try:
        with closing(Context()) as app:
            invoke(app, ["app"])
        return SUCCESS
    except KeyboardInterrupt:
        return INTERRUPTED
    except Refusal as error:
        refusal = error
    except Exception as error:  # noqa: BLE001 - whatever it is, the GM has to see it.
        traceback.print_exc()
        refusal = Refusal(f"Campaign Ledger stopped on an error: {error!r}.", "Start it again.")
    print_refusal(refusal)
    with suppress(EOFError, KeyboardInterrupt, OSError):
        _wait_until_read(f"Error: {refusal.cause}\n{refusal.hint}")
    return REFUSED


def _wait_until_read(message: str) -> None:
    """Windows closes a program's console when it ends, and a Linux desktop gives it none."""
    if sys.stdin.isatty() and sys.stderr.isatty():
        input("Press Enter to close.")
    elif "DISPLAY" in os.environ or "WAYLAND_DISPLAY" in os.environ:
        for words in MESSAGE_BOXES:
            if shutil.which(words[0]):
                subprocess.run([*words, message], check=False)
                return
