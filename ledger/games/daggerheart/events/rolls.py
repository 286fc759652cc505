"""Rolls of the Duality Dice, Tag Team rolls and group actions."""

from collections.abc import Iterator
from typing import Any

from msgspec.structs import replace

from ledger.games.daggerheart.situation import Situation, outcome_words
from ledger.games.daggerheart.stat_blocks import SPELL, UNARMED
from ledger.games.daggerheart.state import GroupAction, HeldRoll, Table, TagTeam
from ledger.kit import Aside, Blow, Colour, Event, RollEvent, Score, listed, signed, tables

OUTCOMES = {
    "critical": "Critical success",
    "success-hope": "Success with Hope",
    "success-fear": "Success with Fear",
    "failure-hope": "Failure with Hope",
    "failure-fear": "Failure with Fear",
    "hope": "With Hope",
    "fear": "With Fear",
    "success": "Success",
    "failure": "Failure",
}

OUTCOME_COLOURS: dict[str, Colour] = {
    "critical": "green",
    "success-hope": "gold",
    "success-fear": "purple",
    "failure-hope": "red",
    "failure-fear": "red",
    "hope": "gold",
    "fear": "purple",
    "success": "green",
    "failure": "red",
}

# The conditions that gave a roll advantage or disadvantage, as in (("Ogre", "Vulnerable"),).
Conditions = tuple[tuple[str, str], ...]


def describe_conditions(conditions: Conditions) -> str:
    return listed(f"{who} is {condition}" for who, condition in conditions)


