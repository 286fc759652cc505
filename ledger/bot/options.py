"""Turns a slash command's options into a command, and suggests names while they are typed."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from ledger import command_index, completion
from ledger.bot import slash_commands
from ledger.bot.binding import MemberSeat
from ledger.bot.markup import utf16_length
from ledger.core.refusals import BadUsage, Refusal
from ledger.core.text import quoted
from ledger.kit.catalogue import Verb
from ledger.kit.completion import choices
from ledger.kit.forms import FormValues, as_item, from_form
from ledger.kit.lines import Parsed
from ledger.kit.split import split
from ledger.mechanics.names import fold

# These limits are Discord's.
MOST_CHOICES = 25
LONGEST_CHOICE = 100


def verb_for(seat: MemberSeat, path: Sequence[str]) -> Verb:
    """Return the `Verb` (a command's syntax) for `path`: a name, and then any subcommand."""
    family = seat.view.game.catalogue.family(path[0])
    verb = slash_commands.leaves(family).get("".join(path[1:]))
    if verb is None:
        raise BadUsage(f"/{' '.join(path)} is for another game than this channel's.")
    return verb


def command(seat: MemberSeat, path: Sequence[str], filled: Mapping[str, Any]) -> Parsed:
    """Build the command that a slash command gives. `filled` has its options' values by name."""
    verb = verb_for(seat, path)
    values = form_values(verb, path, filled)
    return from_form(verb, values, seat.view.game.catalogue, seat.view, seat.who)


def words_of(line: str) -> list[str]:
    """Split the line of a `/do`, which may have been pasted with a slash before it."""
    return split(line.strip().removeprefix("/"))


def form_values(verb: Verb, path: Sequence[str], filled: Mapping[str, Any]) -> FormValues:
    """Return a slash command's options by the names of their fields."""
    fields = slash_commands.options_of(verb)
    if unknown := filled.keys() - fields.keys():
        raise BadUsage(f"{min(unknown)} is for another game than this channel's.", "Leave it out.")
    values = {fields[option].name: [str(value)] for option, value in filled.items()}
    # The subcommand may itself be the value of a field, as in `/rest short`.
    for index in verb.fixed_places:
        if field := verb.places[index].field:
            values[field.name] = [path[1]]
    return values


def names(
    seat: MemberSeat, path: Sequence[str], filled: Mapping[str, Any], option: str
) -> list[str]:
    """Return suggestions for the option that is being typed.

    They come from the seat's own view of the campaign, so they give away no secret.
    """
    view = seat.view
    table = view.history().table()
    typed = str(filled[option])
    if option == "line":
        return _completed_lines(seat, typed)
    if query := command_index.find(view.game, path):
        field = slash_commands.options_of(query).get(option)
        others = [str(value) for name, value in filled.items() if name != option]
        if field and command_index.is_query(query):
            return fitting(completion.choices(view, query, field, others), typed)
    if not view.game.catalogue.family(path[0]):
        return fitting(table.characters, typed)
    verb = verb_for(seat, path)
    field = slash_commands.options_of(verb).get(option)
    if field is None:
        return []
    actor = None if field.name == "who" else _actor(seat, verb, filled)
    known = choices(view.game, table, verb, field, actor, view.library())
    items = [as_item(field, name) for name in known]
    if "," in typed and (field.repeats or verb.takes_several(field.name)):
        earlier_items, _, last_item = typed.rpartition(",")
        return fitting(items, last_item, prefix=f"{earlier_items}, ".lstrip())
    return fitting(items, typed)


def fitting(names: Iterable[str], typed: str, prefix: str = "") -> list[str]:
    """Return the names that start with what was typed, and then those that only contain it.

    `prefix` goes before each. The result is cut down to Discord's limits.
    """
    wanted = fold(typed)
    matches = [name for name in dict.fromkeys(names) if name and wanted in fold(name)]
    matches.sort(key=lambda name: not fold(name).startswith(wanted))
    suggestions = [prefix + name for name in matches]
    return [text for text in suggestions if utf16_length(text) <= LONGEST_CHOICE][:MOST_CHOICES]


def _actor(seat: MemberSeat, verb: Verb, filled: Mapping[str, Any]) -> str | None:
    """Return the acting character, whose sheet supplies the names to suggest."""
    actor_option = "by" if "by" in verb.fields else "who"
    return filled.get(actor_option) or seat.who


def _completed_lines(seat: MemberSeat, typed: str) -> list[str]:
    """Return a half-typed line with each way to complete its last word."""
    earlier_words, space, last_word = typed.rpartition(" ")
    try:
        words = _next_words(seat, split(earlier_words))
    except Refusal:
        words = []
    # Enter picks the first suggestion, so the unchanged line has to come first.
    unchanged = fitting([typed.strip()], "")
    completed = fitting(words, last_word, prefix=earlier_words + space)
    return list(dict.fromkeys([*unchanged, *completed]))[:MOST_CHOICES]


def _next_words(seat: MemberSeat, words: list[str]) -> list[str]:
    if not words:
        verbs = command_index.verbs_for(seat.view.game, players=bool(seat.who))
        return [verb.name.split()[0] for verb in verbs]
    return list(map(quoted, completion.next_words(seat.view, words)))
