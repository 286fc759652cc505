"""Death moves, scars, retirement and resurrection. A death move's dice give no Hope or Fear."""

from collections.abc import Sequence

from ledger.games.daggerheart import commands
from ledger.games.daggerheart.character import Character
from ledger.games.daggerheart.events import death as events
from ledger.games.daggerheart.events.attacks import attack_without_a_roll
from ledger.games.daggerheart.rules.duality import side_of
from ledger.games.daggerheart.rules.guards import death_moves, require_living, require_undefeated
from ledger.games.daggerheart.rules.landing import with_own_bonuses
from ledger.games.daggerheart.rules.pending_hits import land_character_hit
from ledger.games.daggerheart.rules.rolls import require_dynamic_countdowns, tick_countdowns
from ledger.games.daggerheart.rules.tracks import clear_track
from ledger.games.daggerheart.rules.weapons import wielded
from ledger.games.daggerheart.state import HitDamage, Table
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
    """Take one last action, which is a critical success, and then die."""
    table = turn.table
    who = command.who
    targets = targets_of(command, "vs")
    _require_death_move_to_choose(table, who)
    require_dynamic_countdowns(table, command.countdowns, has_difficulty=True)
    if (command.weapon or command.damage) and not targets:
        raise Refusal("an attack needs its target.", Give(command, "vs"))
    for name in targets:
        require_undefeated(table, name)
    weapon = wielded(table, who, command.weapon, command.damage)
    if command.damage:
        notation.parse(command.damage)  # This refuses dice that are badly written.

    yield events.BlazedOut(who, command.action, targets)
    yield from tick_countdowns(turn, "critical", command.countdowns)
    damage = HitDamage(targets, weapon.damage, weapon.types, critical=targets)
    damage = with_own_bonuses(turn.table, attack_without_a_roll(who, damage), damage)
    yield from land_character_hit(turn.table, who, damage)
    yield events.Died(who)


@decides(commands.AvoidDeath)
def avoid_death(turn: Turn[Table], command: commands.AvoidDeath) -> Events:
    """Fall unconscious, and gain a scar if the Hope Die is at or under the character's level."""
    who = command.who
    level = _require_death_move_to_choose(turn.table, who).sheet.level
    face = turn.dice.roll("Hope", 12)
    is_scarred = face + command.mod <= level
    yield events.DeathAvoided(who, "scar" if is_scarred else "no-scar", face, level, command.mod)
    yield events.FellUnconscious(who)
    if is_scarred:
        yield from _gain_scar(turn, who, command.scar)


@decides(commands.RiskItAll)
def risk_it_all(turn: Turn[Table], command: commands.RiskItAll) -> Events:
    """Roll the Duality Dice. Equal dice clear all HP and Stress, and a higher Fear Die kills.

    With a higher Hope Die, the character stays dying until `split` divides that die's value between
    HP and Stress.
    """
    who = command.who
    _require_death_move_to_choose(turn.table, who)
    hope = turn.dice.roll("Hope", 12)
    fear = turn.dice.roll("Fear", 12)
    outcome = side_of(hope, fear)
    yield events.RiskedItAll(who, outcome, hope, fear)
    if outcome == "critical":
        yield from _stand_up(turn, who, hp=None, stress=None)
    elif outcome == "fear":
        yield events.Died(who)


@decides(commands.SplitHopeDie)
def split(turn: Turn[Table], command: commands.SplitHopeDie) -> Events:
    """Divide the Hope Die of Risk It All between HP and Stress. By default, HP come first."""
    who = command.who
    character = _require_dying(turn.table, who)
    face = character.split
    if not face:
        raise Refusal(
            f"{who} has no Hope Die to divide: that follows Risk It All.", *death_moves(character)
        )
    hp = min(face, character.hp) if command.hp is None else command.hp
    if hp > face:
        raise Refusal(
            f"the Hope Die showed {face}, so it cannot clear {hp} HP.", *death_moves(character)
        )
    stress = face - hp
    yield events.HopeDieSplit(who, hp, stress)
    yield from _stand_up(turn, who, hp, stress)


@decides(commands.Spare)
def spare(turn: Turn[Table], command: commands.Spare) -> Events:
    """Let a feature, such as a ward, take the place of the death move."""
    _require_death_move_to_choose(turn.table, command.who)
    yield events.Spared(command.who, command.hp)
    yield from _stand_up(turn, command.who, command.hp, stress=0)


def _stand_up(turn: Turn[Table], who: str, hp: int | None, stress: int | None) -> Events:
    """Clear this much HP and Stress, where None means all, and stop dying."""
    yield from clear_track(turn, who, "hp", hp)
    yield from clear_track(turn, who, "stress", stress)
    yield events.StoodUp(who)


