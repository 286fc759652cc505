"""The table at a glance, and as JSON."""

from collections.abc import Iterator
from typing import Any

from msgspec import to_builtins
from msgspec.structs import replace

from ledger.games.daggerheart import commands, descriptions, offers, panel_cards
from ledger.games.daggerheart.character import Character
from ledger.games.daggerheart.events.rests import gives
from ledger.games.daggerheart.events.rolls import OUTCOMES
from ledger.games.daggerheart.rules.downtime_moves import MOVES
from ledger.games.daggerheart.rules.guards import death_moves
from ledger.games.daggerheart.rules.teamwork import tag_team_roll
from ledger.games.daggerheart.stat_blocks import TRAITS, Weapon
from ledger.games.daggerheart.state import (
    MOST_FEAR,
    MOST_SHORT_RESTS,
    TRACKS,
    Foe,
    Rest,
    Table,
)
from ledger.kit import Owed, Panel, Reading, Suggest, Underway, countdowns, listed, panels


def panel(table: Table) -> Panel:
    return Panel(
        readings=(
            Reading("Fear", table.fear, MOST_FEAR, chart=True),
            Reading(
                "Short rests left",
                MOST_SHORT_RESTS - len(table.short_rests),
                MOST_SHORT_RESTS,
                alias="short-rests",
            ),
        ),
        party=tuple(panel_cards.character(table, each) for each in table.characters.values()),
        foes=tuple(panel_cards.foe(name, foe) for name, foe in table.foes.items()),
        underway=tuple(_underway(table)),
        owed=tuple(_owed(table)),
        rests=panels.Rests(
            _rest(table, table.rest) if table.rest else None,
            MOST_SHORT_RESTS - len(table.short_rests),
        ),
        for_gm=offers.for_gm,
    )


def _resting(table: Table, rest: Rest) -> dict[str, int]:
    return {each.name: rest.moves_left(each) for each in table.party if rest.can_move(each)}


def _rest(table: Table, rest: Rest) -> panels.Resting:
    def made(who: str) -> Iterator[str]:
        for move in rest.moves:
            if move.kind != "project" and (
                who == move.who or (move.kind == "prepare" and who in move.targets)
            ):
                yield gives(move, who)
        yield from (f"ticks {name} by {n}" for name, _, n in countdowns.pending_work(table, who))

    left = _resting(table, rest)
    remark = "It is what an interrupted long one left." * rest.salvaged
    return panels.Resting(
        f"{rest.length} rest", {who: tuple(made(who)) for who in left}, left, remark=remark
    )


def _underway(table: Table) -> Iterator[Underway]:
    if team := table.tag_team:
        rolled = (
            f"{roll.who}: {roll.total or 'called'}, {OUTCOMES[roll.outcome]}" for roll in team.rolls
        )
        yield Underway(f"A Tag Team roll by {listed(team.pair)}", tuple(rolled))
    if group := table.group:
        reactions = (f"{who}: {bonus:+}" for who, bonus in group.reactions.items())
        yield Underway(f"A group action led by {group.leader}", tuple(reactions))


def _owed(table: Table) -> Iterator[Owed]:
    for each in table.characters.values():
        if each.state == "dying":
            owes = f"divide a Hope Die of {each.split}" if each.split else "make a death move"
            yield Owed(f"{each.name} must {owes}", death_moves(each))
    pending = table.pending
    for hit in pending:
        fields = {} if hit is pending[-1] else commands.choosing(table, hit)
        what = f"{descriptions.owed(hit.owing)} damage".lstrip()
        roll = Suggest(commands.Damage, **fields)
        yield Owed(f"{hit.by} owes {listed(hit.owing.targets)} {what}", (roll,))
    if table.rest and any(_resting(table, table.rest).values()):
        moves = [move for move in MOVES if move != "project" or table.rest.length == "long"]
        yield Owed("There are downtime moves to make", (Suggest(commands.Move, move=moves),))
    elif table.rest:
        yield Owed("All moves are made", (Suggest(commands.FinishRest),))
    if team := table.tag_team:
        if waiting := [who for who in team.pair if all(roll.who != who for roll in team.rolls)]:
            yield tag_team_roll(table, team, waiting)
        else:
            yield Owed("They keep one of the rolls", (Suggest(commands.Keep, who=list(team.pair)),))
    if group := table.group:
        roll = Suggest(commands.Roll, trait=..., vs=...)
        yield Owed(f"The others roll, then {group.leader}", (roll,))


def facts(table: Table) -> dict[str, Any]:
    rest = table.rest
    return {
        "fear": table.fear,
        "short_rests": len(table.short_rests),
        "rest": rest
        and {
            "length": rest.length,
            "moves_left": _resting(table, rest),
            "moves": to_builtins(rest.moves),
        },
        "characters": {name: _character(each) for name, each in table.characters.items()},
        "foes": {name: _foe(foe) for name, foe in table.foes.items()},
        "companions": to_builtins(table.companions),
        "damage_owed": _damage_owed(table),
        "tag_team": to_builtins(table.tag_team),
        "group": to_builtins(table.group),
    }


def _damage_owed(table: Table) -> dict[str, tuple[str, ...]]:
    """By attacker, the targets of their waiting hits. Someone who was hit twice is there twice."""
    targets: dict[str, tuple[str, ...]] = {}
    for hit in table.pending:
        targets[hit.by] = targets.get(hit.by, ()) + hit.owing.targets
    return targets


def _foe(foe: Foe) -> dict[str, Any]:
    seen = {
        "defeated": foe.defeated,
        "vulnerable": foe.vulnerable,
        "conditions": sorted(foe.conditions),
    }
    if foe.numbers is None:
        return seen
    numbers = foe.numbers
    in_play = replace(
        numbers,
        thresholds=numbers.limits,
        difficulty=numbers.to_hit,
        effects=foe.conditions | numbers.effects,
    )
    return {"thresholds": None, **seen, **to_builtins(in_play)}


def _weapon(weapon: Weapon, proficiency: int) -> dict[str, Any]:
    return {
        **to_builtins(weapon),
        "damage": weapon.dice(proficiency),
        "types": weapon.types,
        "secondary": weapon.secondary,
    }


def _character(each: Character) -> dict[str, Any]:
    sheet = each.sheet
    return {
        "level": sheet.level,
        "tier": each.tier,
        "class": sheet.calling or None,
        "player": each.player or None,
        "state": each.state,
        "away": each.away,
        "scars": len(each.scars),
        "vulnerable": each.vulnerable,
        **{track: to_builtins(each.slots(track)) for track in TRACKS},
        "hope": {"value": each.hope, "max": each.hope_slots},
        "thresholds": to_builtins(each.thresholds),
        "evasion": each.evasion,
        "proficiency": each.proficiency,
        "spellcast": each.spellcast or None,
        "weapons": {name: _weapon(held, each.proficiency) for name, held in each.weapons.items()},
        "worn": next(iter(each.worn), None),
        "dice": to_builtins(each.dice),
        "moves": sheet.moves,
        "traits": {trait: each.trait(trait) for trait in TRAITS},
        "experiences": sheet.experiences,
        "features": to_builtins(each.features),
        "effects": sorted(each.effects),
        "loadout": each.loadout,
        "vault": each.vault,
        "counts": each.counts,
        "gold": {
            "handfuls": each.gold % 10,
            "bags": each.gold // 10 % 10,
            "chests": each.gold // 100,
        },
    }
