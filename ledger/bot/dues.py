"""What play is waiting for, as buttons. A button names all that it needs, so none is stored."""

from typing import Any, NamedTuple

from ledger.bot.binding import Seat
from ledger.campaign import Campaign, History
from ledger.core.advice import Suggest
from ledger.core.envelope import digest
from ledger.core.refusals import Refusal
from ledger.core.usage import PLAYERS, Field
from ledger.core.vocabulary import tag_of
from ledger.kit.catalogue import Verb
from ledger.kit.completion import choices

# Play does not wait for these, but they are on offer only just after what they answer.
ANSWERS = ("armor",)
GM = 0


class Due(NamedTuple):
    owner: int  # the entry that added a character, or GM
    label: str
    suggest: Suggest

    @property
    def key(self) -> str:
        named = f"{tag_of(self.suggest.command)} {sorted(self.suggest.given.items())}"
        return f"{self.owner}:{digest(named.encode())[:12]}"

    @property
    def verb(self) -> Verb:
        return Verb(self.suggest.command, self.suggest.command.usage)

    @property
    def questions(self) -> list[tuple[Field, list[str]]]:
        """What is still to be said, each with its choices, if it has a list of them."""
        fields, given = self.verb.fields, self.suggest.given
        return [
            (fields[name], [] if value is ... else list(map(str, value)))
            for name, value in self.suggest.fields.items()
            if name not in given and name in fields and value != []
        ]


def dues(history: History) -> list[Due]:
    """From the players' history, since the whole channel sees them."""
    game, table = history.game, history.table()
    owed = [each for owed in game.panel(table).owed for each in owed.options]
    found = []
    for name, character in table.characters.items():
        commands = {each.command for each in owed if _is_for(each, name, table)}
        found += [
            Due(character.joined, f"{name}: {offer.label}", offer.suggest)
            for offer in game.offers(table, name)
            if offer.suggest.command in commands or tag_of(offer.suggest.command) in ANSWERS
        ]
    offered = {each.suggest.command for each in found}
    for suggest in owed:
        usage, (name, *_) = suggest.command.usage, [*_named(suggest), ""]
        character = table.characters.get(name) if usage.by == PLAYERS else None
        if suggest.command not in offered or (name and not character):
            words = suggest.why or Verb(suggest.command, usage).name.capitalize()
            owner, lead = (character.joined, name) if character else (GM, "GM")
            found.append(Due(owner, f"{lead}: {words}", suggest))
    return list({each.key: _with_choices(history, table, each) for each in found}.values())


def _with_choices(history: History, table: Any, due: Due) -> Due:
    """A name that is still to be given is picked from a list, where the table has one."""
    who = next((name for name, x in table.characters.items() if x.joined == due.owner), None)
    lists: dict[str, Any] = {
        field.name: list(names)
        for field, listed in due.questions
        if not listed
        and field.kind in ("text", "many")
        and (field.named or field.choices)
        and (names := choices(history.game, table, field, who))
    }
    # Advice for a terminal may list a placeholder among its choices, so that one has to be typed.
    lists |= {field.name: ... for field, listed in due.questions if "NAMES" in listed}
    return due._replace(suggest=Suggest(due.suggest.command, **due.suggest.fields | lists))


def pressed(campaign: Campaign, seat: Seat, key: str) -> Due:
    """The GM presses for a character that nobody plays."""
    owner = seat.binding.player_of(int(key.partition(":")[0])) or seat.binding.gm
    if seat.member != owner:
        raise Refusal("that button is someone else's.")
    for due in dues(campaign.for_players().history()):
        if due.key == key:
            return due
    raise Refusal("that is no longer owed.")


def _named(suggest: Suggest) -> list[str]:
    named = suggest.fields.get("by") or suggest.fields.get("who")
    return named if isinstance(named, list) else [named] if isinstance(named, str) else []


def _is_for(suggest: Suggest, name: str, table: Any) -> bool:
    return name in (_named(suggest) or table.characters)
