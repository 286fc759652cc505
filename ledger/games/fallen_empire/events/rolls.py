"""The event for a roll, and the explanation of its dice."""

from typing import Any

from ledger.kit import RollEvent, signed

RESULTS = {
    "critical": "A critical success",
    "full": "A full success",
    "partial": "A partial success",
    "bad": "A bad outcome",
    "terrible": "A terrible outcome",
}
POOLS = (
    "A d6 is rolled for each point, and the highest counts; with no dice, the lower of two. "
    "What each face means is a house value in the settings."
)
ALL_HARM = "Moderate harm takes one die off, and so does each new lesser harm."
MODERATE_HARM = "Moderate harm takes one die off, and lesser harm none."
# For each activity that rolls: what it does, and which dice it rolls unless it is bought.
ROLL_RULES = {
    "": ("", ALL_HARM),
    "recover": (
        "Recover moves every wound left: 3 boxes on a critical, 2 on a full success and 1 on a "
        "partial. A terrible outcome adds a lesser harm.",
        "It rolls physical. A healer adds a die, and harm takes none off.",
    ),
    "relax": (
        "Relax clears as much stress as the die that counts shows.",
        f"It rolls mental or social. {MODERATE_HARM}",
    ),
    "meditate": (
        "Meditate clears as much burnout as the die that counts shows.",
        f"It rolls magical. {MODERATE_HARM}",
    ),
    "work": ("Work rolls an ability that fits the job. Its pay is the table's to set.", ALL_HARM),
    "project": (
        "Work on a project fills 5 boxes on a critical, 3 on a full success, 2 on a partial and 1 "
        "on a bad outcome.",
        ALL_HARM,
    ),
    "enchant": (
        "Enchant takes both the enchant path and the spell's.",
        f"It rolls magical. {ALL_HARM}",
    ),
    "acquire": ("Acquire rolls for the use of an asset until the next downtime.", ALL_HARM),
}


class Rolled(RollEvent, tag="rolled"):
    """`pool` is how the dice were counted. `reading` is set where the table gave the outcome."""

    ability: str
    outcome: str
    faces: tuple[int, ...] = ()
    counts: int | None = None
    pool: tuple[tuple[str, int], ...] = ()
    activity: str = ""
    reading: bool = False

    def facts(self) -> dict[str, Any]:
        return {"outcome": self.outcome, "total": self.counts}

    def aim(self) -> tuple[str, ...]:
        return self.ability, self.activity

    def explain(self) -> str:
        does, dice = ROLL_RULES[self.activity]
        is_pool = self.faces and "bought" not in dict(self.pool)
        return " ".join(filter(None, (does, dice, POOLS) if is_pool else (does,)))

    def tallies(self) -> dict[str, str]:
        return {"Outcomes": self.outcome.title()}

    def tell(self) -> str:
        purpose = (
            f" to {self.activity.replace('project', 'work on a project')}" if self.activity else ""
        )
        outcome = RESULTS[self.outcome] + (", as the table reads it" if self.reading else "")
        if not self.faces:
            # Nothing here says whether an activity was bought, so its ability is not named.
            return f"{self.who} rolls{purpose or f' {self.ability}'}. {outcome}."
        (first, dice), *others = self.pool
        if first == "bought":
            return f"{self.who} rolls a fortune die{purpose} (bought): {self.faces[0]}. {outcome}."
        size = sum(count for _, count in self.pool)
        pool = "".join(f"{signed(count)} {source}" for source, count in others)
        pool = f" ({dice}{pool})" if others else ""
        counts = (
            f", and the {'highest' if size > 0 else 'lower'} is {self.counts}"
            if self.faces[1:]
            else ""
        )
        return (
            f"{self.who} rolls {self.ability}{purpose}{pool}: "
            f"{', '.join(map(str, self.faces))}{counts}. {outcome}."
        )
