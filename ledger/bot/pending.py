"""What play is waiting for, as buttons. A button names all that it needs, so none is stored."""

from typing import Any, NamedTuple

from ledger.bot.binding import MemberSeat
from ledger.campaign import Campaign, History
from ledger.core.envelope import digest
from ledger.core.hints import Suggest
from ledger.core.refusals import Refusal
from ledger.core.usage import PLAYERS, Field
from ledger.core.vocabulary import tag_of
from ledger.kit.catalogue import Verb, verb_of
from ledger.kit.completion import choices
from ledger.mechanics.presence import Back
from projections.feed import cued
from projections.requests import open_requests

GM = 0
# Discord allows a button's name 100 characters.
IDENTITY_DIGITS = 16


class Due(NamedTuple):
    owner: int  # the entry that added a character, or GM
    label: str
    suggest: Suggest
    # A button outlasts the file, and in another copy its owner's number may be someone else's.
    owner_identity: str = ""

    @property
    def key(self) -> str:
        named = f"{tag_of(self.suggest.command)} {sorted(self.suggest.given.items())}"
        return f"{self.owner_identity}:{digest(named.encode())[:12]}"

    @property
    def verb(self) -> Verb:
        return verb_of(self.suggest.command)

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
    found = [
        Due(character.joined, f"{name}: {offer.label}", offer.suggest)
        for name, character in table.characters.items()
        for offer in game.offers(table, name)
        # Whoever is away may come back, but play does not wait for that.
        if offer.place == "due" and offer.suggest.command is not Back
        if offer.cue is None or cued(history, name, offer.cue)
    ]
    offered = {each.suggest.command for each in found}
    for suggest in (each for owed in game.panel(table).owed for each in owed.options):
        verb = verb_of(suggest.command)
        name = suggest.given.get("by") or suggest.given.get("who")
        character = table.characters.get(name) if verb.usage.by == PLAYERS else None
        is_nobodys = not name and "who" in verb.fields and verb.fields["who"].named == "character"
        if not is_nobodys and (suggest.command not in offered or (name and not character)):
            owner, lead = (character.joined, name) if character else (GM, "GM")
            found.append(Due(owner, f"{lead}: {suggest.why or verb.name.capitalize()}", suggest))
    found += (
        Due(GM, f"GM: {verb_of(answer.command).name.capitalize()} #{request.entry}", answer)
        for request in open_requests(history)
        for answer in request.owed.options
    )
    found = [due._replace(owner_identity=_identity(history, due.owner)) for due in found]
    return list({each.key: _with_choices(history, table, each) for each in found}.values())


def _identity(history: History, owner: int) -> str:
    return "gm" if owner == GM else history.entry(owner).identity[:IDENTITY_DIGITS]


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


def pressed(campaign: Campaign, seat: MemberSeat, key: str) -> Due:
    """The GM presses for a character that nobody plays."""
    for due in dues(campaign.for_players().history()):
        if due.key == key:
            if seat.member != (seat.binding.player_of(due.owner) or seat.binding.gm):
                raise Refusal("that button is someone else's.")
            return due
    raise Refusal("that is no longer owed.")
