"""The same input gives the same command on a line, on the page, in Discord and in a party file."""

from uuid import uuid4

import pytest

from ledger import games
from ledger.bot import everyday, options
from ledger.bot.binding import Binding, MemberSeat
from ledger.campaign import Campaign, Submission
from ledger.core.commands import Bookkeeping
from ledger.core.refusals import Refusal
from ledger.importers import party_toml
from ledger.kit.command_line import given_fields
from ledger.kit.forms import to_form
from ledger.kit.split import split
from ledger.web import submit
from ledger.web.links import Seat

DAGGERHEART = [
    'add Mira --hp 6 -t 7/14 -x Sailor=2 -x Scout=1 -x "Slow, Steady=1"',
    "add Bram --hp 6 -t 7/14",
    "add D4 --hp 6 -t 7/14",
    "count mira arrows 5",
    "session start",
    "countdown add Blight 4 --secret",
]


def campaign_of(game, *lines):
    campaign = Campaign.create(f"{game}.ledger", "Test", game=game)
    for line in lines:
        campaign.run(line)
    return campaign


@pytest.fixture
def campaign():
    with campaign_of("daggerheart", *DAGGERHEART) as campaign:
        yield campaign


def from_discord(campaign, tag, values, who=None):
    """Return what a slash command gives, with these texts in the options of these fields."""
    verb = campaign.game.catalogue.verbs[tag]
    family = verb.name.split()[0]
    values = dict(values)
    path = [family]
    for index in verb.fixed_places:
        place = verb.places[index]
        path.append(values.pop(place.field.name) if place.field else place.shape)
    option_of = {field.name: name for name, field in everyday.fields_by_flag(verb).items()}
    filled = {option_of[name]: text for name, text in values.items()}
    return options.command(MemberSeat(1, Binding(), campaign, who), path, filled)


def from_page(campaign, tag, values, who=None):
    """Send a form from the page, and return the new entry's number."""
    seat = Seat("2", who) if who else Seat("gm", "GM")
    request = submit.Request(uuid4().hex, tag, {name: [text] for name, text in values.items()})
    return submit.act(campaign, seat, request)["entry"]


def stored(entry):
    typed_faces = [die.face for die in entry.full_dice if die.origin == "typed"]
    return entry.full_command, typed_faces, entry.note


def tried(campaign, parsed):
    return stored(campaign.submit(Submission.of(parsed), dry_run=True).entry)


def assert_same(campaign, line, tag, values, who=None):
    view = campaign.for_players(who) if who else campaign
    on_a_line = tried(view, view.parse(split(line)))
    assert tried(view, from_discord(view, tag, values, who)) == on_a_line, line
    assert stored(campaign.entry(from_page(view, tag, values, who))) == on_a_line, line


def test_a_line_a_page_form_and_a_slash_command_agree(campaign):
    mira = {"who": "mira"}
    rolled = {"who": "mira", "dice": "9, 4"}
    for line, tag, values in [
        ("count mira arrows +2", "count", mira | {"thing": "arrows", "amount": "+2"}),
        ("count mira arrows -1", "count", mira | {"thing": "arrows", "amount": "-1"}),
        ("count mira arrows 2", "count", mira | {"thing": "arrows", "amount": "2"}),
        (
            "count mira arrows +2 --relative",
            "count",
            mira | {"thing": "arrows", "amount": "+2", "relative": "yes"},
        ),
        ("roll mira 9,4 -x sailor -x scout", "roll", rolled | {"experiences": "Sailor, Scout"}),
        ('roll mira 9,4 -x "Slow, Steady"', "roll", rolled | {"experiences": '"Slow, Steady"'}),
        ("roll mira 9,4", "roll", rolled | {"reaction": "no", "advantage": "0"}),
        ("roll mira 9,4,3 --adv", "roll", mira | {"dice": "9 4 3", "advantage": "yes"}),
        ("roll mira 15h", "roll", mira | {"called": "15h"}),
        ("mark mira, bram stress", "mark", {"who": "mira, bram", "track": "stress"}),
        ("set mira --trait agi=2,str=-1", "set", mira | {"traits": "agi=2 str=-1"}),
        ("sync fear=5,short-rests=2", "sync", {"values": "fear=5,short-rests=2"}),
        (
            "dice 1d20+6 dex save -n again -d 7",
            "dice",
            {"expression": "1d20+6 dex save", "note": "again", "dice": "7"},
        ),
        ("reveal blight", "reveal", {"entry": "blight"}),
        ("rest short", "rest", {"length": "short"}),
        ("rewind --session 1", "rewind", {"session": "1"}),
    ]:
        assert_same(campaign, line, tag, values)


def test_a_signed_count_on_the_page_is_a_change(campaign):
    from_page(campaign, "count", {"who": "Mira", "thing": "arrows", "amount": "+2"})
    assert campaign.history().table().characters["Mira"].counts == {"arrows": 7}


