"""Generates docs/commands.md from the commands' help. Run `python -m ledger.cli.reference`."""

import inspect
from collections.abc import Iterable
from typing import Any

import click

from ledger import command_index, games
from ledger.cli import terminal_commands
from ledger.cli.dispatch import load_terminal_command
from ledger.core.usage import PLAYERS, fields_of
from ledger.kit.catalogue import Common, Verb
from ledger.reports.help import options_in_words

# The introduction describes these options once, so they are not listed for each command.
COMMON_OPTIONS = {*fields_of(Common), "as_json"}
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
    """Return the whole page, as Markdown."""
    sections = _descriptions_by_section()
    contents = "".join(f"- [{title}](#{_anchor(title)})\n" for title in sections)
    parts = [INTRODUCTION, "## Contents\n", contents]
    for title, descriptions in sections.items():
        parts += [f"## {title}\n", *descriptions]
    return "\n".join(parts)


def _descriptions_by_section() -> dict[str, list[str]]:
    """Return the shared sections of the help, and then one section for each game."""
    default_families = command_index.families(games.load(games.DEFAULT))
    sections: dict[str, list[str]] = {}
    for title, terminal_names in terminal_commands.SECTIONS.items():
        descriptions = sections.setdefault(title, [])
        for name in sorted([*terminal_names, *default_families], key=command_index.help_order):
            if name in terminal_names:
                descriptions.append(_describe_terminal_command(name))
            else:
                verbs = [verb for verb in default_families[name] if verb.usage.section == title]
                descriptions += map(_describe_verb, verbs)
    for game in map(games.load, games.GAMES):
        for verb in command_index.verbs_for(game, players=False):
            if verb.usage.section not in terminal_commands.SECTIONS:
                sections.setdefault(game.title, []).append(_describe_verb(verb))
    return sections


def _anchor(title: str) -> str:
    return title.lower().replace(",", "").replace(" ", "-")


def _describe_verb(verb: Verb) -> str:
    help = f"{verb.help} *Players too.*" if verb.usage.by == PLAYERS else verb.help
    return _as_markdown(
        verb.usage.syntax, help, options_in_words(verb.options), verb.usage.examples
    )


def _describe_terminal_command(name: str) -> str:
    command: Any = load_terminal_command(name)
    ctx = click.Context(command)
    # The first piece of click's usage line is "[OPTIONS]".
    _, *arguments = command.collect_usage_pieces(ctx)
    options = [
        parameter.get_help_record(ctx)
        for parameter in command.params
        if parameter.param_type_name == "option" and parameter.name not in COMMON_OPTIONS
    ]
    syntax = " ".join([name, *arguments])
    return _as_markdown(syntax, inspect.cleandoc(command.help), options, command.examples)


def _as_markdown(
    syntax: str, help: str, options: Iterable[tuple[str, str]], examples: Iterable[str]
) -> str:
    bullets = [f"- `{flags}`: {meaning}\n" for flags, meaning in options]
    example_lines = ", ".join(f"`ledger {line}`" for line in examples)
    if example_lines:
        bullets.append(f"- Example: {example_lines}\n")
    return f"### `{syntax}`\n\n{help}\n\n{''.join(bullets)}"


if __name__ == "__main__":
    print(reference(), end="")
