"""Random play in two copies, with seats, secrets, reveals, rulings, requests and merges.

An honest record has to be sound in every view, and may let out no secret that was not revealed.
"""

import os
import random
from pathlib import Path

import pytest

from ledger import games
from ledger.campaign import Campaign, Refusal, Submission, Unmergeable
from ledger.core.commands import Approve, Decline, Dispute, Reveal, Uphold
from ledger.core.refusals import Fault, ForTheGM
from ledger.kit.split import split
from ledger.mechanics.turn import Reroll
from projections.answer import answer
from projections.audit import audit_or_altered
from tests.support import stranger
from tests.support.improvise import A_SECRET, Improviser, Unfillable

EXTRA = int(os.environ.get("LEDGER_TEST_EXAMPLES", "0"))
SHEETS = {
    "daggerheart": "--hp 6 --armor 2 -t 4/8 --evasion 8",
    "freedom-fantasies": "--hp 8 --ability fight=1",
}
DOUBTS = ("count twice", "another outcome")
FIGHT = (
    "foe add {secret} --hp 3 --difficulty 9 --damage 1d6 --in {encounter}",
    "foe add {secret} --count 3 --minion 3 --difficulty 9 --damage 2 --in {encounter}",
    "encounter start {encounter}",
    "encounter remove {encounter}",
    "encounter count {encounter} {secret} 2",
    "encounter rename {encounter} {encounter}",
    "foe add Rat --count 2 --hp 4 -t 3/6 --difficulty 9 --damage 1d8 --momentum",
    "attack {foe} --by {who}",
    "attack foes --by {who}",
    "attack {who} --by {foe}",
    "attack party --by {foe}",
    "damage",
    "damage {foe}",
    "damage {who}",
    "damage {who} 5",
    "damage {foe} 4",
    "drop",
    "armor {who}",
    "effect add {foe} Vulnerable --secret",
    "effect add {foe} Vulnerable",
    "effect end {foe} Vulnerable",
    "countdown add {secret} 3 -k standard --secret",
    "countdown clear",
    "foe clear",
    "level-up {who}",
    "sync {who} hp=0 state=active",
)

pytestmark = pytest.mark.no_cover  # a line should not count as tested because chance reached it


@pytest.fixture(autouse=True)
def _seeded(monkeypatch):
    monkeypatch.setattr("os.urandom", random.Random(0).randbytes)
    monkeypatch.setattr("ledger.engine.log.reader.EVERY", 20)


