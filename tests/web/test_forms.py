"""The page's forms, which come from the catalogue."""

import re
from uuid import uuid4

import pytest
from msgspec.json import decode

from ledger import command_index, games
from ledger.campaign import Refusal
from ledger.core.hints import Suggest
from ledger.core.usage import PLAYERS
from ledger.kit.forms import Draft, from_form
from ledger.kit.inputs import inputs
from ledger.kit.lines import parse
from ledger.kit.split import split
from ledger.mechanics.panel import Offer
from ledger.web import buttons, dialogs, form_preview, forms
from ledger.web.forms import Tap
from ledger.web.links import Seat
from ledger.web.submit import Request, act
from tests.kit.test_schema import AnyCampaign
from tests.support.explore import Search
from tests.support.rules import given

in_every_game = pytest.mark.parametrize("game", [*map(games.load, games.GAMES)], ids=games.GAMES)


@pytest.fixture
def story():
    return given(
        "daggerheart",
        "add Mira --hp 6 -x Sailor=2",
        "add Bram --hp 6",
        "foe add Ogre --hp 5",
        "countdown add Flood 4",
    )


def inputs_for(game, table, tap, who):
    return list(inputs(game, table, forms.verb_for(game, tap.action), tap, who))


def form(story, tag, who=None):
    return {field.name: field for field in inputs_for(story.game, story.table, Tap(tag), who)}


def parse_form(game, tag, **values):
    return from_form(game.catalogue.verbs[tag], values, game.catalogue, AnyCampaign())


@in_every_game
def test_the_gm_has_a_form_for_every_command_and_a_player_for_those_of_players(game):
    verbs = {*game.catalogue.verbs.values(), *command_index.queries_by_tag(game).values()}
    assert set(forms.verbs_for(game, None)) == verbs
    assert set(forms.verbs_for(game, "Mira")) == {
        verb for verb in verbs if verb.usage.by == PLAYERS
    }


@in_every_game
def test_every_example_can_be_given_by_its_form(game):
    for tag, verb in game.catalogue.verbs.items():
        if tag == "correct":
            continue
        for line in verb.usage.examples:
            typed = parse(game.catalogue, split(line), AnyCampaign())
            values = decode(buttons.correcting(1, typed.command).tap, type=Tap).filled
            if typed.dice:
                values["dice"] = [",".join(map(str, typed.dice))]
            assert parse_form(game, tag, **values)[:2] == (typed.command, typed.dice), line


@pytest.mark.parametrize("name", games.GAMES)
def test_every_form_can_be_drawn_whatever_is_on_the_table(name):
    game = games.load(name)
    drawn = set()
    for count, node in zip(range(600), Search(game, seed=2), strict=False):
        if count % 40 != 0:
            continue
        for who in (None, *node.table.characters):
            panel = game.panel(node.table)
            offers = game.offers(node.table, who) if who else panel.for_gm(node.table)
            general_forms = (Tap(verb.tag) for verb in forms.verbs_for(game, who))
            for tap in (*general_forms, *map(buttons.tap, offers)):
                for field in inputs_for(game, node.table, tap, who):
                    assert all(isinstance(word, str) for word in (field.label, *field.options))
                    drawn.add(field.kind)
    assert drawn >= {"choice", "number", "flag", "text"}


def test_each_field_gets_the_input_that_suits_its_type(story):
    roll = form(story, "roll", "Mira")
    assert {name: roll[name].kind for name in ("trait", "mod", "reaction", "helpers", "dice")} == {
        "trait": "choice",
        "mod": "number",
        "reaction": "flag",
        "helpers": "choices",
        "dice": "text",
    }
    assert list(roll["experiences"].options) == ["Sailor"]
    assert list(roll["countdowns"].options) == ["Flood"]
    assert roll["who"].required
    assert not roll["trait"].required
    assert form(story, "damage")["armor"].kind == "count"


def test_a_number_whose_plus_sign_matters_is_not_a_number_box(story):
    assert form(story, "count")["amount"].kind == "text"
    assert form(story, "set")["hp"].kind == "text"
    assert form(story, "gain")["amount"].kind == "number"


def test_a_choice_that_has_a_comma_comes_back_as_one_name(story):
    story.given('set mira -x "Slow, Steady=1"')
    options = form(story, "roll", "Mira")["experiences"].options
    assert list(options.values()) == ["Sailor", "Slow, Steady"]
    roll = parse_form(story.game, "roll", who=["Mira"], experiences=list(options)).command
    assert roll.experiences == ("Sailor", "Slow, Steady")


def test_a_field_that_takes_a_number_or_a_name_is_open_to_both(story):
    against = form(story, "roll", "Mira")["vs"]
    assert against.kind == "text"
    assert "Ogre" in against.options


def test_the_gm_types_a_name_that_depends_on_whose_sheet_it_is(story):
    experiences = form(story, "roll")["experiences"]
    assert experiences.kind == "text"
    assert experiences.options == {}


def test_a_player_is_not_asked_their_own_name_or_for_what_would_be_refused(story):
    assert list(form(story, "dice", "Mira")) == ["expression", "dice"]
    assert list(form(story, "dice")) == ["expression", "who", "secret", "dice"]


def test_a_suggestion_asks_only_for_what_is_open(story):
    suggest = Suggest(story.game.commands["move"], who="Mira", move="tend", on=["Bram"])
    tap = buttons.tap(Offer("", "", suggest))
    fields = inputs_for(story.game, story.table, tap, "Mira")
    assert [(field.name, field.kind, field.options) for field in fields if field.prominent] == [
        ("on", "choice", {"Bram": "Bram"}),
        ("dice", "text", {}),
    ]
    assert {"who", "move"}.isdisjoint(field.name for field in fields)


