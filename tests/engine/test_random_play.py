"""Random play in every game, made from its catalogue.

A search of the rules alone finds a way to every command and every event. Those ways are then played
in real campaigns, and play goes on from each with time travel and corrections, against a model.
"""

import os
import random
import time
from contextlib import suppress
from functools import partial
from itertools import islice
from pathlib import Path
from unittest import mock

import pytest
from msgspec import json

from ledger import games
from ledger.campaign import Campaign, Refusal, Submission, Unmergeable
from ledger.core import commands
from ledger.core.refusals import Fault, RulesChanged, Withheld
from ledger.dice.sources import CARD, Recorded, RecordedWithoutExtras
from ledger.engine.log.play_path import PlayPath
from ledger.engine.log.timeline import evolve
from ledger.exports import export
from ledger.games.daggerheart.commands import TakeOffer
from ledger.kit.command_line import line_for
from ledger.mechanics.countdown_events import CountdownRevealed
from ledger.mechanics.settings import ChangeSettings
from ledger.mechanics.turn import Reroll
from projections.answer import answer
from projections.audit import audit
from projections.log import Sought, log
from projections.party import status
from projections.stats import stats
from tests.support import stranger
from tests.support.driver import Driver
from tests.support.explore import Search, kinds
from tests.support.improvise import A_SECRET, Unfillable

MOVES = 6 + int(os.environ.get("LEDGER_TEST_EXAMPLES", "10"))
LONGEST_SEARCH = 200_000
CAMPAIGNS = 3
# The search for every event takes several times as long in these games as in the others.
SLOW_GAMES = ("daggerheart", "jackrealms")
GAMES = [
    pytest.param(game, marks=pytest.mark.slow) if game in SLOW_GAMES else game
    for game in games.GAMES
]

pytestmark = pytest.mark.no_cover  # a line should not count as tested because chance reached it


def names(classes):
    return sorted(kind.__name__ for kind in classes)


def secrets_in(*things):
    return set(A_SECRET.findall(repr(things)))


def check_tracks(game, table):
    panel = game.panel(table)
    cards = panel.party + panel.foes
    for reading in (*panel.readings, *(shown for card in cards for shown in card.readings)):
        # A number on a sheet, such as a bonus, is no track and can be negative.
        if isinstance(reading.value, int) and reading.group != "Numbers":
            assert reading.value >= 0, reading
            # These count on past the boxes that are drawn for them.
            open_ended = reading.label == "Effort" or reading.harmful
            assert open_ended or reading.limit is None or reading.value <= reading.limit, reading


def shown_to_players(game, public):
    offers = [list(game.offers(public, who)) for who in public.characters]
    return public, game.panel(public), game.facts(public), offers


def check_rules(game, node):
    step, before = node.step, node.before.table
    again, table = game.decide(before, step.full_command, Recorded(step.full_dice), step.n)
    assert (again, table) == (step, node.table)
    assert evolve(before, step.n, step.full_events) == table
    assert json.decode(json.encode(table), type=game.table) == table
    for event in step.full_events:
        assert (
            json.decode(json.encode(event), type=game.events[event.__struct_config__.tag]) == event
        )
        assert "{" not in event.tell() + event.explain()
    check_tracks(game, table)
    public = game.empty
    for earlier in node.steps:
        public = evolve(public, earlier.n, earlier.events)
    assert not secrets_in(step.command, step.events, shown_to_players(game, public))


def searched(name):
    """Search a game until every command and event is found, checking the steps on the way."""
    search = Search(games.load(name), seed=1)
    for count, node in enumerate(islice(search, LONGEST_SEARCH)):
        if count % 16 == 0 or node.is_new:
            try:
                check_rules(search.game, node)
            except Exception as error:
                error.add_note("\n".join(repr(step.full_command) for step in node.steps))
                raise
        if count > 2000 and not search.missing:
            break
    return search


