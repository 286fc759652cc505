"""Writes the command reference from the commands themselves: `python -m ledger.cli.reference`."""

import inspect
from collections.abc import Iterator

import click

from ledger import games
from ledger.cli.context import Context
from ledger.cli.dispatch import AFTER_THE_GAME, BEFORE_THE_GAME, game_cli, root, verb_command
from ledger.cli.options import writing_options
from ledger.cli.shared_verbs import VERBS

COMMON = {*(option.name for option in writing_options()), "players"}
INTRODUCTION = """\
# Commands

This page is generated: `python -m ledger.cli.reference > docs/commands.md`.

- The campaign is `-c FILE` or `-c postgresql://...`, else `LEDGER_CAMPAIGN`, else the only
  `*.ledger` file in the folder. `LEDGER_USER` names whoever is typing; the default is GM.
- Names match in any letter case, or by a unique prefix.
- A command that writes makes exactly one entry, and takes `--note TEXT`, `--dry-run`, `--json` and
  `--id TEXT`. A retry with the same id writes nothing. `play` and `import` make many entries, and
  take no id.
- A command that reads takes `--json`, and `--players` to leave out the GM's secrets.
- Exit 0 is done, 1 is refused and 2 is bad usage. A refusal writes nothing.
- For completion in bash, add `eval "$(_LEDGER_COMPLETE=bash_source ledger)"` to `~/.bashrc`. zsh
  takes `zsh_source`, and fish `_LEDGER_COMPLETE=fish_source ledger | source`.
"""


def reference() -> str:
    ctx = click.Context(root, obj=Context())
    shared = [verb.name for verb in VERBS]
    parts = [INTRODUCTION]
    for title, names in (BEFORE_THE_GAME | AFTER_THE_GAME).items():
        parts.append(f"## {title}\n")
        for name in names:
            own = [each for each in shared if each.split()[0] == name]
            for each in own or [name]:
                found = verb_command(games.DEFAULT, each) if own else root.get_command(ctx, name)
                parts += _entry(each, found, ctx) if found else ()
    for game in games.GAMES:
        parts.append(f"## {games.load(game).title}\n")
        for section in game_cli(game).SECTIONS.values():
            for verb in section:
                parts += _entry(verb.name, verb_command(game, verb.name), ctx)
    return "\n".join(parts)


def _entry(name: str, command: click.Command, ctx: click.Context) -> Iterator[str]:
    arguments = [piece for piece in command.collect_usage_pieces(ctx)[1:] if piece.strip("[]")]
    yield f"### `{' '.join([name, *arguments])}`\n\n{inspect.cleandoc(command.help or '')}\n"
    options = (each.get_help_record(ctx) for each in command.params if each.name not in COMMON)
    if rows := [record for record in options if record and record[0].startswith("-")]:
        yield "".join(f"- `{flags.strip()}`: {help}\n" for flags, help in rows)
    examples = getattr(command, "example", "").split("\n")
    yield "```\n" + "".join(f"ledger {line}\n" for line in examples) + "```\n"


if __name__ == "__main__":
    print(reference(), end="")