@pytest.mark.parametrize(
    ("tag", "values", "line"),
    [
        ("roll", {"who": [" mira "], "mod": [""], "vs": ["  "]}, "roll mira"),
        ("roll", {"who": ["mira"], "bonus": ["d6, d4,"]}, "roll mira -b d6 -b d4"),
        ("damage", {"who": ["mira"], "amount": ["9"], "armor": ["2"]}, "damage mira 9 -aa"),
        ("damage", {"who": ["mira"], "amount": ["9"], "armor": ["0"]}, "damage mira 9"),
        ("sync", {"values": ["fear=5, short-rests=2"]}, "sync fear=5 short-rests=2"),
        ("sync", {"values": ["fear=5 short-rests = 2"]}, "sync fear=5 short-rests=2"),
        ("sync", {"who": ["mira"], "values": ["Last Stand=1"]}, 'sync mira "Last Stand=1"'),
        ("settings", {"values": ["harm=2,2,1, coins=3"]}, "settings harm=2,2,1 coins=3"),
        ("set", {"who": ["mira"], "traits": ["agi=2 str=-1"]}, "set mira --trait agi=2,str=-1"),
        ("correct", {"entry": ["#5"], "instead": ["roll mira 9,4"]}, 'correct 5 "roll mira 9,4"'),
    ],
)
def test_a_form_as_people_fill_it_in_means_what_the_line_does(story, tag, values, line):
    assert parse_form(story.game, tag, **values) == parse(story.game.catalogue, split(line), None)


@pytest.mark.parametrize("armor", ["-1", "two", "1.5"])
def test_a_count_that_is_no_count_is_refused(story, armor):
    with pytest.raises(Refusal, match="whole number"):
        parse_form(story.game, "damage", who=["mira"], amount=["9"], armor=[armor])


def test_a_form_goes_through_the_seat_that_sent_it(table):
    def send(action, **values):
        seat = Seat("2", "Mira")
        return act(campaign.for_players("Mira"), seat, Request(uuid4().hex, action, values))

    with table.open() as campaign:
        assert send("roll", who=["Mira"], trait=["agility"], dice=["9, 4"])["entry"] == 5
        for action, values in [
            ("roll", {"who": ["Bram"]}),
            ("spend", {"resource": ["fear"]}),
            ("settings", {"values": ["massive-damage=true"]}),
            ("note", {"text": ["psst"], "secret": ["on"]}),
            ("fly", {}),
        ]:
            with pytest.raises(Refusal, match=r"GM|not open to you"):
                send(action, **values)
    assert table["entry"] == 5
    assert table["Mira.hope.value"] == 3


@pytest.mark.parametrize(
    ("line", "field", "shown"),
    [
        ("foe add Toll Troll", "stress", None),
        ("foe add Toll Troll --stress 0", "stress", ["0"]),
        ("card add mira Sea Legs", "recall", None),
        ("card add mira Slack Water", "recall", ["1"]),
        ("card add mira Slack Water --recall 0", "recall", ["0"]),
    ],
)
def test_a_correction_neither_adds_nor_drops_a_zero_that_outranks_the_library(
    table, line, field, shown
):
    number = table.given("library add --sample", line)["entry"]
    with table.open() as campaign:
        before = campaign.history().table()
        command = campaign.history().status_of(number).step.full_command
        tap = decode(buttons.correcting(number, command).tap, type=Tap)
        assert tap.filled.get(field) == shown
        request = Request(uuid4().hex, tap.action, tap.filled, corrects=number)
        assert act(campaign, Seat("gm", "GM"), request)["entry"] == number + 1
        after = campaign.history().table()
        assert after.foes == before.foes
        assert after.characters == before.characters


@pytest.mark.parametrize("name", games.GAMES)
def test_no_label_is_terminal_help_or_stands_twice_on_a_form(name):
    game = games.load(name)
    for verb in forms.verbs_for(game, None):
        labels = [each.label for each in inputs(game, game.empty, verb, Draft(), None)]
        # The pad for real dice has words of its own.
        labels = [label for label in labels if not label.startswith("The faces of real dice")]
        assert [label for label in labels if re.search(r"(?i)\bas in\b|=|--", label)] == [], (
            verb.tag
        )
        assert len(set(labels)) == len(labels), verb.tag


def test_a_player_is_offered_only_themselves_as_actor_and_never_as_their_own_ally(table):
    def choices(action, field):
        form = dialogs.form(campaign.for_players("Mira"), Seat("2", "Mira"), Tap(action))
        return re.findall(rf'name="{field}" value="(\w+)"', form)

    with table.open() as campaign:
        assert choices("level-up", "who") == ["Mira"]
        assert choices("assist", "ally") == ["Bram"]


def test_a_preview_names_the_dice_or_the_problem_and_says_nothing_of_a_half_filled_form(table):
    def preview(action, **values):
        request = form_preview.Request(action, {name: [text] for name, text in values.items()})
        return form_preview.preview(campaign.for_players("Mira"), Seat("2", "Mira"), request)

    with table.open() as campaign:
        assert [die["sides"] for die in preview("roll", trait="agility")["dice"]] == [12, 12]
        assert "Mira has 2 Hope" in preview("spend", resource="hope", amount="5")["html"]
        assert preview("mark")["html"].strip() == ""
        assert preview("mark", track="hp")["rolls_nothing"]
