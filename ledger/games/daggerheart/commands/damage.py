"""Declares the commands that deal damage, drop a waiting hit, and mark armor against damage.

An attack that hits leaves a *waiting hit* in the state. Dealing its damage *settles* that hit.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable
from typing import Annotated, Any, Self

from msgspec import Meta
from msgspec.structs import replace

from ledger.games.daggerheart import shorthand
from ledger.games.daggerheart.commands.attacks import FIGHTS
from ledger.games.daggerheart.commands.fields import (
    ASK_DAMAGE_TYPE,
    AnyTarget,
    DamageTypeName,
    DiceToSpend,
    OffersToTake,
    SlotCount,
    damage_types,
    without_secret_offers,
)
from ledger.games.daggerheart.state import Table, WaitingHit
from ledger.kit import (
    PLAYERS,
    Also,
    Ask,
    Command,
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

NO_SPILL = "none"  # `damage --spill none` spares the other minions

Dealer = Annotated[Word, Named("target or scene")]
WhichHit = Annotated[Count, Ask("Which of that attacker's waiting hits; 1 is the oldest.")]


class Damage(hooks.FillsFromSeat, hooks.KeepsMeaning, tag="damage"):
    """Roll the damage for a hit, or deal any amount to a target.

    With no target, it rolls for the latest waiting hit. Type the faces of real dice, as in 5,6, or
    give the final --total. An amount for a target counts as the damage of the latest hit on that
    target, unless you add --other.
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
    who: AnyTarget | None = None
    amount: Annotated[Notation, Ask("How much: a number, or dice.", title="Amount")] = ""
    armor: Annotated[
        SlotCount, Ask("Mark an Armor Slot, to mark 1 HP less.", "-a", counted=True)
    ] = 0
    resist: Annotated[bool, Ask("Halve the damage first, rounding up.", "-r")] = False
    direct: Annotated[bool, Ask("Direct damage, which armor cannot reduce.")] = False
    reduce: Annotated[Count, Ask("Take N off the damage.", title="Reduce it by")] = 0
    critical: Annotated[
        bool, Ask("A critical hit: add the dice's maximum.", "--crit --critical", gm=True)
    ] = False
    by: Annotated[
        Dealer | None,
        Ask("Whose damage it is.", shape="NAME", label="attacker"),
    ] = None
    bonus: Annotated[
        tuple[Notation, ...], Meta(max_length=12), Ask("Add dice or a number.", "-b", "DICE")
    ] = ()
    spend: DiceToSpend = ()
    type: Annotated[DamageTypeName | None, ASK_DAMAGE_TYPE] = None
    less: Annotated[SlotCount, Ask("Mark this many fewer HP.")] = 0
    spill: Annotated[
        tuple[Annotated[Word, Named("minion")], ...],
        Ask("The minions who fall with the target, or none.", shape="FOE", gm=True),
    ] = ()
    also: Also = ()
    total: Annotated[Count | None, Ask("The final total of a hit's damage.")] = None
    other: Annotated[
        bool,
        Ask("The damage is not from a waiting hit, which keeps waiting."),
    ] = False
    hit: WhichHit = 0
    # `resolve` fills in these two.
    is_total: bool = False  # `amount` was typed as --total
    from_hit: bool = False  # `amount` settles a waiting hit, and so has that hit's damage type
    use: OffersToTake = ()

    @property
    def rolls_waiting_hit(self) -> bool:
        """Return whether this rolls a waiting hit's damage, rather than dealing a given amount."""
        return self.is_total or not (self.who and self.amount)

    def hits_settled(self, table: Table) -> dict[str, WaitingHit]:
        """Return, by target, the waiting hit that a given amount settles."""
        if self.rolls_waiting_hit or self.other or not table.owed:
            return {}
        hits = {name: table.latest_hit([name], self.by, self.hit) for name in targets_of(self)}
        return {name: hit for name, hit in hits.items() if hit}

    def from_seat(self, table: Table, own: Collection[str]) -> Self:
        """Make the player's character the attacker, unless they or a companion are the target."""
        if self.who and names.abbreviation_matches(self.who, [*own, *table.companions]):
            return self
        return self if self.by else replace(self, by=next(iter(own)))

    def resolve(self, table: Table, matcher: Matcher) -> Self:
        """Fill in the attacker and the holders of any spent dice from the waiting hit."""
        prefer = (*table.characters, *table.undefeated_foes)
        damage = matcher.match(self._in_stored_form(table), prefer)
        attacker = damage.by or None
        victims = targets_of(damage)
        if hit := table.latest_hit(victims, damage.by, damage.hit):
            victims = victims or hit.owing.targets
            if damage.rolls_waiting_hit:
                attacker = attacker or hit.by
        spend = tuple(die.resolve(table, attacker, *victims) for die in damage.spend)
        damage = replace(
            damage, by=attacker, spend=spend, from_hit=bool(damage.hits_settled(table))
        )
        if not damage.use:
            return damage
        from ledger.games.daggerheart import use_lines

        return replace(damage, use=use_lines.matched_offers(table, damage, attacker, *victims))

    def public_part(self, table: Table) -> Command | None:
        return without_secret_offers(self, table)

    def _in_stored_form(self, table: Table) -> Self:
        """Move what was typed into the fields that store it, and match the attacker's name."""
        if self.total is not None:
            if self.amount not in ("", str(self.total)) and not self.is_total:
                raise Refusal("the damage is given twice.", Omit(self, "total", "amount"))
            as_amount = replace(self, amount=str(self.total), total=None, is_total=True)
            return as_amount._in_stored_form(table)
        if not self.who and same_as(self.amount, table.everyone):
            # What looked like dice, such as D4, is someone's name.
            return replace(self, who=self.amount, amount="")
        amount, words = shorthand.split_damage_words(self.amount)
        if words:
            damage_type = self.type or _type_name(words)
            direct = self.direct or "direct" in words
            without_words = replace(self, amount=amount, type=damage_type, direct=direct)
            return without_words._in_stored_form(table)
        if not self.by:
            return self
        return replace(self, by=_match_attacker(table, self.by))

    def as_given(self) -> Self:
        if self.is_total and self.amount.isdecimal():
            return replace(self, amount="", total=int(self.amount), is_total=False)
        return self

    def allowed(self, table: Table, own: Collection[str]) -> bool:
        """Allow a player to deal the damage of their own hits, and to take damage themselves."""
        spends_own_dice = all(die.who in own for die in self.spend)
        takes_own_offers = all(taken.who in own for taken in self.use)
        if not (spends_own_dice and takes_own_offers) or self.by not in (None, *own):
            return False
        if self.rolls_waiting_hit:
            # Damage to another player's character, or to a companion, is for the GM to roll.
            hit = table.latest_hit(targets_of(self), self.by, self.hit)
            victims = hit.owing.targets if hit else ()
            return all(name in own or name in table.foes for name in victims)
        if self.who not in (*table.with_their_companions(own), *table.foes):
            return False
        for target in targets_of(self):
            self._require_player_may_give_amount(table, target)
        return True

    def _require_player_may_give_amount(self, table: Table, target: str) -> None:
        """Refuse a player's amount, except as the total of their hit, or as damage from no hit."""
        hit = self.hits_settled(table).get(target)
        if target not in table.foes:
            if hit:
                raise ForTheGM(
                    f"{whose(hit.by)} hit on {target} is waiting, and the GM gives its damage.",
                    Suggest(Damage, "If this is other damage", **given_fields(self), other=True),
                )
        elif hit is None:
            raise ForTheGM(f"you have no waiting hit on {target}, so only the GM can damage it.")
        elif hit.owing.rolled:
            raise ForTheGM(
                f"the damage to {target} has been rolled, so only the GM can give another amount."
            )
        elif not set(hit.owing.targets) <= set(targets_of(self)):
            raise Refusal(
                f"that attack hit {listed(hit.owing.targets)}, and has one total for all of them.",
                Suggest(Damage, "To give that total", who=target, by=hit.by, total=...),
            )

    def as_meant(self, then: Table, now: Table, counterparts: Counterparts) -> Self:
        """Return a command that settles the same hits now as this one did then, and no others."""
        if self.rolls_waiting_hit:
            return replace(self, hit=_hit_option_now(self, then, now, counterparts))
        hits_then = self.hits_settled(then)
        hits_now = {
            counterparts.name(target): _same_hit_now(hit, now, counterparts)
            for target, hit in hits_then.items()
        }
        # Try the command unchanged, and then with options that say which hit it is for, if any.
        candidates = [self]
        if not hits_then:
            candidates.append(replace(self, other=True, hit=0))
        for target, hit in hits_then.items():
            place_now = hits_now[counterparts.name(target)].place
            candidates.append(replace(self, by=hit.by, hit=place_now))
        for candidate in candidates:
            if candidate._with_names_now(counterparts).hits_settled(now) == hits_now:
                return candidate
        raise Refusal("this damage would no longer settle the same hits as it did.")

    def _with_names_now(self, counterparts: Counterparts) -> Self:
        first_target, *other_targets = map(counterparts.name, targets_of(self))
        attacker = self.by and counterparts.name(self.by)
        return replace(self, who=first_target, also=tuple(other_targets), by=attacker)

    @property
    def calls_a_result(self) -> bool:
        return (self.rolls_waiting_hit or self.from_hit) and self.amount.isdecimal()

    def remarks(self) -> Iterable[str]:
        """Say so if an attacker typed their own total or dice, in place of the weapon's dice."""
        is_attackers_damage = self.rolls_waiting_hit or (self.from_hit and self.by)
        if not (self.amount and is_attackers_damage):
            return ()
        if self.calls_a_result:
            return ["That total was called."]
        return [f"The damage dice were given as {self.amount}."]

    def roller(self, role: str) -> str:
        # A die that a character rolls has their name in its role, as in "Mira's damage".
        rollers = (self.by, *(die.who for die in self.spend))
        return next((who for who in rollers if who and role.startswith(f"{who}'s ")), "")


