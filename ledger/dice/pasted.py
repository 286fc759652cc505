"""What surrounds a roll that is pasted from a dice bot or a virtual tabletop, as in `/r 1d20+3`."""

import re

from ledger.core.refusals import Refusal

PREFIX = r"[/!.$?]"
OPEN = r"r|roll|dice|pr|publicroll"
PRIVATE = r"gr|gmr|gmroll|br|broll|blindroll|sr|selfroll|secretroll|privateroll|rh"
REPEATED = r"rr|rrr|multiroll|iterroll"
# The dice may follow with no space, as in !rd20.
WORD_ENDS = r"(?=d[\d%]|[^a-z]|$)"
COMMAND = (
    rf"(?i){PREFIX}(?:(?P<private>{PRIVATE})|(?P<repeated>{REPEATED})|{OPEN}){WORD_ENDS}"
    # Discord puts the name of the option into a slash command that is copied.
    r"(?:\s+(?:dice|expression|roll|input|message|notation):)?"
    r"|[/!](?=\d*d[\d%])"
)
INLINE = r"(?s)(\s*)\[\[(.*)\]\]"


def is_bot_command(word: str) -> bool:
    """Whether a line that starts with this word is a roll as a dice bot takes it."""
    return word.startswith("[[") or (not word[:1].isalpha() and bool(re.match(COMMAND, word)))


def unwrapped(text: str) -> str:
    """The roll, with spaces where the bot's own marks were, so that each place stays the same."""
    if not is_bot_command(text.lstrip()):
        return text
    text = re.sub(INLINE, r"\1  \2  ", text, count=1)
    command = re.compile(COMMAND).match(text, len(text) - len(text.lstrip()))
    if command is None or command.end() == len(text.rstrip()):
        return text
    if command["private"]:
        raise Refusal(
            f"{command[0].split()[0]} asks for a hidden roll, and this one would be public.",
            "Give the dice alone. The GM can hide a roll, as in: dice 1d20+3 --secret",
        )
    if command["repeated"]:
        raise Refusal(
            f"{command[0].split()[0]} asks for several rolls, and an entry is one.",
            "Give the dice alone, once for each roll.",
        )
    return " " * command.end() + text[command.end() :]
