"""Reads the line of a `/do`. Only the game's commands are accepted, and none opens a file."""

import re
from difflib import get_close_matches

from ledger import command_index
from ledger.bot.binding import MemberSeat
from ledger.core.refusals import BadUsage
from ledger.core.text import listed, shortened
from ledger.dice.pasted import is_bot_command
from ledger.kit.catalogue import Verb
from ledger.kit.completion import choices
from ledger.kit.forms import is_own_name
from ledger.kit.lines import Parsed
from ledger.kit.split import split
from ledger.mechanics.names import abbreviation_matches, close_to, prefix_matches, same_as

MOST_NEAR_NAMES = 3
LONGEST_COMPARED = 100
# Discord writes a member who is picked in a text option as <@id>.
SEATING = re.compile(r"(?is)/?(?:seat\s+<@!?(\d{1,20})>\s*(\S.*)|unseat\s+<@!?(\d{1,20})>)")


def words_of(line: str) -> list[str]:
    """Split a line, which may have been pasted with a slash before it."""
    return split(line.strip().removeprefix("/"))


def seating_in(line: str) -> tuple[int, str | None] | None:
    """Return the member and any character of a `seat` or `unseat`, for a GM who lacks `/gm`."""
    if found := SEATING.fullmatch(line.strip()):
        return int(found[1] or found[3]), found[2]
    if line.lower().split()[:1] in (["seat"], ["unseat"]):
        raise BadUsage("that needs a member, picked with @.", "For example: seat @Sam Mira")
    return None


def command_in(seat: MemberSeat, line: str) -> Parsed:
    """Parse a line that makes an entry. A player may leave out their own name."""
    words = words_of(line)
    first = words[0] if words else ""
    if not (seat.view.game.catalogue.family(first) or is_bot_command(first)):
        raise _unknown_command(seat, first)
    return seat.view.parse(_with_own_name(seat, words))


def _unknown_command(seat: MemberSeat, word: str) -> BadUsage:
    verbs = command_index.verbs_for(seat.view.game, players=bool(seat.who))
    known = {verb.name.split()[0] for verb in verbs}
    near = get_close_matches(word[:LONGEST_COMPARED].lower(), known, MOST_NEAR_NAMES, 0.7)
    hint = f"Did you mean {listed(near, 'or')}?" if near else "/do help lists them."
    return BadUsage(f"{shortened(word)!r} is not a command here.", hint)


def _with_own_name(seat: MemberSeat, words: list[str]) -> list[str]:
    """Put a player's name in its place in a line, unless the line names someone there."""
    for verb in seat.view.game.catalogue.family(words[0]) if seat.who else ():
        field = verb.fields.get("who")
        places = [place.field for place in verb.places]
        if not (field and field in places and is_own_name(verb, field)):
            continue
        position = places.index(field) + 1
        before, after = words[:position], words[position:]
        if before[1:] and not prefix_matches(before[1], command_index.second_words(verb)):
            continue
        # In `assist bram`, the only name is the ally's.
        takes_an_ally = any(other and other.named == "character" for other in places[position:])
        lacks_a_name = takes_an_ally and len(command_index.positional_words([verb], after)) == 1
        if lacks_a_name or not (after and _is_a_name(seat, verb, after[0].partition(",")[0])):
            return [*before, seat.who or "", *after]
        break
    return words


def _is_a_name(seat: MemberSeat, verb: Verb, word: str) -> bool:
    """Return whether a word names someone, or else a resource of the whole table, such as Fear.

    A misspelled name counts, so that the rules refuse it and it is not read as other words.
    """
    game, table = seat.view.game, seat.view.history().table()
    panel = game.panel(table)
    names = [card.name for card in (*panel.party, *panel.foes)]
    names += choices(game, table, verb, verb.fields["who"], None)
    pools = [reading.label for reading in panel.readings]
    return bool(abbreviation_matches(word, names) or close_to(word, names) or same_as(word, pools))