class DropHit(hooks.KeepsMeaning, tag="drop"):
    """Cancel a waiting hit, so that it deals no damage. By default, this is the latest hit."""

    at_once = True
    usage = FIGHTS("drop [TARGET]", "drop", "drop bram --by bandit1")
    who: AnyTarget | None = None
    by: Annotated[Dealer | None, Ask("Whose hit it is.", shape="NAME", label="attacker")] = None
    hit: WhichHit = 0
    also: Also = ()

    def resolve(self, table: Table, matcher: Matcher) -> Self:
        drop = self
        if self.by:
            drop = replace(self, by=_match_attacker(table, self.by))
        drop = matcher.match(drop)
        latest = table.latest_hit(targets_of(drop), drop.by, drop.hit)
        return replace(drop, by=latest.by) if latest else drop

    def as_meant(self, then: Table, now: Table, counterparts: Counterparts) -> Self:
        return replace(self, hit=_hit_option_now(self, then, now, counterparts))


class UseArmor(hooks.KeepsMeaning, tag="armor"):
    """Mark an Armor Slot against the hit just taken."""

    usage = FIGHTS("armor NAME", "armor bram", by=PLAYERS)
    who: Who
    also: Also = ()

    def resolve(self, table: Table, matcher: Matcher) -> Any:
        """Give a `TakeOffer` instead, if any of the wearer's features depend on the Armor Slot."""
        from ledger.games.daggerheart import use_lines

        armor = matcher.match(self)
        return armor if armor.also else use_lines.armor_as_an_offer(table, armor.who) or armor

    def as_meant(self, then: Table, now: Table, counterparts: Counterparts) -> Self:
        """Refuse in a merge if the character's latest hit here is not the one the armor was for."""
        if not counterparts.is_merge:
            return self
        for name in targets_of(self):
            wearer = now.characters.get(counterparts.name(name))
            if wearer and wearer.hit and wearer.hit != then.characters[name].hit:
                raise Refusal(
                    f"the armor was for another hit than the last that {wearer.name} took here."
                )
        return self


