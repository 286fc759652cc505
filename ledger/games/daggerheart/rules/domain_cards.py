"""Domain cards: a character has up to five in their loadout, and the rest in their vault."""

from ledger.games.daggerheart.character import LOADOUT_SIZE, Character, DomainCard
from ledger.games.daggerheart.commands import (
    AddCard,
    InterruptRest,
    RemoveCard,
    SwapCard,
    VaultCard,
)
from ledger.games.daggerheart.events import features as events
from ledger.games.daggerheart.events.tracks import StressMarked
from ledger.games.daggerheart.rules.guards import (
    require_active_or_resting,
    require_living,
    suggest_sync,
)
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
    character = require_living(turn.table, command.who)
    require_new(command.name, character.cards, "card")
    card = DomainCard(command.recall or 0, vaulted=len(character.loadout) >= LOADOUT_SIZE)
    yield events.CardAdded(command.who, command.name, card)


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
    if outgoing:
        _require_in_loadout(character, outgoing)
    elif len(character.loadout) >= LOADOUT_SIZE:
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
            room = LOADOUT_SIZE - len(character.loadout) + len(swapped_in)
            yield events.SwapsTakenBack(who, vaulted=swapped_in, recalled=swapped_out[:room])


def _interruption_left_a_swap(table: Table, step: Step) -> bool:
    if not isinstance(step.command, InterruptRest) or table.rest is None:
        return False
    return table.rest.length == "short" and any(take_back_swaps(table, table.rest))


INTERRUPTIONS_TAKE_BACK_SWAPS = Fix(
    2, "an interrupted short rest now takes back its card swaps", _interruption_left_a_swap
)


def _require_in_loadout(character: Character, card: str) -> None:
    if character.cards[card].vaulted:
        raise Refusal(
            f"{card} is in {character.name}'s vault already.",
            f"The loadout holds {listed(character.loadout) or 'nothing'}.",
        )
