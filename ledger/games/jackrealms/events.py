"""What can happen in Jackrealms, and what it does to the state."""

from typing import Any, ClassVar

from msgspec.structs import replace

from ledger.games.jackrealms import commands
from ledger.games.jackrealms.state import (
    BLACKJACK,
    CONDITIONS,
    EFFORT,
    LOST,
    PROJECT_SIZES,
    Character,
    Hand,
    Payout,
    Table,
    score,
)
from ledger.kit import (
    Aside,
    Event,
    Quiet,
    RollEvent,
    Suggest,
    Voice,
    countdown_events,
    counted,
    equipment,
    ledger_commands,
    listed,
    sentence,
    sync,
    tracks,
)

PURPOSES = {
    "action": "",
    "heal": " to heal",
    "scrounge": " to scrounge",
    "plan": " to plan",
    "project": " on a project",
}
SCORING = (
    "Faces count 10, and an ace 1 or 11. The higher hand up to 21 wins. The dealer's play, ties "
    "and the payout are house values in the settings."
)
PAYS = {
    "action": "A win returns the bet, and pays effort.",
    "heal": "A won heal returns the bet, and each point of its payout takes one level off an "
    "injury in the team, where there are the means to treat it. A lost one heals nothing.",
    "scrounge": "A won scrounge returns the bet, and each point of its payout readies one spent "
    "item, the scrounger's own first. A lost one finds nothing.",
    "find": "A won scrounge for a new item returns the bet, and each point of its payout adds the "
    "item to one playbook. A lost one finds nothing.",
    "plan": "A won plan returns the bet, and each point of its payout is a question to ask or to "
    "pass on. The dealer then takes one chip off a stack of the planner's choice.",
    "project": "Won work on a project returns the bet, and each point of its payout takes a chip "
    "off the project's stack, in place of effort.",
}


def staked(hand: Hand) -> str:
    action = f" ({hand.action})" if hand.purpose != "action" else f" to {hand.action}"
    return f"bets {hand.bet}{PURPOSES[hand.purpose]}{action * bool(hand.action)}"


def pays(hand: Hand) -> str:
    return PAYS["find" if hand.find else hand.purpose]


def means_to_heal(who: str, hand: Hand) -> tuple[Suggest, ...]:
    why = (
        f"The dealer judges whether {who} has the means to treat, such as a kit or training. If not"
    )
    return (Suggest(ledger_commands.Undo, why),) if hand.purpose == "heal" else ()


def shown(cards: tuple[str, ...]) -> str:
    return f"{' '.join(cards)} ({'bust at ' if score(cards) > BLACKJACK else ''}{score(cards)})"


def in_play(hand: Hand) -> str:
    return f"{shown(hand.cards)}, and the dealer shows {hand.dealer[0]}"


def sharing_out(table: Table, who: str) -> Table:
    return replace(table, finder=table.characters[who].joined)


class CharacterAdded(Event, tag="character-added"):
    who: str
    joined: int
    items: tuple[str, ...] = ()
    player: str = ""

    def apply(self, table: Table) -> Table:
        kit = dict.fromkeys(self.items, equipment.READY)
        return table.joined_by(
            Character(self.who, self.joined, self.player, equipment=kit, started_with=self.items)
        )

    def tell(self) -> str:
        return f"{self.who} joins the team, with {listed([f'{EFFORT} effort', *self.items])}."


class PlayerNamed(Event, tag="player-named"):
    says = "{player} plays {who}."
    who: str
    player: str

    def apply(self, table: Table) -> Table:
        return table.with_character(self.who, player=self.player)


class Synced(sync.Synced, tag="synced"):
    rule = "These values are the dealer's word. No rule was applied."

    def apply(self, table: Table) -> Table:
        values: sync.Values = dict(self.values)
        old = table.characters[self.who]
        changes = {key: values.pop(key, getattr(old, key)) for key in ("effort", "questions")}
        state = values.pop("state", old.state)
        changes["injuries"] = tuple(
            CONDITIONS.index(values.pop(limb, CONDITIONS[injury]))
            for limb, injury in zip(table.limbs, old.injuries, strict=True)
        )
        changes |= {"dead": state == "dead", "retired": state == "retired"}
        return table.with_character(self.who, equipment=old.equipment | values, **changes)

    def tell(self) -> str:
        return f"On the dealer's word, {self.who} has {sync.assigned(self.values)}."


class EffortGained(tracks.Moved, tag="effort-gained"):
    verb = "gains"

    def apply(self, table: Table) -> Table:
        return table.plus(self.who, "effort", self.amount)


class EffortSpent(tracks.Moved, tag="effort-spent"):
    verb = "spends"

    def apply(self, table: Table) -> Table:
        return table.plus(self.who, "effort", -self.amount)


