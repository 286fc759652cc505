"""Says what someone may have meant by a word that starts no command."""

from collections.abc import Iterable
from difflib import get_close_matches

from ledger.core.text import listed

LONGEST_COMPARED = 100
TO_REMOVE = (
    "To remove a character who was added by mistake, find the entry that added them in `log`, and "
    "`strike` it. To end their story, use `retire`. For anything else, say what it is first, as in "
    "`countdown remove`."
)
# People expect these to be commands, and the nearest spelling would only mislead them.
EXPECTED = {
    "remove": TO_REMOVE,
    "delete": TO_REMOVE,
    "rename": "To rename a character, use `set NAME --name NEW`.",
}


def with_a_suggestion(cause: str, word: str, commands: Iterable[str]) -> str:
    """Return `cause`, followed by the way to do what `word` asks, or else by similar commands."""
    if advice := EXPECTED.get(word.lower()):
        return f"{cause} {advice}"
    if similar := get_close_matches(word[:LONGEST_COMPARED], commands, n=2):
        return f"{cause} Did you mean {listed(similar, 'or')}?"
    return cause
