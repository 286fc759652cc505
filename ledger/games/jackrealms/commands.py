"""What a Jackrealms table can ask for."""

import re
from typing import Annotated, Self

from msgspec import Meta
from msgspec.structs import replace

from ledger.games.jackrealms.state import Table
from ledger.kit import (
    PLAYERS,
    Amount,
    Ask,
    Command,
    Count,
    CountdownName,
    Counterparts,
    Give,
    Matcher,
    Named,
    NewName,
    Refusal,
    Section,
    Suggest,
    Text,
    Who,
    Word,
    characters,
    countdowns,
    downtime,
    equipment,
    hooks,
    ledger_commands,
    limits,
    match,
    playing_cards,
    presence,
    sync,
    tracks,
)

StartDowntime = downtime.StartDowntime


def _cards(word: str) -> list[str]:
    return re.findall(r"[^\s,;/+]+", word) or [word]


def _aid(word: str) -> list[tuple[str, str]]:
    """WHO:THING, or just THING for one's own."""
    who, colon, thing = word.partition(":")
    return [(who, thing) if colon else ("", who)]


def _is_stray(word: str) -> bool:
    """What a space between cards, or a bet without its flag, leaves where the action goes."""
    return all(
        each.isdecimal() or playing_cards.TYPED.fullmatch(each.upper()) for each in _cards(word)
    )


TEAM, HANDS = Section("the team"), Section("hands")
Limb = Annotated[Word, Named("limb"), Ask("The limb.", shape="LIMB")]
Cards = Annotated[tuple[Word, ...], Meta(max_length=22)]
Aid = Annotated[tuple[tuple[Word, Word], ...], Meta(max_length=limits.THINGS)]
Figure = Annotated[Count | None, Ask("The table's own figure for a win.", gm=True)]


class Add(characters.OnSheet, tag="add"):
    """Add a character, with 6 effort and the items that they start with."""

    usage = TEAM("add NAME", "add Pim --item torch --item rope")
    name: characters.Name
    items: Annotated[tuple[NewName, ...], Ask("An item to start with.", "--item", "ITEM")] = ()


class Set(characters.OnSheet, tag="set"):
    """Rename a character, or say who plays them."""

    usage = TEAM("set NAME", "set pim --name Pimm", by=PLAYERS)
    who: Who
    name: characters.OtherName = None


class Away(presence.Away, tag="away"):
    """Leave an absent player's character out of the team."""

    usage = TEAM("away NAME", "away pim", by=PLAYERS)


class Back(presence.Back, tag="back"):
    """Return an absent character to the team."""

    usage = TEAM("back NAME", "back pim", by=PLAYERS)


class Retire(presence.Retire, tag="retire"):
    """End a character's story."""

    usage = TEAM("retire NAME", "retire pim", by=PLAYERS)


class Sync(sync.Sync, tag="sync"):
    """Set current values to what the paper says, on the dealer's word.

    A character has effort, questions, state (active, dead or retired), each limb (fresh, scuffed,
    broken or lost) and each item (ready or spent).
    """

    usage = TEAM(
        "sync NAME KEY=VALUE...",
        "sync pim effort=4 left-arm=fresh torch=ready",
        shorthand=sync.owner_and_values,
    )

    def resolve(self, table: Table, matcher: Matcher) -> Self:
        if self.who is None:
            raise Refusal("whose values?", Suggest(Sync, who=..., values=self.values or ...))
        return matcher.match(self)


class Gain(tracks.Holding, tag="gain"):
    """Gain effort."""

    usage = TEAM(
        f"gain {tracks.HOLDING}", "gain pim effort 2", by=PLAYERS, shorthand=tracks.holding
    )


class Spend(tracks.Holding, tag="spend"):
    """Spend effort."""

    usage = TEAM(
        f"spend {tracks.HOLDING}", "spend pim effort", by=PLAYERS, shorthand=tracks.holding
    )


