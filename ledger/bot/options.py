"""Turns a slash command's options into a command.

Here a `path` is the words that start a line, and the options go by their flags on that line.
"""

from collections.abc import Mapping, Sequence
from typing import Any

from ledger.bot import everyday
from ledger.bot.binding import MemberSeat
from ledger.core.refusals import BadUsage
from ledger.kit.catalogue import Verb
from ledger.kit.forms import FormValues, from_form
from ledger.kit.lines import Parsed


def verb_for(seat: MemberSeat, path: Sequence[str]) -> Verb:
    """Return the `Verb` (a command's syntax) for `path`: a name, and then any subcommand."""
    family = seat.view.game.catalogue.family(path[0])
    verb = everyday.leaves(family).get("".join(path[1:]))
    if verb is None:
        raise BadUsage(f"{' '.join(path)} is for another game than this channel's.")
    return verb


def command(seat: MemberSeat, path: Sequence[str], filled: Mapping[str, Any]) -> Parsed:
    """Build the command that a slash command gives. `filled` has its options' values."""
    verb = verb_for(seat, path)
    values = form_values(verb, path, filled)
    return from_form(verb, values, seat.view.game.catalogue, seat.view, seat.who)


def form_values(verb: Verb, path: Sequence[str], filled: Mapping[str, Any]) -> FormValues:
    """Return a slash command's options by the names of their fields."""
    fields = everyday.fields_by_flag(verb)
    if unknown := filled.keys() - fields.keys():
        raise BadUsage(f"{min(unknown)} is for another game than this channel's.", "Leave it out.")
    values = {fields[option].name: [str(value)] for option, value in filled.items()}
    # The subcommand may itself be the value of a field, as in `/gm rest short`.
    for index in verb.fixed_places:
        if field := verb.places[index].field:
            values[field.name] = [path[1]]
    return values
