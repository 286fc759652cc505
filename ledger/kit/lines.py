"""Parses a typed line into a command, for the terminal, scripts, the page and the bot.

`struct_from_line` works for any struct that has a `usage`. `parse` and `build` add what is special
to commands that make an entry: dice, a note, a retry id, and the command inside a `correct`.

A `Verb` describes one command's fields and syntax. A *family* is the verbs that share a first word,
such as `countdown add` and `countdown tick`. A *shorthand* is a command's own parser for its
positional words.
"""

import re
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from ledger.core.hints import Terminal
from ledger.core.refusals import BadUsage
from ledger.core.text import listed, shortened
from ledger.core.usage import COMMAND, Given, Lookup
from ledger.core.vocabulary import Command
from ledger.dice.pasted import is_bot_command
from ledger.kit.catalogue import Catalogue, Common, Verb, flags_of, normalized
from ledger.kit.fields import read_struct
from ledger.kit.option_parsing import Arguments, separate_options
from ledger.kit.secret_flag import require_no_stray_secret
from ledger.kit.split import split
from ledger.mechanics.names import prefix_matches


class Parsed(NamedTuple):
    """A command, with the options that were given beside it."""

    command: Command
    dice: tuple[int, ...] | None = None
    note: str = ""
    id: str = ""
    instead: "Parsed | None" = None  # For `correct`: the command that should have been given.
    dry_run: bool = False
    json: bool = False
    players: bool = False
    change: tuple[str, ...] | None = None  # For `correct`: the words that say only what differs.


class HelpAsked(BadUsage):
    """The line has `--help`. A front end that shows no help can report this as a refusal."""

    def __init__(self, verbs: Sequence[Verb]) -> None:
        summary = verbs[0].help.partition("\n\n")[0]
        super().__init__(summary, *(verb.usage.syntax for verb in verbs))
        self.verbs = verbs


def parse(catalogue: Catalogue, words: Sequence[str], lookup: Lookup) -> Parsed:
    """Parse the words of a whole line as a command that makes an entry."""
    if words and words[0] not in catalogue.families and is_bot_command(words[0]):
        words = ["dice", *words]
    family = catalogue.family(words[0]) if words else ()
    if not family:
        raise BadUsage(
            f"{shortened(' '.join(words))!r} is not a command that makes an entry.",
            f"Those start with {listed(catalogue.families, 'or')}.",
        )
    verb, given = _choose_verb_and_assign_words(
        family, words[1:], lookup, Common, catalogue.verbs.values()
    )
    try:
        return build(catalogue, verb, given, lookup)
    except BadUsage as error:
        raise _with_example(error, [verb]) from None


def struct_from_line(
    family: Sequence[Verb], words: Sequence[str], lookup: Lookup, common: Any
) -> tuple[Any, dict[str, Any]]:
    """Parse `words`, which is a line without its first word, as one of the verbs in `family`.

    `common` is a struct that declares the shared options. Return the verb's struct, and the values
    of those options. If `common` declares `help` and the line has that flag, raise `HelpAsked`.
    """
    verb, given = _choose_verb_and_assign_words(family, words, lookup, common)
    try:
        return read_struct(verb, given, common)
    except BadUsage as error:
        raise _with_example(error, [verb]) from None


def build(
    catalogue: Catalogue,
    verb: Verb,
    given: Given,
    lookup: Lookup,
    dice: tuple[int, ...] | None = None,
) -> Parsed:
    """Build a command from the words for each field. `dice` are faces that are parsed already."""
    command, options = read_struct(verb, given, Common)
    if "secret" not in given:
        # The line inside a `correct` is checked when it is parsed.
        require_no_stray_secret(
            [word for name in given if name != "instead" for word in given[name]]
        )
    if dice is not None:
        options["dice"] = dice
    if "instead" not in verb.fields:
        return Parsed(command, **options)
    if "instead" not in options and "dice" not in options:
        raise BadUsage(f"the command is missing from `{verb.usage.syntax}`.")
    words = split(options.pop("instead", ""))
    if words and catalogue.family(words[0]):
        replacement = _parse_replacement(catalogue, words, options.pop("dice", None), lookup)
        return Parsed(command, instead=replacement, **options)
    return Parsed(command, change=tuple(words), **options)


def by_word(family: Sequence[Verb]) -> dict[str, Verb]:
    """Return subcommand word -> verb for a family, as in "tick" -> `countdown tick`."""
    return {
        word: verb for verb in family for word in verb.places[verb.fixed_places[0]].shape.split("|")
    }


def matching_verbs(family: Sequence[Verb], positional: list[str]) -> Sequence[Verb]:
    """Return the verbs of a family that these positional words could mean."""
    if not family[0].fixed_places:
        return family
    index = family[0].fixed_places[0]
    if index >= len(positional):
        return ()
    verbs = by_word(family)
    return [verbs[word] for word in prefix_matches(positional[index], verbs)]


def run_shorthand(verb: Verb, positional: list[str], options: Given, lookup: Lookup) -> Given:
    """Return field name -> words: `options`, plus the shorthand's parse of `positional`."""
    assert verb.usage.shorthand
    # A shorthand may remove the options that it has used, so it gets a copy.
    given = {name: list(words) for name, words in options.items()}
    for name, word in list(verb.usage.shorthand(positional, given, lookup)):
        field = verb.fields.get(name) if name in given else None
        if field and not field.takes_a_value and not field.repeats:
            # A flag may be both typed and implied, as in `count mira arrows +2 --relative`.
            given[name] = [word]
        else:
            given.setdefault(name, []).append(word)
    return given


