"""Damage and armor."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from typing import Annotated, Any, Self

from msgspec import Meta
from msgspec.structs import replace

from ledger.games.daggerheart import shorthand
from ledger.games.daggerheart.commands.attacks import FIGHTS, Attacker
from ledger.games.daggerheart.commands.fields import (
    TYPE,
    Anyone,
    Size,
    Spent,
    TypeName,
    types_of,
)
from ledger.games.daggerheart.state import Pending, Table
from ledger.kit import (
    PLAYERS,
    Also,
    Ask,
    Count,
    Counterparts,
    ForTheGM,
    Matcher,
    Named,
    Notation,
    Omit,
    Refusal,
    Suggest,
    Who,
    Word,
    given_fields,
    hooks,
    listed,
    names,
    same_as,
    targets,
    targets_of,
    whose,
)

WhichHit = Annotated[Count, Ask("Which of that attacker's waiting hits; 1 is the oldest.")]


class Damage(hooks.FillsFromSeat, hooks.KeepsMeaning, tag="damage"):
    """Roll the damage that a hit left owed, or deal any amount to a target.

    Alone, it rolls the latest that is owed: 5,6 are its faces, and --total 13 calls its total.
    An amount for a target settles the latest hit on it, unless it is --other damage.
    """

    at_once = True
    usage = FIGHTS(
        "damage [TARGET] [AMOUNT...]",
        "damage bram 16 --armor",
        "damage bandit1 2d8+3",
        "damage",
        "damage --by mira --bonus 2d6",
        by=PLAYERS,
        rolls=True,
        shorthand=shorthand.damage,
    )
    who: Anyone | None = None
    amount: Annotated[Notation, Ask("How much: a number, or dice.")] = ""
    armor: Annotated[Size, Ask("Mark an Armor Slot for 1 HP less.", "-a", counted=True)] = 0
    resist: Annotated[bool, Ask("Halve it first, rounding up.", "-r")] = False
    direct: Annotated[bool, Ask("Armor does nothing against it.")] = False
    reduce: Annotated[Count, Ask("Take N off the damage.")] = 0
    critical: Annotated[bool, Ask("Add the dice's maximum.", "--crit --critical", gm=True)] = False
    by: Annotated[Attacker | None, Ask("Whose damage it is.", shape="NAME", label="attacker")] = (
        None
    )
    bonus: Annotated[
        tuple[Notation, ...], Meta(max_length=12), Ask("Add dice or a number.", "-b", "DICE")
    ] = ()
    spend: Spent = ()
    type: Annotated[TypeName | None, TYPE] = None
    less: Annotated[Size, Ask("It marks this many HP less.")] = 0
    spill: Annotated[
        tuple[Annotated[Word, Named("minion")], ...],
        Ask("The minions who fall with the target, or none.", shape="FOE", gm=True),
    ] = ()
    also: Also = ()
    total: Annotated[Count | None, Ask("The final total of the damage that is owed.")] = None
    other: Annotated[bool, Ask("It is other damage, so a hit that waits keeps waiting.")] = False
    hit: WhichHit = 0
    # The ledger fills these in. The amount came as --total; it has the type of the hit it settles.
    is_total: bool = False
    from_hit: bool = False

    @property
    def is_owed(self) -> bool:
        return self.is_total or not (self.who and self.amount)

    def settles(self, table: Table) -> dict[str, Pending]:
        """For an amount that is given, the hit that it settles on each target."""
        if self.is_owed or self.other:
            return {}
        hits = {name: table.latest_hit([name], self.by, self.hit) for name in targets_of(self)}
        return {name: hit for name, hit in hits.items() if hit}

    def as_meant(self, then: Table, now: Table, counterparts: Counterparts) -> Self:
        """It is the damage of the same hits as then, and of no hit that has come since."""
        if self.is_owed:
            return replace(self, hit=_same_place(self, then, now, counterparts))
        settled = self.settles(then)
        wanted = {
            counterparts.name(who): _counterpart(hit, now, counterparts)
            for who, hit in settled.items()
        }
        ways = [self] if wanted else [self, replace(self, other=True, hit=0)]
        for who, hit in settled.items():
            ways.append(replace(self, by=hit.by, hit=wanted[counterparts.name(who)].place))
        for way in ways:
            who, *also = map(counterparts.name, targets_of(way))
            renamed = replace(
                way, who=who, also=tuple(also), by=way.by and counterparts.name(way.by)
            )
            if renamed.settles(now) == wanted:
                return way
        raise Refusal("it would not settle the same hits as it did.")

    @property
    def calls_a_result(self) -> bool:
        return (self.is_owed or self.from_hit) and self.amount.isdecimal()

    def remarks(self) -> Iterable[str]:
        """An attacker's own number, or their own dice in place of the weapon's."""
        if not (self.amount and (self.is_owed or (self.from_hit and self.by))):
            return ()
        if self.calls_a_result:
            return ["That total was called."]
        return [f"Its dice were given as {self.amount}."]

    def as_given(self) -> Self:
        if self.is_total and self.amount.isdecimal():
            return replace(self, amount="", total=int(self.amount), is_total=False)
        return self

    def from_seat(self, table: Table, own: Collection[str]) -> Self:
        if self.who and names.meanings(self.who, [*own, *table.companions]):
            return self
        return self if self.by else replace(self, by=next(iter(own)))

    def resolve(self, table: Table, matcher: Matcher) -> Self:
        prefer = (*table.characters, *table.standing)
        damage = matcher.match(self._in_stored_form(table), prefer)
        owed = table.latest_hit(targets_of(damage), damage.by, damage.hit)
        by = damage.by or (owed.by if owed and damage.is_owed else None)
        victims = targets_of(damage) or (owed.owing.targets if owed else ())
        spend = tuple(die.found(table, by, *victims) for die in damage.spend)
        return replace(damage, by=by, spend=spend, from_hit=bool(damage.settles(table)))

    def _in_stored_form(self, table: Table) -> Self:
        """Move what was typed into the fields that store it, and match the attacker's name."""
        if self.total is not None:
            if self.amount not in ("", str(self.total)) and not self.is_total:
                raise Refusal("the damage is given twice.", Omit(self, "total", "amount"))
            called = replace(self, amount=str(self.total), total=None, is_total=True)
            return called._in_stored_form(table)
        if not self.who and same_as(self.amount, table.everyone):
            # What looked like dice, such as D4, is someone's name.
            return replace(self, who=self.amount, amount="")
        amount, words = shorthand.typed_damage(self.amount)
        if words:
            types = types_of(*words)
            printed: TypeName | None = "both" if types[1:] else types[0] if types else None
            direct = self.direct or "direct" in words
            bare = replace(self, amount=amount, type=self.type or printed, direct=direct)
            return bare._in_stored_form(table)
        if not self.by:
            return self
        return replace(self, by=_attacker(table, self.by))

    def allowed(self, table: Table, own: Collection[str]) -> bool:
        if not all(die.who in own for die in self.spend):
            return False
        if self.is_owed:
            hit = table.latest_hit(targets_of(self), self.by, self.hit)
            targets = hit.owing.targets if hit else ()
            at_allies = any(name not in (*own, *table.foes) for name in targets)
            return self.by in (None, *own) and not at_allies
        if self.by not in (None, *own) or self.who not in (*table.theirs(own), *table.foes):
            return False
        for name in targets_of(self):
            self._require_players_amount(table, name)
        return True

    def _require_players_amount(self, table: Table, name: str) -> None:
        """A player calls the total of their own hit, and takes damage that is no one's hit."""
        hit = self.settles(table).get(name)
        if name not in table.foes and hit:
            raise ForTheGM(
                f"{whose(hit.by)} hit on {name} is waiting, and its amount is for the GM.",
                Suggest(Damage, "If this is other damage", **given_fields(self), other=True),
            )
        if name in table.foes and (hit is None or hit.owing.rolled):
            why = "its damage has been rolled" if hit else "no hit of yours waits on it"
            raise ForTheGM(f"an amount for {name} is for the GM, since {why}.")
        if name in table.foes and hit and not set(hit.owing.targets) <= set(targets_of(self)):
            call = Suggest(Damage, "To call it", who=name, by=hit.by, total=...)
            raise Refusal(f"that attack hit {listed(hit.owing.targets)}, and has one total.", call)

    def roller(self, role: str) -> str:
        holders = (self.by, *(die.who for die in self.spend))
        return next((who for who in holders if who and role.startswith(f"{who}'s ")), "")


