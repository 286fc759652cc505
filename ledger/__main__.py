"""The entry point of the `ledger` command, and of the worker processes that a server starts."""

import gc
import os


def main() -> None:
    # Most of a command's time goes on imports, which make many objects and no garbage. Running the
    # garbage collector during them would only slow the command down.
    gc.set_threshold(200_000)
    try:
        if "_LEDGER_WORKER" in os.environ:
            from ledger.workers import do_one_job

            do_one_job()
        else:
            from ledger.cli import main as command_line

            command_line.main()
    except KeyboardInterrupt:
        # Ctrl-C came before `cli.main` could handle it. 130 is the usual exit code for that.
        raise SystemExit(130) from None


if __name__ == "__main__":
    main()