class EffortRenewed(Aside, tag="effort-renewed"):
    says = f"Everyone's effort returns to {EFFORT}."
    names: tuple[str, ...]

    def apply(self, table: Table) -> Table:
        for who in self.names:
            table = table.with_character(who, effort=EFFORT)
        return table


class BoughtIn(Event, tag="bought-in"):
    says = f"{{who}} buys in: {EFFORT} chips for three injuries."
    rule = f"At 0 effort, a character can take three injuries for {EFFORT} chips."
    who: str


class LimbEvent(Event):
    """`place` is the limb's among the eleven, and `condition` is what it comes to."""

    verb: ClassVar[str]
    milestone = True
    who: str
    limb: str
    place: int
    condition: int

    def apply(self, table: Table) -> Table:
        injuries = list(table.characters[self.who].injuries)
        injuries[self.place] = self.condition
        return table.with_character(self.who, injuries=tuple(injuries))

    def tell(self) -> str:
        limb = self.limb.replace("-", " ")
        return f"{self.who} {self.verb}: {limb} now {CONDITIONS[self.condition]}."


class Injured(LimbEvent, tag="injured"):
    verb = "is injured"
    rule = "A limb goes from fresh to scuffed, broken and lost. Losing a vital one kills."

    @property
    def landmark(self) -> str:  # type: ignore[override]
        return "fall" if self.condition == LOST else ""


class LimbImproved(LimbEvent, tag="limb-improved"):
    verb = "heals"


class Died(Aside, tag="died"):
    says = "{who} dies."
    landmark = "death"
    milestone = True
    who: str

    def apply(self, table: Table) -> Table:
        return table.with_character(self.who, dead=True, hand=None, payout=None, questions=0)


class ItemReadied(equipment.ItemEvent, tag="item-readied"):
    says = "{who}'s {item} is ready again."
    milestone = True

    def apply(self, table: Table) -> Any:
        return self.with_state(table, equipment.READY)


class ItemScrounged(equipment.ItemEvent, tag="item-scrounged"):
    says = "{who} has a scrounged {item}."
    milestone = True

    def apply(self, table: Table) -> Any:
        old = table.characters[self.who]
        found = {"scrounged": (*old.scrounged, self.item), "finds": (*old.finds, table.finder)}
        return self.with_state(table.with_character(self.who, **found), equipment.READY)

    def voice(self) -> Voice:
        return Voice.ASIDE


class ScroungedItemSpent(equipment.ItemEvent, tag="scrounged-item-spent"):
    says = "{who} spends the scrounged {item}, and it is gone for good."
    rule = "A scrounged item leaves the playbook when it is spent, and nothing brings it back."
    milestone = True

    def apply(self, table: Table) -> Any:
        scrounged = tuple(
            item for item in table.characters[self.who].scrounged if item != self.item
        )
        return self.with_state(table.with_character(self.who, scrounged=scrounged), None)


class HandDealt(Event, tag="hand-dealt"):
    rule = (
        "Each hand is dealt from a fresh deck. The dealer's face-down card is not drawn until the"
        " reveal."
    )
    who: str
    hand: Hand

    def apply(self, table: Table) -> Table:
        return table.with_character(self.who, hand=self.hand)

    def facts(self) -> dict[str, Any]:
        hand = self.hand
        return {
            "outcome": None,
            "payout": None,
            "cards": hand.cards,
            "dealer": hand.dealer,
            "total": score(hand.cards),
        }

    def tell(self) -> str:
        return f"{self.who} {staked(self.hand)}, and is dealt {in_play(self.hand)}."

    def explain(self) -> str:
        return f"{pays(self.hand)} {self.rule}"

    def suggests(self) -> tuple[Suggest, ...]:
        return means_to_heal(self.who, self.hand)


class CardTaken(HandDealt, tag="card-taken"):
    rule = "Each hit takes a new sealed draw, so no earlier proof gives a card away."

    def tell(self) -> str:
        return f"{self.who} hits: {in_play(self.hand)}."

    def suggests(self) -> tuple[Suggest, ...]:
        return ()


