"""Refuses a newly typed `damage` command that is probably a mistake, or could mean two things."""

from msgspec.structs import replace

from ledger.games.daggerheart import commands
from ledger.games.daggerheart.commands import Damage
from ledger.games.daggerheart.rules.damage_roll import damage_dealt, plan_damage, roll_damage
from ledger.games.daggerheart.rules.pending_hits import require_waiting_hit
from ledger.games.daggerheart.rules.wounds import reduced_damage, severity
from ledger.games.daggerheart.state import Table
from ledger.kit import (
    Omit,
    Refusal,
    Suggest,
    Turn,
    admits,
    confirms,
    dice_sources,
    given_fields,
    listed,
    notation,
    targets_of,
    whose,
)


@admits(Damage)
def check_damage(table: Table, command: Damage, typed: bool) -> None:
    if command.other and (command.rolls_waiting_hit or command.hit):
        raise Refusal(
            "other damage needs a target and an amount, and no hit.", Omit(command, "other")
        )
    if command.rolls_waiting_hit:
        _refuse_a_second_roll(table, command, typed)
    elif command.hit and not command.hits_settled(table):
        require_waiting_hit(table, command)
    if not (command.who or command.is_total or typed) and command.amount.strip().isdecimal():
        _refuse_an_ambiguous_number(table, command, int(command.amount))
    if command.armor > 1:
        _refuse_wasted_armor(table, command)


def _refuse_a_second_roll(table: Table, command: Damage, typed: bool) -> None:
    """Refuse new faces or another total for a hit whose damage one target has already taken."""
    hit = table.latest_hit(targets_of(command), command.by, command.hit)
    if hit is None or hit.owing.rolled is None:
        return
    targets = targets_of(command) or hit.owing.targets
    totals = dict.fromkeys(str(hit.owing.rolled.total_for(name, hit.owing)) for name in targets)
    has_new_faces = typed and not (command.bonus or command.spend)
    has_another_total = command.amount and command.amount not in totals
    if has_new_faces or has_another_total:
        who = ",".join(targets)
        raise Refusal(
            f"an attack has one damage roll, and this one's came to {listed(totals, 'or')}.",
            Suggest(Damage, "To deal that", who=who, **commands.fields_for_hit(table, hit)),
            Suggest(Damage, "To deal another amount", who=who, amount=...),
        )


def _refuse_an_ambiguous_number(table: Table, command: Damage, number: int) -> None:
    """Refuse a lone number that could be either the total, or the face of the one damage die."""
    if command.use:
        raise Refusal(
            f"{number} could be a die's face or the total.",
            "Give faces with --dice, or a total with --total.",
        )
    without_number = replace(command, amount="")
    plan = plan_damage(table, without_number)
    if plan.earlier_roll:
        return
    faces = dice_sources.Typed([number])
    try:
        rolled = roll_damage(Turn(table, faces, 0, forgiving=False), without_number, plan)
        faces.finish()
    except Refusal:
        return  # The damage is not one die, or that die has no such face.
    totals_if_face = {hit.dealt for hit in damage_dealt(plan, rolled)} - {number}
    if totals_if_face:
        fields = given_fields(without_number)
        if table.latest_hit() == plan.rolled_hit:
            del fields["by"]
        raise Refusal(
            f"{number} could be the die's face, which makes {min(totals_if_face)}, or the total.",
            Suggest(Damage, "If it is the face", **fields, dice=str(number)),
            Suggest(Damage, "If it is the total", **fields, total=number),
        )


def _refuse_wasted_armor(table: Table, command: Damage) -> None:
    """Refuse to mark more Armor Slots than the HP that the highest possible roll would cost."""
    if command.who not in table.characters or not command.amount or command.bonus:
        return
    expression = notation.parse(command.amount)
    _, most_damage = expression.bounds
    if command.critical:
        most_damage += expression.dice_maximum
    taken = reduced_damage(most_damage, command.resist, command.reduce)
    most_hp = severity(table, taken, table.characters[command.who].thresholds)
    if command.armor > most_hp > 0:
        cause = f"this marks at most {most_hp} HP, so {command.armor} Armor Slots are too many."
        raise Refusal(cause, "Mark fewer.")


@confirms(Damage)
def ask_if_it_is_the_waiting_hit(table: Table, command: Damage) -> None:
    """Ask for confirmation before treating damage with no attacker as a waiting hit's damage."""
    hits = command.hits_settled(table)
    if command.by or not hits:
        return
    attackers = dict.fromkeys(hit.by for hit in hits.values())
    fields = given_fields(command)
    raise Refusal(
        f"{listed(attackers)} hit {listed(hits)}, and that damage is still to come. Is this it?",
        *(Suggest(Damage, f"Yes, it is {whose(by)} hit", **fields, by=by) for by in attackers),
        Suggest(Damage, "No, it is other damage", **fields, other=True),
    )
