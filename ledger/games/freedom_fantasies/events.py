"""What can happen in Freedom Fantasies, and what it does to the state."""

from typing import Any, ClassVar

from msgspec.structs import asdict, replace

from ledger.games.freedom_fantasies.state import RESOURCES, Character, Choice, Length, Sheet, Table
from ledger.kit import Aside, Event, RollEvent, listed, sentence, signed, sync, tracks

OUTCOMES = {
    "failure": "A failure",
    "partial": "A partial success",
    "fantastic": "A fantastic success",
}
ONE = {"supplies": "supply", "favors": "favor"}
OWNERS = {"supplies": "The party", "tension": "The GM"}
CHOICES = {
    "take": "will take the short rest's benefit",
    "pass": "keeps the short rest's benefit for later",
    "camp": "camps, for 1 Supply",
    "lodge": "lodges, with a bed and a meal",
    "without": "goes without a Supply, for 4 Stress",
}
REST_RULES = {
    "short": "A short rest's benefit is each player's own choice, once between long rests, and "
    "comes only if the rest finishes.",
    "long": "In a long rest each camps for 1 Supply, lodges for none, or goes without and gains 4 "
    "Stress. Its benefits come only if it finishes.",
}


def in_conflict(table: Table) -> Table:
    """Once the conflict begins, it is too late to take anything from the rest that it broke."""
    return replace(table, roused=False) if table.roused else table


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

    def aim(self) -> tuple[str, ...]:
        return (self.ability,)

    def apply(self, table: Table) -> Table:
        return in_conflict(table)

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
        return in_conflict(table).plus(self.who, "damage", self.amount)

    def tell(self) -> str:
        working = f" ({self.working})" if self.working else ""
        return f"{self.who} {self.verb} {self.amount} Damage{working}."


class Healed(DamageTaken, tag="healed"):
    verb, rule = "heals", ""

    def apply(self, table: Table) -> Table:
        return table.plus(self.who, "damage", -self.amount)


class Wounded(Aside, tag="wounded"):
    says = "{who} is wounded."
    landmark = "fall"
    milestone = True
    who: str


class StoryEnded(Aside, tag="story-ended"):
    says = "{who}'s story ends, with {cause}."
    landmark = "death"
    milestone = True
    who: str
    cause: str

    def apply(self, table: Table) -> Table:
        return table.with_character(self.who, ended=True)


class Gained(tracks.Moved, tag="gained"):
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

    def apply(self, table: Table) -> Table:
        return super().apply(in_conflict(table) if self.what in RESOURCES else table)


class StressGained(Gained, tag="stress-gained"):
    rule = "Stress counts up, and no rest lowers it. Above 20, a character's story ends."


class StressLost(Spent, tag="stress-lost"):
    verb = "loses"


class RestBegun(Event, tag="rest-begun"):
    says = "The party begins a {length} rest."
    milestone = True
    length: Length

    def apply(self, table: Table) -> Table:
        return replace(table, rest=self.length, roused=False)

    def explain(self) -> str:
        return REST_RULES[self.length]


class Chose(Event, tag="chose"):
    """What a player wants of the rest under way. They can change their mind until it ends."""

    who: str
    choice: Choice
    length: Length

    def apply(self, table: Table) -> Table:
        return table.with_character(self.who, choice=self.choice)

    def tell(self) -> str:
        sits_out = (self.choice, self.length) == ("pass", "long")
        return f"{self.who} {'sits this rest out' if sits_out else CHOICES[self.choice]}."

    def explain(self) -> str:
        return REST_RULES[self.length]


class RestEnded(Event):
    milestone = True
    length: Length

    def apply(self, table: Table) -> Table:
        for who in [who for who, each in table.characters.items() if each.choice]:
            table = table.with_character(who, choice=None)
        return replace(table, rest=None)


class RestFinished(RestEnded, tag="rest-finished"):
    landmark = "rest"
    inn: bool = False
    without: tuple[str, ...] = ()
    apart: tuple[str, ...] = ()  # who camped while the party was at an inn, or else who lodged
    awake: tuple[str, ...] = ()

    def tell(self) -> str:
        others = {
            "camped" if self.inn else "lodged": self.apart,
            "went without Supplies": self.without,
            "sat it out": self.awake,
        }
        ways = "".join(f" {listed(names)} {did}." for did, names in others.items() if names)
        return f"The {self.length} rest{' at an inn' * self.inn} is over.{ways}"

    def explain(self) -> str:
        return REST_RULES[self.length]


class RestInterrupted(RestEnded, tag="rest-interrupted"):
    reason: str = ""

    def apply(self, table: Table) -> Table:
        return replace(super().apply(table), roused=self.length == "long")

    def explain(self) -> str:
        again = (
            " Before the conflict begins, each may take a short rest's benefit that they still "
            "have. The long rest has to start over."
        )
        return "An interrupted rest gives nothing and costs nothing." + again * (
            self.length == "long"
        )

    def tell(self) -> str:
        return sentence(f"The {self.length} rest is interrupted", self.reason)


class BenefitTaken(Aside, tag="benefit-taken"):
    """The once-only benefit of a short rest. `healed` is the Damage that it took off."""

    says = "{who} takes the short rest's benefit."
    milestone = True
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
    says = "The sleepers' Damage is gone, and their resources and short-rest benefits are back."
    rule = (
        "A long rest takes off all Damage, refills resources, renews the short rest's benefit and "
        "gives at least 1 Momentum. The GM gains 1 Tension for each person at the table."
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
