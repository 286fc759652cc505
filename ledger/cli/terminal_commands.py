"""The commands that only a terminal has, since they work on files or keep running."""

from ledger.core.commands import AT_THE_TABLE, COPIES, DISPUTES, PROOF, START, TAKE_BACK

# By the heading of the help that lists them. Each is a module of `ledger.cli.commands`.
SECTIONS = {
    START.title: ("new", "demo", "play"),
    AT_THE_TABLE.title: ("shell", "serve", "discord"),
    TAKE_BACK.title: (),
    DISPUTES.title: (),
    PROOF.title: ("verify",),
    COPIES.title: ("import", "export", "backup", "merge", "recover", "campaigns"),
}
TOOLS = frozenset(name for names in SECTIONS.values() for name in names)

SCRIPT, SHELL = "a script", "the shell"
BARRED = {
    SCRIPT: ("new", "demo", "play", "shell", "serve", "discord", "recover"),
    SHELL: ("new", "demo", "shell"),
}
