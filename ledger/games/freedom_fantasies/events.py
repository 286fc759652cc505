"""What can happen in Freedom Fantasies, and what it does to the state."""

from typing import Any, ClassVar

from msgspec.structs import asdict, replace

from ledger.games.freedom_fantasies.state import RESOURCES, Character, Length, Sheet, Table
from ledger.kit import Aside, Event, RollEvent, listed, sentence, signed
from ledger.mechanics import sync
from ledger.mechanics.tracks import Moved

OUTCOMES = {
    "failure": "A failure",
    "partial": "A partial success",
    "fantastic": "A fantastic success",
}
ONE = {"supplies": "supply", "favors": "favor"}
OWNERS = {"supplies": "The party", "tension": "The GM"}


class CharacterAdded(Event, tag="character-added"):
    who: str
    sheet: Sheet
    player: str
    joined: int

    def apply(self, table: Table) -> Table:
        return table.joined_by(Character(self.who, self.joined, self.player, sheet=self.sheet))

    def tell(self) -> str:
        fields = tuple(field for field, value in asdict(self.sheet).items() if value)
        return f"{self.who} joins the party: {_fields(self.sheet, '', fields)}."


class SheetChanged(Event, tag="sheet-changed"):
    who: str
    sheet: Sheet
    player: str
    changed: tuple[str, ...]

    def apply(self, table: Table) -> Table:
        return table.with_character(self.who, sheet=self.sheet, player=self.player)

    def tell(self) -> str:
        return f"{self.who}'s sheet now has {_fields(self.sheet, self.player, self.changed)}."


class Synced(sync.Synced, tag="synced"):
    def apply(self, table: Table) -> Table:
        values: sync.Values = dict(self.values)
        if not self.who:
            return replace(table, **values)
        old = table.characters[self.who]
        spent = {name: old.limit(name) - values.pop(name) for name in RESOURCES if name in values}
        if state := values.pop("state", None):
            values |= {"ended": state == "ended", "retired": state == "retired"}
        if benefit := values.pop("short-rest", None):
            values["short_rest_ready"] = benefit == "ready"
        return table.with_character(self.who, spent=old.spent | spent, **values)


class Rolled(RollEvent, tag="rolled"):
    rule = (
        "Below the DC is a failure, up to 9 above it a partial success, and from 10 above, or on "
        "a natural 20, a fantastic one. Each net advantage or disadvantage adds a d20."
    )
    faces: tuple[int, ...]
    kept: int
    total: int
    dc: int
    outcome: str
    ability: str = ""
    bonus: int = 0
    mod: int = 0

    def facts(self) -> dict[str, Any]:
        return {"total": self.total, "outcome": self.outcome}

    def tallies(self) -> dict[str, str]:
        return {"Outcomes": self.outcome.title()}

    def tell(self) -> str:
        die = f"{self.kept} (of {listed(self.faces)})" if self.faces[1:] else str(self.kept)
        if self.bonus or self.mod:
            die += f"{signed(self.bonus)}{signed(self.mod)} = {self.total}"
        rolls = f"{self.who} rolls {self.ability}".rstrip()
        return f"{rolls}: {die} against DC {self.dc}. {OUTCOMES[self.outcome]}."


class DamageTaken(Event, tag="damage-taken"):
    verb: ClassVar[str] = "takes"
    rule = (
        "Damage counts up. Above their HP a character is wounded, and above twice that their "
        "story ends."
    )
    who: str
    amount: int
    working: str = ""

    def apply(self, table: Table) -> Table:
        return table.plus(self.who, "damage", self.amount)

    def tell(self) -> str:
        working = f" ({self.working})" if self.working else ""
        return f"{self.who} {self.verb} {self.amount} Damage{working}."


class Healed(DamageTaken, tag="healed"):
    verb, rule = "heals", ""

    def apply(self, table: Table) -> Table:
        return table.plus(self.who, "damage", -self.amount)


class Wounded(Aside, tag="wounded"):
    says = "{who} is wounded."
    who: str


class StoryEnded(Aside, tag="story-ended"):
    says = "{who}'s story ends, with {cause}."
    landmark = "death"
    milestone = True
    who: str
    cause: str

    def apply(self, table: Table) -> Table:
        return table.with_character(self.who, ended=True)


class Gained(Moved, tag="gained"):
    verb = "gains"
    sign: ClassVar[int] = 1

    def apply(self, table: Table) -> Table:
        who, what, amount = self.who, self.what, self.sign * self.amount
        if not who:
            return replace(table, **{what: getattr(table, what) + amount})
        if what in ("momentum", "stress"):
            return table.plus(who, what, amount)
        old = table.characters[who]
        spent = {**old.spent, what: old.limit(what) - old.has(what) - amount}
        return table.with_character(who, spent=spent)

    def owner(self) -> str:
        return self.who or OWNERS[self.what]

    def unit(self) -> str:
        return (ONE.get(self.what, self.what) if self.amount == 1 else self.what).title()


class Spent(Gained, tag="spent"):
    verb, sign = "spends", -1


class StressGained(Gained, tag="stress-gained"):
    pass


class StressLost(Spent, tag="stress-lost"):
    verb = "loses"


class RestBegun(Event, tag="rest-begun"):
    says = "The party begins a {length} rest."
    milestone = True
    length: Length

    def apply(self, table: Table) -> Table:
        return replace(table, rest=self.length)


class RestEnded(Event):
    milestone = True
    length: Length

    def apply(self, table: Table) -> Table:
        return replace(table, rest=None)


class RestFinished(RestEnded, tag="rest-finished"):
    landmark = "rest"
    inn: bool = False
    without: tuple[str, ...] = ()

    def tell(self) -> str:
        hungry = f" {listed(self.without)} went without Supplies." if self.without else ""
        return f"The {self.length} rest{' at an inn' * self.inn} is over.{hungry}"


class RestInterrupted(RestEnded, tag="rest-interrupted"):
    rule = "An interrupted rest gives nothing and costs nothing."
    reason: str = ""

    def tell(self) -> str:
        return sentence(f"The {self.length} rest is interrupted", self.reason)


class BenefitTaken(Aside, tag="benefit-taken"):
    """The once-only benefit of a short rest. `healed` is the Damage that it took off."""

    says = "{who} takes the short rest's benefit."
    rule = (
        "Once between long rests, a short rest takes a character's HP off their Damage and "
        "refills their resources."
    )
    who: str
    healed: int

    def apply(self, table: Table) -> Table:
        damage = table.characters[self.who].damage - self.healed
        return table.with_character(self.who, damage=damage, spent={}, short_rest_ready=False)


class Slept(Aside, tag="slept"):
    says = "All Damage is gone, and resources and short-rest benefits are back."
    rule = (
        "A long rest costs 1 Supply each, or 4 Stress without. It gives Momentum, and the GM "
        "Tension for everyone at the table."
    )
    names: tuple[str, ...]

    def apply(self, table: Table) -> Table:
        for who in self.names:
            table = table.with_character(who, damage=0, spent={}, short_rest_ready=True)
        return table


def _fields(sheet: Sheet, player: str, fields: tuple[str, ...]) -> str:
    said = {
        resource: f"a limit of {getattr(sheet, resource)} {resource.title()}"
        for resource in RESOURCES
    }
    said["abilities"] = ", ".join(f"{name} {bonus:+}" for name, bonus in sheet.abilities.items())
    said |= {"hp": f"{sheet.hp} Hit Points", "player": f"{player} as player"}
    return ", ".join(said[field] for field in fields)