def _choose_verb_and_assign_words(
    family: Sequence[Verb],
    words: Sequence[str],
    lookup: Lookup,
    common: Any,
    other_verbs: Iterable[Verb] = (),
) -> tuple[Verb, Given]:
    """Choose the verb that a line means, and sort the line's words into that verb's fields."""
    flags = flags_of(*family, common=common)
    ends_in_a_command = family[0].usage.syntax.endswith(f"{COMMAND}...")
    try:
        arguments = separate_options(words, flags, other_verbs, keep_unknown=ends_in_a_command)
        _add_implied_word(family, arguments.positional)
        verbs = matching_verbs(family, arguments.positional)
        for flag, _ in arguments.options:
            if flags[flag].name == "help":
                raise HelpAsked(verbs or family)
        if len(verbs) != 1:
            raise _subcommand_error(family, arguments.positional)
    except BadUsage as error:
        raise _with_example(error, family) from None
    try:
        return verbs[0], _words_by_field(verbs[0], arguments, lookup, common)
    except BadUsage as error:
        raise _with_example(error, verbs) from None


def _add_implied_word(family: Sequence[Verb], positional: list[str]) -> None:
    """Put in a second word that may be left out, as `start` may from `rest [start] REST`."""
    for verb in family if len(family) > 1 and positional else ():
        if verb.fixed_places == [0] and verb.places[0].optional:
            word = verb.places[0].shape
            is_another = set(matching_verbs(family, positional)) - {verb}
            if not is_another and positional[0].lower() != word:
                positional.insert(0, word)


def _words_by_field(verb: Verb, arguments: Arguments, lookup: Lookup, common: Any) -> Given:
    arguments.require_finished()
    flags = flags_of(verb, common=common)
    given: Given = {}
    for flag, value in arguments.options:
        if flag not in flags:
            raise BadUsage(f"{flag} does not go with {verb.name}.")
        given.setdefault(flags[flag].name, []).append(value)
    remaining = arguments.positional
    if "," in "".join(remaining) and verb.takes_several("who"):
        remaining = _with_lists_joined(remaining)
    if verb.usage.shorthand:
        return run_shorthand(verb, remaining, given, lookup)
    for place in verb.places:
        count = len(remaining) if place.rest else 1
        words, remaining = remaining[:count], remaining[count:]
        if place.field and words:
            if place.shape == COMMAND:
                words = [_as_one_line(words)]
            elif not place.field.repeats:
                words = [" ".join(words)]
            given.setdefault(place.field.name, []).extend(words)
    if remaining:
        extra = shortened(" ".join(remaining))
        raise BadUsage(f"{extra!r} is more than {verb.usage.syntax} takes.")
    return given


def _with_lists_joined(words: list[str]) -> list[str]:
    """Join a list of names such as `mira, bram` into one word. Faces such as `9, 4` stay apart."""
    joined: list[str] = []
    for word in words:
        previous = joined[-1] if joined else ""
        has_comma_between = previous.endswith(",") or word.startswith(",")
        if has_comma_between and re.search(r"[^\d,]", previous):
            joined[-1] += word
        else:
            joined.append(word)
    return joined


def _as_one_line(words: list[str]) -> str:
    """Quote and join the words of a nested command, so that `split` gives the same words again."""
    first, *others = words
    # The first word may be a whole command in quotes, with more options after it.
    if others and not others[0].startswith(("-", "+")):
        first = in_double_quotes(first)
    return " ".join([first, *map(in_double_quotes, others)])


def in_double_quotes(word: str) -> str:
    escaped = re.sub(r'["\\]', r"\\\g<0>", word)
    return f'"{escaped}"'


def _parse_replacement(
    catalogue: Catalogue, words: list[str], dice: tuple[int, ...] | None, lookup: Lookup
) -> Parsed:
    """Parse the command inside a `correct`. `dice` are the faces that were given after it."""
    if normalized(words[0]) == "correct":
        raise BadUsage("`correct` is not a step of play. Give the command as it should have been.")
    replacement = parse(catalogue, words, lookup)
    if replacement.dry_run or replacement.json or replacement.players or replacement.id:
        raise BadUsage("--dry-run, --json, --players and --id go after the quotes.")
    if dice is None:
        return replacement
    if replacement.dice is not None:
        raise BadUsage("the faces are given twice, in the quotes and after them.")
    return replacement._replace(dice=dice)


def _subcommand_error(family: Sequence[Verb], positional: list[str]) -> BadUsage:
    index = family[0].fixed_places[0]
    opening = " ".join(family[0].usage.syntax.split()[: index + 1])
    typed = f", not {shortened(positional[index])!r}" if index < len(positional) else ""
    return BadUsage(f"{opening} takes {listed(by_word(family), 'or')}{typed}.")


def _with_example(error: BadUsage, verbs: Sequence[Verb]) -> BadUsage:
    """Return the error with an example line as its advice, unless it has advice already."""
    if error.advice:
        return error
    usage = verbs[0].usage
    name = verbs[0].name if len(verbs) == 1 else usage.syntax.split()[0]
    example = f"For example: ledger {usage.examples[0]}. See ledger {name} --help"
    return BadUsage(error.cause, Terminal(example))
