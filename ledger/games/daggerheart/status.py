"""The table at a glance, and as JSON."""

from collections.abc import Iterator
from typing import Any

from msgspec import to_builtins

from ledger.games.daggerheart import commands
from ledger.games.daggerheart.blocks import TRAITS
from ledger.games.daggerheart.character import Character
from ledger.games.daggerheart.events.features import PER, UNTIL
from ledger.games.daggerheart.events.rests import gives
from ledger.games.daggerheart.events.rolls import OUTCOMES
from ledger.games.daggerheart.events.tracks import gold
from ledger.games.daggerheart.rules.moves import MOVES
from ledger.games.daggerheart.rules.standing import death_moves
from ledger.games.daggerheart.state import MOST_FEAR, MOST_SHORT_RESTS, TRACKS, Foe, Rest, Table
from ledger.kit import Card, Owed, Panel, Reading, Suggest, Underway, listed
from ledger.mechanics.countdowns import pending_work
from ledger.mechanics.panel import Resting, Rests, slots, words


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
        party=tuple(map(_card, table.characters.values())),
        foes=tuple(_foe(name, foe) for name, foe in table.foes.items()),
        underway=tuple(_underway(table)),
        owed=tuple(_owed(table)),
        rests=Rests(
            _rest(table, table.rest) if table.rest else None,
            MOST_SHORT_RESTS - len(table.short_rests),
        ),
    )


def _card(each: Character) -> Card:
    sheet, limits = each.sheet, each.sheet.thresholds
    alerts = ["" if each.state == "active" else each.state, "away" if each.away else ""]
    alerts.append("vulnerable" if each.vulnerable and each.living else "")
    thresholds = f"{limits.major}/{limits.severe}" if limits else ""
    caption = [f"level {sheet.level} {sheet.calling}".strip()]
    caption += [f"Evasion {sheet.evasion}"] if sheet.evasion is not None else []
    caption += [f"thresholds {thresholds}"] if thresholds else []
    readings = (
        slots("HP", each.slots("hp"), chart=True),
        slots("Stress", each.slots("stress"), chart=True),
        slots("Armor", each.slots("armor")),
        Reading("Hope", each.hope, each.hope_slots, crossed=len(each.scars), chart=True),
        Reading("Scars", len(each.scars), glance=False),
        words("Scarred by", [scar for scar in each.scars if scar], glance=False),
        Reading("State", each.state + (", away" if each.away else ""), glance=False),
        Reading("Level", sheet.level, glance=False),
        Reading("Thresholds", thresholds, glance=False),
        Reading("Evasion", "" if sheet.evasion is None else sheet.evasion, glance=False),
        Reading("Downtime moves", sheet.moves, glance=False),
        Reading("Player", each.player, glance=False),
        words("Traits", [f"{t.title()} {sheet.traits.get(t, 0):+}" for t in TRAITS], glance=False),
        words(
            "Experiences",
            [f"{name} {bonus:+}" for name, bonus in sheet.experiences.items()],
            glance=False,
        ),
        _effects(each.effects),
        *(
            Reading(name, f.left, f.uses, group=f"Per {PER[f.per]}")
            for name, f in each.features.items()
        ),
        *(
            Reading(name, count, group="Counts", glance=count > 0)
            for name, count in each.counts.items()
        ),
        Reading("Gold", gold(each.gold) if each.gold else "", glance=each.gold > 0),
        words("Loadout", each.loadout, glance=False),
        words("Vault", each.vault, glance=False),
    )
    gone = each.away or not each.living
    return Card(
        str(each.joined), each.name, ", ".join(caption), tuple(filter(None, alerts)), readings, gone
    )


def _effects(effects: dict[str, str]) -> Reading:
    return words("Effects", [name + UNTIL[until] for name, until in sorted(effects.items())])


def _foe(name: str, foe: Foe) -> Card:
    numbers, alerts = foe.numbers, ("defeated",) if foe.defeated else ()
    if numbers is None:
        return Card(f"foe {name}", name, "", alerts, gone=foe.defeated)
    limits = numbers.thresholds
    caption = [] if numbers.difficulty is None else [f"difficulty {numbers.difficulty}"]
    caption += [f"thresholds {limits.major}/{limits.severe}"] if limits else []
    readings = (slots("HP", numbers.hp), slots("Stress", numbers.stress), _effects(numbers.effects))
    return Card(f"foe {name}", name, ", ".join(caption), alerts, readings, foe.defeated)


def _resting(table: Table, rest: Rest) -> dict[str, int]:
    return {each.name: rest.moves_left(each) for each in table.party if each.state == "active"}


def _rest(table: Table, rest: Rest) -> Resting:
    def made(who: str) -> Iterator[str]:
        for move in rest.moves:
            if move.kind != "project" and (
                who == move.who or (move.kind == "prepare" and who in move.targets)
            ):
                yield f"{move.kind} {gives(move)}"
        yield from (f"project ticks {name} by {n}" for name, _, n in pending_work(table, who))

    left = _resting(table, rest)
    remark = "It is what an interrupted long one left." * rest.salvaged
    return Resting(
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
    if table.rest and any(_resting(table, table.rest).values()):
        moves = [move for move in MOVES if move != "project" or table.rest.length == "long"]
        yield Owed("There are downtime moves to make", (Suggest(commands.Move, move=moves),))
    elif table.rest:
        yield Owed("All moves are made", (Suggest(commands.FinishRest),))
    if team := table.tag_team:
        if waiting := [who for who in team.pair if all(roll.who != who for roll in team.rolls)]:
            roll = Suggest(commands.Roll, who=waiting[0], trait=..., vs=...)
            yield Owed(f"{listed(waiting)} must roll", (roll,))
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
        "foes": {
            name: {"defeated": foe.defeated, **to_builtins(foe.numbers or {})}
            for name, foe in table.foes.items()
        },
        "tag_team": to_builtins(table.tag_team),
        "group": to_builtins(table.group),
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
        "thresholds": to_builtins(sheet.thresholds),
        "evasion": sheet.evasion,
        "moves": sheet.moves,
        "traits": {trait: sheet.traits.get(trait, 0) for trait in TRAITS},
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
