"""The commands that are not in a game's catalogue, since they read, or work on files."""

from ledger.core.commands import AT_THE_TABLE, DISPUTES, PROOF, START, TAKE_BACK

# By the heading of the help that lists them. Each is a module of `ledger.cli.commands`.
SECTIONS = {
    START.title: ("new", "demo", "settings", "play"),
    AT_THE_TABLE.title: ("status", "shell", "serve", "discord"),
    TAKE_BACK.title: ("log", "replay", "diff"),
    DISPUTES.title: ("audit", "why", "disputes", "odds", "stats"),
    PROOF.title: ("verify", "receipt"),
    "Import, export and copies": (
        "import",
        "library",
        "export",
        "backup",
        "merge",
        "recover",
        "campaigns",
        "schema",
    ),
}
TOOLS = frozenset(name for names in SECTIONS.values() for name in names)
SCRIPT, SHELL, PAGE = "a script", "the shell", "the page"
BARRED = {
    SCRIPT: ("new", "demo", "play", "shell", "serve", "discord", "recover"),
    SHELL: ("new", "demo", "shell"),
    # These reach the host's files or never return, so a link does not give them.
    PAGE: (
        "new",
        "demo",
        "play",
        "shell",
        "serve",
        "discord",
        "verify",
        "import",
        "export",
        "backup",
        "merge",
        "recover",
        "campaigns",
    ),
}
