"""Takes `-c FILE` out of a command line, wherever it stands.

This is done before any other parsing, because the campaign's game decides which commands exist.
"""

from collections.abc import Sequence

from ledger.core.refusals import BadUsage

FLAGS = ("-c", "--campaign")
# The word after one of these is free text, so it is kept even if it is "-c".
TEXT_OPTIONS = ("--note", "-n", "--id")


def split_off_campaign(words: Sequence[str]) -> tuple[str | None, list[str]]:
    """Return the campaign that `-c` names, if any, and the rest of the words."""
    # This quick test covers "--campaign" too. It saves time on each line of a long script.
    if "-c" not in " ".join(words):
        return None, list(words)
    locations: list[str] = []
    rest: list[str] = []
    remaining = iter(words)
    for word in remaining:
        flag, equals, value = word.partition("=")
        is_free_text = bool(rest) and rest[-1] in TEXT_OPTIONS
        if word == "--":
            rest += [word, *remaining]
        elif flag in FLAGS and not is_free_text:
            locations.append(value if equals else next(remaining, ""))
        else:
            rest.append(word)
    if len(locations) > 1 or "" in locations:
        raise BadUsage(
            "-c needs a campaign's file or URL, and can be given only once.",
            "ledger -c FILE COMMAND",
        )
    return (locations[0] if locations else None), rest
