"""Events of short and long rests."""

from msgspec.structs import replace

from ledger.games.freedom_fantasies.state import RestChoice, RestLength, Table
from ledger.kit import Aside, Event, listed, sentence

CHOICE_WORDS = {
    "take": "will take the short rest's benefit",
    "pass": "keeps the short rest's benefit for later",
    "camp": "camps, for 1 Supply",
    "lodge": "lodges, with a bed and a meal",
    "without": "goes without a Supply, for 4 Stress",
}
REST_RULES = {
    "short": "Each player chooses whether to take a short rest's benefit. A character can have it "
    "once between long rests, and only if the rest finishes.",
    "long": "In a long rest each character camps for 1 Supply, lodges for none, or goes without "
    "and gains 4 Stress. The benefits come only if the rest finishes.",
}


def begin_conflict(table: Table) -> Table:
    """End the chance to take a short rest's benefit after an interrupted long rest.

    No command starts a conflict. A roll, Damage or a spent resource shows that one has begun.
    """
    return replace(table, roused=False) if table.roused else table


class RestBegun(Event, tag="rest-begun"):
    says = "The party begins a {length} rest."
    milestone = True
    length: RestLength

    def apply(self, table: Table) -> Table:
        return replace(table, rest=self.length, roused=False)

    def explain(self) -> str:
        return REST_RULES[self.length]


class RestChoiceMade(Event, tag="chose"):
    """A player chose how to spend the rest. They can choose again until it ends."""

    who: str
    choice: RestChoice
    length: RestLength

    def apply(self, table: Table) -> Table:
        return table.with_character(self.who, choice=self.choice)

    def tell(self) -> str:
        if self.choice == "pass" and self.length == "long":
            return f"{self.who} sits this rest out."
        return f"{self.who} {CHOICE_WORDS[self.choice]}."

    def explain(self) -> str:
        return REST_RULES[self.length]


class RestEnded(Event):
    """The base of the two ways in which a rest ends. Both forget the players' choices."""

    milestone = True
    length: RestLength

    def apply(self, table: Table) -> Table:
        for who, character in table.characters.items():
            if character.choice:
                table = table.with_character(who, choice=None)
        return replace(table, rest=None)


class RestFinished(RestEnded, tag="rest-finished"):
    landmark = "rest"
    inn: bool = False  # the party lodged at an inn. Otherwise a long rest was spent in camp
    without: tuple[str, ...] = ()  # those who went without a Supply
    apart: tuple[str, ...] = ()  # those who camped while the party lodged, or the other way round
    awake: tuple[str, ...] = ()  # those who sat the rest out

    def tell(self) -> str:
        place = " at an inn" if self.inn else ""
        sentences = [f"The {self.length} rest{place} is over."]
        if self.apart:
            sentences.append(f"{listed(self.apart)} {'camped' if self.inn else 'lodged'}.")
        if self.without:
            sentences.append(f"{listed(self.without)} went without Supplies.")
        if self.awake:
            sentences.append(f"{listed(self.awake)} sat it out.")
        return " ".join(sentences)

    def explain(self) -> str:
        return REST_RULES[self.length]

    def for_a_recap(self) -> str:
        inn = "The party lodges at an inn." if self.inn else ""
        without = f"{listed(self.without)} went without Supplies." if self.without else ""
        return f"{inn} {without}".strip()


class RestInterrupted(RestEnded, tag="rest-interrupted"):
    reason: str = ""

    def apply(self, table: Table) -> Table:
        return replace(super().apply(table), roused=self.length == "long")

    def tell(self) -> str:
        return sentence(f"The {self.length} rest is interrupted", self.reason)

    def explain(self) -> str:
        rule = "An interrupted rest gives nothing and costs nothing."
        if self.length == "long":
            rule += (
                " Before the conflict begins, a character who still has their short-rest benefit "
                "may take it. The long rest has to start over."
            )
        return rule


class BenefitTaken(Aside, tag="benefit-taken"):
    says = "{who} takes the short rest's benefit."
    milestone = True
    rule = (
        "Once between long rests, a short rest takes a character's HP off their Damage and "
        "refills their resources."
    )
    who: str
    healed: int  # the Damage that the rest took off

    def apply(self, table: Table) -> Table:
        damage = table.characters[self.who].damage - self.healed
        return table.with_character(self.who, damage=damage, spent={}, short_rest_ready=False)

    def for_a_recap(self) -> str:
        return ""


class Slept(Aside, tag="slept"):
    """These characters had a long rest. Separate events give them its Momentum."""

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
