"""What a Daggerheart table can ask for. Names may be typed in any case, or by a unique prefix."""

from collections.abc import Iterator, Sequence
from typing import Annotated, Literal, Self

from msgspec import Meta
from msgspec.structs import replace

from ledger.core.entry import Die, Sides, Step
from ledger.core.refusals import Refusal
from ledger.core.vocabulary import (
    Amount,
    Command,
    Count,
    Modifier,
    Named,
    NewName,
    Text,
    Word,
    tag_of,
)
from ledger.dice.notation import Notation
from ledger.dice.sources import Dice
from ledger.games.daggerheart.state import MOST_SLOTS, Length, Table
from ledger.mechanics import turn
from ledger.mechanics.changes import Change
from ledger.mechanics.characters import OnSheet
from ledger.mechanics.names import CountdownName, Who, candidates, match
from ledger.mechanics.tracks import Gain as Gain
from ledger.mechanics.tracks import Holding, TrackName
from ledger.mechanics.tracks import Spend as Spend

Trait = Annotated[Word, Named("trait")]
Target = Annotated[Word, Named("character or adversary")]
Adversary = Annotated[Word, Named("adversary")]
ExperienceName = Annotated[Word, Named("Experience")]
FeatureName = Annotated[Word, Named("feature")]
CardName = Annotated[Word, Named("card")]
Period = Annotated[Word, Named("period")]
Size = Annotated[int, Meta(ge=0, le=MOST_SLOTS)]
HitPoints = Annotated[int, Meta(ge=1, le=MOST_SLOTS)]
FoeSize = Annotated[int, Meta(ge=0, le=999)]


class OnTarget(Command):
    """Aimed at a character or an adversary. Players know an adversary by name alone."""

    who: Target

    def shown(self, table: Table) -> Command | None:
        return None if self.who in table.foes else self


# The sheet


class SheetFields(OnSheet, kw_only=True):
    hp: HitPoints | Change | None = None
    level: Annotated[int, Meta(ge=1, le=10)] | Change | None = None
    stress: Size | Change | None = None
    armor: Size | Change | None = None
    thresholds: tuple[Amount | Change, Amount | Change] | None = None
    unarmored: bool = False
    evasion: Count | Change | None = None
    moves: Size | Change | None = None
    calling: Annotated[Word, Named("class")] | None = None
    traits: dict[Trait, Modifier | Change] = {}
    experiences: dict[NewName, Modifier | Change] = {}


class Add(SheetFields, tag="add"):
    """Add a character. HP, Stress and Armor are the numbers of slots."""

    name: NewName


class Set(SheetFields, tag="set"):
    """Change a sheet: the sizes of its tracks, not what is marked on them.

    A signed size, as in --hp +1, is a change. A trait or an Experience keeps its sign as its value.
    """

    who: Who
    name: NewName | None = None


class LevelUp(Set, tag="level-up"):
    """Raise a character's level by one, with any other rises on the sheet.

    --hp +1 and --trait agility=+1 are rises of one. Without a sign, a number is the new value.
    """

    def resolved(self, table: Table) -> Self:
        held = table.characters[self.who].sheet.experiences
        experiences = {
            match(name, held, "Experience")
            if bonus == Change(1) and candidates(name, held)
            else name: bonus
            for name, bonus in self.experiences.items()
        }
        return replace(self, experiences=experiences)


class RemoveExperience(Command, tag="experience-remove"):
    """Take an Experience off a sheet."""

    who: Who
    experience: ExperienceName


class Away(Command, tag="away"):
    """Leave an absent player's character out of the party."""

    who: Who


class Back(Command, tag="back"):
    """Return an absent character to the party."""

    who: Who


class Sync(Command, tag="sync"):
    """Set current values to what the paper says, on the GM's word."""

    who: Target | None = None
    values: dict[Annotated[Word, Named("value")], Word] = {}

    def shown(self, table: Table) -> Command | None:
        return None if self.who in table.foes else self


# Tracks


class Mark(OnTarget, tag="mark"):
    """Mark HP, Stress or Armor."""

    track: TrackName
    amount: Amount = 1


class Clear(OnTarget, tag="clear"):
    """Clear marked HP, Stress or Armor."""

    track: TrackName
    amount: Amount = 1