@pytest.mark.parametrize(
    ("tag", "values"),
    [
        ("damage", {"who": "D4", "amount": "3"}),
        ("attack", {"who": "Ogre", "called": "18"}),
        ("move", {"who": "Mira", "move": "project", "trait": "agility"}),
        ("death-avoid", {"who": "Mira", "scar": "3"}),
    ],
)
def test_a_name_or_a_text_stays_in_the_field_that_it_was_put_in(campaign, tag, values):
    parsed = from_discord(campaign, tag, values)
    assert (given_fields(parsed.command), parsed.dice) == (values, None)


def test_a_player_may_leave_out_their_own_name_and_still_reach_a_pool():
    with campaign_of("freedom-fantasies", "add Ilse --hp 6 --stamina 3") as campaign:
        for line, tag, values in [
            ("spend ilse stamina", "spend", {"resource": "stamina"}),
            ("gain supplies 2", "gain", {"resource": "supplies", "amount": "2"}),
            ("roll ilse --vs 9 -d 7", "roll", {"vs": "9", "dice": "7"}),
            ("dice d6 -d 4", "dice", {"expression": "d6", "dice": "4"}),
        ]:
            assert_same(campaign, line, tag, values, who="Ilse")


@pytest.mark.parametrize("game", games.GAMES)
def test_every_example_gives_the_same_command_from_its_options_as_from_its_line(game):
    compared = 0
    with campaign_of(game) as campaign:
        for verb in campaign.game.catalogue.verbs.values():
            for line in verb.usage.examples if verb.tag != "correct" else ():
                try:
                    parsed = campaign.parse(split(line))
                except Refusal:
                    # It names a session or a countdown that is not here.
                    assert issubclass(verb.command, Bookkeeping)
                    continue
                given = given_fields(parsed.command)
                given |= {"dice": parsed.dice, "note": parsed.note, "dry_run": parsed.dry_run}
                values = {name: ", ".join(texts) for name, texts in to_form(verb, given).items()}
                assert from_discord(campaign, verb.tag, values) == parsed, line
                compared += 1
    assert compared > 30


@pytest.mark.parametrize(
    ("game", "line", "values", "toml"),
    [
        (
            "daggerheart",
            "add Oda --hp 6 -t 7/14 --trait agility=2 --trait instinct=-1 -x 'Slow, Steady=2'",
            {
                "hp": "6",
                "thresholds": "7-14",
                "traits": "agility=2 instinct=-1",
                "experiences": '"Slow, Steady"=2',
                "unarmored": "false",
            },
            "hp = 6.0\nthresholds = [7, 14]\nagility = 2\ntraits = { instinct = -1 }\n"
            'unarmored = false\nexperience = { "Slow, Steady" = "+2" }',
        ),
        (
            "fallen-empire",
            "add Oda --harm 1/1/0 --path fire --path enchant",
            {"harm": "1 1 0", "paths": "fire, enchant"},
            'harm = { severe = 0, lesser = 1, moderate = 1 }\npath = ["fire", "enchant"]',
        ),
        (
            "freedom-fantasies",
            "add Oda --hp 8 --ability fight=2 --player Zoë",
            {"hp": "8", "abilities": "fight+2", "player": " Zoë "},
            'max-hp = 8\nability = ["fight=2"]\nplayer = "Zoë"',
        ),
        (
            "jackrealms",
            'add Oda --item "rope, 50 ft" --item chalk',
            {"items": '"rope, 50 ft", chalk'},
            'items = ["rope, 50 ft", "chalk"]',
        ),
        ("other", "add Oda --player Zoë", {"player": "Zoë"}, 'player = "Zoë"'),
    ],
    ids=games.GAMES,
)
def test_a_party_file_adds_the_character_that_the_other_front_ends_do(game, line, values, toml):
    with campaign_of(game) as campaign:
        as_text = "\n".join(f"{key} = '{text}'" for key, text in values.items())
        for keys in (as_text, toml):
            [oda] = party_toml.read("party.toml", f"[Oda]\n{keys}", campaign).characters
            assert oda.commands == [campaign.parse(split(line)).command]
        assert_same(campaign, line, "add", {"name": "Oda", **values})


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ("hp = [6]", "list where a single value belongs"),
        ("traits = { agility = { a = 1 } }", "table where a single value belongs"),
        ("player = true", "cannot be true or false"),
        ("hp = 6.5", "not a whole number"),
        ("hp = 6\nmax-hp = 7", "given twice"),
    ],
)
def test_a_party_file_with_a_value_of_the_wrong_shape_is_refused(keys, cause):
    with campaign_of("daggerheart") as campaign, pytest.raises(Refusal, match=cause):
        party_toml.read("party.toml", f"[Oda]\n{keys}", campaign)
