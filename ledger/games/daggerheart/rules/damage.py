"""Damage against thresholds, and armor against damage."""

from collections.abc import Generator, Iterable, Sequence

from msgspec.structs import replace

from ledger.games.daggerheart import commands
from ledger.games.daggerheart.character import Boon, Hit
from ledger.games.daggerheart.commands import Damage, UseArmor
from ledger.games.daggerheart.events.adversaries import FoeDamaged, StatBlockUsed
from ledger.games.daggerheart.events.death import StoodUp
from ledger.games.daggerheart.events.tracks import ArmorMarked, ArmorUsed, DamageTaken
from ledger.games.daggerheart.rules import adversaries, companions, held_dice, minions
from ledger.games.daggerheart.rules.damage_roll import Source, dealt, roll, settle, source_of
from ledger.games.daggerheart.rules.guards import living, numbers, require_in_reach
from ledger.games.daggerheart.rules.pending_hits import waiting_hit
from ledger.games.daggerheart.rules.tracks import mark_hp, payable_armor
from ledger.games.daggerheart.stat_blocks import DamageType, Thresholds
from ledger.games.daggerheart.state import Table
from ledger.kit import (
    Event,
    Events,
    Give,
    Omit,
    Refusal,
    Suggest,
    Turn,
    admits,
    confirms,
    decides,
    dice_sources,
    given_fields,
    listed,
    notation,
    targets_of,
    whose,
)


def severity(table: Table, damage: int, thresholds: Thresholds | None) -> int:
    """The HP that damage marks. An adversary with no thresholds marks 1 for any hit."""
    if damage <= 0 or thresholds is None:
        return int(damage > 0)
    if thresholds.severe and damage >= thresholds.severe:
        return 4 if table.settings["massive-damage"] and damage >= 2 * thresholds.severe else 3
    return 2 if damage >= thresholds.major else 1


@admits(Damage)
def all_counts(table: Table, command: Damage, typed: bool) -> None:
    if command.other and (command.is_owed or command.hit):
        raise Refusal(
            "other damage needs a target and an amount, and no hit.", Omit(command, "other")
        )
    if command.hit and not (command.is_owed or command.settles(table)):
        waiting_hit(table, command)
    if command.is_owed:
        _require_one_roll(table, command, typed)
    if not (command.who or command.is_total or typed) and command.amount.strip().isdecimal():
        _require_one_reading(table, command, int(command.amount))
    # Where the dice are still to be rolled, the most that they can show is what counts.
    if (
        command.armor > 1
        and command.who in table.characters
        and command.amount
        and not command.bonus
    ):
        dice = notation.parse(command.amount)
        most = dice.bounds[1] + dice.dice_maximum * command.critical
        taken = _lessened(most, command.resist, command.reduce)
        due = severity(table, taken, table.characters[command.who].thresholds)
        if command.armor > due > 0:
            cause = f"this marks at most {due} HP, so {command.armor} Armor Slots are too many."
            raise Refusal(cause, "Mark fewer.")


def _require_one_roll(table: Table, command: Damage, typed: bool) -> None:
    """Once one target has taken a hit's damage, new faces or another total are a second roll."""
    hit = table.latest_hit(targets_of(command), command.by, command.hit)
    if hit is None or (rolled := hit.owing.rolled) is None:
        return
    has_new_faces = typed and not (command.bonus or command.spend)
    targets = targets_of(command) or hit.owing.targets
    amounts = dict.fromkeys(str(rolled.against(name, hit.owing)) for name in targets)
    if has_new_faces or command.amount not in ("", *amounts):
        who = ",".join(targets)
        raise Refusal(
            f"an attack has one damage roll, and this one's came to {listed(amounts, 'or')}.",
            Suggest(Damage, "To deal that", who=who, **commands.choosing(table, hit)),
            Suggest(Damage, "To deal another amount", who=who, amount=...),
        )


def _require_one_reading(table: Table, command: Damage, number: int) -> None:
    """Where the damage is one die, a lone number could be its face or the total."""
    by_dice = replace(command, amount="")
    source = source_of(table, by_dice)
    if source.earlier:
        return
    faces = dice_sources.Typed([number])
    try:
        rolled = roll(Turn(table, faces, 0, forgiving=False), by_dice, source, ())
        faces.finish()
    except Refusal:
        return  # It is not one die, or that die has no such face.
    if totals := {hit.dealt for hit in dealt(source, rolled)} - {number}:
        given = given_fields(by_dice)
        if table.latest_hit() == source.owed:
            del given["by"]
        raise Refusal(
            f"{number} could be the die's face, which makes {min(totals)}, or the total.",
            Suggest(Damage, "If it is the face", **given, dice=str(number)),
            Suggest(Damage, "If it is the total", **given, total=number),
        )


@confirms(Damage)
def settles_only_when_told(table: Table, command: Damage) -> None:
    hits = command.settles(table)
    if command.by or not hits:
        return
    attackers, given = list(dict.fromkeys(hit.by for hit in hits.values())), given_fields(command)
    raise Refusal(
        f"{listed(attackers)} hit {listed(hits)}, and that damage is still to come. Is this it?",
        *(Suggest(Damage, f"Yes, it is {whose(by)} hit", **given, by=by) for by in attackers),
        Suggest(Damage, "No, it is other damage", **given, other=True),
    )


