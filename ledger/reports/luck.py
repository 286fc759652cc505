"""A report on the dice in words: who is luckiest, each verdict, and what to bear in mind."""

from collections.abc import Iterator

from ledger.core.text import counted, listed
from projections.luck import Luck
from projections.stats import DieStats, Stats

MOST_NAMES = 5
LUCK = {
    "lucky": "beyond chance",
    "unlucky": "beyond chance",
    "within chance": "within chance",
    "too few dice": "too few to tell",
    "no dice": "no dice",
}


def luck_answer(found: Stats) -> Iterator[str]:
    """The answer to "who is luckiest?", in sentences. The first can stand alone."""
    ranked = [each for each in found.luck if each.rank]
    if not ranked:
        whose = f" for {found.who}" if found.who else ""
        yield f"No dice are on record{whose}, so there is no luck to rank."
        return
    if len(ranked) == 1:
        (only,) = ranked
        place = f"ranks {only.rank} of {found.ranked} for luck"
        place = place if found.ranked > 1 else "is the only one to rank"
        yield f"{only.who} {place}, with {_against(only)}."
    else:
        yield from _ends(ranked)
    yield _chance(ranked)
    table = found.table_luck
    if table and found.ranked > 1 and table.verdict in ("lucky", "unlucky"):
        side = "high" if table.verdict == "lucky" else "low"
        yield (
            f"The table as a whole runs {side} ({table.mean:.2f} against {table.expected}), "
            "so look to the record or the dice before anyone's luck."
        )


def _ends(ranked: list[Luck]) -> Iterator[str]:
    best, worst = ([each for each in ranked if each.rank == ranked[at].rank] for at in (0, -1))
    if best == worst:
        yield "Nobody is luckiest: everyone ties."
        return
    for group, title in ((best, "luckiest"), (worst, "least lucky")):
        if group[1:]:
            yield f"{_names(group)} tie as {title}."
        else:
            yield f"{group[0].who} is {title}, with {_against(group[0])}."


def _against(luck: Luck) -> str:
    dice = counted(luck.dice, "die", "dice")
    return f"{dice} averaging {luck.mean:.2f} against an expected {luck.expected}"


def _chance(ranked: list[Luck]) -> str:
    beyond = [
        f"how {side} {_names(group)} rolled"
        for side, verdict in (("high", "lucky"), ("low", "unlucky"))
        if (group := [each for each in ranked if each.verdict == verdict])
    ]
    if beyond:
        return f"Chance does not easily explain {', or '.join(beyond)}."
    if all(each.verdict == "too few dice" for each in ranked):
        return "Chance explains anything that so few dice can show."
    return "Chance explains how each one rolled." if ranked[1:] else "Chance explains it."


def _names(group: list[Luck]) -> str:
    names = [each.who for each in group]
    if len(names) > MOST_NAMES + 1:
        names[MOST_NAMES:] = [f"{len(names) - MOST_NAMES:,} more"]
    return listed(names)


def percent(share: float) -> str:
    """Never 0% or 100%, since fair dice can do anything."""
    return "<1%" if share < 0.01 else ">99%" if share > 0.99 else f"{share:.0%}"


def luck_notes(found: Stats) -> Iterator[str]:
    """How to read the ranking."""
    ranked = [each for each in found.luck if each.rank]
    if ranked:
        yield '"Beats" is the share of fair rollers who would do worse with the same dice.'
    if found.ranked > 1:
        yield "It sets the rank. Someone has to come first, and the verdicts allow for that."
    if any(each.mixed for each in ranked):
        yield "A + means that dice of other sizes count too, scaled to that one."
    if left_out := sum(each.rolls_without_dice for each in found.luck):
        yield (
            "A bare total, a called result or a hand of cards has no dice on record, "
            f"which leaves out {counted(left_out, 'roll')}."
        )


def evenness(die: DieStats) -> str:
    """A die's verdict and, if it looks uneven, which way."""
    if die.leans is None:
        return die.verdict
    if die.leans != "neither":
        return f"{die.verdict}: runs {die.leans}"
    most, least = (pick(die.faces, key=die.faces.__getitem__) for pick in (max, min))
    return f"{die.verdict}: neither high nor low, with most {most}s and fewest {least}s"


def cautions(found: Stats) -> Iterator[str]:
    if tests := found.tests:
        many = f", adjusted by Holm's method for making {tests} tests at once" if tests > 1 else ""
        yield (
            f"Verdicts on dice are chi-square tests at the 5% level{many}. No sign of bias does "
            "not prove a die fair, and asking often enough will make a fair one look uneven."
        )
    if reported := sum(count for origin, count in found.origins.items() if origin != "sealed"):
        yield (
            f"{counted(reported, 'face')} came by hand, by import or by a merge, "
            "and a hand-kept log may omit rolls. "
            "Uneven faces there can be the record's doing rather than the die's."
        )
    if found.rerolls:
        yield (
            f"Only a roll's last faces are counted, so the {counted(found.rerolls, 'reroll')} "
            "here can tilt these figures."
        )
    if found.second_try_count:
        yield "Rolls that were taken back are not counted, so second tries can tilt these figures."
