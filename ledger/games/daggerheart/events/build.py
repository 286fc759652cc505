"""A character's heritage and classes, the features that those give, and their advancements."""

from __future__ import annotations

from msgspec.structs import replace

from ledger.games.daggerheart import descriptions
from ledger.games.daggerheart.build import Advancement, Build, ClassTaken, Granted
from ledger.games.daggerheart.character import DomainCard, Feature, Sheet
from ledger.games.daggerheart.events.features import SheetItemEvent, with_marks_fitted
from ledger.games.daggerheart.granting import with_features
from ledger.games.daggerheart.stat_blocks import Armor, Loot, Weapon
from ledger.games.daggerheart.state import Companion, Table
from ledger.kit import Aside, Event, Value, listed, sentence, whose

PARTS_WITH_MECHANICS = ("sheet", "build", "features", "cards", "weapons", "worn", "loot", "choices")


class BuildSet(Aside, tag="build-set"):
    who: str
    build: Build

    def apply(self, table: Table) -> Table:
        return table.with_character(self.who, build=self.build)

    def tell(self) -> str:
        return ""  # The features that follow name each part of it.


class FeaturesGained(Aside, tag="features-gained"):
    """Puts the features of one class, subclass or heritage on a sheet."""

    rule = (
        "A standing bonus counts for as long as its feature is held, on top of the sheet's numbers."
    )
    who: str
    granted: Granted

    def apply(self, table: Table) -> Table:
        character = with_features(table.characters[self.who], self.granted)
        return table.joined_by(character.with_marks_capped())

    def tell(self) -> str:
        features = self.granted.features.items()
        names = listed(name + descriptions.standing(mechanics) for name, mechanics in features)
        return f"{self.granted.name} gives {names}." if features else ""


class Advanced(Event, tag="advanced"):
    """Marks an advancement's slot, and raises any number that it raises."""

    rule = (
        "Each level gives two advancements, and each marks a slot of that level's tier or a lower "
        "one. Proficiency and a second class take both."
    )
    who: str
    advancement: Advancement
    by_hand: bool = False  # the sheet's numbers include it already
    classes: tuple[ClassTaken, ...] = ()  # given if it changes them

    def apply(self, table: Table) -> Table:
        character = table.characters[self.who]
        build = replace(
            character.build,
            advancements=(*character.build.advancements, self.advancement),
            classes=self.classes or character.build.classes,
        )
        sheet = character.sheet if self.by_hand else self._raised(character.sheet)
        return table.with_character(self.who, build=build, sheet=sheet)

    def _raised(self, sheet: Sheet) -> Sheet:
        kind = self.advancement.kind
        if kind in ("traits", "experiences"):
            values = getattr(sheet, kind)
            raised = {name: values.get(name, 0) + 1 for name in self.advancement.names}
            return replace(sheet, **{kind: values | raised})
        if kind in ("hp", "stress", "evasion"):
            return replace(sheet, **{kind: getattr(sheet, kind) + 1})
        return replace(sheet, advanced=sheet.advanced + 1) if kind == "proficiency" else sheet

    def tell(self) -> str:
        taken = self.advancement
        already = ", which the sheet has already" if self.by_hand else ""
        slot = f"for level {taken.level}, in a tier {taken.tier} slot"
        return f"{self.who} advances {slot}: {descriptions.advancement(taken)}{already}."


class CompanionTrained(Event, tag="companion-trained"):
    rule = "A companion takes one option at each of its owner's level-ups."
    name: str
    companion: Companion  # as it is afterwards
    result: str = ""  # the number that changed, as in "Evasion 12"

    def apply(self, table: Table) -> Table:
        return replace(table, companions={**table.companions, self.name: self.companion})

    def tell(self) -> str:
        return sentence(f"{self.name} takes {self.companion.training[-1]}", self.result)


class BonusChosen(SheetItemEvent, tag="bonus-chosen"):
    says = "{who} picks {chosen} for {name}."
    chosen: tuple[str, ...]

    def apply(self, table: Table) -> Table:
        return self.with_item(table, "choices", self.chosen)


class NumberUpdated(Value):
    """What bringing a sheet's features up to date did to one of its numbers."""

    label: str
    before: int | None
    after: int
    included: int = 0  # the part of the bonus that the number was taken to have in it already


class FeaturesUpdated(Event, tag="features-updated"):
    """Replaces the parts of a character that hold mechanics. The fields are as in `Character`."""

    rule = "A bonus is added unless the sheet's number seems to include it, so none counts twice."
    who: str
    sheet: Sheet
    build: Build
    features: dict[str, Feature] = {}
    cards: dict[str, DomainCard] = {}
    weapons: dict[str, Weapon] = {}
    worn: dict[str, Armor] = {}
    loot: dict[str, Loot] = {}
    choices: dict[str, tuple[str, ...]] = {}
    numbers: tuple[NumberUpdated, ...] = ()
    gained: tuple[str, ...] = ()  # what is new to the sheet, or has steps that it lacked

    def apply(self, table: Table) -> Table:
        parts = {part: getattr(self, part) for part in PARTS_WITH_MECHANICS}
        return with_marks_fitted(table.with_character(self.who, **parts), self.who)

    def tell(self) -> str:
        sentences = [f"{whose(self.who)} features are brought up to date."]
        if self.gained:
            sentences.append(f"That covers {listed(self.gained)}.")
        for number in self.numbers:
            if number.before == number.after:
                text = f"{number.label} stays {number.after}"
            else:
                text = f"{number.label} goes from {number.before or 0} to {number.after}"
            if number.included:
                text += f", with {number.included:+} taken to be in it already"
            sentences.append(f"{text}.")
        return " ".join(sentences if self.numbers else [*sentences, "No number changes."])