def fields_for_hit(table: Table, hit: WaitingHit) -> dict[str, Any]:
    """Return the fields that make `damage` or `drop` act on this waiting hit."""
    if table.latest_hit(by=hit.by) == hit:
        return {"by": hit.by}
    return {"by": hit.by, "hit": hit.place}


def _match_attacker(table: Table, typed: str) -> str:
    """Return the attacker that a typed name means. A companion's hits belong to its owner."""
    attacker = targets.preferred(
        typed, table.owed, table.everyone_and_the_scene, "character or adversary"
    )
    return table.companions[attacker].owner if attacker in table.companions else attacker


def _type_name(words: Iterable[str]) -> DamageTypeName | None:
    """Return the value of --type that these words amount to."""
    types = damage_types(*words)
    if len(types) > 1:
        return "both"
    return types[0] if types else None


def _same_hit_now(hit: WaitingHit, now: Table, counterparts: Counterparts) -> WaitingHit:
    """Find a hit from another state among the hits that are waiting now, or refuse."""
    attacker = counterparts.name(hit.by)
    entry = counterparts.entry(hit.entry)
    for waiting in now.waiting_hits:
        if waiting.by == attacker and waiting.entry == entry:
            return waiting
    victims = listed(map(counterparts.name, hit.owing.targets))
    raise Refusal(f"it was for {whose(attacker)} hit on {victims}, which is no longer waiting.")


def _hit_option_now(
    command: Damage | DropHit, then: Table, now: Table, counterparts: Counterparts
) -> int:
    """Return the value of --hit that now selects the hit that a command selected then."""
    hit_then = then.latest_hit(targets_of(command), command.by, command.hit)
    if hit_then is None:
        return command.hit
    hit_now = _same_hit_now(hit_then, now, counterparts)
    targets_now = [counterparts.name(target) for target in targets_of(command)]
    if now.latest_hit(targets_now, hit_now.by, command.hit) == hit_now:
        return command.hit
    return hit_now.place
