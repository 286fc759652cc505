"""The entry point of the `ledger` command, and of the worker processes that it starts."""

import gc
import os


def main() -> None:
    # Most of a command's time goes on imports, which make many objects and no garbage. Running the
    # garbage collector during them would only slow the command down.
    gc.set_threshold(200_000)
    try:
        # See `ledger.core.own_process`, which a plain command has no need to load.
        if function := os.environ.get("_LEDGER_WORKER"):
            from pkgutil import resolve_name

            resolve_name(function)()
        else:
            from ledger.cli import main as command_line

            command_line.main()
    except KeyboardInterrupt:
        # Ctrl-C came before `cli.main` could handle it. 130 is the usual exit code for that.
        raise SystemExit(130) from None


if __name__ == "__main__":
    main()
