"""The one-entry commands that every game has. A game's own of the same name takes its place."""

from functools import partial

import click

from ledger.cli.verbs import (
    NEW_COUNTDOWN,
    NUMBER,
    SECRET,
    UNSIGNED,
    Verb,
    amount,
    number,
    option,
    text,
    word,
)
from ledger.core import commands
from ledger.core.vocabulary import Command
from ledger.mechanics import countdowns, notes, sessions

BY = option("--by who", "Who it is by.", "NAME")
ENTRY = word("entry", "N", type=NUMBER)
COUNTDOWN = word("countdown", "NAME")


def _undo(steps: int = 1, bare: str = "") -> Command:
    if bare:
        number = bare.removeprefix("#") if bare.removeprefix("#").isdecimal() else "N"
        raise click.UsageError(
            "undo takes no bare number, since that could mean three things: "
            f"`undo --steps {number}` "
            f"takes back that many steps, `rewind {number}` returns to that entry, and "
            f"`strike {number}` removes that entry alone."
        )
    return commands.Undo(steps)


VERBS = (
    Verb(
        "session start",
        sessions.StartSession,
        'session start "The ford"',
        (
            text("title"),
            option(
                "--number",
                "Its number, for a session zero or a campaign under way.",
                "N",
                type=UNSIGNED,
            ),
        ),
    ),
    Verb("session end", sessions.EndSession, "session end"),
    Verb(
        "note",
        notes.Note,
        'note "The ferryman wants no coin."',
        (text("text", required=True), SECRET),
    ),
    Verb(
        "dice",
        notes.RollDice,
        "dice 2d6+3 --by mira",
        (text("expression", "EXPR", required=True), BY, SECRET),
        rolls=True,
        completes={"who": "character"},
    ),
    Verb(
        "countdown add", countdowns.AddCountdown, "countdown add Flood 4", NEW_COUNTDOWN, rolls=True
    ),
    Verb(
        "countdown tick", countdowns.TickCountdown, "countdown tick flood 2", (COUNTDOWN, amount())
    ),
    Verb(
        "countdown set",
        countdowns.SetCountdown,
        "countdown set flood 3",
        (COUNTDOWN, word("value", "N", type=UNSIGNED)),
    ),
    Verb("countdown pause", countdowns.PauseCountdown, "countdown pause flood", (COUNTDOWN,)),
    Verb("countdown resume", countdowns.ResumeCountdown, "countdown resume flood", (COUNTDOWN,)),
    Verb("countdown remove", countdowns.RemoveCountdown, "countdown remove flood", (COUNTDOWN,)),
    Verb(
        "undo",
        commands.Undo,
        "undo\nundo --steps 3",
        (
            partial(click.Argument, ["bare"], metavar="", required=False),
            number("--steps", "How many steps to take back."),
        ),
        build=_undo,
        help="Take back the latest step. A second undo goes further back.",
    ),
    Verb(
        "redo", commands.Redo, "redo", help="Bring back what undo took, until a new step is made."
    ),
    Verb(
        "dispute",
        commands.Dispute,
        'dispute 41 "the rope gave +2" --by mira',
        (ENTRY, text("reason", required=True), BY),
        help="Put an objection on record. Play goes on.",
        completes={"who": "character"},
    ),
    Verb(
        "uphold", commands.Uphold, "uphold 41", (ENTRY,), help="Settle a dispute: the entry stands."
    ),
    Verb(
        "cut",
        commands.Cut,
        'cut "purple otter" --by mira',
        (text("phrase", required=True), BY),
        help="Mix a player's phrase into all later sealed dice.",
        completes={"who": "character"},
    ),
    Verb(
        "reseal",
        commands.Reseal,
        "reseal",
        help="Abandon the seal on the dice for a fresh one, on the record.",
    ),
)