class Play:
    """Checks a campaign against a simple model: the steps in force, and undo and redo stacks."""

    def __init__(self, campaign, improviser, tried):
        self.campaign, self.game = campaign, campaign.game
        self.improviser, self.chance = improviser, improviser.chance
        # Each entry's (steps in force, undo stack, redo stack). The stacks hold entry numbers.
        self.model = {1: ({1: campaign.entry()}, (), ())}
        self.seen = {1: status(campaign).facts}
        self.kinds = tried | kinds(campaign.entry())
        # The secrets that reveals have let out, and each reveal of a countdown by its number.
        self.told, self.unveiled = set(), {}

    @property
    def newest(self):
        return len(self.model)

    def attempt(self, submission, seat=None):
        view, before = seat or self.campaign, self.campaign.entry()
        try:
            done = view.submit(submission)
        except (Fault, RulesChanged, Withheld):
            raise
        except Refusal as refusal:
            done, said = None, secrets_in(refusal.cause, refusal.hint)
        if done is None:
            assert self.campaign.entry() == before
            assert not seat or said <= self.told | secrets_in(submission)
            return None
        entry = self.campaign.entry()
        assert entry.n == done.entry.n == before.n + 1
        assert answer(view, done).told.headline
        self.follow(entry)
        assert secrets_in(answer(self.campaign.for_players(), done)) <= self.told
        return entry

    def follow(self, entry):
        self.kinds |= kinds(entry)
        self.seen[entry.n] = status(self.campaign, entry.n).facts
        steps, undo, redo = self.model[entry.n - 1]
        match entry.command:
            case commands.Undo(count):
                steps = self.model[undo[-count]][0]
                self.model[entry.n] = steps, undo[:-count], (*redo, entry.n - 1)
            case commands.Redo():
                self.model[entry.n] = self.model[redo[-1]]
            case commands.OnRecord():
                self.model[entry.n] = steps, undo, redo
                if isinstance(entry.command, commands.Reveal):
                    self.let_out(entry)
            case _:
                if isinstance(entry.command, commands.Rewind):
                    steps = self.model[entry.command.to][0]
                elif isinstance(entry.command, commands.Correction):
                    steps = steps | {step.n: step for step in entry.revised if step.n in steps}
                    steps = {n: step for n, step in steps.items() if n not in entry.struck}
                elif not isinstance(entry.command, commands.Merge):
                    steps = steps | {entry.n: entry}
                self.model[entry.n] = steps, undo if entry.joined else (*undo, entry.n - 1), ()

    def let_out(self, reveal):
        """Allow the secrets of the revealed entry, in its first and later versions."""
        command = reveal.command
        first = self.campaign.entry(command.entry)
        versions = (moment[0].get(first.n, first) for moment in self.model.values())
        for step in (first, *versions):
            note = step.full_note if command.with_note else ""
            self.told |= secrets_in(step.full_command, step.full_events, note)
        if command.countdown:
            self.unveiled[reveal.n] = command

    # Moves

    def tour(self, way):
        """Play a way that the search found. Cards cannot be typed, so those are dealt again."""
        if self.newest > 1:
            assert self.attempt(Submission(commands.Rewind(1)))
        for step in way.steps[1:]:
            dealt = any(die.role == CARD for die in step.full_dice)
            faces = tuple(die.face for die in step.full_dice if die.origin == "sealed")
            for _ in range(12):
                entry = self.attempt(
                    Submission(step.full_command, None if dealt else faces or None)
                )
                if not (entry and dealt) or kinds(entry) == kinds(step):
                    break
                self.attempt(Submission(commands.Undo()))
        for kind in self.game.commands.values():
            if issubclass(kind, Reroll) and kind not in self.kinds:
                self.chase(kind)
        if self.chance.random() < 0.5:
            kind = self.game.commands["countdown-add"]
            self.attempt(Submission(kind(self.improviser.secret(), "3", secret=True)))
        self.check()
        for _ in range(MOVES):
            self.move()

    def chase(self, kind):
        """Make rolls until this kind of reroll is accepted, since it must directly follow one."""
        rolls = [kind for kind in self.improviser.steps if kind.usage and kind.usage.rolls]
        for _ in range(10):
            try:
                command = self.improviser.command(kind, self.campaign.state())
            except Unfillable:
                continue
            roll, table = self.chance.choice(rolls), self.campaign.state()
            if played := self.improviser.attempt(roll, table, self.newest + 1):
                self.attempt(Submission(played.step.full_command))
            if self.attempt(Submission(command)):
                return

    def move(self):
        kept = [k for k in self.game.commands.values() if issubclass(k, commands.Bookkeeping)]
        weights = [
            2 if issubclass(kind, commands.Correction | commands.Reveal) else 1 for kind in kept
        ]
        if self.model[self.newest][2] and self.chance.random() < 0.3:
            self.keep_books(commands.Redo)
        elif self.chance.random() < 0.4:
            self.play()
        else:
            self.keep_books(*self.chance.choices(kept, weights))
        self.check()

    def play(self):
        for _ in range(4):
            if submission := self.improvised(self.campaign.state()):
                self.attempt(submission, self.seat())

    def merge(self, copy):
        """Play in two copies, and then merge the other copy into this one."""
        self.campaign.backup(copy)
        with Campaign.open(copy) as other:
            other.atomically(lambda: [self.improviser.play_in(other) for _ in range(6)])
        self.play()
        with suppress(Unmergeable):
            self.campaign.merge(copy)
        for number in range(self.newest + 1, self.campaign.entry().n + 1):
            self.follow(self.campaign.entry(number))
        self.check()
        self.campaign.atomically(lambda: [self.move() for _ in range(MOVES)])

    def improvised(self, table):
        played = self.improviser.play(table, self.newest + 1)
        note = played and played.step.is_discreet and self.improviser.secret()
        return played and Submission(played.step.full_command, note=note or "")

    def seat(self):
        party = list(self.campaign.state().characters)
        if party and self.chance.random() < 0.2:
            return self.campaign.for_players(self.chance.choice([None, *party]))
        return None

    def keep_books(self, kind):
        _, undo, redo = self.model[self.newest]
        self.improviser.newest = self.newest
        for _ in range(6):
            try:
                command = self.improviser.command(kind, self.campaign.state(), self.aim(kind))
            except Unfillable:
                continue
            instead, seat = None, self.seat()
            if kind is commands.Request and (wanted := self.improvised(self.campaign.state())):
                # A player knows no secret to put in a request.
                line = line_for(wanted.command)
                command = commands.Request("undo" if secrets_in(line) else line)
            if kind is commands.Correct:
                instead = self.improvised(self.campaign.state(max(1, command.entry - 1)))
                instead = instead and instead._replace(note="")
            entry = self.attempt(Submission(command, instead=instead), seat)
            match None if seat else command:
                case commands.Undo(steps):
                    assert bool(entry) == (len(undo) >= steps)
                case commands.Redo():
                    assert bool(entry) == bool(redo)
                case commands.Dispute(number):
                    assert number in entry.pointers.disputed
                case commands.Uphold(number) if entry:
                    assert number not in entry.pointers.disputed
            if entry:
                return

    def aim(self, kind):
        """Return the entries that suit this command, since few can be revealed or upheld."""
        hiding = [n for n, step in self.model[self.newest][0].items() if step.hidden]
        pointers = self.campaign.entry().pointers
        likely = {commands.Reveal: hiding, commands.Uphold: pointers.disputed}
        likely |= dict.fromkeys((commands.Approve, commands.Decline), pointers.requests)
        return {"entry": list(likely.get(kind, ()))} if kind in likely else {}

    # Invariants

    def check(self):
        table = self.campaign.state()
        check_tracks(self.game, table)
        public = self.campaign.for_players().state()
        assert secrets_in(shown_to_players(self.game, public)) <= self.told
        assert table == self.played_afresh()

    def played_afresh(self):
        """Return the state from playing only the steps in force. Reveals are never undone."""
        table = self.game.empty
        for step in self.model[self.newest][0].values():
            dice = (RecordedWithoutExtras if step.forgiven else Recorded)(step.full_dice)
            _, table = self.game.decide(
                self.unveil(table, step.n),
                step.full_command,
                dice,
                step.n,
                forgiving=step.forgiven,
                unseen=step.unseen,
            )
        return self.unveil(table, self.newest + 1)

    def unveil(self, table, before):
        for number, reveal in self.unveiled.items():
            countdown = table.countdowns.get(reveal.countdown)
            if number < before and countdown and countdown.secret == reveal.entry:
                table = table.with_countdown(reveal.countdown, secret=0)
        return table

    def check_replay(self, campaign):
        newest, players = campaign.entry(), campaign.for_players()
        with mock.patch("os.urandom", None), mock.patch.object(time, "gmtime", None):
            table = campaign.game.empty
            for _, step in PlayPath(campaign._reader.journal, newest).steps(1, newest.n):
                table = evolve(table, step.n, step.full_events)
            assert table == campaign.state()
            assert {n: status(campaign, n).facts for n in self.seen} == self.seen
            verified = campaign.verify()
        assert (verified.entries, verified.withheld) == (newest.n, 0)
        assert stats(campaign).rolls >= stats(players).rolls
        in_force, modelled = (
            {told.entry for told in log(campaign, Sought())},
            self.model[newest.n][0],
        )
        assert in_force >= modelled.keys()
        for number in {*range(1, newest.n + 1, 7), *modelled}:
            if not isinstance(campaign.entry(number).command, commands.Bookkeeping):
                assert (
                    audit(campaign, number).in_force == (number in modelled) == (number in in_force)
                )
                assert secrets_in(audit(players, number)) <= self.told

    def check_copies(self, campaign, folder):
        for name in ("players.jsonl", "players.csv", "players.md", "players.html"):
            export(campaign, folder / name, with_withdrawn=True)
            assert secrets_in((folder / name).read_text("utf-8")) <= self.told
        export(campaign, folder / "gm.jsonl", gm=True)
        assert stranger.first_bad_entry((folder / "gm.jsonl").read_text("utf-8")) is None
        for name, original in (("gm", campaign), ("players", campaign.for_players())):
            with Campaign.restore(folder / f"{name}.ledger", folder / f"{name}.jsonl") as restored:
                view = restored.for_players() if original.players else restored
                for number in list(self.seen)[::-7]:
                    assert status(view, number).facts == status(original, number).facts