class DropHit(hooks.KeepsMeaning, tag="drop"):
    """Drop a hit that waits for its damage, so that it deals none. Alone, it drops the latest."""

    at_once = True
    usage = FIGHTS("drop [TARGET]", "drop", "drop bram --by bandit1")
    who: Anyone | None = None
    by: Annotated[Attacker | None, Ask("Whose hit it is.", shape="NAME", label="attacker")] = None
    hit: WhichHit = 0
    also: Also = ()

    def resolve(self, table: Table, matcher: Matcher) -> Self:
        drop = matcher.match(replace(self, by=_attacker(table, self.by)) if self.by else self)
        latest = table.latest_hit(targets_of(drop), drop.by, drop.hit)
        return replace(drop, by=latest.by) if latest else drop

    def as_meant(self, then: Table, now: Table, counterparts: Counterparts) -> Self:
        return replace(self, hit=_same_place(self, then, now, counterparts))


def _counterpart(hit: Pending, now: Table, counterparts: Counterparts) -> Pending:
    by, entry = counterparts.name(hit.by), counterparts.entry(hit.entry)
    for waiting in now.pending:
        if (waiting.by, waiting.entry) == (by, entry):
            return waiting
    targets = listed(map(counterparts.name, hit.owing.targets))
    raise Refusal(f"it was for {whose(by)} hit on {targets}, which is no longer waiting.")


