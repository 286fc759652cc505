"""A table that is drawn again from its earlier pieces is always the same as one drawn afresh."""

import random
import re
import shutil
from contextlib import suppress

import pytest

from ledger import games
from ledger.campaign import Refusal, Submission
from ledger.core.commands import Redo, Undo
from ledger.web import links, live_table, templating
from projections.feed import feed
from projections.narration import with_gists
from tests.support.driver import Driver
from tests.support.improvise import Improviser
from tests.web.screens import crowded

SECRET = "zzyzx"


class Screens:
    """Draws a campaign as a server does: on a connection of its own, which only reads."""

    def __init__(self, table, campaign):
        self.table = table
        self.campaign = campaign
        self.drawer = live_table.TableDrawer()

    def draw(self, choose=list):
        def work():
            seats = links.seats(self.campaign)
            return self.drawer.draw(self.campaign, seats, choose(list(seats.values()))).updates

        return self.campaign.atomically(work)

    def check(self, choose=list):
        updates = self.draw(choose)
        with self.table.open() as campaign:
            seats = links.seats(campaign)
            for seat in seats.values():
                if seat.key in updates:
                    # Drawn alone, a seat can take nothing over from another.
                    fresh = live_table.TableDrawer().draw(campaign, seats, [seat]).updates
                    assert updates[seat.key] == fresh[seat.key], (seat, campaign.entry())
        return updates


@pytest.fixture
def watch():
    opened = []

    def start(table):
        opened.append(table.open())
        return Screens(table, opened[-1])

    yield start
    for campaign in opened:
        campaign.close()


def play_at_random(campaign, chance, improviser):
    newest = campaign.entry().n
    recent = chance.randint(max(2, newest - 8), newest)
    who = chance.choice(list(campaign.state().characters) or ["nobody"])
    lines = (
        *("undo", "undo", "redo", f"rewind {recent}", f"strike {recent} --forgive"),
        *(f"correct {recent} note put right", f"reveal {recent}", f"dispute {recent} no"),
        *(
            "note a word --secret",
            "countdown add Tide 4 --kind standard",
            f'set "{who}" --name N{newest}',
        ),
    )
    with suppress(Refusal):
        if chance.random() < 0.45:
            campaign.run(chance.choice(lines))
        else:
            improviser.play_in(campaign)


@pytest.mark.parametrize("game", games.GAMES)
def test_random_play_with_pages_that_come_and_go(game, watch):
    table = Driver().given(f"demo --game {game}")
    screens = watch(table)
    chance = random.Random(game)
    with table.open() as campaign:
        improviser = Improviser(campaign.game, chance)
        start = campaign.entry().n
        for _ in range(25):
            for _ in range(chance.choice((1, 1, 1, 3))):
                play_at_random(campaign, chance, improviser)
            screens.check(lambda seats: [seat for seat in seats if chance.random() < 0.7])
        assert campaign.entry().n > start + 15


def test_every_way_in_which_an_entry_changes_an_earlier_line_or_a_card(watch):
    table = crowded(characters=2)
    screens = watch(table)

    def then(*lines):
        for line in lines:
            table.when(line)
            updates = screens.check()
        return updates["watch"]

    def newest():
        return table.json("status")["entry"]

    assert "[withdrawn]" in then("countdown add Ambush 3 --kind standard", "undo")["story"]
    # A new countdown makes the name public again, in the undone line too.
    assert "[withdrawn]" not in then("countdown add Ambush 5 --kind standard")["story"]
    assert "the mole" not in then("note the mole --secret")["story"]
    assert "the mole" in then(f"reveal {newest()}")["story"]
    then("roll mira agility 9,4 --vs 12")
    assert "disputed" in then(f"dispute {newest()} too high")["story"]
    assert "corrected by" in then(f"correct {newest() - 1} --vs 20")["story"]
    assert "Mirabel" in then("undo", "redo", "set mira --name Mirabel")["stage"]
    then("mark bram stress", "damage toll 9", "countdown tick flood", "gain fear", "away bram")
    with table.open() as campaign:
        request = campaign.for_players("Mirabel").run("request gain fear").entry.n
    assert "waiting for the GM" in screens.check()["watch"]["story"]
    assert "approved in" in then(f"approve {request}")["story"]

    table.when("backup other.ledger")
    Driver("other.ledger").given("note played elsewhere", "mark mirabel hp")
    assert "played elsewhere" in then("note played here", "merge other.ledger")["story"]
    assert "played elsewhere" not in then("undo")["story"]


def test_a_copy_with_other_play_replaces_the_lines_that_were_drawn(table, watch):
    screens = watch(table)
    screens.check()
    shutil.copyfile(table.location, "older.ledger")
    table.when("note the first way")
    assert "the first way" in screens.check()["gm"]["story"]
    shutil.copyfile("older.ledger", table.location)
    table.given("note the second way", "note and more")
    assert "the first way" not in screens.check()["gm"]["story"]


def test_the_story_and_the_undo_button_say_what_a_whole_drawing_and_a_dry_run_would(table, watch):
    screens = watch(table.given(*(f"note day {day}" for day in range(40))))
    for line in ("roll mira 9,4", "undo --steps 2", "redo", "strike 9", "dispute 8 no", "undo"):
        table.when(line)
        update = screens.draw()["gm"]
        with table.open() as campaign:
            items = feed(campaign.history(), 40)
            story = templating.render_macro("live_macros.html", "story", items, True)
            assert update["story"].split() == story.split()
            titles = re.findall(r'id="(?:undo|redo)".*? title="(.*?)"', update["tools"])
            assert titles == [dry_run_label(campaign, command) for command in (Undo(), Redo())]


def dry_run_label(campaign, command):
    try:
        entry = campaign.submit(Submission(command), dry_run=True).entry
    except Refusal:
        return ""
    return with_gists(campaign.history(), entry, entry.moved)


def test_nothing_that_is_kept_for_the_players_holds_a_secret(table, watch):
    screens = watch(table)
    for line in (f"countdown add {SECRET} 9 --kind standard --secret", f"note {SECRET} --secret"):
        table.when(line)
        screens.draw()

    def all_kept_by(view):
        return repr([getattr(part, "__dict__", part) for part in vars(view).values()])

    assert SECRET in all_kept_by(screens.drawer._for_gm)
    assert SECRET not in all_kept_by(screens.drawer._for_players)


def test_a_write_draws_only_its_own_line_and_card(table, watch, monkeypatch):
    screens = watch(table)
    screens.draw()
    drawn = []
    render_macro = templating.render_macro

    def record(template, macro, *arguments):
        drawn.append((macro, getattr(arguments[0], "name", "")))
        return render_macro(template, macro, *arguments)

    monkeypatch.setattr(templating, "render_macro", record)
    table.when("mark mira stress")
    assert list(screens.draw(lambda seats: seats[1:2])) == ["watch"]
    assert [name for macro, name in drawn if macro == "character_card"] == ["Mira"]
    assert drawn.count(("story", "")) == 1
