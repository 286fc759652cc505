"""What a Jackrealms table can ask for."""

from typing import Annotated, Self

from msgspec import Meta
from msgspec.structs import replace

from ledger.core import limits
from ledger.core.vocabulary import Amount, Command, Count, Named, NewName, Word
from ledger.dice.cards import parse_card
from ledger.games.jackrealms.state import Table
from ledger.mechanics.characters import OnSheet
from ledger.mechanics.equipment import ItemName, NewItem, OnItem
from ledger.mechanics.names import CountdownName, Who, match
from ledger.mechanics.tracks import Gain as Gain
from ledger.mechanics.tracks import Spend as Spend

Limb = Annotated[Word, Named("limb")]
Cards = Annotated[tuple[Word, ...], Meta(max_length=22)]
Aid = Annotated[tuple[tuple[Word, Word], ...], Meta(max_length=limits.THINGS)]


class Add(OnSheet, tag="add"):
    """Add a character, with 6 effort and the items that they start with."""

    name: NewName
    items: tuple[NewName, ...] = ()


class Set(OnSheet, tag="set"):
    """Rename a character, or say who plays them."""

    who: Who
    name: NewName | None = None


class BuyIn(Command, tag="buy-in"):
    """At 0 effort, take three injuries for 6 chips."""

    who: Who
    limbs: tuple[Limb, ...]


class Injure(Command, tag="injure"):
    """Worsen a limb: fresh, scuffed, broken, lost. Losing a vital one kills."""

    who: Who
    limb: Limb
    steps: Amount = 1


class AddItem(NewItem, tag="item-add"):
    """Give a character an item."""


class SpendItem(OnItem, tag="item-spend"):
    """Spend an item. A scrounged one is gone for good."""


class Play(Command):
    """Undoing any card and playing on differently is a second try."""

    family = "hand"


class Wager(Play, kw_only=True):
    """With real cards, `cards` and `dealer` are both final hands."""

    bet: Amount | None = None
    cards: Cards = ()
    dealer: Cards = ()
    payout: Count | None = None

    def resolved(self, table: Table) -> Self:
        return replace(
            self,
            cards=tuple(map(parse_card, self.cards)),
            dealer=tuple(map(parse_card, self.dealer)),
        )

    def correcting(self, old: Command) -> Self:
        if self.bet and not (self.cards or self.dealer) and isinstance(old, Wager):
            return replace(self, cards=old.cards, dealer=old.dealer)
        return self


class Action(Wager, tag="action"):
    """Bet effort on a hand of blackjack.

    The ledger deals, and `hit` and `stand` play it out. With real cards, give both final hands.
    """

    who: Who
    stack: CountdownName | None = None


class Hit(Play, tag="hit"):
    """Take another card."""

    who: Who


class Stand(Play, tag="stand"):
    """Stand. The dealer's face-down card is drawn only now."""

    who: Who
    payout: Count | None = None


class StartDowntime(Command, tag="downtime-start"):
    """Start a round of downtime, with one activity each."""


class EndDowntime(Command, tag="downtime-end"):
    """End the round. What is left of any payout lapses."""

    stack: CountdownName | None = None


class Activity(Wager, tag="activity"):
    """Take a downtime activity: rest, heal, scrounge, plan or project.

    All but rest are a hand, whose payout is then used with `apply`.
    """

    who: Who
    kind: Annotated[Word, Named("activity")]
    limb: Limb | None = None
    item: ItemName | None = None
    chips: bool = False
    point: bool = False
    find: NewName | None = None
    project: CountdownName | None = None
    stack: CountdownName | None = None


class Apply(Command, tag="apply"):
    """Use a downtime payout, a point for each choice, left to right, all or none."""

    who: Who
    limbs: Aid = ()
    items: Aid = ()
    give: tuple[Who, ...] = ()
    stack: CountdownName | None = None

    def resolved(self, table: Table) -> Self:
        def owner(typed: str) -> str:
            return match(typed, table.characters, "character") if typed else self.who

        limbs = tuple((owner(who), match(limb, table.limbs, "limb")) for who, limb in self.limbs)
        items = tuple(
            (owner(who), match(item, table.characters[owner(who)].equipment, "item"))
            for who, item in self.items
        )
        return replace(self, limbs=limbs, items=items)
