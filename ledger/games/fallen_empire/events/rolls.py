"""The event for a roll, with the words that describe it and explain its rules."""

from typing import Any, NamedTuple

from ledger.games.fallen_empire.state import Table
from ledger.kit import Colour, RollEvent, Score, counted, signed

OUTCOME_WORDS = {
    "critical": "A critical success",
    "full": "A full success",
    "partial": "A partial success",
    "bad": "A bad outcome",
    "terrible": "A terrible outcome",
}
OUTCOME_COLOURS: dict[str, Colour] = {
    "critical": "green",
    "full": "green",
    "partial": "gold",
    "bad": "purple",
    "terrible": "red",
}
POOL_RULE = (
    "A d6 is rolled for each point, and the highest counts. With no dice, two are rolled and the "
    "lower counts. What each face means is a house value in the settings."
)
ALL_HARM_RULE = "Moderate harm takes one die off, and so does each new lesser harm."
MODERATE_HARM_RULE = "Moderate harm takes one die off, but lesser harm takes none."


class Explanation(NamedTuple):
    """The rules that an audit shows for one kind of roll."""

    effect: str  # what the roll does
    dice: str  # which dice are rolled; not shown for an activity that was bought with a coin


# downtime activity -> its explanation. The key "" is for a roll outside an activity.
EXPLANATIONS = {
    "": Explanation("", ALL_HARM_RULE),
    "recover": Explanation(
        "Recover moves every wound left: 3 boxes on a critical, 2 on a full success and 1 on a "
        "partial. A terrible outcome adds a lesser harm.",
        "It rolls physical. A healer adds a die, and harm takes none off.",
    ),
    "relax": Explanation(
        "Relax clears stress equal to the die that counts.",
        f"It rolls mental or social. {MODERATE_HARM_RULE}",
    ),
    "meditate": Explanation(
        "Meditate clears burnout equal to the die that counts.",
        f"It rolls magical. {MODERATE_HARM_RULE}",
    ),
    "work": Explanation(
        "Work rolls an ability that fits the job. The table decides what it pays.", ALL_HARM_RULE
    ),
    "project": Explanation(
        "Work on a project fills 5 boxes on a critical, 3 on a full success, 2 on a partial and 1 "
        "on a bad outcome.",
        ALL_HARM_RULE,
    ),
    "enchant": Explanation(
        "Enchant needs both the enchant path and the path of the spell.",
        f"It rolls magical. {ALL_HARM_RULE}",
    ),
    "acquire": Explanation(
        "Acquire rolls for the use of an asset until the next downtime.", ALL_HARM_RULE
    ),
}


class Rolled(RollEvent, tag="rolled"):
    ability: str  # "fortune" for a bought activity that names no ability
    outcome: str
    faces: tuple[int, ...] = ()  # empty if the outcome was typed in and nothing was rolled
    counts: int | None = None  # the face that decides the outcome
    # (source, dice added or removed) pairs, with the ability first. An activity that was bought
    # with a coin has the single source "bought".
    pool: tuple[tuple[str, int], ...] = ()
    activity: str = ""  # the downtime activity that the roll was for, if any
    reading: bool = False  # the outcome was given with --outcome, not read from the dice

    @property
    def has_fortune_die(self) -> bool:
        """Return whether this roll used the single die of a bought activity."""
        return "bought" in dict(self.pool)

    def apply(self, table: Table) -> Table:
        if self.activity != "work" or table.settings["work-coins"] is not None:
            return table
        unpaid = table.characters[self.who].unpaid_work
        return table.with_character(self.who, unpaid_work=(*unpaid, self.outcome))

    def facts(self) -> dict[str, Any]:
        return {"outcome": self.outcome, "total": self.counts}

    def aim(self) -> tuple[str, ...]:
        return self.ability, self.activity

    def tallies(self) -> dict[str, str]:
        return {"Outcomes": self.outcome.title()}

    def explain(self) -> str:
        explanation = EXPLANATIONS[self.activity]
        if not self.faces or self.has_fortune_die:
            return explanation.effect
        return f"{explanation.effect} {explanation.dice} {POOL_RULE}".lstrip()

    def tell(self) -> str:
        outcome = OUTCOME_WORDS[self.outcome]
        if self.reading:
            outcome += ", as the table reads it"
        return f"{self.who} rolls{self._describe_dice()}. {outcome}."

    def score(self) -> Score:
        working = [self._describe_count()] if self.faces else []
        if self.reading:
            working.append("The table decided the outcome.")
        outcome = OUTCOME_WORDS[self.outcome].removeprefix("A ").capitalize()
        title = f"{self.who} rolls{self._describe_what()}"
        return Score(title, self.counts, outcome, OUTCOME_COLOURS[self.outcome], " ".join(working))

    def _describe_dice(self) -> str:
        """Return the words after "rolls", which say what was rolled and what came up."""
        if not self.faces:
            return self._describe_what()
        pool = " (bought)" if self.has_fortune_die else self._describe_pool()
        return f"{self._describe_what()}{pool}: {self._describe_faces()}"

    def _describe_what(self) -> str:
        purpose = self._describe_purpose()
        if not self.faces:
            # `pool` is empty, so the activity may have been bought. Name no ability for it.
            return purpose or f" {self.ability}"
        return f" {'a fortune die' if self.has_fortune_die else self.ability}{purpose}"

    def _describe_count(self) -> str:
        dice = counted(self._pool_size, "die", "dice") if self._pool_size > 0 else "No dice"
        return f"{dice}{self._describe_pool()}: {self._describe_faces()}."

    def _describe_faces(self) -> str:
        faces = ", ".join(map(str, self.faces))
        if len(self.faces) > 1:
            faces += f", and the {'highest' if self._pool_size > 0 else 'lower'} is {self.counts}"
        return faces

    @property
    def _pool_size(self) -> int:
        return sum(dice for _, dice in self.pool)

    def _describe_purpose(self) -> str:
        if self.activity == "project":
            return " to work on a project"
        return f" to {self.activity}" if self.activity else ""

    def _describe_pool(self) -> str:
        """Return the sum of the dice, as in " (3 - 1 moderate harm)", if anything modified it."""
        (_, rating), *modifiers = self.pool
        if not modifiers:
            return ""
        terms = "".join(f"{signed(dice)} {source}" for source, dice in modifiers)
        return f" ({rating}{terms})"