class BuyIn(Command, tag="buy-in"):
    """At 0 effort, take three injuries for 6 chips."""

    usage = TEAM("buy-in NAME LIMBS...", "buy-in pim left-arm eyes ears", by=PLAYERS)
    who: Who
    limbs: Annotated[tuple[Limb, ...], Ask("The three limbs to injure.")]


class Injure(Command, tag="injure"):
    """Worsen a limb: fresh, scuffed, broken, lost. Losing a vital one kills."""

    usage = TEAM("injure NAME LIMB [N]", "injure pim left-arm 2", by=PLAYERS)
    who: Who
    limb: Limb
    steps: Annotated[Amount, Ask("By how many steps; 1 by default.")] = 1


class AddItem(equipment.NewItem, tag="item-add"):
    """Give a character an item. A second of the same name gets a number, as in "torch 2"."""

    usage = TEAM("item add NAME ITEM...", "item add pim chalk", by=PLAYERS)


class SpendItem(equipment.OnItem, tag="item-spend"):
    """Spend an item. A scrounged one is gone for good."""

    usage = TEAM("item spend NAME ITEM...", "item spend pim torch", by=PLAYERS)


class AddStack(countdowns.AddCountdown, tag="countdown-add"):
    """Set out a stack of chips for an obstacle or, with --kind project, for a project.

    A project has 6 chips if it is simple, and up to 12 if it is very hard.
    """

    usage = ledger_commands.AT_THE_TABLE(
        "countdown add NAME START",
        "countdown add Maze 8",
        "countdown add Raft 6 --kind project",
        rolls=True,
    )


class Play(Command):
    """Undoing any card and playing on differently is a second try."""

    family = "hand"


class Wager(Play, hooks.KeepsTypedResult, kw_only=True):
    bet: Annotated[Amount | None, Ask("The bet, from 1 to their effort.", "-b")] = None
    cards: Annotated[
        Cards, Ask("The player's final hand of real cards, as in K,9.", read=_cards, once=True)
    ] = ()
    dealer: Annotated[
        Cards, Ask("The dealer's final hand of real cards.", shape="CARDS", read=_cards, once=True)
    ] = ()
    payout: Figure = None
    action: Annotated[NewName | None, Ask("The action that it is, such as treat.")] = None

    def resolve(self, table: Table, matcher: Matcher) -> Self:
        wager = matcher.match(self)
        if wager.action and _is_stray(wager.action):
            raise Refusal(
                f"{wager.action!r} looks like a bet or a card, not the name of an action.",
                Give(wager, "bet", why="for a bet"),
                "Put commas between cards, as in K,2,9.",
            )
        return replace(
            wager,
            cards=tuple(map(playing_cards.parse_card, wager.cards)),
            dealer=tuple(map(playing_cards.parse_card, wager.dealer)),
        )

    def with_result_of(self, corrected: Command) -> Self:
        if self.bet and not (self.cards or self.dealer) and isinstance(corrected, Wager):
            return replace(self, cards=corrected.cards, dealer=corrected.dealer)
        return self


class Action(Wager, tag="action"):
    """Bet effort on a hand of blackjack.

    The ledger deals, and `hit` and `stand` play it out. With real cards, give both final hands.
    """

    usage = HANDS(
        "action NAME [ACTION]",
        "action pim sneak --bet 2 --stack maze",
        "action pim --bet 2 --cards K,9 --dealer 10,8",
        by=PLAYERS,
    )
    who: Who
    stack: Annotated[
        CountdownName | None, Ask("A win takes its payout off this obstacle.", "-s")
    ] = None


class InHand(Play, hooks.KeepsMeaning):
    """A move in the hand that is being played."""

    who: Who

    def as_meant(self, then: Table, now: Table, counterparts: Counterparts) -> Self:
        player = now.characters.get(counterparts.name(self.who))
        old, new = then.characters[self.who].hand, player and player.hand
        if old and new and (old.cards[:2], old.dealer[:1]) != (new.cards[:2], new.dealer[:1]):
            raise Refusal(f"it was for another hand than the one that {self.who} holds now.")
        return self