class HandSettled(RollEvent, tag="hand-settled"):
    """`hand` holds both final hands."""

    hand: Hand
    outcome: str
    payout: int = 0
    typed: bool = False

    def apply(self, table: Table) -> Table:
        counts = self.hand.purpose != "action" and {"win": 1, "loss": -1}.get(self.outcome)
        table = sharing_out(table, self.who).with_character(self.who, hand=None)
        return replace(table, wins=table.wins + (counts or 0))

    @property
    def milestone(self) -> bool:  # type: ignore[override]
        """A dealt activity's result is an entry of its own."""
        return self.hand.purpose != "action" and not self.typed

    def explain(self) -> str:
        return f"{pays(self.hand)} {SCORING}"

    def suggests(self) -> tuple[Suggest, ...]:
        return means_to_heal(self.who, self.hand) if self.typed and self.payout else ()

    def facts(self) -> dict[str, Any]:
        return HandDealt(self.who, self.hand).facts() | {
            "outcome": self.outcome,
            "payout": self.payout,
        }

    def tallies(self) -> dict[str, str]:
        return {"Hands": self.outcome.title()}

    def tell(self) -> str:
        hand = self.hand
        dealt = "has" if hand.purpose == "action" else f"plays{PURPOSES[hand.purpose]}, and has"
        start = f"{staked(hand)}, with" if self.typed else dealt
        against = f" against {shown(hand.dealer)}" if hand.dealer[1:] else ""
        results = {"loss": "A loss", "push": "A push: the bet comes back"}
        result = results.get(self.outcome, f"A win, which pays {self.payout}")
        return f"{self.who} {start} {shown(hand.cards)}{against}. {result}."


class PayoutHeld(Quiet, tag="payout-held"):
    """What is left to apply of a downtime win. None is nothing."""

    says = ""
    who: str
    payout: Payout | None

    def apply(self, table: Table) -> Table:
        table = table.with_character(self.who, payout=self.payout)
        if self.payout and self.payout.purpose == "plan":
            return table.plus(self.who, "questions", self.payout.points)
        return table


class PayoutLapsed(PayoutHeld, tag="payout-lapsed"):
    says = "The rest of {who}'s payout lapses."

    def voice(self) -> Voice:
        return Voice.ASIDE


class ChipLapsed(PayoutLapsed, tag="chip-lapsed"):
    says = "{who}'s plan takes no chip off a stack."


class QuestionAsked(Event, tag="question-asked"):
    rule = PAYS["plan"]
    milestone = True
    who: str
    question: str
    answer: str = ""

    def apply(self, table: Table) -> Table:
        return table.plus(self.who, "questions", -1)

    def tell(self) -> str:
        asked = sentence(f"{self.who} asks", self.question)
        return f"{asked} {sentence('The answer', self.answer)}" if self.answer else asked


class QuestionsPassed(Event, tag="questions-passed"):
    rule = PAYS["plan"]
    who: str
    to: str
    count: int

    def apply(self, table: Table) -> Table:
        return table.plus(self.who, "questions", -self.count).plus(self.to, "questions", self.count)

    def tell(self) -> str:
        return f"{self.who} passes {counted(self.count, 'question')} to {self.to}."


class Rested(Event, tag="rested"):
    says = "{who} rests."
    rule = (
        "A rest gives one of four things: a step back on a scuffed or broken limb, one spent item "
        f"ready, up to 3 effort but not above {EFFORT}, or 1 effort at any total."
    )
    who: str


class PayoutApplied(Event, tag="payout-applied"):
    says = "{who} applies the payout from {purpose}."
    who: str
    purpose: str

    def apply(self, table: Table) -> Table:
        return sharing_out(table, self.who)

    def explain(self) -> str:
        if self.purpose != "scrounge":
            return PAYS[self.purpose]
        return (
            "Each point from a scrounge readies one spent item, the scrounger's own first, or "
            "after a find adds the new item to one more playbook."
        )


class StackSetOut(countdown_events.CountdownAdded, tag="countdown-added"):
    def explain(self) -> str:
        return f"The dealer gives a project {PROJECT_SIZES}." * (self.clock.kind == "project")

    def suggests(self) -> tuple[Suggest, ...]:
        why = f"A project has {PROJECT_SIZES}. To work on it"
        work = Suggest(commands.Activity, why, kind="project", project=self.countdown, bet=...)
        return (work,) if self.clock.kind == "project" else ()


class StackPlayed(countdown_events.WorkBegun, tag="work-begun"):
    says = "It is played against {countdown}."


class PlanLaid(countdown_events.WorkBegun, tag="plan-laid"):
    """A plan took a stack's last chip. The news waits for the round's end."""

    says = ""

    def voice(self) -> Voice:
        return Voice.QUIET


class PlanWorks(countdown_events.CountdownEvent, tag="plan-works"):
    says = "The plan works: {countdown} is overcome."
    rule = "A plan that empties a stack is carried out as the downtime ends."
    milestone = True


class RoundTallied(Quiet, tag="round-tallied"):
    says = ""

    def apply(self, table: Table) -> Table:
        for who in table.characters:
            table = table.with_character(who, questions=0, finds=())
        return replace(table, wins=0)
