"""Death moves and scars. A death move's dice give no Hope or Fear."""

from ledger.games.daggerheart import commands
from ledger.games.daggerheart.character import Character
from ledger.games.daggerheart.events import death as events
from ledger.games.daggerheart.rules.guards import death_moves, living, require_standing
from ledger.games.daggerheart.rules.rolls import owe, require_dynamic, tick_for
from ledger.games.daggerheart.rules.tracks import clear_track
from ledger.games.daggerheart.rules.weapons import wielded
from ledger.games.daggerheart.state import Owing, Table
from ledger.kit import (
    Events,
    Fix,
    Give,
    Refusal,
    Step,
    Suggest,
    Turn,
    countdowns,
    decides,
    listed,
    names,
    notation,
    shortened,
    targets_of,
)


@decides(commands.BlazeOfGlory)
def blaze_of_glory(turn: Turn[Table], command: commands.BlazeOfGlory) -> Events:
    who = _choosing(turn.table, command.who).name
    targets = targets_of(command, "vs")
    require_dynamic(turn.table, command.countdowns, has_difficulty=True)
    if (command.weapon or command.damage) and not targets:
        raise Refusal("an attack needs its target.", Give(command, "vs"))
    for name in targets:
        require_standing(turn.table, name)
    arms = wielded(turn.table, who, command.weapon, command.damage)
    if command.damage:
        notation.parse(command.damage)
    yield events.BlazedOut(who, command.action, targets)
    yield from tick_for(turn, "critical", command.countdowns)
    yield from owe(turn.table, who, Owing(targets, arms.damage, arms.types, targets))
    yield events.Died(who)


def _had_a_clock_running(table: Table, step: Step) -> bool:
    standard = (table.countdowns[name].kind == "standard" for name in countdowns.running(table))
    return isinstance(step.command, commands.BlazeOfGlory) and any(standard)


BLAZE_IS_A_ROLL = Fix(2, "a Blaze of Glory now ticks standard countdowns", _had_a_clock_running)


@decides(commands.AvoidDeath)
def avoid_death(turn: Turn[Table], command: commands.AvoidDeath) -> Events:
    who, level = command.who, _choosing(turn.table, command.who).sheet.level
    face = turn.dice.roll("Hope", 12)
    scarred = face + command.mod <= level
    yield events.DeathAvoided(who, "scar" if scarred else "no-scar", face, level, command.mod)
    yield events.FellUnconscious(who)
    if scarred:
        yield from _scar(turn, who, command.scar)


@decides(commands.RiskItAll)
def risk_it_all(turn: Turn[Table], command: commands.RiskItAll) -> Events:
    who = _choosing(turn.table, command.who).name
    hope, fear = turn.dice.roll("Hope", 12), turn.dice.roll("Fear", 12)
    outcome = "critical" if hope == fear else "hope" if hope > fear else "fear"
    yield events.RiskedItAll(who, outcome, hope, fear)
    if outcome == "critical":
        yield from _rise(turn, who, None, None)
    elif outcome == "fear":
        yield events.Died(who)


@decides(commands.SplitHopeDie)
def split(turn: Turn[Table], command: commands.SplitHopeDie) -> Events:
    who, character = command.who, _dying(turn.table, command.who)
    die = character.split
    if not die:
        raise Refusal(
            f"{who} has no Hope Die to divide: that follows Risk It All.", *death_moves(character)
        )
    hp = min(die, character.hp) if command.hp is None else command.hp
    if hp > die:
        raise Refusal(
            f"the Hope Die showed {die}, so it cannot clear {hp} HP.", *death_moves(character)
        )
    yield events.HopeDieSplit(who, hp, die - hp)
    yield from _rise(turn, who, hp, die - hp)


@decides(commands.Spare)
def spare(turn: Turn[Table], command: commands.Spare) -> Events:
    yield events.Spared(_choosing(turn.table, command.who).name, command.hp)
    yield from _rise(turn, command.who, command.hp, 0)


@decides(commands.AddScar)
def add_scar(turn: Turn[Table], command: commands.AddScar) -> Events:
    if not living(turn.table, command.who).hope_slots:
        raise Refusal(
            f"{command.who} has no Hope slot left to cross out.",
            Suggest(commands.Retire, who=command.who),
        )
    yield from _scar(turn, command.who, command.text)


@decides(commands.DescribeScar)
def describe_scar(turn: Turn[Table], command: commands.DescribeScar) -> Events:
    scars = turn.table.characters[command.who].scars
    if not scars:
        raise Refusal(f"{command.who} has no scar.", Suggest(commands.AddScar, who=command.who))
    wordless = [at for at, scar in enumerate(scars) if not scar]
    yield events.ScarDescribed(command.who, (wordless or [len(scars) - 1])[-1], command.text)


@decides(commands.HealScar)
def heal_scar(turn: Turn[Table], command: commands.HealScar) -> Events:
    who, scars = command.who, turn.table.characters[command.who].scars
    if not scars:
        raise Refusal(f"{who} has no scar.", "There is nothing to heal.")
    described = dict.fromkeys(filter(None, scars))
    found = names.by_words(command.text, described)
    if command.text and len(found) != 1:
        choices = listed((f'"{scar}"' for scar in found or described), "or")
        raise Refusal(
            f"{shortened(command.text)!r} fits {'several' if found else 'none'} of {who}'s scars.",
            choices and f"Choose {choices}.",
            Suggest(commands.HealScar, "To heal the latest", who=who),
        )
    index = scars.index(found[0]) if found else len(scars) - 1
    yield events.ScarHealed(who, index, scars[index])


def _healed_by_words(table: Table, step: Step) -> bool:
    match step.command, step.events:
        case commands.HealScar(who, text), [events.ScarHealed(healed)]:
            return bool(text) and who == healed
    return False


SCARS_BY_WORDS = Fix(2, "words that fit no one scar no longer heal another", _healed_by_words)


@decides(commands.Retire)
def retire(turn: Turn[Table], command: commands.Retire) -> Events:
    character = living(turn.table, command.who)
    if character.state == "dying":
        raise Refusal(f"{command.who} must make a death move first.", *death_moves(character))
    yield events.Retired(command.who)


@decides(commands.Resurrect)
def resurrect(turn: Turn[Table], command: commands.Resurrect) -> Events:
    if (state := turn.table.characters[command.who].state) != "dead":
        raise Refusal(
            f"{command.who} is {state}, not dead.",
            Suggest(commands.Sync, "To set any state", who=command.who, values={"state": "active"}),
        )
    yield events.Resurrected(command.who)


def _scar(turn: Turn[Table], who: str, text: str = "") -> Events:
    if turn.table.characters[who].hope_slots:
        yield events.ScarGained(who, text)
    if not turn.table.characters[who].hope_slots:
        yield events.Retired(who, last_scar=True)


def _rise(turn: Turn[Table], who: str, hp: int | None, stress: int | None) -> Events:
    yield from clear_track(turn, who, "hp", hp)
    yield from clear_track(turn, who, "stress", stress)
    yield events.StoodUp(who)


def _dying(table: Table, who: str) -> Character:
    character = table.characters[who]
    if character.state != "dying":
        raise Refusal(
            f"{who} is {character.state}, and owes no death move.",
            "A death move follows the marking of the last HP.",
        )
    return character


def _choosing(table: Table, who: str) -> Character:
    character = _dying(table, who)
    if character.split:
        raise Refusal(
            f"{who} has risked it all, and only the split is left.", *death_moves(character)
        )
    return character
