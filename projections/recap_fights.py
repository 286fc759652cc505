"""Gathers the steps of one fight into a scene of a recap: who fought, who fell, and what it cost.

Nobody tells the ledger when a fight starts or ends, so both are inferred. A fight starts with a
blow, or with an event whose landmark is "fight". It ends when its last adversary is gone, when a
rest begins, or after a long run of steps with no fighting.

A step is an entry of play, and a blow is one attack or hit. A `Card` is the display of one
character or adversary, and a track is a number on a card for which higher is worse.
"""

from collections.abc import Iterable, Iterator

from ledger.core.commands import Bookkeeping
from ledger.core.vocabulary import Blow, RollEvent, Value
from ledger.mechanics.panel import Card, Panel, Reading
from projections.recap_moments import Moment, StepContext, milestones_in, moments_of, subject_of

# A fight is over after this many steps with no fighting, if some of its adversaries are still up.
MOST_QUIET_STEPS = 30
# The same limit, if none of its adversaries is on the table.
MOST_QUIET_STEPS_WITHOUT_FOES = 8


class Cost(Value):
    """How much more harm a character had at the end of a fight than at its start."""

    who: str
    amount: int
    track: str  # such as "HP"


class Fight(Value, tag="fight", tag_field="scene", omit_defaults=False):
    """A fight, as a scene of a recap. With no `foes`, it is harm from no known adversary."""

    entry: int  # its first entry
    last: int  # its last entry
    party: tuple[str, ...]  # the characters who took part
    foes: tuple[str, ...]
    blows: int  # how many steps had an attack or a hit
    defeated: dict[str, str]  # fallen adversary -> who felled it ("" if unknown)
    fell: tuple[str, ...]  # the characters who fell
    costs: tuple[Cost, ...]
    moments: tuple[Moment, ...]


def is_fighting(context: StepContext) -> bool:
    """Return whether a step opens a fight or has a blow in it."""
    return any(event.landmark == "fight" or event.blow() for event in context.step.full_events)


class FightBuilder:
    """Collects the steps of a fight, until the fight is over."""

    def __init__(self, opening: StepContext) -> None:
        self.is_over = False
        self._first_entry = opening.step.n
        self._last_entry = opening.step.n
        # The characters' cards at the start of the fight and at its end so far, by their keys.
        self._start_cards = _by_key(opening.before.party)
        self._end_cards = _by_key(opening.after.party)
        # These two dicts are used as ordered sets of names.
        self._party: dict[str, None] = {}
        self._foes: dict[str, None] = {}
        self._felled_by: dict[str, str] = {}  # who fell, on either side -> the attacker, or ""
        # Those who have rolled since the last fighting. They took part only if the fight goes on.
        self._recent_rollers: list[str] = []
        self._moments: list[Moment] = []
        self._unrelated_entries: set[int] = set()  # their moments are told after the fight
        self._blow_count = 0
        self._quiet_steps = 0

    def add(self, context: StepContext) -> None:
        step = context.step
        self._moments += moments_of(context)
        if _is_unrelated_to_fighting(context):
            self._unrelated_entries.add(step.n)
        self._recent_rollers += (
            event.who for event in step.full_events if isinstance(event, RollEvent)
        )

        foes_before = _by_name(context.before.foes)
        foes_after = _by_name(context.after.foes)
        foes_changed = foes_before.keys() != foes_after.keys() or _newly_beaten(
            foes_before, foes_after
        )
        if is_fighting(context) or foes_changed:
            self._add_fighting(context, foes_before, foes_after)
        else:
            self._add_quiet_step(context)

        # What becomes of someone who fell, such as their death move, is part of the fight.
        if not _names_with_changed_status(context).isdisjoint(self._felled_by):
            self._last_entry = step.n
        # An adversary that is up again, or still up, has not been defeated.
        for name, card in foes_after.items():
            if not card.gone:
                self._felled_by.pop(name, None)
        self.is_over = self._has_ended(foes_before, foes_after)

    def scenes(self) -> Iterator[Fight | Moment]:
        """Yield the fight, and then the moments that were collected but are not part of it."""
        costs = tuple(self._costs())
        if not self._foes and not costs:
            # Blows that met no adversary and did no harm are not worth a scene.
            yield from self._moments
            return
        yield Fight(
            entry=self._first_entry,
            last=self._last_entry,
            party=tuple(self._party),
            foes=tuple(self._foes),
            blows=self._blow_count,
            defeated={name: by for name, by in self._felled_by.items() if name in self._foes},
            fell=tuple(name for name in self._felled_by if name in self._party),
            costs=costs,
            moments=tuple(moment for moment in self._moments if self._includes(moment)),
        )
        yield from (moment for moment in self._moments if not self._includes(moment))

    def _add_fighting(
        self, context: StepContext, foes_before: dict[str, Card], foes_after: dict[str, Card]
    ) -> None:
        """Add a step that has a blow, or in which adversaries arrive, fall or leave."""
        blows = _blows_in(context)
        in_blows = [name for blow in blows for name in (blow.by, *blow.at) if name]
        arrived = [name for name in foes_after if name not in foes_before]
        beaten = _newly_beaten(foes_before, foes_after)

        party = {card.name for card in context.after.party}
        for name in (*self._recent_rollers, *in_blows):
            if name in party:
                self._party[name] = None
        for name in (*arrived, *in_blows, *beaten):
            if name in foes_before or name in foes_after:
                self._foes[name] = None

        attacker = next((blow.by for blow in blows if blow.by), "")
        felled = [name for blow in blows if blow.fell for name in blow.at]
        for name in (*felled, *beaten):
            self._felled_by[name] = attacker

        if blows:
            self._blow_count += 1
        self._recent_rollers.clear()
        self._quiet_steps = 0
        self._last_entry = context.step.n
        self._end_cards = _by_key(context.after.party)

    def _add_quiet_step(self, context: StepContext) -> None:
        """Add a step with no fighting. It changes the fight's cost only if it answers a blow.

        The step straight after a blow counts as an answer, and so does any later step that marks
        armor against harm.
        """
        if not isinstance(context.step.command, Bookkeeping):
            self._quiet_steps += 1
        cards_before = _by_key(context.before.party)
        for card in context.after.party:
            if self._quiet_steps == 1 or _absorbs_harm(cards_before.get(card.key, card), card):
                self._end_cards[card.key] = card

    def _has_ended(self, foes_before: dict[str, Card], foes_after: dict[str, Card]) -> bool:
        if any(name in foes_after and not foes_after[name].gone for name in self._foes):
            return self._quiet_steps >= MOST_QUIET_STEPS
        # None of its adversaries is up. If any was on the table before this step, the last of them
        # has just fallen or left.
        if any(name in foes_before for name in self._foes):
            return True
        return self._quiet_steps >= MOST_QUIET_STEPS_WITHOUT_FOES

    def _costs(self) -> Iterator[Cost]:
        for key, card in self._end_cards.items():
            start_card = self._start_cards.get(key)
            start = _harm_track(start_card) if start_card else None
            end = _harm_track(card)
            if start and end and int(end.value) > int(start.value):
                yield Cost(card.name, int(end.value) - int(start.value), end.label)

    def _includes(self, moment: Moment) -> bool:
        return moment.entry <= self._last_entry and moment.entry not in self._unrelated_entries


