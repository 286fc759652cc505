"""Lists the commands that only the terminal has, because they work on files or keep running.

Each is a click command in its own module of `ledger.cli.commands`. This list lets the command line
know their names without loading any of them.
"""

from ledger.core.commands import AT_THE_TABLE, COPIES, DISPUTES, PROOF, START, TAKE_BACK

# The sections of `ledger --help` that all games share, in order, with their terminal commands.
SECTIONS = {
    START.title: ("app", "new", "demo", "play"),
    AT_THE_TABLE.title: ("shell", "serve", "discord"),
    TAKE_BACK.title: (),
    DISPUTES.title: (),
    PROOF.title: ("verify",),
    COPIES.title: ("import", "export", "backup", "merge", "recover", "campaigns"),
}
TERMINAL_COMMANDS = frozenset(name for names in SECTIONS.values() for name in names)

# The values of `Context.running_in`. They are also the words that a refusal uses.
SCRIPT = "a script"
SHELL = "the shell"
NOT_ALLOWED_IN = {
    SCRIPT: ("app", "new", "demo", "play", "shell", "serve", "discord", "recover"),
    SHELL: ("app", "new", "demo", "shell"),
}