@pytest.mark.parametrize("name", GAMES)
def test_random_play_reaches_every_event_and_agrees_with_the_model(name, monkeypatch):
    search = searched(name)
    assert names(search.missing) == []

    monkeypatch.setattr("os.urandom", random.Random(0).randbytes)
    monkeypatch.setattr("ledger.engine.log.reader.EVERY", 5)
    game, seen = search.game, set()
    # An offer must match one feature and one entry, so chance seldom takes one. The next test does.
    unlikely = {commands.Secret, commands.Approve, TakeOffer}
    wanted = {*game.commands.values(), CountdownRevealed} - unlikely
    if not game.settings:
        wanted.remove(ChangeSettings)
    ways = sorted(search.firsts.items(), key=lambda pair: (-pair[1].step.n, pair[0].__name__))
    for round_ in range(3 * CAMPAIGNS):
        if round_ >= CAMPAIGNS and wanted <= seen:
            break
        (folder := Path(str(round_))).mkdir()
        with Campaign.create(folder / "play.ledger", "Random", game=game.name) as campaign:
            play = Play(campaign, search.improviser, seen)
            for at, (kind, way) in enumerate(ways[round_ % CAMPAIGNS :: CAMPAIGNS]):
                if at < 2 or kind not in play.kinds or round_ >= CAMPAIGNS:
                    # Many entries to a commit, or the disk would take most of the time.
                    campaign.atomically(partial(play.tour, way))
                    play.move()
                if round_ >= CAMPAIGNS and wanted <= play.kinds:
                    break
            play.merge(folder / "other.ledger")
        with Campaign.open(folder / "play.ledger") as reopened:
            play.check_replay(reopened)
            play.check_copies(reopened, folder)
        seen = play.kinds
    assert names(wanted - seen) == []


def test_an_offer_that_is_taken_late_agrees_with_the_model():
    lines = ["add Mira --hp 6", "card add mira second cast", "roll mira 2,3 --vs 12"]
    lines += ["use mira second 9,4", "undo", "redo", "mark mira hp"]
    with Driver().given("new Random", "library add --sample").open() as campaign:
        play = Play(campaign, Search(campaign.game, seed=1).improviser, set())
        for line in lines:
            play.follow(campaign.run(line).entry)
            play.check()
        assert TakeOffer in play.kinds
        play.check_replay(campaign)
