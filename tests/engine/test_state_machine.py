"""Random play in every game, with time travel and corrections, against a simple model."""

import os
import random
import tempfile
import time
from pathlib import Path
from unittest import mock

import pytest
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule, run_state_machine_as_test

from ledger import games
from ledger.campaign import Campaign, Refusal, Submission
from ledger.core import commands
from ledger.dice.sources import Recorded
from ledger.engine.play_path import PlayPath
from ledger.engine.timeline import evolve
from ledger.exports import export
from ledger.kit.split import split
from projections.answer import answer
from projections.audit import audit
from projections.log import Sought, log
from projections.party import status
from projections.stats import stats
from tests.support import improvise, stranger

SEEDS = st.integers(0, 2**32)
EXAMPLES = int(os.environ.get("LEDGER_TEST_EXAMPLES", "15"))


class Play(RuleBasedStateMachine):
    """The model is an editor's: the steps in force, with stacks to undo and redo."""

    def __init__(self, game):
        super().__init__()
        self.folder = tempfile.TemporaryDirectory()
        self.patches = [
            mock.patch("os.urandom", random.Random(0).randbytes),
            mock.patch("ledger.engine.log_reader.EVERY", 5),
        ]
        for patch in self.patches:
            patch.start()
        self.game, self.path = game, Path(self.folder.name, "play.ledger")
        self.campaign = Campaign.create(self.path, "Random", game=game)
        # Each entry's (steps in force, undo stack, redo stack). The stacks hold entry numbers.
        self.model = {1: ({1: self.campaign.entry()}, (), ())}
        self.seen = {1: status(self.campaign).facts}
        self.revealed = False
        for line in improvise.opening(game):
            assert self.attempt(self.typed(line))

    def typed(self, line):
        return Submission.of(self.campaign.parse(split(line)))

    def attempt(self, order):
        before = self.campaign.entry()
        try:
            done = self.campaign.submit(order)
        except Refusal as refusal:
            if type(refusal) is not Refusal:
                raise
            assert self.campaign.entry() == before
            return None
        assert done.entry.n == before.n + 1
        assert answer(self.campaign, done).told.headline
        self.follow(done.entry)
        self.seen[done.entry.n] = status(self.campaign).facts
        return done

    def follow(self, entry):
        steps, undo, redo = self.model[entry.n - 1]
        match entry.command:
            case commands.Undo(count):
                self.model[entry.n] = (
                    self.model[undo[-count]][0],
                    undo[:-count],
                    (*redo, entry.n - 1),
                )
            case commands.Redo():
                self.model[entry.n] = self.model[redo[-1]]
            case commands.OnRecord():
                self.model[entry.n] = steps, undo, redo
            case _:
                if isinstance(entry.command, commands.Rewind):
                    steps = self.model[entry.command.to][0]
                elif isinstance(entry.command, commands.Correction):
                    steps = steps | {step.n: step for step in entry.revised if step.n in steps}
                    steps = {n: step for n, step in steps.items() if n not in entry.struck}
                else:
                    steps = steps | {entry.n: entry}
                self.model[entry.n] = steps, (*undo, entry.n - 1), ()

    def recent(self, chance):
        return max(1, self.campaign.entry().n - int(chance.expovariate(0.15)))

    @rule(seed=SEEDS)
    def play(self, seed):
        chance = random.Random(seed)
        for _ in range(25):
            owed = self.campaign.game.panel(self.campaign.state()).owed
            self.attempt(self.typed(improvise.line(self.game, chance, owed)))

    @rule(steps=st.integers(1, 3))
    def undo(self, steps):
        possible = len(self.model[self.campaign.entry().n][1]) >= steps
        assert bool(self.attempt(Submission(commands.Undo(steps)))) == possible

    @rule()
    def redo(self):
        possible = bool(self.model[self.campaign.entry().n][2])
        assert bool(self.attempt(Submission(commands.Redo()))) == possible

    @rule(seed=SEEDS)
    def rewind(self, seed):
        assert self.attempt(Submission(commands.Rewind(max(3, self.recent(random.Random(seed))))))

    @rule(seed=SEEDS, forgive=st.booleans(), strike=st.booleans())
    def correct(self, seed, forgive, strike):
        chance = random.Random(seed)
        for _ in range(10):
            number, line = self.recent(chance), improvise.line(self.game, chance)
            ruling = (commands.Strike if strike else commands.Correct)(number, forgive=forgive)
            if self.attempt(Submission(ruling, instead=None if strike else self.typed(line))):
                return

    @rule(seed=SEEDS, upheld=st.booleans())
    def dispute(self, seed, upheld):
        number = self.recent(random.Random(seed))
        assert (
            number
            in self.attempt(Submission(commands.Dispute(number, "no"))).entry.pointers.disputed
        )
        if upheld:
            assert (
                number
                not in self.attempt(Submission(commands.Uphold(number))).entry.pointers.disputed
            )

    @rule(seed=SEEDS)
    def reveal(self, seed):
        secret = [each.secret for each in self.campaign.state().countdowns.values() if each.secret]
        if seed % 3 == 0:
            number = secret[0] if secret else self.recent(random.Random(seed))
            self.revealed |= bool(self.attempt(Submission(commands.Reveal(number))))

    @invariant()
    def tracks_stay_in_range(self):
        panel = status(self.campaign).panel
        for reading in (
            *panel.readings,
            *(each for card in panel.party + panel.foes for each in card.readings),
        ):
            if isinstance(reading.value, int):
                assert reading.value >= 0, reading
                # These count on past the boxes that are drawn for them.
                open_ended = reading.label == "Effort" or reading.harmful
                assert open_ended or reading.limit is None or reading.value <= reading.limit, (
                    reading
                )

    @invariant()
    def no_player_is_offered_a_secret(self):
        table = self.campaign.for_players().state()
        offered = [list(self.campaign.game.offers(table, who)) for who in table.characters]
        assert self.revealed or improvise.SECRET not in repr((table, offered))

    @invariant()
    def the_state_is_that_of_playing_only_the_steps_in_force(self):
        game, table = self.campaign.game, self.campaign.game.empty
        if self.revealed:
            return
        for step in self.model[self.campaign.entry().n][0].values():
            _, table = game.decide(
                table, step.full_command, Recorded(step.full_dice), step.n, forgiving=step.forgiven
            )
        assert table == self.campaign.state()

    def teardown(self):
        try:
            with self.campaign, Campaign.open(self.path) as reopened:
                self.check_replay(reopened)
                self.check_copies(reopened)
        finally:
            for patch in self.patches:
                patch.stop()
            self.folder.cleanup()

    def check_replay(self, campaign):
        newest = campaign.entry()
        with mock.patch("os.urandom", None), mock.patch.object(time, "gmtime", None):
            table = campaign.game.empty
            for _, step in PlayPath(campaign._reader.journal, newest).steps(1, newest.n):
                table = evolve(table, step.n, step.full_events)
            assert table == campaign.state()
            assert {n: status(campaign, n).facts for n in self.seen} == self.seen
            found = campaign.verify()
        assert (found.entries, found.withheld) == (newest.n, 0)
        assert stats(campaign).rolls >= stats(campaign.for_players()).rolls
        in_force = {told.entry for told in log(campaign, Sought())}
        assert in_force >= self.model[newest.n][0].keys()
        for number in range(1, newest.n + 1, 3):
            if not isinstance(campaign.entry(number).command, commands.Bookkeeping):
                assert (
                    audit(campaign, number).in_force
                    == (number in self.model[newest.n][0])
                    == (number in in_force)
                )
                assert self.revealed or improvise.SECRET not in repr(
                    audit(campaign.for_players(), number)
                )

    def check_copies(self, campaign):
        folder = self.path.parent
        for name in ("players.jsonl", "players.csv", "players.md", "players.html"):
            export(campaign, folder / name)
            assert self.revealed or improvise.SECRET not in (folder / name).read_text("utf-8")
        export(campaign, folder / "gm.jsonl", gm=True)
        assert stranger.first_bad_entry((folder / "gm.jsonl").read_text("utf-8")) is None
        for name, original in (("gm", campaign), ("players", campaign.for_players())):
            with Campaign.restore(folder / f"{name}.ledger", folder / f"{name}.jsonl") as restored:
                for number in list(self.seen)[::-3]:
                    view = restored.for_players() if original.players else restored
                    assert status(view, number).facts == status(original, number).facts


@pytest.mark.parametrize("game", games.GAMES)
def test_random_play_keeps_every_promise(game):
    run_state_machine_as_test(
        lambda: Play(game),
        settings=settings(max_examples=EXAMPLES, stateful_step_count=40, phases=[Phase.generate]),
    )
