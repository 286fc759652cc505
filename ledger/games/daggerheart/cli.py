"""Daggerheart on the command line."""

import re
from typing import Any

import click

from ledger.cli import verbs
from ledger.cli.verbs import (
    NUMBER,
    WHO,
    Submission,
    Verb,
    amount,
    flag,
    many,
    number,
    option,
    pairs,
    size,
    text,
    word,
)
from ledger.core.text import shortened
from ledger.core.vocabulary import Command
from ledger.dice.sources import parse_faces
from ledger.games.daggerheart import commands as do
from ledger.games.daggerheart.rules.duality import CALLED
from ledger.mechanics.names import match

DEATH_MOVES: dict[str, type[Command]] = {
    "avoid": do.AvoidDeath,
    "risk": do.RiskItAll,
    "blaze": do.BlazeOfGlory,
    "split": do.SplitHopeDie,
    "spare": do.Spare,
}
SCARS: dict[str, type[Command]] = {"add": do.AddScar, "heal": do.HealScar}


def _difficulty(ctx: click.Context, param: click.Parameter, typed: str | None) -> int | str | None:
    return (
        NUMBER.convert(typed, param, ctx)
        if typed and re.fullmatch(r"\s*[+-]?\d+", typed)
        else typed
    )


def _check(command: type[Command], words: tuple[str, ...] = (), **given: Any) -> Submission:
    """Loose words are a project, a trait, faces, a modifier or a called result."""
    faces = []
    value: int | str
    for each in map(str.strip, words):
        if re.fullmatch(r"[+-]\d+", each):
            field, value = "mod", NUMBER.convert(each, None, None)
        elif re.fullmatch(r"[\d\s,;/]+", each):
            faces.append(each)
            continue
        elif CALLED.fullmatch(each) and (
            each[:1].isdigit() or each[:1] == "-" or each.lower().startswith("crit")
        ):
            field, value = "called", each
        elif "move" in given and "project" not in given and given["move"].lower()[:3] == "pro":
            field, value = "project", each
        else:
            field, value = "trait", each
        if field in given:
            raise click.UsageError(
                f"a roll takes one {field.replace('called', 'result')}, "
                f"and {shortened(each)!r} is a second."
            )
        given[field] = value
    # One bare number is a called total, except in a move, where it is the d4.
    if len(faces) == 1 and faces[0].isdecimal() and not given.keys() & {"called", "move"}:
        given["called"] = faces.pop()
    if "turned" in given:
        given["turned"] = match(given["turned"], ("hope", "fear"), "result")
    if "hope_die" in given:
        given["hope_die"] = NUMBER.convert(
            given["hope_die"].lower().removeprefix("1d").removeprefix("d"), None, None
        )
    return Submission(command(**given), parse_faces(" ".join(faces)) if faces else None)


def _death(move: str, action: str = "", **given: Any) -> Submission:
    name = match(move, DEATH_MOVES, "death move")
    command, faces = DEATH_MOVES[name], None
    if action and name in ("avoid", "risk"):
        faces = parse_faces(action)
    elif action and "hp" in given:
        raise click.UsageError("the HP are given twice, with --hp and without.")
    elif action:
        given["action" if name == "blaze" else "hp"] = (
            action if name == "blaze" else NUMBER.convert(action, None, None)
        )
    return Submission(verbs.made(command, f"death {name}", given), faces)


def _count(who: str, thing: str, typed: str) -> Command:
    return do.KeepCount(who, thing, NUMBER.convert(typed, None, None), typed.strip()[:1] in "+-")


def _sync(words: tuple[str, ...]) -> Command:
    named = "=" not in words[0] and not "".join(words[1:2]).startswith("=")
    return do.Sync(words[0] if named else None, verbs.assignments(words[named:]))


THRESHOLDS = verbs.numbers("--thresholds -t", "Damage thresholds.", "MAJOR/SEVERE")
SIZES = (
    size("--hp", "HP slots."),
    size("--level", "From 1 to 10. A change moves both thresholds by as much."),
    size("--stress", "Stress slots; 6 at first."),
    size("--armor --armour", "Armor Slots; none at first."),
    verbs.numbers("--thresholds -t", "Damage thresholds.", "MAJOR/SEVERE", verbs.SIZE),
    flag("--unarmored --unarmoured", "Thresholds are the level and twice the level."),
    size("--evasion", "Evasion."),
    option(
        "--class calling", "The class. For a new character it fills in HP and Evasion.", "CLASS"
    ),
    size("--moves", "Downtime moves at each rest; 2 at first."),
    verbs.PLAYER,
)
SHEET = (
    *SIZES,
    pairs("--trait traits", "As in agility=2."),
    pairs("--experience -x experiences", "As in Sailor=2."),
)
RISES = (
    *SIZES,
    pairs("--trait traits", "As in agility=+1, or agility=3.", rises=True),
    pairs("--experience -x experiences", "As in Sailor=+1, or Scout=2.", rises=True),
)
EDGE = (
    flag("--adv --advantage -a advantage", "With advantage."),
    flag("--dis --disadvantage disadvantage", "With disadvantage."),
)
MOD = number("--mod -m", "A modifier.")
CHECK = (
    option(
        "--vs -v", "The difficulty, or an adversary that has one.", "N|FOE", callback=_difficulty
    ),
    MOD,
    *EDGE,
    many("--experience -x experiences", "Use an Experience, for 1 Hope."),
    verbs.several("--helper helpers", "An ally helps, for 1 Hope."),
    many("--bonus -b", "Add dice, as for a Rally die.", "DICE"),
    option("--hope-die", "A bigger Hope Die, as in d20.", "DIE"),
    option("--as turned", "Count the result as with Hope, or with Fear.", "hope|fear"),
)
LOOSE = word("words", "TRAIT] [FACES|RESULT", required=False, nargs=-1)
FOR = verbs.several("--for -f countdowns", "Tick a progress or consequence countdown.", "COUNTDOWN")
TRACK = (WHO, word("track", "hp|stress|armor"), amount())
PERIODS = "rest|long-rest|session"