def _by_key(cards: Iterable[Card]) -> dict[str, Card]:
    return {card.key: card for card in cards}


def _by_name(cards: Iterable[Card]) -> dict[str, Card]:
    return {card.name: card for card in cards}


def _blows_in(context: StepContext) -> list[Blow]:
    blows = (event.blow() for event in context.step.full_events)
    return [blow for blow in blows if blow]


def _newly_beaten(foes_before: dict[str, Card], foes_after: dict[str, Card]) -> list[str]:
    """Return the adversaries that were up before a step, and are down after it."""
    return [
        name
        for name, card in foes_after.items()
        if card.gone and name in foes_before and not foes_before[name].gone
    ]


def _names_with_changed_status(context: StepContext) -> set[str]:
    """Return the characters who fall, die, wake or the like in a milestone of this step."""
    names = {subject_of(event) for event in milestones_in(context.step)}
    return {name for name in names if _status(context.before, name) != _status(context.after, name)}


def _status(panel: Panel, name: str) -> tuple[tuple[str, ...], bool] | None:
    """Return a character's alerts and whether they are gone, or None if there is no such one."""
    card = _by_name(panel.party).get(name)
    return (card.alerts, card.gone) if card else None


def _is_unrelated_to_fighting(context: StepContext) -> bool:
    """Return whether a step is a character's milestone that no fight causes, such as a level."""
    party = {card.name for card in context.after.party}
    if not any(subject_of(event) in party for event in milestones_in(context.step)):
        return False
    has_a_roll = any(event.is_roll for event in context.step.full_events)
    return not (has_a_roll or is_fighting(context) or _names_with_changed_status(context))


def _tracks(card: Card) -> list[Reading]:
    """Return the numbers on a card for which higher is worse, such as marked HP and Stress."""
    return [
        reading
        for reading in card.readings
        if (reading.marked or reading.harmful) and isinstance(reading.value, int)
    ]


def _harm_track(card: Card) -> Reading | None:
    """Return the track that blows land on, which is the first on the card."""
    tracks = _tracks(card)
    return tracks[0] if tracks else None


def _absorbs_harm(before: Card, after: Card) -> bool:
    """Return whether a character's harm went down while another track, such as Armor, went up."""
    rises = [
        int(new.value) - int(old.value)
        for old, new in zip(_tracks(before), _tracks(after), strict=False)
    ]
    return bool(rises) and rises[0] < 0 and max(rises) > 0