def _require_dying(table: Table, who: str) -> Character:
    character = table.characters[who]
    if character.state != "dying":
        raise Refusal(
            f"{who} is {character.state}, and has no death move to make.",
            "A character makes one after marking their last HP.",
        )
    return character


def _require_death_move_to_choose(table: Table, who: str) -> Character:
    character = _require_dying(table, who)
    if character.split:
        raise Refusal(
            f"{who} has risked it all, and only the split is left.", *death_moves(character)
        )
    return character


def _blazed_out_during_a_standard_countdown(table: Table, step: Step) -> bool:
    if not isinstance(step.command, commands.BlazeOfGlory):
        return False
    return any(table.countdowns[name].kind == "standard" for name in countdowns.running(table))


BLAZE_TICKS_COUNTDOWNS = Fix(
    2, "a Blaze of Glory now ticks standard countdowns", _blazed_out_during_a_standard_countdown
)


# Scars


@decides(commands.AddScar)
def add_scar(turn: Turn[Table], command: commands.AddScar) -> Events:
    if not require_living(turn.table, command.who).hope_slots:
        raise Refusal(
            f"{command.who} has no Hope slot left to cross out.",
            Suggest(commands.Retire, who=command.who),
        )
    yield from _gain_scar(turn, command.who, command.text)


def _gain_scar(turn: Turn[Table], who: str, description: str) -> Events:
    """Cross out a Hope slot. A character who is then left with none retires."""
    if turn.table.characters[who].hope_slots:
        yield events.ScarGained(who, description)
    if not turn.table.characters[who].hope_slots:
        yield events.Retired(who, last_scar=True)


@decides(commands.DescribeScar)
def describe_scar(turn: Turn[Table], command: commands.DescribeScar) -> Events:
    """Describe the latest scar that has no description yet, or else the latest scar."""
    scars = turn.table.characters[command.who].scars
    if not scars:
        raise Refusal(f"{command.who} has no scar.", Suggest(commands.AddScar, who=command.who))
    undescribed = [index for index, description in enumerate(scars) if not description]
    index = undescribed[-1] if undescribed else len(scars) - 1
    yield events.ScarDescribed(command.who, index, command.text)


@decides(commands.HealScar)
def heal_scar(turn: Turn[Table], command: commands.HealScar) -> Events:
    """Heal the scar that has the given words in its description, or else the latest scar."""
    who = command.who
    scars = turn.table.characters[who].scars
    if not scars:
        raise Refusal(f"{who} has no scar.", "There is nothing to heal.")
    index = _find_scar(who, scars, command.text) if command.text else len(scars) - 1
    yield events.ScarHealed(who, index, scars[index])


def _find_scar(who: str, scars: Sequence[str], words: str) -> int:
    """Return the index of the one scar that these words describe, or refuse."""
    descriptions = list(dict.fromkeys(scar for scar in scars if scar))
    matches = names.search_matches(words, descriptions)
    if len(matches) == 1:
        return scars.index(matches[0])
    how_many = "several" if matches else "none"
    choices = listed((f'"{scar}"' for scar in matches or descriptions), "or")
    raise Refusal(
        f"{shortened(words)!r} fits {how_many} of {who}'s scars.",
        f"Choose {choices}." if choices else "",
        Suggest(commands.HealScar, "To heal the latest", who=who),
    )


def _healed_a_scar_by_words(table: Table, step: Step) -> bool:
    match step.command, step.events:
        case commands.HealScar(who, text), [events.ScarHealed(healed_character)]:
            return bool(text) and who == healed_character
    return False


WORDS_MUST_FIT_ONE_SCAR = Fix(
    2, "words that fit no one scar no longer heal another", _healed_a_scar_by_words
)


# Leaving the story, and coming back


@decides(commands.Retire)
def retire(turn: Turn[Table], command: commands.Retire) -> Events:
    character = require_living(turn.table, command.who)
    if character.state == "dying":
        raise Refusal(f"{command.who} must make a death move first.", *death_moves(character))
    yield events.Retired(command.who)


@decides(commands.Resurrect)
def resurrect(turn: Turn[Table], command: commands.Resurrect) -> Events:
    state = turn.table.characters[command.who].state
    if state != "dead":
        raise Refusal(
            f"{command.who} is {state}, not dead.",
            Suggest(commands.Sync, "To set any state", who=command.who, values={"state": "active"}),
        )
    yield events.Resurrected(command.who)