GROUPS = {
    "rest": "Begin, finish or interrupt a short or long rest.",
    "feature": "Add or remove a feature with limited uses.",
    "effect": "Add or end an effect.",
    "card": "Add, swap, vault or remove a domain card.",
    "experience": "Remove an Experience. `set --experience` adds one.",
    "foe": "Add or remove adversaries, or clear the scene.",
}

SECTIONS = {
    "the party": (
        Verb(
            "add",
            do.Add,
            "add Mira --hp 6 --armor 3 --thresholds 7/14 --trait agility=2\nadd Bram --class "
            "guardian --player Sam",
            (word("name"), *SHEET),
        ),
        Verb(
            "set",
            do.Set,
            "set mira --armor 4 --thresholds 9/20",
            (WHO, *SHEET, verbs.NEW_NAME),
        ),
        Verb("level-up", do.LevelUp, "level-up mira --hp +1 --experience Scout=2", (WHO, *RISES)),
        Verb(
            "experience remove",
            do.RemoveExperience,
            "experience remove mira sailor",
            (WHO, word("experience")),
        ),
        Verb("away", do.Away, "away bram", (WHO,)),
        Verb("back", do.Back, "back bram", (WHO,)),
        Verb(
            "sync",
            do.Sync,
            "sync mira hope=4 stress=3\nsync fear=5 short-rests=2",
            (word("words", "[NAME] KEY=VALUE...", nargs=-1),),
            _sync,
            help="Set current values to what the paper says, on the GM's word.\n\n"
            "A character has hp, stress and armor (as marked), hope, scars, gold (in handfuls), "
            "state, and each feature's uses left.",
            completes={"words": "character"},
        ),
    ),
    "rolls": (
        Verb(
            "roll",
            do.Roll,
            "roll mira agility --vs 14\nroll mira agi 9,4 -v 14\nroll mira 17f",
            (WHO, LOOSE, *CHECK, flag("--reaction -r", "A reaction: no Hope or Fear."), FOR),
            lambda **given: _check(do.Roll, **given),
            rolls=True,
            completes={"words": "trait"},
        ),
        Verb(
            "reroll",
            do.Reroll,
            "reroll hope --dice 9",
            (word("which", "hope|fear|both"), verbs.FACES),
            verbs.with_faces(do.Reroll),
            rolls=True,
        ),
        Verb("tag-team", do.StartTagTeam, "tag-team mira bram", (WHO, word("partner"))),
        Verb("keep", do.Keep, "keep bram", (WHO, FOR)),
        Verb("group", do.StartGroupAction, "group mira", (word("who", "LEADER"),)),
        Verb("call-off", do.CallOff, "call-off"),
    ),
    "tracks and fights": (
        Verb("mark", do.Mark, "mark mira stress 2", TRACK),
        Verb("clear", do.Clear, "clear mira hp", TRACK),
        verbs.holding(
            "gain",
            do.Gain,
            "gain mira hope\ngain fear 2\ngain mira bags 3",
            help="Gain Hope or gold or, with no character named, Fear.",
        ),
        verbs.holding(
            "spend",
            do.Spend,
            "spend mira hope 3\nspend fear",
            help="Spend Hope or gold or, with no character named, Fear.",
        ),
        verbs.holding("lose", do.Lose, "lose mira hope 2"),
        Verb(
            "attack",
            do.Attack,
            "attack mira --by bandit1 --mod 2",
            (
                word("who", "TARGET"),
                verbs.FACES,
                option("--by", "The adversary that attacks.", "FOE"),
                MOD,
                *EDGE,
                number("--vs -v evasion", "Their Evasion, if not the sheet's."),
            ),
            verbs.with_faces(do.Attack),
            rolls=True,
        ),
        Verb(
            "damage",
            do.Damage,
            "damage bram 16 --armor\ndamage bandit1 2d8+3",
            (
                WHO,
                text("amount", required=True),
                option(
                    "--armor --armour -a",
                    "Mark an Armor Slot for 1 HP less. Repeatable.",
                    "",
                    count=True,
                ),
                flag("--resist -r", "Halve it first, rounding up."),
                flag("--direct", "Armor does nothing against it."),
                number("--reduce", "Take N off the damage."),
                flag("--crit --critical critical", "Add the dice's maximum."),
            ),
            rolls=True,
        ),
        Verb("armor", do.UseArmor, "armor bram", (WHO,)),
        Verb(
            "foe add",
            do.AddFoe,
            "foe add Bandit --count 3 --hp 5 --thresholds 8/14 --difficulty 12",
            (
                word("name"),
                number("--count", "How many; they are numbered."),
                number("--hp", "HP slots."),
                number("--stress", "Stress slots."),
                THRESHOLDS,
                number("--difficulty", "For roll --vs NAME."),
            ),
        ),
        Verb("foe remove", do.RemoveFoe, "foe remove bandit2", (WHO,)),
        Verb("foe clear", do.ClearFoes, "foe clear"),
    ),
    "rests and death": (
        *verbs.each_of(
            "rest", do.BeginRest, {"short": "Begin a short rest.", "long": "Begin a long rest."}
        ),
        Verb(
            "rest finish",
            do.FinishRest,
            "rest finish --dice 3",
            (verbs.FACES, option("--tick", "Tick a long-term countdown.", "COUNTDOWN")),
            verbs.with_faces(do.FinishRest),
            rolls=True,
        ),
        Verb(
            "rest interrupt",
            do.InterruptRest,
            'rest interrupt "wolves in the reeds"',
            (text("reason"),),
        ),
        Verb(
            "move",
            do.Move,
            "move mira tend --on bram\nmove mira prepare --with bram\nmove mira project blade",
            (
                WHO,
                word("move"),
                LOOSE,
                option("--on", "Tend or repair for an ally.", "ALLY"),
                verbs.several(
                    "--with together",
                    "Prepare with an ally, which takes one of their moves.",
                    "ALLY",
                ),
                option("--project -p", "The project to work on.", "COUNTDOWN"),
                flag("--extra", "An extra move, which uses none of the two."),
                flag("--long", "A long rest's move, in a short rest."),
                *CHECK,
            ),
            lambda **given: _check(do.Move, **given),
            rolls=True,
            completes={"words": "trait"},
        ),
        Verb(
            "death",
            do.RiskItAll,
            "death bram avoid\ndeath bram risk --dice 7,3\ndeath bram split --hp 5\ndeath bram "
            'blaze "holds the bridge"',
            (
                WHO,
                word("move", "|".join(DEATH_MOVES)),
                text("action"),
                number("--hp", "For split or spare: the HP to clear."),
                number("--mod -m", "For avoid: a bonus on the scar roll."),
            ),
            _death,
            rolls=True,
            help="Make a death move: avoid, risk or blaze.\n\n"
            "After Risk It All with Hope higher, `split` divides the Hope Die between HP and "
            "Stress. `spare` is for a ward that takes the move's place.",
            completes={"move": "death move"},
        ),
        Verb(
            "scar",
            do.AddScar,
            'scar mira add "a burned hand"\nscar mira heal',
            (WHO, word("change", "add|heal"), text("text")),
            lambda change, **given: SCARS[match(change, SCARS, "thing to do with a scar")](**given),
            help="Add or heal a scar, on the GM's say.",
        ),
        Verb("retire", do.Retire, "retire bram", (WHO,)),
        Verb("resurrect", do.Resurrect, "resurrect bram", (WHO,)),
    ),
    "features and cards": (
        Verb(
            "feature add",
            do.AddFeature,
            "feature add mira Rally --per session",
            (
                WHO,
                word("name", "FEATURE"),
                option("--per", "When it refreshes.", PERIODS, required=True),
                number("--uses", "1 by default."),
            ),
        ),
        Verb(
            "feature remove", do.RemoveFeature, "feature remove mira rally", (WHO, word("feature"))
        ),
        Verb("use", do.Use, "use mira rally", (WHO, word("feature"))),
        Verb("session refresh", do.RefreshSession, "session refresh"),
        Verb(
            "effect add",
            do.AddEffect,
            "effect add mira Blessed --until rest",
            (WHO, word("name", "EFFECT"), option("--until -u", "When it ends by itself.", PERIODS)),
        ),
        Verb("effect end", do.EndEffect, "effect end mira blessed", (WHO, word("effect"))),
        Verb(
            "card add",
            do.AddCard,
            "card add mira Gust --recall 1",
            (WHO, word("name", "CARD"), number("--recall", "Its recall cost.")),
        ),
        Verb(
            "card swap",
            do.SwapCard,
            "card swap mira frost gust",
            (WHO, word("incoming", "IN"), word("outgoing", "OUT", required=False)),
        ),
        Verb("card vault", do.VaultCard, "card vault mira gust", (WHO, word("card"))),
        Verb("card remove", do.RemoveCard, "card remove mira gust", (WHO, word("card"))),
        Verb(
            "count",
            do.KeepCount,
            "count mira potions 3\ncount mira potions -1",
            (WHO, word("thing"), word("typed", "N")),
            _count,
            completes={"thing": "thing"},
        ),
    ),
}
