"""Separates a line's options, such as `--vs 14`, from its positional words.

A *flag* is an option's name, such as `--vs` or `-m`. A `Verb` describes one command's syntax.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from ledger.core.refusals import BadUsage
from ledger.core.text import listed, shortened
from ledger.core.usage import Field
from ledger.kit.catalogue import Verb, flags_of, normalized
from ledger.kit.secret_flag import as_option, stray_secret

# A word that is an option. Negative numbers, and text with a space before any "=", do not match.
OPTION = re.compile(r"-(?!\d)[^\s=]+(=.*)?", re.DOTALL)
# Dice faces typed with spaces: "9, 4" or "9 4". Not "9,4 41", where 41 is an entry's number.
SPACED_FACES = re.compile(r"[\d ]+|[\d, ]+(, [\d,]+| ,[\d,]*)")
MOST_COMMANDS_NAMED = 6


class Arguments(NamedTuple):
    positional: list[str]
    options: list[tuple[str, str]]  # (flag, value). The value is "" if the flag takes none.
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

    `flags` maps each known flag to its field. An unknown option raises `BadUsage`, which names any
    of `other_verbs` that accept it. With `keep_unknown`, it becomes a positional word instead.
    """
    positional: list[str] = []
    options: list[tuple[str, str]] = []
    stack = list(reversed(words))
    while stack:
        word = stack.pop()
        if word.isalnum():  # Fast path: an alphanumeric word cannot be an option.
            positional.append(word)
            continue
        field = flags.get(word)
        if field and field.takes_a_value and stack:  # Fast path: an exact flag, as in `--vs 14`.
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
                raise _unknown_option_error(flag if is_long else word, flags, other_verbs)
            positional.append(word)
            continue
        if field.takes_a_value and value is None:
            if not stack:
                return Arguments(positional, options, unfinished=flag)
            value = _pop_value(field, stack)
        elif not field.takes_a_value and value is not None:
            # In combined short flags, such as -aa, `value` must start with another short flag.
            if is_long or f"-{value[0].lower()}" not in flags:
                raise _unknown_option_error(word, flags, other_verbs)
            stack.append(f"-{value}")
            value = None
        options.append((flag, value or ""))
    return Arguments(positional, options)


def _split_option(word: str) -> tuple[str, str | None]:
    """Split `--vs=14` or `-m2` into (flag, value). With no attached value, return (flag, None)."""
    if word.startswith("--"):
        flag, equals, value = word.partition("=")
        return normalized(flag), value if equals else None
    return normalized(word[:2]), word[2:] or None


def _pop_value(field: Field, stack: list[str]) -> str:
    """Pop an option's value off `stack`. Dice faces, as in `--dice 9 4`, may span several words."""
    value = stack.pop()
    if field.name == "dice":
        while stack and SPACED_FACES.fullmatch(f"{value} {stack[-1]}"):
            value += f" {stack.pop()}"
    return value


def _unknown_option_error(
    flag: str, flags: Mapping[str, Field], other_verbs: Iterable[Verb]
) -> BadUsage:
    from difflib import get_close_matches

    if similar := get_close_matches(flag, flags, n=1, cutoff=0.7):
        return BadUsage(f"No such option {shortened(flag)!r}. Did you mean {similar[0]!r}?")
    # Suggest no other command for a one-letter flag, since its meaning differs between commands.
    owners = [verb.name for verb in other_verbs if len(flag) > 2 and flag in flags_of(verb)]
    if owners:
        named = listed(owners[:MOST_COMMANDS_NAMED])
        return BadUsage(f"No such option {flag!r} here. It goes with {named}.")
    return BadUsage(f"No such option {shortened(flag)!r}.")
