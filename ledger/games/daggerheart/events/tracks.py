"""Changes to HP, Stress, Armor Slots, Hope, Fear and gold, and the damage that marks HP."""

from typing import Any

from msgspec.structs import replace

from ledger.games.daggerheart import descriptions
from ledger.games.daggerheart.character import DamageJustTaken
from ledger.games.daggerheart.situation import DAMAGE, Situation
from ledger.games.daggerheart.stat_blocks import DamageType, Thresholds
from ledger.games.daggerheart.state import Table
from ledger.kit import Aside, Blow, Event, Quiet, Score, Voice, counted, event_hooks, listed

# The name for damage that marks each number of HP.
SEVERITIES = ("nothing", "Minor", "Major", "Severe", "Massive")


def describe_gold(handfuls: int) -> str:
    """Describe an amount of gold, as in "1 bag and 3 handfuls"."""
    counts = {"chest": handfuls // 100, "bag": handfuls // 10 % 10, "handful": handfuls % 10}
    return listed(counted(count, unit) for unit, count in counts.items() if count) or "none"


class AmountEvent(Quiet, event_hooks.HasPlural):
    """Changes one of a character's numbers by an amount."""

    who: str
    amount: int


class GainEvent(Event):
    """A gain of something that has a maximum. It is told aloud only if some of it is lost."""

    amount: int
    lost: int = 0  # the further amount that did not fit

    def voice(self) -> Voice:
        return Voice.ASIDE if self.lost else Voice.QUIET

    def tell_gain(self, who: str, resource: str) -> str:
        if not self.lost:
            return f"{who} gains {self.amount} {resource}."
        if not self.amount:
            return f"{who} is at full {resource} already, and gains none."
        return f"{who} gains {self.amount} {resource}, and has no room for {self.lost} more."


class HitPointsMarked(AmountEvent, tag="hp-marked"):
    says = "{who} marks {amount} HP."
    says_of_several = "{who} each mark {amount} HP."
    hit: DamageJustTaken | None = (
        None  # given for damage, against which an Armor Slot can still be marked
    )

    def apply(self, table: Table) -> Table:
        hp = table.characters[self.who].hp + self.amount
        return table.with_character(self.who, hp=hp, hit=self.hit)


class HitPointsCleared(AmountEvent, tag="hp-cleared"):
    says = "{who} clears {amount} HP."
    says_of_several = "{who} each clear {amount} HP."

    def apply(self, table: Table) -> Table:
        hp = table.characters[self.who].hp - self.amount
        return table.with_character(self.who, hp=hp, hit=None)


class StressMarked(AmountEvent, tag="stress-marked"):
    def apply(self, table: Table) -> Table:
        return table.plus(self.who, "stress", self.amount)

    def tell(self) -> str:
        if not self.amount:
            return f"{self.who} is at full Stress."
        return f"{self.who} marks {self.amount} Stress."

    def tell_of_several(self, names: str) -> str:
        if not self.amount:
            return f"{names} are at full Stress."
        return f"{names} each mark {self.amount} Stress."


class StressCleared(AmountEvent, tag="stress-cleared"):
    says = "{who} clears {amount} Stress."
    says_of_several = "{who} each clear {amount} Stress."

    def apply(self, table: Table) -> Table:
        return table.plus(self.who, "stress", -self.amount)


class StressOverflowed(Aside, tag="stress-overflowed"):
    says = "{who} has no room for {left_over} Stress, and marks 1 HP instead."
    rule = "Stress that does not fit marks 1 HP, however much is left over."
    who: str
    left_over: int


class ArmorMarked(AmountEvent, tag="armor-marked"):
    says = "{who} marks {amount} Armor."
    says_of_several = "{who} each mark {amount} Armor."

    def apply(self, table: Table) -> Table:
        return table.plus(self.who, "armor", self.amount)


class ArmorCleared(AmountEvent, tag="armor-cleared"):
    says = "{who} clears {amount} Armor."
    says_of_several = "{who} each clear {amount} Armor."

    def apply(self, table: Table) -> Table:
        return table.plus(self.who, "armor", -self.amount)


class HopeGained(GainEvent, event_hooks.HasPlural, tag="hope-gained", kw_only=True):
    who: str

    def apply(self, table: Table) -> Table:
        if not self.amount:
            return table
        return table.with_character(self.who, hope=table.characters[self.who].hope + self.amount)

    def tell(self) -> str:
        return self.tell_gain(self.who, "Hope")

    def tell_of_several(self, names: str) -> str:
        return "" if self.lost else f"{names} each gain {self.amount} Hope."


class HopeSpent(AmountEvent, tag="hope-spent"):
    says = "{who} spends {amount} Hope."
    says_of_several = "{who} each spend {amount} Hope."

    def apply(self, table: Table) -> Table:
        return table.plus(self.who, "hope", -self.amount)


class HopeLost(HopeSpent, tag="hope-lost"):
    says = "{who} loses {amount} Hope."
    says_of_several = "{who} each lose {amount} Hope."


class GoldGained(GainEvent, tag="gold-gained", kw_only=True):
    landmark = "loot"
    milestone = True
    who: str

    def apply(self, table: Table) -> Table:
        return table.plus(self.who, "gold", self.amount)

    def tell(self) -> str:
        text = f"{self.who} gains gold: {describe_gold(self.amount)}."
        if self.lost:
            text += f" There is no room for {counted(self.lost, 'handful')} more, which is lost."
        return text

    def for_a_recap(self) -> str:
        return f"{self.who} gains gold: {describe_gold(self.amount)}." if self.amount else ""


class GoldSpent(AmountEvent, tag="gold-spent"):
    def apply(self, table: Table) -> Table:
        return table.plus(self.who, "gold", -self.amount)

    def tell(self) -> str:
        return f"{self.who} spends gold: {describe_gold(self.amount)}."


class GoldLost(GoldSpent, tag="gold-lost"):
    def tell(self) -> str:
        return f"{self.who} loses gold: {describe_gold(self.amount)}."


class FearGained(GainEvent, tag="fear-gained"):
    def apply(self, table: Table) -> Table:
        return replace(table, fear=table.fear + self.amount) if self.amount else table

    def tell(self) -> str:
        return self.tell_gain("The GM", "Fear")


class FearSpent(Quiet, tag="fear-spent"):
    says = "The GM spends {amount} Fear."
    amount: int

    def apply(self, table: Table) -> Table:
        return replace(table.moved_on(), fear=table.fear - self.amount)


class DamageTaken(event_hooks.HasPlural, tag="damage-taken"):
    """Records damage to one target. The events after it mark the HP and any Armor Slots."""

    rule = (
        "Resistance halves damage, rounding up. It then marks 3 HP at or above the Severe "
        "threshold, 2 at or above Major, and 1 below that. Each Armor Slot marked saves 1 HP."
    )
    who: str
    dealt: int
    taken: int  # what is left after any resistance and reduction
    severity: int | None = None  # the HP that the thresholds call for; stored only for a character
    armor: int = 0  # the Armor Slots that were marked against it
    working: str = ""  # the roll's sum spelled out, as in "5 + 3 + 1"
    resisted: bool = False
    reduced: int = 0  # taken off the damage, after any resistance
    direct: bool = False
    thresholds: Thresholds | None = None
    by: str = ""
    types: tuple[DamageType, ...] = ()
    immune: bool = False
    less: int = 0  # the HP that a feature saved
    terms: tuple[tuple[str, str], ...] = ()  # the roll's dice and bonuses, each after its source
    whole: int | None = None  # the roll's total, if this target is dealt only half of it
    lowest: int = 0  # the lowest face of the dice, if someone has a feature that could reroll it

    def apply(self, table: Table) -> Table:
        """Note the damage for offers, in place of its roll and of any earlier damage to `who`."""
        situation = self.situation(table)
        table = table.moved_on().keeping(
            lambda each: not each.is_damage or self.who not in each.targets
        )
        return replace(table, situations=(*table.situations, situation))

    def situation(self, table: Table) -> Situation:
        hit = self.by and (table.latest_hit([self.who], self.by) or table.latest_hit(by=self.by))
        attack = hit.attack if hit else None
        return Situation(
            who=self.by,
            kinds=(DAMAGE, *(attack.kinds if attack else ())),
            targets=(self.who,),
            types=self.types,
            weapon=attack.weapon if attack else "",
            feature=hit.feature if hit else "",
            amount=self.taken,
            severity=self.severity,
            marked=None if self.severity is None else self.hp_to_mark,
            armored=self.armor > 0,
            lowest=self.lowest,
        )

    @property
    def hp_to_mark(self) -> int:
        return max(0, (self.severity or 0) - self.armor - self.less)

    def facts(self) -> dict[str, Any]:
        return {"total": self.whole or self.dealt}

    def blow(self) -> Blow:
        return Blow(self.by, (self.who,), self.hp_to_mark)

    def tell(self) -> str:
        verb = "is immune to" if self.immune else "takes"
        return f"{self.who} {verb} {self._describe_damage()}."

    def score(self) -> Score:
        source = f" from {self.by}" if self.by else ""
        severity = self._describe_severity().lstrip(":, ")
        outcome = "Immune" if self.immune else severity[:1].upper() + severity[1:]
        is_plain = not (self.immune or self.resisted or self.reduced)
        kind = descriptions.with_types("direct" if self.direct else "", self.types).strip()
        working = self._describe_damage().removesuffix(self._describe_severity())
        if is_plain:
            working = "" if self.working == str(self.dealt) else self.working
        title = " ".join(filter(None, (self.who, "takes", kind, f"damage{source}")))
        return Score(title, self.taken, outcome, "red" if self.taken else "", working)

    def tell_of_several(self, names: str) -> str:
        verb = "are immune to" if self.immune else "each take"
        return f"{names} {verb} {self._describe_damage()}."

    def _describe_damage(self) -> str:
        """Return words such as "9 magic damage from Ogre (6 + 3), halved to 5: Minor"."""
        amount = f"{self.dealt} direct" if self.direct else str(self.dealt)
        text = f"{descriptions.with_types(amount, self.types)} damage"
        if self.by:
            text += f" from {self.by}"
        if self.working not in ("", str(self.dealt)):
            text += f" ({self.working})"
        if self.immune:
            return text

        reductions = []
        if self.resisted:
            reductions.append("halved")
        if self.reduced:
            reductions.append(f"reduced by {self.reduced}")
        if reductions:
            text += f", {listed(reductions)} to {self.taken}"
        return text + self._describe_severity()

    def _describe_severity(self) -> str:
        """Return words such as ": Major, cut to Minor by armor", or "" if there is no severity."""
        if self.severity == 0 and self.taken:
            # An adversary's events do not record what the severity was before a feature took it.
            return ", cut to nothing by a feature"
        if not self.severity:
            return ""
        text = f": {SEVERITIES[self.severity]}"
        protections = []
        if self.armor:
            protections.append("armor" if self.armor == 1 else f"{self.armor} Armor Slots")
        if self.less:
            protections.append("a feature")
        if protections:
            text += f", cut to {SEVERITIES[self.hp_to_mark]} by {listed(protections)}"
        return text

    def explain(self) -> str:
        text = self.rule
        if self.terms:
            text += f" The roll is {descriptions.with_sources(self.terms)}."
        if thresholds := self.thresholds:
            text += f" {self.who}'s thresholds were {thresholds.major} and {thresholds.severe}."
        return text


class ArmorUsed(Event, tag="armor-used"):
    """Marks an Armor Slot against a hit whose HP have already been marked."""

    rule = "An Armor Slot saves 1 HP of the hit just taken."
    who: str
    hit: DamageJustTaken  # as it is after the armor
    saved: int  # the HP that are given back

    def apply(self, table: Table) -> Table:
        character = table.characters[self.who]
        situations = tuple(
            replace(each, marked=self.hit.due, armored=True)
            if each.is_damage and self.who in each.targets
            else each
            for each in table.situations
        )
        return replace(table, situations=situations).with_character(
            self.who, armor=character.armor + 1, hp=character.hp - self.saved, hit=self.hit
        )

    def tell(self) -> str:
        before = SEVERITIES[self.hit.due + 1]
        after = SEVERITIES[self.hit.due]
        return f"{self.who} marks an Armor Slot: {before}, cut to {after}."