def _same_place(
    command: Damage | DropHit, then: Table, now: Table, counterparts: Counterparts
) -> int:
    """The `hit` that picks out the one that a command meant when it was given."""
    meant = then.latest_hit(targets_of(command), command.by, command.hit)
    if meant is None:
        return command.hit
    wanted, targets = (
        _counterpart(meant, now, counterparts),
        [*map(counterparts.name, targets_of(command))],
    )
    is_right = now.latest_hit(targets, wanted.by, command.hit) == wanted
    return command.hit if is_right else wanted.place


def _attacker(table: Table, typed: str) -> str:
    """Whose hit a name means. A companion's is its owner's."""
    by = targets.preferred(typed, table.owed, table.everyone, "character or adversary")
    return table.companions[by].owner if by in table.companions else by


def choosing(table: Table, hit: Pending) -> dict[str, Any]:
    """The fields that make `damage` or `drop` mean this hit."""
    is_their_latest = table.latest_hit(by=hit.by) == hit
    return {"by": hit.by} if is_their_latest else {"by": hit.by, "hit": hit.place}


class UseArmor(hooks.KeepsMeaning, tag="armor"):
    """Mark an Armor Slot against the hit just taken."""

    usage = FIGHTS("armor NAME", "armor bram", by=PLAYERS)
    who: Who
    also: Also = ()

    def as_meant(self, then: Table, now: Table, counterparts: Counterparts) -> Self:
        """Refuse to merge armor that was marked against another hit than the latest here."""
        if not counterparts.is_merge:
            return self
        for name in targets_of(self):
            wearer = now.characters.get(counterparts.name(name))
            if wearer and wearer.hit and wearer.hit != then.characters[name].hit:
                raise Refusal(f"it was against another hit than {wearer.name}'s latest here.")
        return self
