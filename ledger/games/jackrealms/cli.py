"""Jackrealms on the command line."""

import re
from typing import Any

from ledger.cli import verbs
from ledger.cli.verbs import WHO, Verb, amount, flag, many, number, option, text, word
from ledger.games.jackrealms import commands as do


def _cards(ctx: Any, param: Any, typed: str | None) -> tuple[str, ...]:
    cards = tuple(re.findall(r"[^\s,;/+]+", typed or ""))
    return cards if cards or typed is None else (typed,)


def _aid(ctx: Any, param: Any, typed: tuple[str, ...]) -> tuple[tuple[str, str], ...]:
    """WHO:THING, or just THING for one's own."""
    return tuple(
        (who, thing) if colon else ("", who)
        for who, colon, thing in (each.partition(":") for each in typed)
    )


PAYOUT = number("--payout", "The table's own figure for a win.")
WAGER = (
    number("--bet -b", "From 1 to their effort."),
    option(
        "--cards", "The player's final hand of real cards, as in K,9.", "CARDS", callback=_cards
    ),
    option("--dealer", "The dealer's final hand of real cards.", "CARDS", callback=_cards),
    PAYOUT,
)
ACTIVITY = (
    WHO,
    word("kind"),
    *WAGER,
    option("--limb", "For rest: improve a scuffed or broken limb.", "LIMB"),
    option("--item", "For rest: ready a spent item.", "ITEM"),
    flag("--chips", "For rest: up to 3 effort, but not above 6."),
    flag("--point", "For rest: 1 effort, at any total."),
    option("--find", "For scrounge: look for a new item.", "ITEM"),
    option("--project -p", "For project.", "COUNTDOWN"),
    option("--stack -s", "The same as --project.", "COUNTDOWN"),
)
APPLY = (
    WHO,
    option("--limb limbs", "After heal. Repeatable.", "WHO:LIMB", multiple=True, callback=_aid),
    option("--item items", "After scrounge. Repeatable.", "WHO:ITEM", multiple=True, callback=_aid),
    many("--give", "After scrounge --find: one for a teammate.", "WHO"),
    option("--stack -s", "After plan: take 1 chip off it.", "STACK"),
)
ITEM = (WHO, text("item", required=True))

GROUPS = {"item": "Add or spend an item.", "downtime": "Start or end a round of downtime."}
SECTIONS = {
    "the team": (
        Verb(
            "add",
            do.Add,
            "add Pim --item torch --item rope",
            (word("name"), many("--item items", "An item to start with.", "ITEM"), verbs.PLAYER),
        ),
        Verb("set", do.Set, "set pim --name Pimm", (WHO, verbs.NEW_NAME, verbs.PLAYER)),
        verbs.holding("gain", do.Gain, "gain pim effort 2", help="Gain effort."),
        verbs.holding("spend", do.Spend, "spend pim effort", help="Spend effort."),
        Verb(
            "buy-in",
            do.BuyIn,
            "buy-in pim left-arm eyes ears",
            (WHO, word("limbs", "LIMB LIMB LIMB", nargs=-1)),
        ),
        Verb("injure", do.Injure, "injure pim left-arm 2", (WHO, word("limb"), amount("steps"))),
        Verb("item add", do.AddItem, "item add pim chalk", ITEM),
        Verb("item spend", do.SpendItem, "item spend pim torch", ITEM),
    ),
    "hands and downtime": (
        Verb(
            "action",
            do.Action,
            "action pim --bet 2 --stack maze\naction pim --bet 2 --cards K,9 --dealer 10,8",
            (WHO, *WAGER, option("--stack -s", "A win takes its payout off this stack.", "STACK")),
        ),
        Verb("hit", do.Hit, "hit pim", (WHO,)),
        Verb("stand", do.Stand, "stand pim", (WHO, PAYOUT)),
        Verb("downtime start", do.StartDowntime, "downtime start"),
        Verb(
            "downtime end",
            do.EndDowntime,
            "downtime end",
            (option("--stack -s", "In a dungeon: the stack that the round moves.", "STACK"),),
        ),
        Verb(
            "activity",
            do.Activity,
            "activity pim rest --chips\nactivity pim heal --bet 2",
            ACTIVITY,
        ),
        Verb("apply", do.Apply, "apply pim --limb pim:left-arm --limb quin:eyes", APPLY),
    ),
}