@decides(Damage)
def damage(turn: Turn[Table], command: Damage) -> Events:
    table = turn.table
    source = source_of(table, command)
    for who in source.targets:
        _require_ready(table, who)
    armor = _armor(turn, command, source)
    minions.require_spillable(table, source.targets, command.spill)
    if source.block:
        yield StatBlockUsed(source.by, () if source.earlier else source.terms)
    for by in dict.fromkeys(hit.by for hit in source.settles.values()):
        if command.from_hit and by in table.foes:
            yield StatBlockUsed(by, ())
    spent = yield from held_dice.take(turn, command.spend)
    shields = {die: _shielded(table, source, die[0]) for die in spent}
    rolled = roll(turn, command, source, [die for die in spent if not shields[die]])
    hits = dealt(source, rolled)
    cuts = [(shields[die], held_dice.value(turn, die)) for die in spent if shields[die]]
    felled = []
    for hit in hits:
        reduced = command.reduce + sum(n for who, n in cuts if who == hit.who)
        hit = replace(hit, resisted=command.resist, reduced=reduced)
        if hit.who in table.foes:
            felled.append(
                (hit.who, (yield from _damage_foe(turn, hit, command.less, len(hits) > 1)))
            )
        elif hit.who in table.companions:
            yield (hit := replace(hit, taken=_lessened(hit.dealt, hit.resisted, reduced)))
            yield from companions.mark(turn, hit.who, 1) if hit.taken else ()
        else:
            yield from _damage_character(turn, hit, command, armor)
    yield from minions.spill(turn, felled, command.spill)
    yield from settle(turn, command, source, rolled)
    if source.rises and hits[0].dealt:
        yield from held_dice.turn_up(turn.table, source.by)


def _require_ready(table: Table, who: str) -> None:
    require_in_reach(table, who)
    if who in table.foes:
        numbers(table, who)
    elif who in table.characters and table.characters[who].thresholds is None:
        raise Refusal(
            f"{who} has no damage thresholds on the sheet.",
            Suggest(commands.Equip, "If they wear armor", who=who, name=...),
            Suggest(commands.Set, "If they wear none", who=who, unarmored=True),
            Suggest(commands.Set, "To copy them from paper", who=who, thresholds=...),
        )


def _armor(turn: Turn[Table], command: Damage, source: Source) -> int:
    """The slots that will be marked."""
    wearers = [who for who in source.targets if who in turn.table.characters]
    if not command.armor:
        return 0
    if not wearers:
        cause = "adversaries and companions have no Armor Slots."
        raise Refusal(cause, Give(command, "reduce", "resist", "less", why="instead"))
    if wearers[1:]:
        raise Refusal(
            f"this hits {listed(wearers)}, so whose armor is meant?",
            Omit(command, "armor"),
            Suggest(UseArmor, "Afterwards", who=wearers),
        )
    if source.kinds[wearers[0]].direct:
        raise _direct()
    return payable_armor(turn, wearers[0], command.armor)


def _shielded(table: Table, source: Source, holder: str) -> str:
    """Whose damage a held die lessens, or "" if it adds to the damage."""
    allies = [who for who in source.targets if who not in table.foes]
    if holder == source.by or not allies:
        return ""
    if holder not in allies and allies[1:]:
        raise Refusal(
            f"this hits {listed(allies)}, so whom does {holder}'s die shield?",
            Suggest(Damage, "Take that one's damage on its own", who=allies),
        )
    return holder if holder in allies else allies[0]


def _guard(types: Sequence[DamageType], boons: Iterable[Boon]) -> tuple[bool, bool]:
    """Whether damage is resisted, and whether it is ignored. Each of its types has to be."""
    every = list(boons)
    immune = {each for boon in every for each in boon.immune}
    resists = immune | {each for boon in every for each in boon.resists}
    return bool(types) and resists >= set(types), bool(types) and immune >= set(types)


def _lessened(amount: int, resisted: bool, reduced: int) -> int:
    return max(0, (-(-amount // 2) if resisted else amount) - reduced)


def _damage_character(turn: Turn[Table], hit: DamageTaken, command: Damage, armor: int) -> Events:
    character = turn.table.characters[hit.who]
    resisted, immune = _guard(hit.types, character.boons.values())
    resisted |= hit.resisted
    taken = 0 if immune else _lessened(hit.dealt, resisted, hit.reduced)
    due = severity(turn.table, taken, character.thresholds)
    if armor and due <= command.less:
        # The ledger's own roll may not cause a refusal, so then the slot is simply kept.
        if not (turn.dice.any_sealed or command.spend):
            raise Refusal("there is no damage for armor to stop.", Omit(command, "armor"))
        armor = 0
    yield replace(
        hit,
        taken=taken,
        severity=due,
        armor=armor,
        resisted=resisted,
        thresholds=character.thresholds,
        immune=immune,
        less=command.less,
    )
    if armor:
        yield ArmorMarked(hit.who, armor)
    yield from mark_hp(turn, hit.who, max(0, due - armor - command.less), direct=hit.direct)


def _damage_foe(
    turn: Turn[Table], hit: DamageTaken, less: int, among: bool
) -> Generator[Event, None, int]:
    """Returns the damage that it took. What it resists is no part of the public event."""
    block = numbers(turn.table, hit.who)
    own = Boon(resists=block.tactics.resists, immune=block.tactics.immune)
    resisted, immune = _guard(hit.types, (own, *block.boons.values()))
    seen = _lessened(hit.dealt, hit.resisted, hit.reduced)
    taken = 0 if immune else _lessened(hit.dealt, resisted or hit.resisted, hit.reduced)
    due = max(0, severity(turn.table, taken, block.limits) - less)
    is_minion = bool(block.tactics.minion and taken)
    yield replace(hit, taken=seen, less=less)
    yield FoeDamaged(hit.who, due, None if taken == seen else taken, is_minion, among)
    yield from adversaries.mark(turn, hit.who, "hp", block.hp.free if is_minion else due)
    return taken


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
        yield StoodUp(who)


def _direct() -> Refusal:
    return Refusal("armor does nothing against direct damage.", "Take the damage as it is.")