class Lose(Holding, tag="lose"):
    """Lose Hope or gold, as far as there is any."""


class Damage(Command, tag="damage"):
    """Deal damage, as a number or as dice, against the target's thresholds."""

    who: Target
    amount: Notation
    armor: Size = 0
    resist: bool = False
    direct: bool = False
    reduce: Count = 0
    critical: bool = False

    def roller(self, role: str) -> str:
        return ""


class UseArmor(Command, tag="armor"):
    """Mark an Armor Slot against the hit just taken."""

    who: Who


# Rolls


class Check(Command, kw_only=True):
    """What goes into a roll of the Duality Dice. `called` is a result such as "17h" or "crit"."""

    mod: Modifier = 0
    vs: Modifier | Adversary | None = None
    advantage: bool = False
    disadvantage: bool = False
    experiences: tuple[ExperienceName, ...] = ()
    helpers: tuple[Who, ...] = ()
    hope_die: Sides = 12
    bonus: Annotated[tuple[Notation, ...], Meta(max_length=12)] = ()
    turned: Literal["hope", "fear"] | None = None
    called: Word = ""

    def roller(self, role: str) -> str:
        return next((who for who in self.helpers if role == f"{who}'s help"), super().roller(role))


class Roll(Check, tag="roll"):
    """Roll the Duality Dice.

    Real faces may stand alone, as in `roll mira agi 9,4`: Hope, Fear, the roller's d6, each
    helper's d6, then bonus dice. A called result, `17h`, `17f` or `crit`, is the final total.
    """

    who: Who
    trait: Trait | None = None
    reaction: bool = False
    countdowns: tuple[CountdownName, ...] = ()


class Reroll(turn.Reroll, tag="reroll"):
    """Roll the latest roll's Hope Die, Fear Die or both again."""

    which: Annotated[Word, Named("die to reroll")]

    def aim(self, steps_back: Iterator[Step]) -> Step:
        def may_come_between(command: Command) -> bool:
            """A feature's use or a token is often what a reroll is paid with."""
            spends_tokens = (
                isinstance(command, KeepCount) and command.relative and command.amount < 0
            )
            return spends_tokens or tag_of(command) in ("spend", "use", "mark", "note")

        step = next(step for step in steps_back if not may_come_between(step.full_command))
        if not isinstance(step.full_command, Check) or "Hope" not in (
            d.role for d in step.full_dice
        ):
            raise Refusal(
                f"#{step.n} is not a roll of the Duality Dice, "
                "and only spends, marks and notes may come between a roll and its reroll.",
                'For an earlier roll or a called one: ledger correct N "roll NAME --dice 9,4"',
            )
        return step

    def redraw(self, old: Sequence[Die], dice: Dice) -> list[Die]:
        roles = ("Hope", "Fear") if self.which == "both" else (self.which.title(),)
        for die in old:
            if die.role in roles:
                dice.roll(die.role, die.sides)
        fresh = {die.role: die for die in dice.rolled}
        return [fresh.get(die.role, die) for die in old]


class StartTagTeam(Command, tag="tag-team"):
    """Start a Tag Team roll, for 3 Hope. Both then roll, and they keep one result."""

    who: Who
    partner: Who


class Keep(Command, tag="keep"):
    """Keep one of the two Tag Team rolls, for both."""

    who: Who
    countdowns: tuple[CountdownName, ...] = ()


class StartGroupAction(Command, tag="group"):
    """Start a group action. The others roll reactions, and the leader rolls last."""

    who: Who


class CallOff(Command, tag="call-off"):
    """Call off a Tag Team roll or a group action."""


class Attack(Command, tag="attack"):
    """Roll the GM's d20 against a character's Evasion."""

    who: Who
    by: Adversary | None = None
    mod: Modifier = 0
    advantage: bool = False
    disadvantage: bool = False
    evasion: Count | None = None

    def roller(self, role: str) -> str:
        return ""


# Rests


class BeginRest(Command, tag="rest"):
    """Begin a rest. Each character then makes downtime moves."""

    length: Length


