"""Domain cards: a character has up to five in their loadout, and the rest in their vault."""

from msgspec.structs import replace

from ledger.games.daggerheart.character import Character, DomainCard
from ledger.games.daggerheart.commands import (
    AddCard,
    InterruptRest,
    RemoveCard,
    SwapCard,
    VaultCard,
)
from ledger.games.daggerheart.commands.advancement import AdvanceCard
from ledger.games.daggerheart.events import features as events
from ledger.games.daggerheart.events.tracks import StressMarked
from ledger.games.daggerheart.rules.guards import (
    require_active_or_resting,
    require_living,
    suggest_sync,
)
from ledger.games.daggerheart.stat_blocks import PrintedCard
from ledger.games.daggerheart.state import Rest, Table
from ledger.kit import (
    Events,
    Fix,
    Refusal,
    Step,
    Suggest,
    Turn,
    counted,
    decides,
    listed,
    require_new,
)


@decides(AddCard)
def add(turn: Turn[Table], command: AddCard) -> Events:
    return gain_card(turn, command)


def gain_card(turn: Turn[Table], command: AddCard | AdvanceCard) -> Events:
    """Give a new card. It enters the loadout for free, if that has room or another card leaves."""
    who = command.who
    character = require_living(turn.table, who)
    require_new(command.name, character.cards, "card")
    printed = command.printed or PrintedCard(recall=0)
    card = DomainCard(command.recall or 0, domain=printed.domain, mechanics=printed.mechanics)
    if command.outgoing:
        _require_in_loadout(character, command.outgoing)
    has_room = character.loadout_room > 0 or command.outgoing
    is_vaulted = card.place == "vault" if card.place else not has_room
    yield events.CardAdded(who, command.name, replace(card, vaulted=is_vaulted))
    if command.outgoing:
        yield events.CardVaulted(who, command.outgoing)


@decides(RemoveCard)
def remove(turn: Turn[Table], command: RemoveCard) -> Events:
    yield events.CardRemoved(command.who, command.card)


@decides(VaultCard)
def vault(turn: Turn[Table], command: VaultCard) -> Events:
    _require_in_loadout(require_living(turn.table, command.who), command.card)
    yield events.CardVaulted(command.who, command.card)


@decides(SwapCard)
def swap(turn: Turn[Table], command: SwapCard) -> Events:
    """Recall a card from the vault. Outside a rest, that marks its recall cost in Stress."""
    who = command.who
    incoming = command.incoming
    outgoing = command.outgoing
    character = require_active_or_resting(turn.table, who)
    if not character.cards[incoming].vaulted:
        raise Refusal(f"{incoming} is in {who}'s loadout already.", "Name the incoming card first.")
    if character.cards[incoming].place:
        raise Refusal(f"{incoming} is in the vault for good.", "Its bonus counts from there.")
    if outgoing:
        _require_in_loadout(character, outgoing)
    elif character.loadout_room <= 0:
        raise Refusal(
            f"{who}'s loadout is full, so one of {listed(character.loadout, 'or')} must go out.",
            Suggest(SwapCard, who=who, incoming=incoming, outgoing=character.loadout[0]),
        )

    is_resting = turn.table.rest is not None
    cost = 0 if is_resting else character.cards[incoming].recall
    free = character.slots("stress").free
    cause = f"recalling {incoming} marks {cost} Stress, and {who} has {counted(free, 'free slot')}."
    paid = turn.afford(cost, free, cause, "A swap is free in a rest.", suggest_sync(who, "stress"))
    yield events.CardRecalled(who, incoming, free=is_resting)
    if outgoing:
        yield events.CardVaulted(who, outgoing)
    if paid:
        yield StressMarked(who, paid)


def take_back_swaps(table: Table, rest: Rest) -> Events:
    """Put back the cards that were swapped for free in a rest that is now interrupted."""
    for who, old_vault in rest.vaults.items():
        character = table.characters[who]
        swapped_in = tuple(name for name in character.loadout if name in old_vault)
        if swapped_in:
            swapped_out = tuple(name for name in character.vault if name not in old_vault)
            room = character.loadout_room + len(swapped_in)
            yield events.SwapsTakenBack(who, vaulted=swapped_in, recalled=swapped_out[:room])


def _interruption_left_a_swap(table: Table, step: Step) -> bool:
    if not isinstance(step.command, InterruptRest) or table.rest is None:
        return False
    return table.rest.length == "short" and any(take_back_swaps(table, table.rest))


INTERRUPTIONS_TAKE_BACK_SWAPS = Fix(
    2, "an interrupted short rest now takes back its card swaps", _interruption_left_a_swap
)


def _require_in_loadout(character: Character, card: str) -> None:
    if character.cards[card].place == "beside":
        cause = f"{card} cannot go to the vault."
        raise Refusal(cause, "It takes no place in the loadout, so choose another card.")
    if character.cards[card].vaulted:
        raise Refusal(
            f"{card} is in {character.name}'s vault already.",
            f"The loadout holds {listed(character.loadout) or 'nothing'}.",
        )
