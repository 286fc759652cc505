"""Writes the command reference from the commands themselves: `python -m ledger.cli.reference`."""

import inspect
from collections.abc import Iterable, Iterator
from typing import Any

import click

from ledger import command_index, games
from ledger.cli import terminal_commands
from ledger.cli.dispatch import tool
from ledger.core.usage import fields_of
from ledger.kit.catalogue import Common, Verb
from ledger.reports.help import options_in_words

COMMON = {*fields_of(Common), "as_json"}
INTRODUCTION = """\
# Commands

This page is generated: `python -m ledger.cli.reference > docs/commands.md`. In a terminal,
`ledger --help` lists the commands, and `ledger roll --help` explains one.

- The campaign is `-c FILE` or `-c postgresql://...`, else `LEDGER_CAMPAIGN`, else the only
  `*.ledger` file in the folder. `LEDGER_USER` names whoever is typing; the default is GM.
- Names match in any letter case, or by the first letters of their words.
  A target can be several, as `A,B` or `party`.
- A command that writes makes exactly one entry, and takes `--note TEXT`, `--dry-run`, `--json`,
  `--players` and `--id TEXT`. A retry with the same id writes nothing. `play` and `import` make
  many entries, and take no id.
- A command that reads works on the page and in Discord too, and takes `--json`.
  `--players` always leaves the GM's secrets out of the answer.
- "Players too" marks a command that a player may give, for their own character if it writes.
- Exit 0 is done, 1 is refused and 2 is bad usage. A refusal writes nothing.
- For completion in bash, add `eval "$(_LEDGER_COMPLETE=bash_source ledger)"` to `~/.bashrc`. zsh
  takes `zsh_source`, and fish `_LEDGER_COMPLETE=fish_source ledger | source`.
"""


def reference() -> str:
    parts = {title: list(_tools(names)) for title, names in terminal_commands.SECTIONS.items()}
    for game in map(games.load, games.GAMES):
        for verb in (verb for verbs in command_index.families(game).values() for verb in verbs):
            if verb.usage.section not in terminal_commands.SECTIONS:
                parts.setdefault(game.title, []).append(_verb(verb))
            elif game.name == games.DEFAULT:
                parts[verb.usage.section].append(_verb(verb))
    anchors = (title.lower().replace(",", "").replace(" ", "-") for title in parts)
    contents = "".join(f"- [{title}](#{at})\n" for title, at in zip(parts, anchors, strict=True))
    sections = (f"## {title}\n\n" + "\n".join(entries) for title, entries in parts.items())
    return "\n".join([INTRODUCTION, "## Contents\n", contents, *sections])


def _verb(verb: Verb) -> str:
    about = f"{verb.help} *Players too.*" if verb.usage.by == "players" else verb.help
    return _entry(verb.usage.syntax, about, options_in_words(verb.options), verb.usage.examples)


def _tools(names: Iterable[str]) -> Iterator[str]:
    return (_tool(name, tool(name)) for name in names)


def _tool(name: str, command: Any) -> str:
    ctx = click.Context(command)
    syntax = " ".join([name, *command.collect_usage_pieces(ctx)[1:]])
    records = (each.get_help_record(ctx) for each in command.params if each.name not in COMMON)
    options = [record for record in records if record and record[0].startswith("-")]
    return _entry(syntax, inspect.cleandoc(command.help), options, getattr(command, "examples", ()))


def _entry(
    syntax: str, about: str, options: Iterable[tuple[str, str]], examples: Iterable[str]
) -> str:
    lines = [f"- `{flags}`: {help}\n" for flags, help in options]
    if shown := ", ".join(f"`ledger {line}`" for line in examples):
        lines.append(f"- Example: {shown}\n")
    return f"### `{syntax}`\n\n{about}\n\n{''.join(lines)}"


if __name__ == "__main__":
    print(reference(), end="")
