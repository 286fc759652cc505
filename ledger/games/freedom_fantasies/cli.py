"""Freedom Fantasies on the command line."""

from ledger.cli import verbs
from ledger.cli.verbs import WHO, Verb, amount, flag, number, option, pairs, size, text, word
from ledger.games.freedom_fantasies import commands as do
from ledger.games.freedom_fantasies.state import RESOURCES

SHEET = (
    size("--hp", "Hit Points."),
    *(size(f"--{resource}", f"The limit of {resource.title()}.") for resource in RESOURCES),
    pairs("--ability abilities", "As in fight=2."),
    verbs.PLAYER,
)
ROLL = (
    WHO,
    word("ability", required=False),
    number("--vs -v", "The DC.", required=True),
    number("--mod -m", "A modifier."),
    option("--adv -a advantage", "An advantage. Repeatable.", "", count=True),
    option("--dis disadvantage", "A disadvantage. Repeatable.", "", count=True),
)
FOR = verbs.several("--for resting", "Who takes their once-only short-rest benefit.")
FINISH = (
    FOR,
    flag("--inn", "A long rest at an inn costs no Supplies."),
    verbs.several("--without", "Who goes without a Supply, for 4 Stress."),
    number("--momentum", "The Momentum that a long rest gives; 1 by default."),
)
AMOUNT = (WHO, text("amount", required=True))
STRESS = (WHO, word("track", "stress"), amount())

GROUPS = {"rest": "Begin, finish or interrupt a short or long rest."}
SECTIONS = {
    "the party": (
        Verb(
            "add", do.Add, "add Ilse --hp 8 --stamina 4 --ability fight=2", (word("name"), *SHEET)
        ),
        Verb("set", do.Set, "set ilse --mana 3", (WHO, *SHEET, verbs.NEW_NAME)),
    ),
    "play": (
        Verb("roll", do.Roll, "roll ilse fight --vs 12 --adv", ROLL, rolls=True),
        Verb("damage", do.Damage, "damage ilse 5", AMOUNT, rolls=True),
        Verb("heal", do.Heal, "heal ilse 1d6+1", AMOUNT, rolls=True),
        verbs.holding(
            "gain",
            do.Gain,
            "gain ilse momentum\ngain supplies 3",
            help=(
                "Gain Stamina, Mana, Will, Favors or Momentum or, with no name, "
                "Supplies or Tension."
            ),
        ),
        verbs.holding(
            "spend",
            do.Spend,
            "spend ilse stamina 2\nspend tension",
            help=(
                "Spend Stamina, Mana, Will, Favors or Momentum or, with no name, "
                "Supplies or Tension."
            ),
        ),
        Verb(
            "mark",
            do.Mark,
            "mark ilse stress 2",
            STRESS,
            help="Gain Stress. Above 20, the story ends.",
        ),
        Verb(
            "clear", do.Clear, "clear ilse stress", STRESS, help="Lose Stress, which no rest does."
        ),
        *verbs.each_of(
            "rest",
            do.BeginRest,
            {
                "short": "Begin a short rest, of ten minutes.",
                "long": "Begin a long rest, of eight hours.",
            },
        ),
        Verb(
            "rest finish",
            do.FinishRest,
            "rest finish --for ilse\nrest finish --without jory",
            FINISH,
        ),
        Verb(
            "rest interrupt",
            do.InterruptRest,
            'rest interrupt "a night raid" --for jory',
            (text("reason"), FOR),
        ),
    ),
}
