"""Separates a line's options, such as `--vs 14`, from its positional words."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from ledger.core.refusals import BadUsage
from ledger.core.text import listed, shortened
from ledger.core.usage import Field
from ledger.kit.catalogue import Verb, flags_of, normalized
from ledger.kit.secret_flag import as_option, stray_secret

# This matches neither a negative number nor a sentence that happens to start with a dash.
OPTION = re.compile(r"-(?!\d)[^\s=]+(=.*)?", re.DOTALL)
# This matches the faces "9, 4" and "9 4", but not "9,4 41", which ends in an entry's number.
SPACED_FACES = re.compile(r"[\d ]+|[\d, ]+(, [\d,]+| ,[\d,]*)")
MOST_COMMANDS_NAMED = 6


class Arguments(NamedTuple):
    positional: list[str]
    options: list[tuple[str, str]]  # Each is a flag and its value, or "" if it takes none.
    unfinished: str = ""  # The line's last flag, if its value has not been typed yet.

    def require_finished(self) -> None:
        if self.unfinished:
            raise BadUsage(f"{self.unfinished} needs a value.")


def separate_options(
    words: Sequence[str],
    flags: Mapping[str, Field],
    other_verbs: Iterable[Verb] = (),
    *,
    keep_unknown: bool = False,
) -> Arguments:
    """Sort words into options and positional words.

    An unknown option is refused, and the refusal names those of `other_verbs` that have it. With
    `keep_unknown` it is kept as a positional word instead.
    """
    positional: list[str] = []
    options: list[tuple[str, str]] = []
    stack = list(reversed(words))
    while stack:
        word = stack.pop()
        if word.isalnum():  # Most words are, and none of the checks below applies to them.
            positional.append(word)
            continue
        field = flags.get(word)
        if field and field.takes_a_value and stack:  # The usual option: `--vs 14`, spelled exactly.
            options.append((word, _pop_value(field, stack)))
            continue
        word = as_option(word)
        if word == "--":
            if stack and stack[-1].lower() == "secret":
                raise stray_secret("split by a space")
            positional += reversed(stack)
            break
        if not (word.startswith("-") and OPTION.fullmatch(word)):
            positional.append(word)
            continue
        is_long = word.startswith("--")
        flag, value = _split_option(word)
        field = flags.get(flag)
        if field is None:
            if not keep_unknown:
                raise _unknown_option(flag if is_long else word, flags, other_verbs)
            positional.append(word)
            continue
        if field.takes_a_value and value is None:
            if not stack:
                return Arguments(positional, options, unfinished=flag)
            value = _pop_value(field, stack)
        elif not field.takes_a_value and value is not None:
            # Short flags may share a dash, as in -aa, so the rest has to start with another one.
            if is_long or f"-{value[0].lower()}" not in flags:
                raise _unknown_option(word, flags, other_verbs)
            stack.append(f"-{value}")
            value = None
        options.append((flag, value or ""))
    return Arguments(positional, options)


def _split_option(word: str) -> tuple[str, str | None]:
    """Split `--vs=14` or `-m2` into its flag and its value, which is None if there is none."""
    if word.startswith("--"):
        flag, equals, value = word.partition("=")
        return normalized(flag), value if equals else None
    return normalized(word[:2]), word[2:] or None


def _pop_value(field: Field, stack: list[str]) -> str:
    """Take an option's value from the words that follow it. Faces may be several words."""
    value = stack.pop()
    if field.name == "dice":
        while stack and SPACED_FACES.fullmatch(f"{value} {stack[-1]}"):
            value += f" {stack.pop()}"
    return value


def _unknown_option(flag: str, flags: Mapping[str, Field], other_verbs: Iterable[Verb]) -> BadUsage:
    from difflib import get_close_matches

    if similar := get_close_matches(flag, flags, n=1, cutoff=0.7):
        return BadUsage(f"No such option {shortened(flag)!r}. Did you mean {similar[0]!r}?")
    # A one-letter flag means different things to different commands, so none is named for it.
    owners = [verb.name for verb in other_verbs if len(flag) > 2 and flag in flags_of(verb)]
    if owners:
        named = listed(owners[:MOST_COMMANDS_NAMED])
        return BadUsage(f"No such option {flag!r} here. It goes with {named}.")
    return BadUsage(f"No such option {shortened(flag)!r}.")
