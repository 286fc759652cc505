"""Declares the commands of Jackrealms. A command's docstring is its help."""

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


def _split_cards(word: str) -> list[str]:
    return re.findall(r"[^\s,;/+]+", word) or [word]


def _split_owner(word: str) -> list[tuple[str, str]]:
    """Split WHO:THING into an owner and a thing. With no colon, the owner is "", for oneself."""
    owner, colon, thing = word.partition(":")
    return [(owner, thing) if colon else ("", word)]


def _looks_like_a_bet_or_card(word: str) -> bool:
    """Return whether a word that was read as an action's name is probably a typing mistake.

    That happens when a bet lacks its flag, or when cards have spaces between them.
    """
    parts = _split_cards(word)
    return all(
        part.isdecimal() or playing_cards.TYPED_CARD.fullmatch(part.upper()) for part in parts
    )


TEAM = Section("the team")
HANDS = Section("hands")

Limb = Annotated[Word, Named("limb"), Ask("The limb.", shape="LIMB", title="Limb")]
Cards = Annotated[tuple[Word, ...], Meta(max_length=22)]
# Pairs of a character and one of their limbs or items.
OwnedThings = Annotated[tuple[tuple[Word, Word], ...], Meta(max_length=limits.THINGS)]
OwnPayout = Annotated[
    Count | None,
    Ask(
        "What a win pays, in place of the usual payout.",
        gm=True,
        title="What a win pays, if not the usual",
    ),
]


class Add(characters.OnSheet, tag="add"):
    """Add a character, with 6 effort and the items that they start with."""

    usage = TEAM("add NAME", "add Pim --item torch --item rope")
    name: characters.Name
    items: Annotated[
        tuple[NewName, ...], Ask("An item to start with.", "--item", "ITEM", title="Items")
    ] = ()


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
    """Set current values to match the paper playbook, without applying any rule.

    The keys are effort, questions, state (active, dead or retired), each limb (fresh, scuffed,
    broken or lost) and each item (ready or spent).
    """

    usage = TEAM(
        "sync NAME KEY=VALUE...",
        "sync pim effort=4 left-arm=fresh torch=ready",
        shorthand=sync.owner_and_values,
    )

    def resolve(self, table: Table, matcher: Matcher) -> Self:
        if self.who is None:
            raise Refusal(
                "sync needs the name of a character.",
                Suggest(Sync, who=..., values=self.values or ...),
            )
        return matcher.match(self)


class Gain(tracks.OnResource, tag="gain"):
    """Gain effort."""

    usage = TEAM(
        f"gain {tracks.RESOURCE_SYNTAX}",
        "gain pim effort 2",
        by=PLAYERS,
        shorthand=tracks.parse_resource_words,
    )


class Spend(tracks.OnResource, tag="spend"):
    """Spend effort."""

    usage = TEAM(
        f"spend {tracks.RESOURCE_SYNTAX}",
        "spend pim effort",
        by=PLAYERS,
        shorthand=tracks.parse_resource_words,
    )


class BuyIn(Command, tag="buy-in"):
    """At 0 effort, take three injuries to get 6 chips back."""

    usage = TEAM("buy-in NAME LIMBS...", "buy-in pim left-arm eyes ears", by=PLAYERS)
    who: Who
    limbs: Annotated[
        tuple[Limb, ...], Ask("The three limbs to injure.", title="Three limbs to injure")
    ]


class Injure(Command, tag="injure"):
    """Injure a limb. It goes from fresh to scuffed, broken and lost. Losing a vital one kills."""

    usage = TEAM("injure NAME LIMB [N]", "injure pim left-arm 2", by=PLAYERS)
    who: Who
    limb: Limb
    steps: Annotated[Amount, Ask("By how many steps; 1 by default.", title="Steps")] = 1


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
    """The base of every command that draws cards."""

    # Sharing a family makes `hit` after an undone `stand`, for example, count as a second try: a
    # roll made after the same character's roll was taken back, which an audit points out.
    family = "hand"


class Wager(Play, hooks.KeepsTypedResult, kw_only=True):
    """The base of the commands that bet on a new hand."""

    bet: Annotated[Amount | None, Ask("The bet, from 1 to their effort.", "-b", title="Bet")] = None
    cards: Annotated[
        Cards,
        Ask(
            "The player's final hand of real cards, as in K,9.",
            read=_split_cards,
            once=True,
            title="Real cards",
        ),
    ] = ()
    dealer: Annotated[
        Cards,
        Ask(
            "The dealer's final hand of real cards.",
            shape="CARDS",
            read=_split_cards,
            once=True,
            title="The dealer's cards",
        ),
    ] = ()
    payout: OwnPayout = None
    action: Annotated[NewName | None, Ask("What the character does, such as treat.")] = None

    def resolve(self, table: Table, matcher: Matcher) -> Self:
        """Give each typed card its standard spelling, and refuse a misplaced bet or card."""
        wager = matcher.match(self)
        if wager.action and _looks_like_a_bet_or_card(wager.action):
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
        has_own_cards = bool(self.cards or self.dealer)
        if self.bet and not has_own_cards and isinstance(corrected, Wager):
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
        CountdownName | None,
        Ask("A win takes its payout off this obstacle.", "-s", title="Against an obstacle"),
    ] = None


