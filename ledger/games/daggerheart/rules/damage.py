"""Damage against thresholds, and armor against damage."""

from msgspec.structs import replace

from ledger.dice.notation import parse
from ledger.games.daggerheart import commands
from ledger.games.daggerheart.blocks import Thresholds
from ledger.games.daggerheart.character import Hit
from ledger.games.daggerheart.commands import Damage, UseArmor
from ledger.games.daggerheart.events.death import Rose
from ledger.games.daggerheart.events.foes import FoeHit
from ledger.games.daggerheart.events.tracks import ArmorMarked, ArmorUsed, DamageTaken
from ledger.games.daggerheart.rules import foes
from ledger.games.daggerheart.rules.standing import exposed, living, numbers
from ledger.games.daggerheart.rules.tracks import mark_hp, payable_armor
from ledger.games.daggerheart.state import Table
from ledger.kit import Events, Give, Omit, Refusal, Suggest, Turn, admits, decides, signed


def severity(table: Table, damage: int, thresholds: Thresholds | None) -> int:
    """The HP that damage marks. An adversary with no thresholds marks 1 for any hit."""
    if damage <= 0 or thresholds is None:
        return int(damage > 0)
    if thresholds.severe and damage >= thresholds.severe:
        return 4 if table.settings["massive-damage"] and damage >= 2 * thresholds.severe else 3
    return 2 if damage >= thresholds.major else 1


@admits(Damage)
def all_counts(table: Table, command: Damage, typed: bool) -> None:
    """Where the dice are still to be rolled, the most that they can show is what counts."""
    if command.armor > 1 and command.who in table.characters:
        dice = parse(command.amount)
        most = dice.constant + dice.dice_maximum * (1 + command.critical)
        due = severity(
            table, _lessened(most, command), table.characters[command.who].sheet.thresholds
        )
        if command.armor > due > 0:
            cause = f"this marks at most {due} HP, so {command.armor} Armor Slots are too many."
            raise Refusal(cause, "Mark fewer.")


@decides(Damage)
def damage(turn: Turn[Table], command: Damage) -> Events:
    table, who = turn.table, command.who
    if who in table.foes:
        yield from _damage_foe(turn, command)
        return
    thresholds = exposed(table, who).sheet.thresholds
    if thresholds is None:
        raise Refusal(
            f"{who} has no damage thresholds on the sheet.",
            Suggest(commands.Set, who=who, thresholds=...),
            Suggest(commands.Mark, who=who, track="hp", amount=...),
        )
    if command.armor and command.direct:
        raise _direct()
    armor = payable_armor(turn, who, command.armor)
    hit = _rolled(turn, command)
    if armor and not hit.taken:
        # The ledger's own roll may not cause a refusal, so then the slot is simply kept.
        if not turn.dice.any_sealed:
            raise Refusal("there is no damage for armor to stop.", Omit(command, "armor"))
        armor = 0
    due = severity(table, hit.taken, thresholds)
    yield replace(hit, severity=due, armor=armor, thresholds=thresholds)
    if armor:
        yield ArmorMarked(who, armor)
    yield from mark_hp(turn, who, max(0, due - armor), direct=command.direct)


def _damage_foe(turn: Turn[Table], command: Damage) -> Events:
    if command.armor:
        raise Refusal(
            "adversaries have no Armor Slots.", Give(command, "reduce", "resist", why="instead")
        )
    foes.require_standing(turn.table, command.who)
    thresholds = numbers(turn.table, command.who).thresholds
    hit = _rolled(turn, command)
    due = severity(turn.table, hit.taken, thresholds)
    yield hit
    yield FoeHit(command.who, due)
    yield from foes.mark(turn, command.who, "hp", due)


def _rolled(turn: Turn[Table], command: Damage) -> DamageTaken:
    expression = parse(command.amount)
    if not expression.terms and expression.constant < 0:
        raise Refusal(
            "damage cannot be negative.",
            Suggest(commands.Clear, "To heal", who=command.who, track="hp", amount=...),
        )
    if command.critical and not expression.terms:
        raise Refusal(
            "critical damage adds the dice's maximum, so it needs dice.", "Give them: 2d8+3"
        )
    dealt, working = expression.roll(turn.dice, "damage")
    if command.critical:
        dealt += expression.dice_maximum
        working += f"{signed(expression.dice_maximum)} critical"
    dealt = max(0, dealt)
    taken = _lessened(dealt, command)
    return DamageTaken(
        command.who, dealt, taken, None, 0, working, command.resist, command.reduce, command.direct
    )


def _lessened(dealt: int, command: Damage) -> int:
    return max(0, (-(-dealt // 2) if command.resist else dealt) - command.reduce)


@decides(UseArmor)
def use_armor(turn: Turn[Table], command: UseArmor) -> Events:
    who = command.who
    character = living(turn.table, who)
    hit = character.hit
    if hit is None or not hit.due:
        raise Refusal(
            f"{who} has no fresh hit for armor to lessen.",
            Suggest(commands.Mark, "To mark a slot for another reason", who=who, track="armor"),
        )
    if hit.direct:
        raise _direct()
    if not payable_armor(turn, who, 1):
        raise Refusal(f"{who} has no free Armor Slot.")
    # A hit past the last slot marked fewer HP than it was due, so armor may save none.
    marked = min(hit.marked, hit.due - 1)
    yield ArmorUsed(who, Hit(hit.due - 1, marked), hit.marked - marked)
    if character.state == "dying" and (marked < hit.marked or hit.due == 1):
        yield Rose(who)


def _direct() -> Refusal:
    return Refusal("armor does nothing against direct damage.", "Take the damage as it is.")