class Move(Check, tag="move"):
    """Make a downtime move: tend, clear-stress, repair, prepare or project.

    It lands when the rest finishes. A project may take a trait and --vs, if the GM asks for a roll.
    """

    who: Who
    move: Annotated[Word, Named("downtime move")]
    trait: Trait | None = None
    on: Who | None = None
    together: tuple[Who, ...] = ()
    project: CountdownName | None = None
    extra: bool = False
    long: bool = False


class FinishRest(Command, tag="rest-finish"):
    """Finish the rest: the moves land, and the GM gains Fear."""

    tick: CountdownName | None = None


class InterruptRest(Command, tag="rest-interrupt"):
    """Interrupt the rest. A short one gives nothing; a long one becomes a short one."""

    reason: Text = ""


# Death


class BlazeOfGlory(Command, tag="death-blaze"):
    """One last action, which is a critical success."""

    who: Who
    action: Text = ""


class AvoidDeath(Command, tag="death-avoid"):
    """Fall unconscious, and roll the Hope Die for a scar."""

    who: Who
    mod: Modifier = 0


class RiskItAll(Command, tag="death-risk"):
    """Roll the Duality Dice for life or death."""

    who: Who


class SplitHopeDie(Command, tag="death-split"):
    """Divide Risk It All's Hope Die between HP and Stress."""

    who: Who
    hp: Count | None = None


class Spare(Command, tag="death-spare"):
    """Clear HP in place of a death move, as a ward allows."""

    who: Who
    hp: Amount = 1


class AddScar(Command, tag="scar-add"):
    """Cross out a Hope slot."""

    who: Who
    text: Text = ""


class HealScar(Command, tag="scar-heal"):
    """Heal a scar: the one with these words in it, or else the latest."""

    who: Who
    text: Text = ""


class Retire(Command, tag="retire"):
    """End a character's story."""

    who: Who


class Resurrect(Command, tag="resurrect"):
    """Return a dead character to life, with their scars."""

    who: Who


# Features, effects, cards and tokens


class AddFeature(Command, tag="feature-add"):
    """Give a character a feature with limited uses."""

    who: Who
    name: NewName
    per: Period
    uses: Annotated[int, Meta(ge=1, le=99)] = 1


class RemoveFeature(Command, tag="feature-remove"):
    """Take a feature off a sheet."""

    who: Who
    feature: FeatureName


class Use(Command, tag="use"):
    """Use a feature once."""

    who: Who
    feature: FeatureName


class RefreshSession(Command, tag="session-refresh"):
    """Refresh per-session features, in a long session's break."""


class AddEffect(OnTarget, tag="effect-add"):
    """Put an effect on a character or an adversary."""

    name: NewName
    until: Period | None = None


class EndEffect(OnTarget, tag="effect-end"):
    """End an effect."""

    effect: Annotated[Word, Named("effect")]


class AddCard(Command, tag="card-add"):
    """Add a domain card to the loadout or, if that is full, to the vault."""

    who: Who
    name: NewName
    recall: Size = 0


class RemoveCard(Command, tag="card-remove"):
    """Take a domain card away."""

    who: Who
    card: CardName


class SwapCard(Command, tag="card-swap"):
    """Recall a card from the vault. Outside a rest, this marks Stress."""

    who: Who
    incoming: CardName
    outgoing: CardName | None = None


class VaultCard(Command, tag="card-vault"):
    """Move a card to the vault, at no cost."""

    who: Who
    card: CardName


class KeepCount(Command, tag="count"):
    """Keep count of tokens, potions or anything else: N sets it, +N and -N change it."""

    who: Who
    thing: NewName
    amount: Modifier
    relative: bool = False


# Adversaries


class AddFoe(Command, tag="foe-add"):
    """Bring adversaries into the scene. Players see their names and nothing else."""

    name: NewName
    count: Annotated[int, Meta(ge=1, le=100)] = 1
    hp: Annotated[int, Meta(ge=1, le=999)] | None = None
    stress: FoeSize = 0
    thresholds: tuple[Amount, Amount] | None = None
    difficulty: Count | None = None

    def shown(self, table: Table) -> Command | None:
        return AddFoe(self.name, self.count)


class RemoveFoe(Command, tag="foe-remove"):
    """Take one adversary out of the scene."""

    who: Adversary


class ClearFoes(Command, tag="foe-clear"):
    """End the scene: all adversaries leave."""