class Hit(InHand, tag="hit"):
    """Take another card."""

    usage = HANDS("hit NAME", "hit pim", by=PLAYERS)


class Stand(InHand, tag="stand"):
    """Stand. The dealer's face-down card is drawn only now."""

    usage = HANDS("stand NAME", "stand pim", by=PLAYERS)
    payout: Figure = None


class EndDowntime(downtime.EndDowntime, tag="downtime-end"):
    """End the round. What is left of any payout lapses, and so do unasked questions."""

    usage = downtime.DOWNTIME("downtime end")
    stack: Annotated[
        CountdownName | None, Ask("In a dungeon: the stack that the round moves.", "-s")
    ] = None
    lapse: Annotated[bool, Ask("End it even though a plan has not had its chip.")] = False


class Activity(Wager, tag="activity"):
    """Take a downtime activity: rest, heal, scrounge, plan or project.

    All but rest are a hand, whose payout is then used with `apply`.
    """

    usage = downtime.DOWNTIME(
        "activity NAME KIND [ACTION]",
        "activity pim rest --chips",
        "activity pim heal treat --bet 2",
        by=PLAYERS,
    )
    who: Who
    kind: Annotated[Word, Named("activity"), Ask("The activity.", label="activity")]
    limb: Annotated[Limb | None, Ask("Rest to improve a scuffed or broken limb.")] = None
    item: Annotated[equipment.ItemName | None, Ask("Rest to ready a spent item.")] = None
    chips: Annotated[bool, Ask("Rest for up to 3 effort, but not above 6.")] = False
    point: Annotated[bool, Ask("Rest for 1 effort, at any total.")] = False
    find: Annotated[NewName | None, Ask("A new item to scrounge for.", shape="ITEM")] = None
    project: Annotated[CountdownName | None, Ask("The project to work on.", "-p")] = None
    stack: Annotated[CountdownName | None, Ask("The same as the project.", "-s")] = None


class Apply(Command, tag="apply"):
    """Use a downtime payout, a point for each choice, left to right, all or none."""

    usage = downtime.DOWNTIME(
        "apply NAME", "apply pim --limb pim:left-arm --limb quin:eyes", by=PLAYERS
    )
    who: Who
    limbs: Annotated[Aid, Ask("After heal: a limb.", "--limb", "WHO:LIMB", read=_aid)] = ()
    items: Annotated[Aid, Ask("After scrounge: an item.", "--item", "WHO:ITEM", read=_aid)] = ()
    give: Annotated[
        tuple[Who, ...],
        Ask("After a find or a plan: one item or question for a teammate.", shape="WHO"),
    ] = ()
    stack: Annotated[
        CountdownName | None, Ask("After plan: take 1 chip off it.", "-s", "STACK")
    ] = None

    def resolve(self, table: Table, matcher: Matcher) -> Self:
        return matcher.match(self)._with_aid_matched(table)

    def _with_aid_matched(self, table: Table) -> Self:
        """Match the names in each WHO:LIMB and WHO:ITEM, which `Named` cannot describe."""

        def owner(typed: str) -> str:
            return match(typed, table.characters, "character") if typed else self.who

        limbs = tuple((owner(who), match(limb, table.limbs, "limb")) for who, limb in self.limbs)
        items = tuple(
            (owner(who), match(item, table.characters[owner(who)].equipment, "item"))
            for who, item in self.items
        )
        return replace(self, limbs=limbs, items=items)


class AskQuestion(Command, tag="ask"):
    """Ask the dealer one of the questions that a plan won."""

    usage = downtime.DOWNTIME(
        "ask NAME QUESTION...", 'ask pim "which door is warm?" --answer "the left"', by=PLAYERS
    )
    who: Who
    question: Annotated[Text, Ask("The question.")]
    answer: Annotated[Text, Ask("Its answer, the dealer's or their own.", shape="TEXT")] = ""
