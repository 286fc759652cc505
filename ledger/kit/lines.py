"""Turns a typed line into a command. The terminal, scripts, the page and bots all use this."""

import re
from collections.abc import Iterable, Mapping, Sequence
from types import NoneType
from typing import Any, NamedTuple, get_args

from ledger.core.hints import Terminal
from ledger.core.refusals import BadUsage
from ledger.core.text import listed, shortened
from ledger.core.usage import COMMAND, FURTHER, Field, Lookup, fields_of
from ledger.core.vocabulary import Command
from ledger.dice.pasted import is_bot_command
from ledger.kit.catalogue import Catalogue, Common, Verb, flags_of, spelling
from ledger.kit.secret_flag import STRAY, as_option, stray_secret
from ledger.kit.split import split
from ledger.mechanics import values
from ledger.mechanics.names import candidates

Given = dict[str, list[str]]

# Not a negative number, nor text that happens to start with a dash.
OPTION = re.compile(r"-(?!\d)[^\s=]+(=.*)?", re.DOTALL)
# "9, 4" or "9 4", but not "9,4 41", which ends in an entry's number.
MORE_FACES = re.compile(r"[\d ]+|[\d, ]+(, [\d,]+| ,[\d,]*)")


class Parsed(NamedTuple):
    command: Command
    dice: tuple[int, ...] | None = None
    note: str = ""
    id: str = ""
    instead: "Parsed | None" = None
    dry_run: bool = False
    json: bool = False
    players: bool = False
    change: tuple[str, ...] | None = None  # for `correct`, in place of a whole command


class HelpAsked(BadUsage):
    def __init__(self, verbs: Sequence[Verb]) -> None:
        super().__init__(verbs[0].help.partition("\n\n")[0], *(each.usage.syntax for each in verbs))
        self.verbs = verbs


class Sorted(NamedTuple):
    """A line's words, sorted into options and the rest."""

    loose: list[str]
    options: list[tuple[str, str]]  # a flag, and its value
    waiting: str = ""  # a last flag that has no value yet


def parse(catalogue: Catalogue, words: Sequence[str], lookup: Lookup) -> Parsed:
    if words and is_bot_command(words[0]):
        words = ["dice", *words]
    verbs = catalogue.family(words[0]) if words else ()
    if not verbs:
        raise BadUsage(
            f"{shortened(' '.join(words))!r} is not a command that makes an entry.",
            f"Those start with {listed(catalogue.families, 'or')}.",
        )
    try:
        loose, options, waiting = sort(
            words[1:],
            flags_of(*verbs),
            catalogue,
            passing=verbs[0].usage.syntax.endswith(f"{COMMAND}..."),
        )
        chosen = choose(verbs, loose)
        if any(flags_of(*verbs)[flag].name == "help" for flag, _ in options):
            raise HelpAsked(chosen or verbs)
        if len(chosen) != 1:
            raise _unchosen(verbs, loose)
        verbs = chosen
        if waiting:
            raise BadUsage(f"{waiting} needs a value.")
        return build(catalogue, verbs[0], _given(verbs[0], loose, options, lookup), lookup)
    except BadUsage as error:
        if error.advice:
            raise
        first = verbs[0].usage
        see = f"See ledger {first.syntax.split()[0] if verbs[1:] else verbs[0].name} --help"
        raise BadUsage(
            error.cause, Terminal(f"For example: ledger {first.examples[0]}. {see}")
        ) from None


def sort(
    words: Sequence[str], flags: Mapping[str, Field], catalogue: Catalogue, *, passing: bool = False
) -> Sorted:
    """With `passing`, an option that is not known stays among the loose words."""
    loose: list[str] = []
    options: list[tuple[str, str]] = []
    left = list(words)[::-1]
    while left:
        word = as_option(left.pop())
        if word == "--":
            if left and left[-1].lower() == "secret":
                raise stray_secret("split by a space")
            return Sorted(loose + left[::-1], options)
        if word[:1] != "-" or not OPTION.fullmatch(word):
            loose.append(word)
            continue
        flag, joined, value = (
            word.partition("=") if word[1] == "-" else (word[:2], word[2:], word[2:])
        )
        field = flags.get(flag := spelling(flag))
        if field is None and passing:
            loose.append(word)
            continue
        if field is None:
            raise _unknown(flag if word[1] == "-" else word, flags, catalogue)
        if not field.takes_a_value and joined:
            if word[1] == "-" or f"-{value[0].lower()}" not in flags:
                raise _unknown(word, flags, catalogue)
            left.append(f"-{value}")
        elif field.takes_a_value and not joined:
            if not left:
                return Sorted(loose, options, flag)
            value = left.pop()
            while field.name == "dice" and left and MORE_FACES.fullmatch(f"{value} {left[-1]}"):
                value += f" {left.pop()}"
        options.append((flag, value))
    return Sorted(loose, options)


def choose(verbs: Sequence[Verb], loose: list[str]) -> Sequence[Verb]:
    """Those of a family that these words may mean."""
    if not verbs[0].plain:
        return verbs
    at, named = verbs[0].plain[0], by_word(verbs)
    return [named[each] for each in candidates(loose[at], named)] if loose[at:] else ()


