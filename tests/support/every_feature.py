"""Plays with one listing's features through the game's own buttons, until each has been used.

Along the way it undoes and corrects, draws every answer for the GM and for the players, and at the
end it verifies the campaign in both views. The caller seeds `os.urandom`, which seals the dice.
"""

import re
from contextlib import suppress
from pathlib import Path

from ledger.campaign import Campaign, Refusal, Submission
from ledger.core.refusals import Fault, RulesChanged, Withheld
from ledger.core.text import quoted
from ledger.engine.log.timeline import evolve
from ledger.exports import export
from ledger.games.daggerheart import commands, holdings, moments
from ledger.games.daggerheart.events.adversaries import FoeFeatureUsed
from ledger.games.daggerheart.events.loot import Consumed
from ledger.games.daggerheart.events.uses import FeatureApplied, FeatureFired
from ledger.games.daggerheart.importers.mechanics.applied import mechanics_in
from ledger.games.daggerheart.state import SCENE
from ledger.kit.catalogue import verb_of
from ledger.kit.command_line import line_for
from ledger.kit.forms import draft_of, from_form
from ledger.kit.split import split
from ledger.reports.answer import whole_answer
from projections.audit import audit
from projections.offers import Offers
from projections.pending import pending
from tests.support import stranger

SHEET = "--hp 12 --armor 4 -t 7/14 --evasion 10 --level 8 --spellcast instinct -x Sailor=2"
TRAITS = "--trait agility=2,strength=2,finesse=2,instinct=2,presence=2,knowledge=2"
CAST = (
    f"add Bo {SHEET} {TRAITS}",
    "equip Bo boathook",
    "foe add Thug --count 3 --hp 12 --stress 6 -t 9/18 --difficulty 13 --attack +2 --damage 2d8",
)
# What a holder's features may answer. `{foe}` is the adversary in question, or a Thug.
HAPPENINGS = (
    "attack {foe} --by Ana", "attack {foe} --by Ana", "attack {foe} --by Bo",
    "attack Ana --by {foe}", "attack Bo --by {foe}", "attack Ana,Bo --by {foe} --mod 10",
    "damage", "damage", "damage", "damage --armor", "armor Ana", "damage Ana 2d20 --type magic",
    "damage Ana 1d20 --type physical", "damage Bo 1d20", "damage {foe} 3d20 --by Ana",
    "damage {foe} 3d20 --type magic", "damage {foe} 2d20 --type physical",
    "roll Ana {trait} --vs 16", "roll Ana {trait} --vs 16 -x sailor",
    "roll Ana spellcast --vs {foe}",
    "roll Bo {trait} --vs 16", "roll Ana {trait} --reaction --vs 16", "assist Ana Bo",
    "effect add {foe} Vulnerable", "effect add Ana Hidden", "spotlight {foe}", "drop",
)  # fmt: skip
ROLLED_TRAITS = ("agility", "strength", "finesse", "instinct", "presence", "knowledge")
FRESH_START = ("session end", "session start", "rest long", "rest finish")
MOST_MOVES = 240


def with_steps(library):
    """Return the listings that have a feature which someone uses, or which fires by itself."""
    listings = (each for kind in library.shelves for each in library.listings(kind))
    return [listing for listing in listings if wanted_of(listing)]


def wanted_of(listing):
    return {
        name
        for name, mechanics in mechanics_in(listing).items()
        if mechanics and any(way.is_chosen or way.compulsory for way in mechanics.ways)
    }