class Rolled(RollEvent, tag="rolled"):
    """An action roll, a reaction roll or a character's attack."""

    outcome: str | None  # a key of OUTCOMES, or None for a reaction with no difficulty
    total: int | None  # None for a called critical
    faces: tuple[int, int] | None = None  # Hope and Fear, or None if the result was called
    terms: tuple[tuple[str, int], ...] = ()  # each addition after its source; "" is the trait
    trait: str = ""
    against: int | str | None = None  # a difficulty, or the first target
    reaction: bool = False
    hope_die: int = 12
    turned: str = ""  # "hope" or "fear", if a feature made the roll count as that
    also: tuple[str, ...] = ()  # any further targets
    totals: tuple[tuple[str, int], ...] = ()  # against targets whose conditions change the total
    hit: tuple[str, ...] | None = None  # given for an attack, or if there are several targets
    weapon: str = ""  # given only for an attack
    because: Conditions = ()
    feature: str = ""  # the character's own feature that made the roll
    halved: tuple[str, ...] = ()  # targets that a feature added, for half damage
    edges: tuple[tuple[str, str], ...] = ()  # each source of the roller's own, and what it gives

    def apply(self, table: Table) -> Table:
        """Note the roll for offers. An action roll ends the GM's turn, and all earlier offers."""
        situation = self.situation(table)
        if self.reaction:
            kept = table.keeping(self._leaves_open).situations
            return replace(table, situations=(*kept, situation))
        count = table.action_rolls.get(self.who, 0) + 1
        return replace(
            table,
            underway=True,
            situations=(situation,),
            spotlit=(),
            action_rolls={**table.action_rolls, self.who: count},
        )

    def _leaves_open(self, earlier: Situation) -> bool:
        is_anothers_reaction = "reaction" in earlier.kinds and earlier.who != self.who
        return earlier.is_damage or is_anothers_reaction or not earlier.entry

    def situation(self, table: Table) -> Situation:
        character = table.characters[self.who]
        kinds = ["reaction" if self.reaction else "action"]
        if self.weapon:
            kinds += ["attack"] if self.feature else ["attack", "standard"]
        if self.trait and self.trait in character.spellcast_traits:
            kinds.append("spellcast")
        for source, _ in self.terms:
            if source == "advantage" or source in character.sheet.experiences:
                kinds.append("advantage" if source == "advantage" else "experience")
        weapon = character.weapons.get(self.weapon)
        return Situation(
            who=self.who,
            kinds=tuple(kinds),
            targets=self.targets,
            types=weapon.types if weapon else (),
            outcome=outcome_words(self.outcome),
            hit=self.hit or (),
            trait=self.trait,
            weapon=self.weapon,
            feature=self.feature,
            hope_die=self.faces[0] if self.faces else 0,
            hope=character.hope,
        )

    def facts(self) -> dict[str, Any]:
        facts: dict[str, Any] = {"total": self.total, "outcome": self.outcome}
        if self.hit is not None:
            facts["hit"] = self.hit
        return facts

    @property
    def targets(self) -> tuple[str, ...]:
        return (self.against, *self.also) if isinstance(self.against, str) else ()

    def blow(self) -> Blow | None:
        return Blow(self.who, self.targets) if self.weapon else None

    def sort(self) -> str:
        return "reaction" if self.reaction else ""

    def aim(self) -> tuple[str, ...]:
        return self.trait, ",".join(sorted(self.targets))

    def tallies(self) -> dict[str, str]:
        if self.outcome is None:
            return {}
        if self.reaction:
            return {"Reaction rolls": OUTCOMES[self.outcome]}
        side = self.outcome.rpartition("-")[2].title()
        return {"Action rolls": OUTCOMES[self.outcome], "Hope against Fear": side}

    def tell(self) -> str:
        outcome = f"{self._outcome_in_words()}." if self.outcome else ""
        sentences = (f"{self._deed()}: {self._sum()}.", outcome, *self._remarks())
        return " ".join(filter(None, sentences))

    def score(self) -> Score:
        working = " ".join((f"{self._sum()}.", *self._remarks()))
        colour = OUTCOME_COLOURS.get(self.outcome or "", "")
        return Score(self._deed(), self.total, self._outcome_in_words(), colour, working)

    def _deed(self) -> str:
        if self.weapon:
            how = {UNARMED: "unarmed", SPELL: "with a spell"}.get(self.weapon)
            return f"{self.who} attacks {listed(self.targets)} {how or f'with {self.weapon}'}"
        words = (self.who, "rolls", self.trait.title(), "to react" if self.reaction else "")
        return " ".join(filter(None, words))

    def _sum(self) -> str:
        if self.weapon or self.against is None:
            return self._describe_result()
        return f"{self._describe_result()} against {listed(self.targets) or self.against}"

    def _outcome_in_words(self) -> str:
        words = OUTCOMES[self.outcome] if self.outcome else ""
        if words and self.turned and self.outcome != "critical":
            return f"{words} (turned to {self.turned.title()})"
        return words

    def _remarks(self) -> Iterator[str]:
        if self.hit and self.also:
            yield f"It hits {'them all' if self.hit == self.targets else listed(self.hit)}."
        if self.because:
            yield f"{describe_conditions(self.because)}."
        yield from (f"{edge.title()} from {source}." for source, edge in self.edges)

    def _describe_result(self) -> str:
        """Return the roll's sum, such as "Hope 9 + Fear 4 + 2 = 15"."""
        additions = ""
        for source, amount in self.terms:
            additions += f"{signed(amount) or ' + 0'} {source}".rstrip()
        if self.faces:
            hope, fear = self.faces
            size = "" if self.hope_die == 12 else f" (d{self.hope_die})"
            text = f"Hope {hope}{size} + Fear {fear}{additions} = {self.total}"
        elif self.total is None:
            text = "a called critical"
        elif additions:
            called = self.total - sum(amount for _, amount in self.terms)
            text = f"a called {called}{additions} = {self.total}"
        else:
            text = f"a called {self.total}"
        for target, total in self.totals:
            text += f", {total} against {target}"
        return text

    def explain(self) -> str:
        is_critical = self.outcome == "critical"
        if is_critical:
            sentences = ["Equal dice are a critical success, whatever the total."]
        else:
            sentences = ["A roll succeeds when its total is at or above the difficulty."]
        if self.reaction:
            sentences.append("A reaction roll gives no Hope or Fear.")
        elif is_critical:
            sentences.append("The roller gains 1 Hope and clears 1 Stress.")
        else:
            sentences.append(
                "A higher Hope Die gives the roller 1 Hope; a higher Fear Die gives the GM 1 Fear."
            )
        for source, amount in self.terms:
            if not source:
                sentences.append(f"The {amount:+} is {self.who}'s {self.trait.title()}.")
        return " ".join(sentences)


class TagTeamStarted(Event, tag="tag-team-started"):
    says = "{who} starts a Tag Team roll with {partner}."
    rule = "Each player may start one Tag Team roll a session, for 3 Hope."
    who: str
    partner: str

    def apply(self, table: Table) -> Table:
        table = table.with_character(self.who, tag_teamed=True)
        return replace(table, tag_team=TagTeam((self.who, self.partner)))