class Evening:
    def __init__(self, game, seed):
        self.chance = random.Random(seed)
        self.improviser = Improviser(games.load(game), self.chance)

    def move(self, campaign):
        moves = (self.play, self.fight, self.reveal, self.rule, self.travel, self.answer)
        weights = (6, 9 if campaign.game.name == "daggerheart" else 0, 3, 2, 1, 1)
        (move,) = self.chance.choices(moves, weights)
        try:
            if done := move(campaign):
                answer(campaign.for_players(), done)
        except Fault:
            raise
        except (Refusal, Unfillable):
            pass

    def give(self, campaign, submission):
        """Submit as the GM or as a player. A player who is refused asks the GM."""
        party = list(campaign.state().characters)
        if not party or self.chance.random() < 0.6:
            return campaign.submit(submission)
        actor = getattr(submission.command, "by", None) or getattr(submission.command, "who", None)
        seat = campaign.for_players(actor if actor in party else self.chance.choice(party))
        try:
            return seat.submit(submission)
        except ForTheGM as refusal:
            # A player knows no secret to put in a request.
            if A_SECRET.search(repr(submission)) or not refusal.next:
                return campaign.submit(submission)
            return seat.run(" ".join(refusal.next[-1].words()))

    def play(self, campaign):
        played = self.improviser.play(campaign.state(), campaign.entry().n + 1)
        return played and self.give(campaign, Submission(played.step.full_command))

    def fight(self, campaign):
        table, pick = campaign.state(), self.chance.choice
        line = pick(FIGHT).format(
            secret=self.improviser.secret(),
            encounter=pick(("Gate", "Cellar")),
            who=f'"{pick([*table.characters] or ["nobody"])}"',
            foe=f'"{pick(table.undefeated_foes or ["nobody"])}"',
        )
        return self.give(campaign, Submission(campaign.parse(split(line)).command))

    def recent(self, campaign):
        return max(2, campaign.entry().n - int(self.chance.expovariate(0.15)))

    def reveal(self, campaign):
        numbers = (self.recent(campaign) for _ in range(6))
        number = next((n for n in numbers if campaign.entry(n).part), 2)
        return campaign.do(Reveal(number))

    def rule(self, campaign):
        number, forgive = self.recent(campaign), self.chance.random() < 0.5
        rerolls = [kind for kind in campaign.game.commands.values() if issubclass(kind, Reroll)]
        if rerolls and self.chance.random() < 0.3:
            command = self.improviser.command(self.chance.choice(rerolls), campaign.state())
            return self.give(campaign, Submission(command))
        old = campaign.entry(number).full_command
        if type(old) not in self.improviser.steps or self.chance.random() < 0.4:
            return campaign.strike(number, forgive=forgive)
        played = self.improviser.attempt(type(old), campaign.state(number - 1), number)
        return played and campaign.correct(number, played.step.full_command, forgive=forgive)

    def travel(self, campaign):
        line = self.chance.choice(("undo", "undo", "redo", f"rewind {self.recent(campaign)}"))
        return self.give(campaign, Submission(campaign.parse(split(line)).command))

    def answer(self, campaign):
        pointers, pick = campaign.entry().pointers, self.chance.choice
        if pointers.requests:
            return campaign.do(pick((Approve, Approve, Decline))(pick(pointers.requests)))
        if pointers.disputed and self.chance.random() < 0.5:
            return campaign.do(Uphold(pick(pointers.disputed)))
        return campaign.do(Dispute(self.recent(campaign), "no"))

    def merge(self, campaign, other):
        """Merge as a GM would, keeping some doubtful entries and dropping impossible ones."""
        drop, keep = set(), set()
        while True:
            try:
                return campaign.merge(other, drop=drop, keep=keep, forgive=True)
            except Unmergeable as stopped:
                for number, why in stopped.impossible.items():
                    is_a_doubt = any(words in why for words in DOUBTS)
                    keeps = is_a_doubt and number not in keep and self.chance.random() < 0.5
                    keep.discard(number)
                    (keep if keeps else drop).add(number)


def public_secrets(campaign):
    return set(A_SECRET.findall(b"".join(campaign.export()).decode()))


def require_sound(campaign, name):
    assert campaign.verify().withheld == 0
    players = campaign.for_players()
    players.verify()
    for gm in (True, False):
        export = Path(f"{name}-{gm}.jsonl")
        export.write_bytes(b"".join(campaign.export(gm=gm)))
        assert stranger.first_bad_entry(export.read_text("utf-8")) is None
    with Campaign.restore(f"{name}-players.ledger", export) as restored:
        for number in range(1, campaign.entry().n + 1):
            for view in (campaign, players, restored):
                assert audit_or_altered(view, number).verdict != "altered", number


@pytest.mark.parametrize(
    ("game", "seed"),
    [
        pytest.param(
            game, seed, marks=[] if (game, seed) == ("daggerheart", 0) else pytest.mark.slow
        )
        for game in games.GAMES
        for seed in range((1 + EXTRA) * (4 if game == "daggerheart" else 1))
    ],
)
def test_an_honest_record_is_sound_in_every_view(game, seed):
    evening = Evening(game, seed)

    def play(campaign, moves):
        for _ in range(moves):
            evening.move(campaign)

    with Campaign.create("one.ledger", "Random", game=game) as one:
        for name in ("Ana", "Bo"):
            one.run(f"add {name} {SHEETS.get(game, '')}")
        play(one, 40)
        one.backup("other.ledger")
        with Campaign.open("other.ledger") as other:
            for here, there in ((one, other), (other, one), (one, other)):
                play(there, 25)
                play(here, 25)
                public = public_secrets(here) | public_secrets(there)
                evening.merge(here, there)
                assert public_secrets(here) - public == set()
                assert not here.merge(there).entries
            require_sound(one, "one")
            require_sound(other, "other")