class Trial:
    def __init__(self, campaign, listing, chance, *, shapeshifting):
        """`shapeshifting` is the command that gives Ana a way into a Beastform."""
        self.campaign, self.listing, self.chance = campaign, listing, chance
        self.shapeshifting = shapeshifting
        self.wanted = wanted_of(listing)
        self.used = set()
        ways = (way for known in mechanics_in(listing).values() for way in known.ways)
        asked_for = (name for way in ways for name in (way.needs.condition, way.needs.target))
        self.conditions = list(filter(None, asked_for))
        self.holder = {"adversary": "Foe", "environment": SCENE}.get(listing.kind, "Ana")

    def run(self, least_moves=25):
        """Play, and return the names of the features that were never used."""
        self._set_up()
        for move in range(MOST_MOVES):
            if move >= least_moves and self.wanted <= self.used:
                break
            self._move(move)
        self._check_the_record()
        return self.wanted - self.used

    def _set_up(self):
        kind, name = self.listing.kind, quoted(self.listing.name)
        is_an_option = kind in ("class", "subclass", "ancestry", "community")
        self.campaign.run(f"add Ana {SHEET} {TRAITS}" + f" --{kind} {name}" * is_an_option)
        lines = {
            "subclass": ["feature update Ana --stage mastery"],
            "card": [f"card add Ana {name}"],
            "weapon": [f"equip Ana {name}"],
            "armor": [f"equip Ana {name}"],
            "consumable": [f"give Ana {name} 5"],
            "item": [f"give Ana {name}"],
            "beastform": [self.shapeshifting],
        }
        for line in (*CAST, "equip Ana ferry sabre", *lines.get(kind, ()), "session start"):
            self.campaign.run(line)
        ways = (way for known in mechanics_in(self.listing).values() for way in known.ways)
        if domain := next(filter(None, (way.needs.domain for way in ways)), None):
            cards = self.campaign.library().listings("card")
            for card in [each for each in cards if each.numbers.domain == domain][:3]:
                self._try_lines(f"card add Ana {quoted(card.name)}")

    def _move(self, move):
        if move % 40 == 39:
            self._try_lines(*FRESH_START)
        if move % 8 == 0:
            self._recover()
        table = self.campaign.state()
        offers = Offers(self.campaign.history(), table)
        assert all(item.text for item in pending(offers))
        buttons = [*offers.to_gm, *offers.to_character("Ana"), *offers.to_character("Bo")]
        due = [each for each in buttons if each.place == "due" and self._is_play(each)]
        at_will = [each for each in buttons if each.suggest.command is commands.Use]
        if due and self.chance.random() < 0.7:
            taken = [each for each in due if each.suggest.command is commands.Use]
            self._press(self.chance.choice(taken or due), must_work=bool(taken))
        elif at_will and self.chance.random() < 0.3:
            self._press(self.chance.choice(at_will))
        else:
            self._happen(table)

    def _is_play(self, offer):
        return offer.suggest.command in (
            commands.Use,
            commands.Damage,
            commands.Roll,
            commands.UseArmor,
        )

    def _happen(self, table):
        foe = "Foe" if "Foe" in table.foes else "Thug1"
        line = self.chance.choice(HAPPENINGS).format(
            foe=foe, trait=self.chance.choice(ROLLED_TRAITS)
        )
        if self.conditions and self.chance.random() < 0.15:
            who = self.chance.choice((foe, "Ana", "Bo"))
            line = f"effect add {who} {quoted(self.chance.choice(self.conditions))}"
        elif self.chance.random() < 0.4 and (held := holdings.held_by(table, self.holder)):
            feature = self.chance.choice(held)
            if any(way.when != "use" for way in feature.mechanics.chosen_ways):
                way = self.chance.choice(feature.mechanics.chosen_ways)
                amount = "=1" * any(step.amount == "any" for step in way.steps)
                line += " --use " + quoted(feature.name + f"={way.name}" * bool(way.name) + amount)
        self._try_lines(line)

    def _recover(self):
        table, name = self.campaign.state(), quoted(self.listing.name)
        self._try_lines("sync fear=9", "call-off")
        for who in ("Ana", "Bo"):
            hp, armor = self.chance.choice((0, 2, 3)), self.chance.choice((0, 1, 3))
            self._try_lines(f"sync {who} hp={hp} stress=1 armor={armor} hope=5 state=active")
        for who, foe in table.foes.items():
            if foe.defeated and not who.startswith("Thug"):
                self._try_lines(f"foe remove {quoted(who)}")
            else:
                self._try_lines(f"sync {quoted(who)} stress=0" + " hp=0" * foe.defeated)
        if self.listing.kind == "adversary" and "Foe" not in self.campaign.state().foes:
            self._submit(Submission(commands.AddFoe("Foe", block=self.listing.numbers)))
        if self.listing.kind == "environment" and table.scene is None:
            self._try_lines(f"scene start {name}")
        if self.listing.kind == "beastform" and not table.characters["Ana"].form:
            ways_in = (held for held in holdings.held_by(table, "Ana") if _enters_a_form(held))
            self._try_lines(f"use Ana {quoted(next(ways_in).name)} {name}")

    def _press(self, offer, *, must_work=False):
        """Send a button's form, as its own seat would."""
        draft, verb = draft_of(offer.suggest), verb_of(offer.suggest.command)
        values = dict(draft.values)
        forms = self.campaign.library().names("beastform")
        for name, choices in draft.ask.items():
            if name == "pay":
                values[name] = ["1"]
            elif name == "form":
                values[name] = [self.chance.choice(sorted(forms))]
            elif name in ("trait", "vs") and choices:
                values[name] = [self.chance.choice(choices)]
            elif name in ("trait", "vs") and not choices:
                values[name] = ["agility" if name == "trait" else "12"]
        owner = offer.card if offer.card in ("Ana", "Bo") else None
        view = self.campaign.for_players(owner) if owner else self.campaign
        try:
            parsed = from_form(verb, values, self.campaign.game.catalogue, view, owner)
        except Refusal:
            if must_work:
                raise
            return
        self._submit(Submission.of(parsed), view, must_work=must_work and "vs" not in values)

    def _try_lines(self, *lines):
        for line in lines:
            with suppress(Refusal):
                parsed = self.campaign.parse(split(line))
                self._submit(Submission.of(parsed))

    def _submit(self, submission, view=None, *, must_work=False):
        campaign = self.campaign
        before = campaign.state()
        try:
            done = (view or campaign).submit(submission)
        except (Fault, RulesChanged, Withheld) as error:
            raise AssertionError(submission) from error
        except Refusal:
            if must_work:
                raise
            assert campaign.state() == before
            return
        entry = campaign.entry()
        after = campaign.state()
        if not entry.revised:
            assert evolve(before, entry.n, entry.full_events) == after
        assert list(whole_answer(view or campaign, done))
        self._check_for_leaks(repr(list(whole_answer(campaign.for_players(), done))))
        names = {
            self._feature_of(before, event)
            for step in (entry, *entry.revised)
            for event in step.full_events
            if isinstance(event, FeatureApplied | FeatureFired | FoeFeatureUsed | Consumed)
        }
        self.used |= names
        if names and isinstance(submission.command, commands.Use):
            self._take_back(entry, before, after)

    def _feature_of(self, table, event):
        """Return the feature that an event names, perhaps by one of its spells."""
        for held in holdings.held_by(table, event.who):
            if any(moments.name_of(held, way) == event.name for way in held.mechanics.ways):
                return held.name
        return event.name

    def _take_back(self, entry, before, after):
        """Undo and redo a use, and then correct it to the very same thing."""
        campaign = self.campaign
        campaign.undo()
        assert campaign.state() == before
        campaign.run("redo")
        assert campaign.state() == after
        assert audit(campaign, entry.n).in_force
        if not entry.revised and self.chance.random() < 0.5:
            line = line_for(entry.full_command)
            with suppress(Refusal):  # A correction has to change something.
                campaign.run(f"correct {entry.n} {quoted(line)}")
                assert campaign.game.facts(campaign.state()) == campaign.game.facts(after), line

    def _check_for_leaks(self, text):
        if self.holder == "Ana":
            return
        conditions = {
            step.condition
            for mechanics in mechanics_in(self.listing).values()
            for step in mechanics.steps
        }
        for name in mechanics_in(self.listing).keys() - conditions:
            assert not re.search(rf"\b{re.escape(name)}\b", text), text

    def _check_the_record(self):
        campaign = self.campaign
        assert campaign.verify().withheld == 0
        export(campaign, Path("players.jsonl"))
        assert stranger.first_bad_entry(Path("players.jsonl").read_text("utf-8")) is None
        with Campaign.restore(Path("players.ledger"), Path("players.jsonl")) as players:
            assert players.for_players().verify().entries == campaign.entry().n
            assert players.for_players().state() == campaign.for_players().state()


def _enters_a_form(held):
    return any(step.form == "enter" and not step.bonus_trait for step in held.mechanics.steps)
