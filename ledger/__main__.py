"""The `ledger` command."""

import gc
import os


def main() -> None:
    # A command is mostly imports, which make many objects and no garbage. Collecting among them
    # would only slow it down.
    gc.set_threshold(200_000)
    try:
        if "_LEDGER_WORKER" in os.environ:
            from ledger.workers import do_one_job

            do_one_job()
        else:
            from ledger.cli.main import main as run_command_line

            run_command_line()
    except KeyboardInterrupt:
        raise SystemExit(130) from None


if __name__ == "__main__":
    main()
