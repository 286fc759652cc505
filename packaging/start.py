"""The script that the built program runs."""

from ledger.cli.built_program import main

main()
