"""Fallen Empire on the command line."""

from functools import partial
from typing import Any

from ledger.cli import verbs
from ledger.cli.verbs import WHO, Verb, amount, flag, many, number, option, text, word
from ledger.games.fallen_empire import commands as do
from ledger.games.fallen_empire.state import ABILITIES


def _sheet(kind: Any) -> tuple[verbs.Param, ...]:
    number = partial(option, metavar="N", type=kind)
    return (
        *(number(f"--{ability}", "From 0 to 5.") for ability in ABILITIES),
        number("--coins", "Coins."),
        number("--stress", "Boxes of stress."),
        number("--burnout", "Boxes of burnout."),
        verbs.numbers("--harm", "Boxes of lesser, moderate and severe harm.", "L/M/S", kind),
        number("--equipment", "How many items can be on hand."),
        many("--path paths", "A path of magic.", "PATH"),
        verbs.PLAYER,
    )


READING = (
    number("--bonus -b", "More dice, or fewer."),
    option("--outcome -o", "The table's own reading of the roll.", "OUTCOME"),
)
TRACK = (WHO, word("track", "stress|burnout"), amount())
ITEM = (WHO, text("item", required=True))


GROUPS = {"item": "Add, damage, use or drop an item.", "downtime": "Start or end a downtime."}
SECTIONS = {
    "the party": (
        Verb(
            "add",
            do.Add,
            "add Oda --physical 2 --mental 3 --coins 2",
            (word("name"), *_sheet(verbs.NUMBER)),
        ),
        Verb(
            "set",
            do.Set,
            "set oda --magical 2 --path enchant",
            (WHO, *_sheet(verbs.SIZE), verbs.NEW_NAME),
        ),
        Verb("mark", do.Mark, "mark oda stress 2", TRACK, help="Mark stress or burnout."),
        Verb("clear", do.Clear, "clear oda burnout", TRACK, help="Clear stress or burnout."),
        verbs.holding("gain", do.Gain, "gain oda coins 3", help="Gain coins or character points."),
        verbs.holding(
            "spend", do.Spend, "spend oda points", help="Spend coins or character points."
        ),
        Verb("item add", do.AddItem, "item add oda rope", ITEM),
        Verb("item damage", do.DamageItem, "item damage oda rope", ITEM),
        Verb("item use", do.UseItem, "item use oda scroll", ITEM),
        Verb("item drop", do.DropItem, "item drop oda rope", ITEM),
    ),
    "rolls and harm": (
        Verb(
            "roll",
            do.Roll,
            "roll oda mental\nroll oda physical 6,3",
            (WHO, word("ability"), verbs.FACES, *READING),
            verbs.with_faces(do.Roll),
            rolls=True,
        ),
        Verb(
            "harm",
            do.Harm,
            'harm oda moderate "cracked ribs"',
            (WHO, word("level", "lesser|moderate|severe"), text("wound", "TEXT", required=True)),
        ),
        Verb("mend", do.Mend, "mend oda cracked", (WHO, text("wound", required=True))),
    ),
    "downtime": (
        Verb(
            "downtime start",
            do.StartDowntime,
            "downtime start --upkeep 1",
            (
                flag("--no-market", "Restocking needs an acquired market."),
                number("--upkeep", "Coins from each, as far as they have them."),
            ),
        ),
        Verb("downtime end", do.EndDowntime, "downtime end"),
        Verb(
            "activity",
            do.Activity,
            "activity oda recover --healer\nactivity oda project --project map --ability "
            "mental\nactivity oda meditate --buy",
            (
                WHO,
                word("kind"),
                flag("--buy", "A further activity for 1 coin, rolled with one d6."),
                option("--ability -a", "For relax, work, project and acquire.", "ABILITY"),
                flag("--healer", "For recover: one more die."),
                many("--item items", "For restock or enchant.", "ITEM"),
                option("--project -p", "For project.", "COUNTDOWN"),
                option("--path", "For enchant.", "PATH"),
                option("--asset", "For acquire, such as healer or market.", "ASSET"),
                *READING,
            ),
            rolls=True,
        ),
        Verb(
            "countdown add",
            do.AddCountdown,
            "countdown add Map 8 --needs library",
            (
                *verbs.NEW_COUNTDOWN,
                option("--needs", "An asset that must be at hand for the first work.", "ASSET"),
            ),
            rolls=True,
        ),
    ),
}
