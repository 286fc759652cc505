"""Events of short and long rests."""

from msgspec.structs import replace

from ledger.games.freedom_fantasies.state import Choice, Length, Table
from ledger.kit import Aside, Event, listed, sentence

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
