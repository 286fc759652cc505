"""Events that put wounds on the harm bar and take them off."""

from ledger.games.fallen_empire.state import Bar, Table
from ledger.kit import Aside, Event, Quiet, counted, listed


class Harmed(Event, tag="harmed"):
    """`level` is that of the box it landed in, which may be worse than it was `dealt` as."""

    rule = "Harm fills the first free box of its level, or else the next free one to its right."
    milestone = True
    who: str
    wound: str
    box: int
    level: str
    dealt: str

    @property
    def landmark(self) -> str:  # type: ignore[override]
        return "fall" if self.level == "severe" else ""

    def apply(self, table: Table) -> Table:
        old = table.characters[self.who]
        bar = (*old.harm[: self.box], self.wound, *old.harm[self.box + 1 :])
        return table.with_character(
            self.who, harm=bar, shaken=old.shaken + (self.level == "lesser")
        )

    def tell(self) -> str:
        pushed = f", since there is no room for it as {self.dealt}" * (self.level != self.dealt)
        shaken = " It takes a die off their next roll, if that is in this scene."
        told = f"{self.who} suffers {self.level} harm: {self.wound}{pushed}."
        return told + shaken * (self.level == "lesser")


class NoRoomForHarm(Aside, tag="no-room-for-harm"):
    milestone = True
    says = "{who} has no free box for the {wound}, so the GM decides."
    who: str
    wound: str


class WoundsMoved(Aside, tag="wounds-moved"):
    milestone = True
    who: str
    boxes: int
    harm: Bar
    healed: tuple[str, ...] = ()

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
        return "This wound is mended on the GM's word. No rule was applied."


class Steadied(Quiet, tag="steadied"):
    """The scene's next roll has come, or the scene has ended."""

    says = ""
    who: str

    def apply(self, table: Table) -> Table:
        return table.with_character(self.who, shaken=0)