class TagTeamRollHeld(Aside, tag="roll-held"):
    """Sets aside one partner's roll, which has no effect unless the pair keep it."""

    says = ""
    roll: HeldRoll

    def apply(self, table: Table) -> Table:
        team: Any = table.tag_team
        return replace(table, tag_team=replace(team, rolls=(*team.rolls, self.roll)))


class TagTeamRollKept(Event, tag="roll-kept"):
    rule = (
        "A Tag Team keeps one of its two rolls. With Hope each gains 1; with Fear the GM gains 1 "
        "for each."
    )
    milestone = True
    roll: HeldRoll
    pair: tuple[str, str]

    def apply(self, table: Table) -> Table:
        return replace(table.moved_on(), tag_team=None)

    def score(self) -> Score:
        roll = self.roll
        title = f"{listed(self.pair)} keep {roll.who}'s roll"
        return Score(title, roll.total, OUTCOMES[roll.outcome], OUTCOME_COLOURS[roll.outcome])

    def tell(self) -> str:
        roll = self.roll
        total = "" if roll.total is None else f" of {roll.total}"
        return f"{listed(self.pair)} keep {roll.who}'s roll{total}. {OUTCOMES[roll.outcome]}."

    def for_a_recap(self) -> str:
        return f"{listed(self.pair)} make a Tag Team roll. {OUTCOMES[self.roll.outcome]}."


class TagTeamsRefreshed(Aside, tag="tag-teams-refreshed"):
    says = "{names} can start a Tag Team roll again."
    names: tuple[str, ...]

    def apply(self, table: Table) -> Table:
        for name in self.names:
            table = table.with_character(name, tag_teamed=False)
        return table


class GroupActionStarted(Event, tag="group-started"):
    who: str
    difficulty: int | None = None

    def tell(self) -> str:
        text = f"{self.who} leads a group action."
        if self.difficulty is None:
            return text
        return f"{text} The others roll against {self.difficulty}."

    def apply(self, table: Table) -> Table:
        return replace(table, group=GroupAction(self.who, difficulty=self.difficulty))


class LeaderBacked(Aside, tag="leader-backed"):
    """Records what an ally's reaction roll adds to the leader's roll in a group action."""

    says = "{leader}'s roll gets {bonus:+}."
    rule = (
        "In a group action, each success adds 1 to the leader's roll, and each failure takes 1 off."
    )
    who: str
    leader: str
    bonus: int

    def apply(self, table: Table) -> Table:
        group: Any = table.group
        reactions = {**group.reactions, self.who: self.bonus}
        return replace(table, group=replace(group, reactions=reactions))


class GroupActionEnded(Aside, tag="group-ended"):
    says = ""

    def apply(self, table: Table) -> Table:
        return replace(table, group=None)


class TeamworkCalledOff(Aside, tag="called-off"):
    says = "The {what} is called off."
    what: str  # "Tag Team roll" or "group action"

    def apply(self, table: Table) -> Table:
        return replace(table, group=None, tag_team=None)


class HelpGiven(Event, tag="help-given"):
    says = "{who} helps {ally}, whose next action roll gets a d{sides}."
    rule = "Helping costs 1 Hope. Of the helpers' dice and any advantage die, the highest is added."

    who: str
    ally: str
    sides: int

    def apply(self, table: Table) -> Table:
        helpers = (*table.helpers.get(self.ally, ()), self.who)
        return replace(table, helpers={**table.helpers, self.ally: helpers})


class HelpEnded(Aside, tag="help-ended"):
    """Ends the help that waited for a character's roll, because they rolled or it lapsed."""

    who: str
    lapsed: bool = False

    def apply(self, table: Table) -> Table:
        return replace(table, helpers=tables.without(table.helpers, self.who))

    def tell(self) -> str:
        return f"The help for {self.who} lapses." if self.lapsed else ""


class DiceRerolled(Aside, tag="dice-rerolled"):
    """Tells which faces a feature replaced. The roll's own event has only the new ones."""

    changes: tuple[tuple[str, int, int], ...]  # each die's name, old face and new face

    def tell(self) -> str:
        changes = listed(f"{die} {old} → {new}" for die, old, new in self.changes)
        return f"Rerolled: {changes}." if changes else ""
