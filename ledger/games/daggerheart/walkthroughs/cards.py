"""Asks for domain cards, and for which card goes to the vault when the loadout is full."""

from collections.abc import Callable, Iterable

from ledger.games.daggerheart import advancement, commands
from ledger.games.daggerheart.character import LOADOUT_SIZE
from ledger.games.daggerheart.stat_blocks import PrintedCard
from ledger.games.daggerheart.unchosen import missing_cards
from ledger.games.daggerheart.walkthroughs.listings import Walk, as_choice, mention_lack
from ledger.kit import Listing, listed, same_as
from ledger.kit.walkthroughs import Choice, Step


def choose(walk: Walk, who: str, *, up_to_level: int) -> None:
    """Ask for the cards that a character has earned and not taken, a level at a time."""
    levels = missing_cards(walk.table.characters[who])
    for level in sorted(set(levels)):
        if level <= up_to_level and not choose_of_level(walk, who, level, levels.count(level)):
            return


def choose_of_level(walk: Walk, who: str, level: int, count: int = 1) -> bool:
    """Ask for cards of this level or lower. Return False if they are left for later."""
    build = walk.table.characters[who].build

    def top_level(card: PrintedCard) -> int:
        top = advancement.top_card_level(build, card.domain, level)
        return level if top is None else top

    cards = not_held(walk, who, top_level)
    if len(cards) < count:
        domains = listed(advancement.domains_of(build), "or") or "domain"
        mention_lack(walk, f"more {domains} cards for {who}")
    if not (count := min(count, len(cards))):
        return True
    title = "Choose a domain card" if count == 1 else f"Choose {count} domain cards"
    help = f"Of level {level} or lower." if level > 1 else ""
    step = Step("Cards", title, as_choices(cards), [count], help=help, can_wait=True)
    names = walk.ask(step)
    for name in names:
        walk.do(commands.AddCard(who, name, outgoing=ask_outgoing(walk, who, name)))
    return bool(names)


def not_held(
    walk: Walk, who: str, top_level: Callable[[PrintedCard], int]
) -> list[Listing[PrintedCard]]:
    """Return the cards that a character could take, the highest level first."""
    held = walk.table.characters[who].cards
    cards = [
        card
        for card in walk.listings("card")
        if card.numbers.level <= top_level(card.numbers) and not same_as(card.name, held)
    ]
    return sorted(cards, key=lambda card: (-card.numbers.level, card.numbers.domain))


def as_choices(cards: Iterable[Listing[PrintedCard]]) -> list[Choice]:
    return [
        as_choice(
            card,
            f"{card.numbers.domain} {card.numbers.type}".strip(),
            f"Recall {card.numbers.recall}",
            group=f"Level {card.numbers.level}",
        )
        for card in cards
    ]


def ask_outgoing(walk: Walk, who: str, new_card: str) -> str | None:
    """Return the card that leaves a full loadout, or None if no card of the loadout has to."""
    character = walk.table.characters[who]
    listing = walk.library.get("card", new_card)
    mechanics = listing.numbers.mechanics if listing else None
    if character.loadout_room > 0 or (mechanics and mechanics.place):
        return None
    recalls = {new_card: listing.numbers.recall if listing else 0}
    recalls |= {
        name: card.recall
        for name, card in character.cards.items()
        if not (card.vaulted or card.place)
    }
    choices = [
        Choice(
            name,
            figures=f"Recall {recall}",
            texts=[("", text) for _, text in walk.library.texts([("card", name)])],
            group="The new card" if name == new_card else "In the loadout",
        )
        for name, recall in recalls.items()
    ]
    help = f"A loadout holds {LOADOUT_SIZE} cards."
    vaulted = walk.pick(Step("Vault", "Which card goes to the vault?", choices, help=help))
    return None if vaulted == new_card else vaulted
