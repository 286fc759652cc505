"""Effects and conditions, on characters, companions and adversaries."""

from __future__ import annotations

from typing import Any

from ledger.games.daggerheart import descriptions
from ledger.games.daggerheart.character import CONDITIONS, EffectBonuses
from ledger.games.daggerheart.events.features import SheetItemEvent, with_marks_fitted
from ledger.games.daggerheart.state import Table
from ledger.games.daggerheart.steps import NOW
from ledger.kit import Event, Voice, event_hooks, fold, tables


class EffectEvent(SheetItemEvent, event_hooks.SecretDetail, kw_only=True):
    """Adds or ends an effect. On an adversary it is secret, unless it is a public condition."""

    public: bool = False  # it is a condition that an adversary has in the open

    def is_secret(self, table: Table) -> bool:
        return self.who in table.foes and not self.public

    def is_same_effect(self, other: EffectEvent) -> bool:
        return self.who == other.who and fold(self.name) == fold(other.name)

    def with_effect(
        self, table: Table, until: str | None, boon: EffectBonuses | None = None
    ) -> Table:
        """Return the state with this effect set, or with it removed if `until` is None."""
        if companion := table.companions.get(self.who):
            effects = self._updated(companion.effects, until)
            return table.with_companion(
                self.who, effects=effects, boons=self._updated(companion.boons, boon)
            )
        if self.who not in table.foes:
            table = self.with_item(table, "effects", until)
            table = self.with_item(table, "boons", boon)
            return with_marks_fitted(table, self.who)
        foe: Any = table.foes[self.who]
        if self.public:
            if foe.numbers and (boon or self.name in foe.boons):
                # Its secret numbers count every bonus, so they hold the public ones too.
                table = table.with_numbers(self.who, boons=self._updated(foe.numbers.boons, boon))
            conditions = self._updated(foe.conditions, until)
            return table.with_foe(
                self.who, conditions=conditions, boons=self._updated(foe.boons, boon)
            )
        return table.with_numbers(
            self.who,
            effects=self._updated(foe.numbers.effects, until),
            boons=self._updated(foe.numbers.boons, boon),
        )

    def _updated(self, values: dict[str, Any], value: object) -> dict[str, Any]:
        others = tables.without(values, self.name)
        return others if value is None else others | {self.name: value}


class EffectAdded(EffectEvent, tag="effect-added"):
    until: str = ""  # the period after which it ends by itself, if any
    boon: EffectBonuses | None = None

    def apply(self, table: Table) -> Table:
        return self.with_effect(table, self.until, self.boon)

    def voice(self) -> Voice:
        # One that is for the roll in hand is named by that roll.
        return Voice.QUIET if self.until == NOW else Voice.PLAIN

    def tell(self) -> str:
        return f"{self.who} {self.describe(on_adversary=self.public)}."

    def tell_of_several(self, names: str) -> str:
        return f"{names} {self.describe(plural=True, on_adversary=self.public)}."

    def describe(self, *, plural: bool = False, on_adversary: bool = False) -> str:
        """Return words such as "is Hidden" or "has the effect Dodge (+2 Evasion) until a rest"."""
        if self.name in CONDITIONS:
            verb = "are" if plural else "is"
        elif self.boon and self.boon.form:
            verb = "takes the form of the"
        else:
            verb = "have the effect" if plural else "has the effect"
        numbers = descriptions.boon(self.boon, on_adversary=on_adversary)
        return f"{verb} {self.name}{numbers}{descriptions.until(self.until)}"

    def combined_with(self, public: Event) -> Event | None:
        if isinstance(public, EffectEnded) and self.is_same_effect(public):
            effect = self.describe(on_adversary=True)
            return event_hooks.Retelling(f"{self.who} {effect}, which is now a secret.")
        return None

    def told_alone(self) -> Event:
        # This event does not store whether `who` is an adversary, but only theirs are secret.
        return AdversaryEffectAdded(self.who, self)


class AdversaryEffectAdded(event_hooks.HasPlural):
    """Tells an `EffectAdded` in the words of a stat block. It is never stored."""

    who: str
    effect: EffectAdded

    def voice(self) -> Voice:
        return self.effect.voice()

    def tell(self) -> str:
        return f"{self.who} {self.effect.describe(on_adversary=True)}."

    def tell_of_several(self, names: str) -> str:
        return f"{names} {self.effect.describe(plural=True, on_adversary=True)}."


class EffectEnded(EffectEvent, tag="effect-ended"):
    says = "{name} ends on {who}."

    spent: bool = False  # it was for one roll, which names it

    def apply(self, table: Table) -> Table:
        return self.with_effect(table, None)

    def voice(self) -> Voice:
        return Voice.QUIET if self.spent else Voice.ASIDE

    def combined_with(self, public: Event) -> Event | None:
        if isinstance(public, EffectAdded) and self.is_same_effect(public):
            effect = public.describe()
            return event_hooks.Retelling(f"{self.who} {effect}, which is no longer a secret.")
        return None
