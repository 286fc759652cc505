"""Domain cards: five in the loadout, and the rest in the vault."""

from ledger.games.daggerheart.character import LOADOUT, Character, DomainCard
from ledger.games.daggerheart.commands import (
    AddCard,
    InterruptRest,
    RemoveCard,
    SwapCard,
    VaultCard,
)
from ledger.games.daggerheart.events import features as events
from ledger.games.daggerheart.events.tracks import StressMarked
from ledger.games.daggerheart.rules.guards import by_paper, living, resting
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
    character = living(turn.table, command.who)
    require_new(command.name, character.cards, "card")
    card = DomainCard(command.recall or 0, vaulted=len(character.loadout) >= LOADOUT)
    yield events.CardAdded(command.who, command.name, card)


@decides(RemoveCard)
def remove(turn: Turn[Table], command: RemoveCard) -> Events:
    yield events.CardRemoved(command.who, command.card)


@decides(VaultCard)
def vault(turn: Turn[Table], command: VaultCard) -> Events:
    _require_in_loadout(living(turn.table, command.who), command.card)
    yield events.CardVaulted(command.who, command.card)


@decides(SwapCard)
def swap(turn: Turn[Table], command: SwapCard) -> Events:
    who, incoming, outgoing = command.who, command.incoming, command.outgoing
    character = resting(turn.table, who)
    if not character.cards[incoming].vaulted:
        raise Refusal(f"{incoming} is in {who}'s loadout already.", "Name the incoming card first.")
    if outgoing:
        _require_in_loadout(character, outgoing)
    elif len(character.loadout) >= LOADOUT:
        raise Refusal(
            f"{who}'s loadout is full, so one of {listed(character.loadout, 'or')} must go out.",
            Suggest(SwapCard, who=who, incoming=incoming, outgoing=character.loadout[0]),
        )
    cost = 0 if turn.table.rest else character.cards[incoming].recall
    free = character.slots("stress").free
    cause = f"recalling {incoming} marks {cost} Stress, and {who} has {counted(free, 'free slot')}."
    paid = turn.afford(cost, free, cause, "A swap is free in a rest.", by_paper(who, "stress"))
    yield events.CardRecalled(who, incoming, free=turn.table.rest is not None)
    if outgoing:
        yield events.CardVaulted(who, outgoing)
    if paid:
        yield StressMarked(who, paid)


def take_back_swaps(table: Table, rest: Rest) -> Events:
    for who, vault in rest.vaults.items():
        character = table.characters[who]
        if vaulted := tuple(name for name in character.loadout if name in vault):
            room = LOADOUT - len(character.loadout) + len(vaulted)
            recalled = [name for name in character.vault if name not in vault][:room]
            yield events.SwapsTakenBack(who, vaulted, tuple(recalled))


def _left_a_swap(table: Table, step: Step) -> bool:
    rest = table.rest if isinstance(step.command, InterruptRest) else None
    return bool(rest and rest.length == "short" and any(take_back_swaps(table, rest)))


SWAPS_GO_BACK = Fix(2, "an interrupted short rest now takes back its card swaps", _left_a_swap)


def _require_in_loadout(character: Character, card: str) -> None:
    if character.cards[card].vaulted:
        raise Refusal(
            f"{card} is in {character.name}'s vault already.",
            f"The loadout holds {listed(character.loadout) or 'nothing'}.",
        )
