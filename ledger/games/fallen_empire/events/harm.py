"""Events that put wounds on the harm bar and take them off."""

from ledger.games.fallen_empire.state import HarmBar, Table
from ledger.kit import Aside, Event, Quiet, Score, counted, listed

PENALTIES = {
    "lesser": "It takes a die off their next roll, if that is in this scene.",
    "moderate": "Moderate harm takes a die off every roll.",
}


class Harmed(Event, tag="harmed"):
    rule = "Harm fills the first free box of its level, or else the next free one to its right."
    milestone = True
    who: str
    wound: str
    box: int  # the position on the harm bar, counted from 0
    level: str  # the level of that box
    dealt: str  # the level that the GM gave, which is milder if its boxes were full

    @property
    def landmark(self) -> str:  # type: ignore[override]
        return "fall" if self.level == "severe" else ""

    def apply(self, table: Table) -> Table:
        bar = table.characters[self.who].harm
        table = table.with_character(
            self.who, harm=(*bar[: self.box], self.wound, *bar[self.box + 1 :])
        )
        if self.level == "lesser":
            return table.plus(self.who, "shaken", 1)
        return table

    def tell(self) -> str:
        text = f"{self.who} suffers {self.level} harm: {self.wound}"
        if self.level != self.dealt:
            text += f", since there is no room for it as {self.dealt}"
        if self.level == "lesser":
            return f"{text}. {PENALTIES['lesser']}"
        return f"{text}."

    def score(self) -> Score:
        remarks = []
        if self.level != self.dealt:
            remarks.append(f"There is no room for it as {self.dealt}.")
        if self.level in PENALTIES:
            remarks.append(PENALTIES[self.level])
        title = f"{self.who} suffers {self.wound}"
        return Score(title, None, f"{self.level.title()} harm", "red", " ".join(remarks))

    def for_a_recap(self) -> str:
        return f"{self.who} suffers {self.level} harm: {self.wound}."


class NoRoomForHarm(Aside, tag="no-room-for-harm"):
    milestone = True
    says = "{who} has no free box for the {wound}, so the GM decides what happens."
    who: str
    wound: str


class WoundsMoved(Aside, tag="wounds-moved"):
    """A recovery moved the wounds to the left, or the GM mended one wound."""

    milestone = True
    who: str
    boxes: int  # how far the wounds moved, or 0 if the GM mended one
    harm: HarmBar  # the bar afterwards
    healed: tuple[str, ...] = ()  # the wounds that left the bar

    def apply(self, table: Table) -> Table:
        return table.with_character(self.who, harm=self.harm)

    def tell(self) -> str:
        if not self.healed and not any(self.harm):
            return f"{self.who} has no wounds to mend."
        if not self.boxes:
            return f"{self.who} is healed of {listed(self.healed)}."
        healed = f", which heals {listed(self.healed)}" if self.healed else ""
        return f"{self.who}'s wounds move {counted(self.boxes, 'box', 'boxes')} left{healed}."

    def explain(self) -> str:
        if self.boxes:
            return "A wound that leaves the bar is healed."
        return "The GM mended this wound. No rule was applied."

    def for_a_recap(self) -> str:
        return f"{self.who} is healed of {listed(self.healed)}." if self.healed else ""


class HarmPenaltyEnded(Quiet, tag="steadied"):
    """The penalty for new lesser harm is over, because a roll took it or the scene ended."""

    says = ""
    who: str

    def apply(self, table: Table) -> Table:
        return table.with_character(self.who, shaken=0)