def by_word(verbs: Sequence[Verb]) -> dict[str, Verb]:
    return {word: verb for verb in verbs for word in verb.places[verb.plain[0]].shape.split("|")}


def _given(verb: Verb, loose: list[str], options: list[tuple[str, str]], lookup: Lookup) -> Given:
    """The words for each field."""
    given: Given = {}
    for flag, value in options:
        if flag not in flags_of(verb):
            raise BadUsage(f"{flag} does not go with {verb.name}.")
        given.setdefault(flags_of(verb)[flag].name, []).append(value)
    if FURTHER["who"] in fields_of(verb.command):
        loose = _with_lists_joined(loose)
    if verb.usage.shorthand:
        for name, word in list(verb.usage.shorthand(loose, given, lookup)):
            given.setdefault(name, []).append(word)
        return given
    for _, field, _, rest in verb.places:
        taken, loose = (loose, []) if rest else (loose[:1], loose[1:])
        if field and field.shape == COMMAND and taken[1:]:
            # The first may be a command in quotes, which further options follow.
            first = taken[0] if taken[1].startswith(("-", "+")) else quoted_again(taken[0])
            taken = [" ".join([first, *map(quoted_again, taken[1:])])]
        if field and taken:
            given.setdefault(field.name, []).extend(taken if field.repeats else [" ".join(taken)])
    if loose:
        raise BadUsage(f"{shortened(' '.join(loose))!r} is more than {verb.usage.syntax} takes.")
    return given


def _with_lists_joined(loose: list[str]) -> list[str]:
    """`mira, bram` is one word, though `9, 4` is left for the faces."""
    joined: list[str] = []
    for word in loose:
        last = joined[-1] if joined else ""
        if (last.endswith(",") or (last and word.startswith(","))) and re.search(r"[^\d,]", last):
            joined[-1] += word
        else:
            joined.append(word)
    return joined


def build(catalogue: Catalogue, verb: Verb, given: Given, lookup: Lookup, **fixed: Any) -> Parsed:
    """A command from the words for each of its fields, as a line or a form gives them."""
    fields = verb.fields | fields_of(Common)
    read = {name: values.read(fields[name], words) for name, words in given.items()} | fixed
    if "secret" not in read:
        require_no_stray_secret(word for name in given if name != "instead" for word in given[name])
    if "instead" in fields and "dice" in read:
        read.setdefault("instead", "")
    own = fields_of(verb.command)
    for name, field in verb.fields.items():
        if name not in read and (name == "instead" or (name in own and field.required)):
            if NoneType not in get_args(field.hint):
                raise BadUsage(f"the {field.label} is missing from {verb.usage.syntax}.")
            read[name] = None
    command = verb.command(**{name: read.pop(name) for name in own if name in read})
    if "instead" in read:
        words = split(read.pop("instead"))
        if words and catalogue.family(words[0]):
            read["instead"] = _instead(catalogue, words, read.pop("dice", None), lookup)
        else:
            read["change"] = tuple(words)
    return Parsed(command, **read)


def require_no_stray_secret(words: Iterable[str]) -> None:
    for word in words:
        if ("-" in word or not word.isascii()) and (found := re.search(STRAY, word)):
            raise stray_secret(f"inside its text ({found[0].strip()})")


def _instead(
    catalogue: Catalogue, words: list[str], dice: tuple[int, ...] | None, lookup: Lookup
) -> Parsed:
    if spelling(words[0]) == "correct":
        raise BadUsage("`correct` is not a step of play. Give the command as it should have been.")
    step = parse(catalogue, words, lookup)
    if step.dry_run or step.json or step.players or step.id:
        raise BadUsage("--dry-run, --json, --players and --id go after the quotes.")
    if dice is not None and step.dice is not None:
        raise BadUsage("the faces are given twice, in the quotes and after them.")
    return step if dice is None else step._replace(dice=dice)


def quoted_again(word: str) -> str:
    return '"' + re.sub(r'["\\]', r"\\\g<0>", word) + '"'


def _unchosen(verbs: Sequence[Verb], loose: list[str]) -> BadUsage:
    at, first = verbs[0].plain[0], verbs[0].usage.syntax.split()
    typed = f", not {shortened(loose[at])!r}" if loose[at:] else ""
    return BadUsage(f"{' '.join(first[: at + 1])} takes {listed(by_word(verbs), 'or')}{typed}.")


def _unknown(flag: str, flags: Mapping[str, Field], catalogue: Catalogue) -> BadUsage:
    from difflib import get_close_matches

    others = [verb.name for verb in catalogue.verbs.values() if flag[2:] and flag in flags_of(verb)]
    close = get_close_matches(flag, flags, 1, 0.7)
    if others and not close:
        return BadUsage(f"No such option {flag!r} here. It goes with {listed(others[:6])}.")
    meant = f" Did you mean {close[0]!r}?" if close else ""
    return BadUsage(f"No such option {shortened(flag)!r}.{meant}")