class InHand(Play, hooks.KeepsMeaning):
    """The base of the moves in a hand that has been dealt."""

    who: Who

    def as_meant(self, then: Table, now: Table, counterparts: Counterparts) -> Self:
        """Refuse to replay this move if a correction has changed the hand's opening cards."""
        character = now.characters.get(counterparts.name(self.who))
        old_hand = then.characters[self.who].hand
        new_hand = character.hand if character else None
        if old_hand and new_hand and old_hand.opening_cards != new_hand.opening_cards:
            raise Refusal(f"it was for another hand than the one that {self.who} holds now.")
        return self


class Hit(InHand, tag="hit"):
    """Take another card."""

    usage = HANDS("hit NAME", "hit pim", by=PLAYERS)


class Stand(InHand, tag="stand"):
    """Take no more cards. Only now is the dealer's face-down card drawn."""

    usage = HANDS("stand NAME", "stand pim", by=PLAYERS)
    payout: OwnPayout = None


class EndDowntime(downtime.EndDowntime, tag="downtime-end"):
    """End the round of downtime. Unused payouts and unasked questions are lost."""

    usage = downtime.DOWNTIME("downtime end")
    stack: Annotated[
        CountdownName | None,
        Ask(
            "In a dungeon, the stack that the round's hands move.",
            "-s",
            title="The stack that this round moves",
        ),
    ] = None
    lapse: Annotated[
        bool,
        Ask(
            "End it even if a plan has not taken its chip off a stack.",
            title="Let any plan's chip lapse",
        ),
    ] = False


class Activity(Wager, tag="activity"):
    """Take a downtime activity: rest, heal, scrounge, plan or project.

    Every activity but rest is played as a hand. After heal, scrounge or plan, use the payout with
    `apply`.
    """

    usage = downtime.DOWNTIME(
        "activity NAME KIND [ACTION]",
        "activity pim rest --chips",
        "activity pim heal treat --bet 2",
        by=PLAYERS,
    )
    who: Who
    kind: Annotated[
        Word, Named("activity"), Ask("The activity.", label="activity", title="Activity")
    ]
    limb: Annotated[
        Limb | None, Ask("Rest to improve a scuffed or broken limb.", title="The limb to mend")
    ] = None
    item: Annotated[
        equipment.ItemName | None, Ask("Rest to ready a spent item.", title="The item to ready")
    ] = None
    chips: Annotated[
        bool, Ask("Rest for up to 3 effort, but not above 6.", title="Rest for up to 3 effort")
    ] = False
    point: Annotated[bool, Ask("Rest for 1 effort, at any total.", title="Rest for 1 effort")] = (
        False
    )
    find: Annotated[NewName | None, Ask("A new item to scrounge for.", shape="ITEM")] = None
    project: Annotated[
        CountdownName | None, Ask("The project to work on.", "-p", title="Project")
    ] = None
    stack: Annotated[
        CountdownName | None, Ask("Another name for --project.", "-s", title="The project's stack")
    ] = None


class Apply(Command, tag="apply"):
    """Use the payout from a downtime activity. Each choice costs 1 point.

    Choices are applied from left to right. If one of them is refused, none is applied.
    """

    usage = downtime.DOWNTIME(
        "apply NAME", "apply pim --limb pim:left-arm --limb quin:eyes", by=PLAYERS
    )
    who: Who
    limbs: Annotated[
        OwnedThings, Ask("After heal: a limb to improve.", "--limb", "WHO:LIMB", read=_split_owner)
    ] = ()
    items: Annotated[
        OwnedThings,
        Ask("After scrounge: an item to ready.", "--item", "WHO:ITEM", read=_split_owner),
    ] = ()
    give: Annotated[
        tuple[Who, ...],
        Ask(
            "A teammate who gets the scrounged item, or one of a plan's questions.",
            shape="WHO",
            title="Give it to",
        ),
    ] = ()
    stack: Annotated[
        CountdownName | None,
        Ask(
            "After plan: the stack to take 1 chip off.",
            "-s",
            "STACK",
            title="The stack to take a chip off",
        ),
    ] = None

    def resolve(self, table: Table, matcher: Matcher) -> Self:
        """Also match the names in each WHO:LIMB and WHO:ITEM, which `Named` cannot describe."""
        command = matcher.match(self)

        def match_owner(typed: str) -> str:
            return match(typed, table.characters, "character") if typed else command.who

        limbs = [
            (match_owner(who), match(limb, table.limbs, "limb")) for who, limb in command.limbs
        ]
        items = []
        for who, item in command.items:
            owner = match_owner(who)
            items.append((owner, match(item, table.characters[owner].equipment, "item")))
        return replace(command, limbs=tuple(limbs), items=tuple(items))


class AskQuestion(Command, tag="ask"):
    """Ask the dealer one of the questions that a plan won."""

    usage = downtime.DOWNTIME(
        "ask NAME QUESTION...", 'ask pim "which door is warm?" --answer "the left"', by=PLAYERS
    )
    who: Who
    question: Annotated[Text, Ask("The question.")]
    answer: Annotated[Text, Ask("The answer, from the dealer or the player.", shape="TEXT")] = ""


class AnswerQuestion(Command, tag="answer"):
    """Answer a character's oldest open question. With no words, it was answered aloud."""

    usage = downtime.DOWNTIME("answer NAME [ANSWER...]", 'answer pim "the left one"')
    who: Who
    answer: Annotated[Text, Ask("The answer.")] = ""
