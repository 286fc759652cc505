"""Finds the roll in text that is pasted from a dice bot or a virtual tabletop: `/r 1d20+3`."""

import re

from ledger.core.refusals import Refusal

PREFIX = r"[/!.$?]"
PUBLIC_COMMANDS = r"r|roll|dice|pr|publicroll"
PRIVATE_COMMANDS = r"gr|gmr|gmroll|br|broll|blindroll|sr|selfroll|secretroll|privateroll|rh"
REPEATING_COMMANDS = r"rr|rrr|multiroll|iterroll"
# The dice may follow the command with no space, as in !rd20.
END_OF_COMMAND = r"(?=d[\d%]|[^a-z]|$)"
COMMAND = (
    rf"(?i){PREFIX}"
    rf"(?:(?P<private>{PRIVATE_COMMANDS})|(?P<repeating>{REPEATING_COMMANDS})|{PUBLIC_COMMANDS})"
    rf"{END_OF_COMMAND}"
    # A slash command that is copied from Discord includes the name of its option.
    r"(?:\s+(?:dice|expression|roll|input|message|notation):)?"
    # Some bots take the dice straight after the prefix, as in !1d20.
    r"|[/!](?=\d*d[\d%])"
)
# A roll in double square brackets, such as [[2d6]].
INLINE_ROLL = r"(?s)(\s*)\[\[(.*)\]\]"


def is_bot_command(word: str) -> bool:
    """Return whether a line that starts with this word is a roll that was written for a bot."""
    if word.startswith("[["):
        return True
    # Fast path: most lines start with a letter, and this avoids compiling the pattern for them.
    if word[:1].isalpha():
        return False
    return re.match(COMMAND, word) is not None


def without_bot_command(text: str) -> str:
    """Replace a bot's command and brackets with spaces, so that the roll keeps its position.

    A command for a hidden roll, or for several rolls, is refused.
    """
    if not is_bot_command(text.lstrip()):
        return text
    text = re.sub(INLINE_ROLL, r"\1  \2  ", text, count=1)
    indent = len(text) - len(text.lstrip())
    command = re.compile(COMMAND).match(text, indent)
    # A command with nothing after it is left in place, for the parser to refuse.
    if command is None or command.end() == len(text.rstrip()):
        return text
    command_name = command[0].split()[0]
    if command["private"]:
        raise Refusal(
            f"{command_name} asks for a hidden roll, and this one would be public.",
            "Give the dice alone. The GM can hide a roll, as in: dice 1d20+3 --secret",
        )
    if command["repeating"]:
        raise Refusal(
            f"{command_name} asks for several rolls, but the ledger makes one at a time.",
            "Give the dice alone, once for each roll.",
        )
    return " " * command.end() + text[command.end() :]
