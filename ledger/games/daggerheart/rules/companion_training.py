"""The option that a companion takes at each of its owner's level-ups."""

import re
from collections.abc import Sequence

from msgspec.structs import replace

from ledger.games.daggerheart import advancement, commands
from ledger.games.daggerheart.build import Granted
from ledger.games.daggerheart.character import MOST_SLOTS
from ledger.games.daggerheart.events.build import CompanionTrained, FeaturesGained
from ledger.games.daggerheart.rules.guards import require_living
from ledger.games.daggerheart.stat_blocks import DIE_SIZES, RANGES, Mechanics
from ledger.games.daggerheart.state import Companion, Table
from ledger.games.daggerheart.steps import FeatureStep, Way
from ledger.kit import Events, Refusal, Suggest, Turn, counted, decides, listed, match, whose

EVASION_FOR_AWARE = 2


@decides(commands.TrainCompanion)
def train(turn: Turn[Table], command: commands.TrainCompanion) -> Events:
    who = command.who
    option = command.option
    name, companion = _require_companion_with_an_option(turn.table, who)
    open_options = advancement.open_companion_options(companion)
    if option not in open_options:
        cause = f"{name} has taken {option} as often as it can."
        raise Refusal(cause, f"Choose {listed(open_options, 'or')}.")
    if command.choice and option not in ("Intelligent", "Vicious"):
        raise Refusal(f"{option} has nothing more to choose.", "Give only the option.")
    result = ""
    if not command.by_hand:
        companion, result = _improved(name, companion, command)
    yield CompanionTrained(name, replace(companion, training=(*companion.training, option)), result)
    if mechanics := _owners_feature(option):
        yield FeaturesGained(who, Granted("companion", name, {option: mechanics}))


def _require_companion_with_an_option(table: Table, who: str) -> tuple[str, Companion]:
    character = require_living(table, who)
    own = table.companions_of(who)
    if not own:
        raise Refusal(f"{who} has no companion.", Suggest(commands.AddCompanion, who=who))
    for name, companion in own.items():
        if advancement.companion_options_left(character, companion):
            return name, companion
    level_up = Suggest(commands.LevelUp, "Each new level gives one", who=who)
    raise Refusal(f"there is no option left for {listed(own, 'or')} to take.", level_up)


def _improved(
    name: str, companion: Companion, command: commands.TrainCompanion
) -> tuple[Companion, str]:
    """Return a companion with the option's change to its own numbers, and that change in words."""
    if command.option == "Aware":
        evasion = companion.evasion + EVASION_FOR_AWARE
        return replace(companion, evasion=evasion), f"Evasion {evasion}"
    if command.option == "Resilient":
        stress = replace(companion.stress, max=min(MOST_SLOTS, companion.stress.max + 1))
        return replace(companion, stress=stress), counted(stress.max, "Stress slot")
    if command.option == "Intelligent":
        return _with_raised_experience(name, companion, command)
    if command.option != "Vicious":
        return companion, ""
    if match(command.choice or "damage", ("damage", "range"), "choice for Vicious") == "range":
        further = _next_step(name, "range", companion.range, RANGES)
        return replace(companion, range=further), f"{further} range"
    die = re.search(r"d\d+", companion.damage)
    old_die = die[0] if die else ""
    new_die = _next_step(name, "damage die", old_die, [f"d{sides}" for sides in DIE_SIZES])
    damage = companion.damage.replace(old_die, new_die, 1)
    return replace(companion, damage=damage), f"damage {damage}"


def _with_raised_experience(
    name: str, companion: Companion, command: commands.TrainCompanion
) -> tuple[Companion, str]:
    experiences = companion.experiences
    if not experiences:
        add = Suggest(commands.AddCompanion, who=command.who, name=name, experiences=...)
        raise Refusal(f"{name} has no Experience to raise.", add)
    if not command.choice:
        choose = Suggest(
            type(command), who=command.who, option=command.option, choice=[*experiences]
        )
        raise Refusal(f"which of {whose(name)} Experiences?", choose)
    chosen = match(command.choice, experiences, f"Experience of {whose(name)}")
    bonus = experiences[chosen] + 1
    return replace(companion, experiences=experiences | {chosen: bonus}), f"{chosen} {bonus:+}"


def _next_step(name: str, what: str, current: str, steps: Sequence[str]) -> str:
    if current not in steps[:-1]:
        raise Refusal(f"{whose(name)} {what} cannot go up a step.", "Take another option.")
    return steps[steps.index(current) + 1]


def _owners_feature(option: str) -> Mechanics | None:
    """Return the feature that an option puts on the owner's sheet, if it has one."""
    if option == "Light in the Dark":
        return Mechanics((Way((FeatureStep(bonus="hope"),), "always"),), "table")
    if option == "Creature Comfort":
        clear = FeatureStep(clear="stress")
        hope = Way((FeatureStep(gain="hope"),), name="hope")
        stress = Way((clear, replace(clear, to="companion")), name="stress")
        return Mechanics((hope, stress), "table", per="rest")
    return Mechanics(left_out=True) if option in ("Armored", "Bonded") else None
