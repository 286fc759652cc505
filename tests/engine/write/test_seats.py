"""What a player's seat may do, and what it may learn, in every game."""

import random
from contextlib import ExitStack

import pytest

from ledger import games
from ledger.campaign import Campaign, Refusal, Submission
from ledger.core.commands import Dispute, Request, Strike
from ledger.core.refusals import BadUsage
from ledger.core.usage import PLAYERS, fields_of
from ledger.mechanics.notes import Note
from projections.answer import answer
from tests.support.driver import Driver
from tests.support.improvise import Improviser, Unfillable

SHEETS = {
    "daggerheart": "--hp 6 --armor 2 --thresholds 7/14 --trait agility=2",
    "fallen-empire": "--physical 2 --coins 3",
    "freedom-fantasies": "--hp 8 --stamina 3 --ability fight=2",
    "jackrealms": "--item rope",
    "other": "--player Sam",
}
# For each game: a cost with no dice, and a roll.
COSTS = {
    "daggerheart": "spend {} hope",
    "fallen-empire": "spend {} coins",
    "freedom-fantasies": "spend {} stamina",
    "jackrealms": "spend {} effort",
    "other": "set {} --player Kim",
}
ROLLS = {
    "daggerheart": "roll {} agility",
    "fallen-empire": "roll {} physical",
    "freedom-fantasies": "roll {} fight --vs 12",
    "jackrealms": "action {} --bet 1",
    "other": "roll {} d20 --vs 12",
}
OGRE = "foe add Ogre --hp 7 --stress 3 --thresholds 19/38 --difficulty 17"
RAT_IS_HIT = ("foe add Rat --hp 1 --difficulty 1", "attack rat 9,4 --by mira")
LUCK = "feature add mira Luck --per session"
NO_TAKING_BACK = "that cannot be taken back from a player's seat."
in_every_game = pytest.mark.parametrize("game", games.GAMES)


@pytest.fixture
def start():
    """Opens a campaign with Mira and Bram. The next entry is #4."""
    made = []

    def start(game, *lines):
        made.append(stack.enter_context(Campaign.create(f"{len(made)}.ledger", "T", game=game)))
        for line in (f"add Mira {SHEETS[game]}", f"add Bram {SHEETS[game]}", *lines):
            made[-1].run(line)
        return made[-1]

    with ExitStack() as stack:
        yield start


def refusal(seat, line, **how):
    before = seat.receipt()
    with pytest.raises(Refusal) as raised:
        seat.run(line, **how)
    assert seat.receipt() == before
    return raised.value


def said(seat, line, **how):
    return answer(seat, seat.run(line, **how)).facts


# A typed line


def test_run_returns_what_do_returns(start):
    typed, built = start("daggerheart"), start("daggerheart")
    one = typed.run("roll mira agi 9,4")
    other = built.do(built.game.commands["roll"]("Mira", "agility"), dice=[9, 4])
    assert (type(one), one.entry.n, one.after.characters["Mira"].hope) == (type(other), 4, 3)
    assert (one.entry.command, one.entry.events) == (other.entry.command, other.entry.events)
    assert (one.before, one.after) == (other.before, other.after)


@in_every_game
def test_run_takes_the_options_of_the_line_and_of_the_call(start, game):
    campaign = start(game)
    assert campaign.run("note a --dry-run").dry_run
    assert campaign.run("note a", dry_run=True).dry_run
    entry = campaign.run("ledger note a --note typed --id typed", by="Sam", id="given").entry
    assert (entry.n, entry.note, entry.by, entry.id) == (4, "typed", "Sam", "given")
    assert campaign.run("note a --note typed", by="Sam", id="given").repeated


@pytest.mark.parametrize(
    "line", ["", "status", "export x.md", "note a --json", "note a --players", "roll --help"]
)
def test_run_takes_only_what_makes_an_entry(start, line):
    assert isinstance(refusal(start("daggerheart"), line), BadUsage)


# One's own character


@in_every_game
def test_a_seat_plays_its_own_character_and_no_other(start, game):
    campaign = start(game)
    mira = campaign.for_players("mi")
    for line in (COSTS[game], ROLLS[game], "dice d6 --by {}", "cut otter --by {}"):
        assert "another character" in refusal(mira, line.format("bram")).cause
        assert mira.run(line.format("mira")).entry.by == "Mira"
    assert campaign.state().characters["Bram"] == campaign.state(3).characters["Bram"]


@in_every_game
def test_the_players_seat_plays_any_character(start, game):
    players = start(game).for_players()
    entries = [players.run(COSTS[game].format(who)).entry for who in ("mira", "bram")]
    assert [(entry.command.who, entry.by) for entry in entries] == [
        ("Mira", "a player"),
        ("Bram", "a player"),
    ]


@in_every_game
def test_a_seat_speaks_under_its_own_name(start, game):
    mira = start(game).for_players("Mira")
    lines = ("dice d6", "cut otter", "dispute 3 no")
    assert [mira.run(line).entry.command.who for line in lines] == ["Mira"] * 3


@in_every_game
def test_a_seat_cannot_be_traded_for_a_wider_one(start, game):
    mira = start(game).for_players("Mira")
    with pytest.raises(Refusal, match="no character"):
        mira.for_players("Bram")
    assert "another" in refusal(mira.for_players(), COSTS[game].format("bram")).cause
    with pytest.raises(Refusal, match="only the GM"):
        mira.submit(Submission(Note("x", secret=True), seat=0))


@in_every_game
def test_a_seat_follows_a_renaming_and_ends_with_its_character(start, game):
    campaign = start(game)
    bram = campaign.for_players("Bram")
    campaign.run("set bram --name Abram")
    assert bram.run(COSTS[game].format("abram")).entry.by == "Abram"
    campaign.rewind(2)
    campaign.run(f"add Bram {SHEETS[game]}")
    assert "no longer in the campaign" in refusal(bram, COSTS[game].format("bram")).cause


def test_a_player_does_all_that_a_player_does_in_a_night_of_daggerheart(start):
    campaign = start("daggerheart", "gain mira hope 4")
    mira, bram = campaign.for_players("Mira"), campaign.for_players("Bram")
    for seat, line in [
        (mira, "tag-team mira bram"),
        (mira, "roll mira 9,4"),
        (bram, "roll bram 3,8"),
        (bram, "keep mira"),
        (mira, "feature add mira Luck --per session"),
        (mira, "roll mira 2,5"),
        (mira, "use mira luck"),
        (mira, "reroll hope 11"),
        (mira, "damage mira 14"),
        (mira, "armor mira"),
        (campaign, "rest short"),
        (bram, "move bram tend --on mira 1"),
        (campaign, "rest finish 1"),
        (bram, "mark bram hp 6"),
        (bram, "death bram avoid 12"),
    ]:
        seat.run(line)
    party = campaign.state().characters
    assert (party["Mira"].hp, party["Mira"].armor, party["Bram"].state) == (0, 1, "unconscious")


@pytest.mark.parametrize(
    ("before", "line"),
    [
        ([], "roll mira --helper bram"),
        (["roll bram"], "reroll hope"),
        (["roll mira", "gain fear"], "reroll hope"),
        (["group bram"], "call-off"),
        ([], "damage bram 5"),
        ([], "effect add bram Hexed"),
    ],
)
def test_a_seat_spends_nothing_of_an_allys(start, before, line):
    refused = refusal(start("daggerheart", *before).for_players("Mira"), line)
    assert refused.hint.startswith("Ask the GM")


# The GM's things


@in_every_game
@pytest.mark.parametrize("who", [None, "Mira"])
def test_no_seat_gives_a_command_of_the_gms(start, game, who):
    campaign = start(game, "countdown add Flood 4", "session start")
    seat, verbs = campaign.for_players(who), campaign.game.catalogue.verbs
    gms = {tag for tag, verb in verbs.items() if verb.usage.by != PLAYERS}
    assert gms >= {"add", "settings", "correct", "rewind", "redo", "reveal", "reseal", "uphold"}
    assert gms >= {tag for tag in verbs if tag.startswith(("countdown", "session", "foe", "sync"))}
    for tag in gms - {"strike"}:
        assert refusal(seat, verbs[tag].usage.examples[0]).cause == "only the GM can do that."


@pytest.mark.parametrize("who", [None, "Mira"])
@pytest.mark.parametrize(
    ("game", "line"),
    [
        ("daggerheart", "spend fear"),
        ("daggerheart", "gain fear"),
        ("daggerheart", "lose fear"),
        ("daggerheart", "spend mira fear"),
        ("daggerheart", "spend fe"),
        ("daggerheart", "mark ogre hp"),
        ("daggerheart", "clear ogre stress"),
        ("daggerheart", "effect add ogre Hexed"),
        ("daggerheart", "effect add ogre Vulnerable --secret"),
        ("daggerheart", "attack mira --by ogre"),
        ("daggerheart", "damage mira 5 --by ogre"),
        ("freedom-fantasies", "spend tension"),
        ("freedom-fantasies", "gain tension"),
        *((game, "note psst --secret") for game in games.GAMES),
        *((game, "dice d20 --secret") for game in games.GAMES),
    ],
)
def test_no_seat_touches_the_gms_pool_adversaries_or_secrets(start, game, line, who):
    before = {"daggerheart": [OGRE], "freedom-fantasies": ["gain tension 2"]}.get(game, [])
    assert refusal(start(game, *before).for_players(who), line).hint.startswith("Ask the GM")


def test_the_partys_supplies_are_any_players_to_spend(start):
    mira = start("freedom-fantasies", "gain supplies 3").for_players("Mira")
    assert mira.run("spend supplies").after.supplies == 2


def test_no_seat_reaches_the_secrets_by_another_door(start):
    players = start("daggerheart", "note Zzyzx --secret").for_players()
    for call in (
        lambda: players.backup("copy.ledger"),
        lambda: players.kept("links"),
        lambda: players.keep("links", b""),
        lambda: players.submit_as_one([Submission(Note("x", secret=True))]),
        lambda: players.correct(3, Note("x")),
    ):
        with pytest.raises(Refusal, match="only the GM"):
            call()
    assert b"Zzyzx" not in b"".join(players.export(gm=True))


def as_one(seat, *lines):
    return seat.submit_as_one(Submission.of(seat.parse(line.split())) for line in lines)


@pytest.mark.parametrize(
    "line", ["undo", "dispute 2 no", "spend bram hope", "roll mira agi -v rat"]
)
def test_a_seats_batch_has_only_its_own_play_and_cannot_probe_a_secret(start, line):
    campaign = start("daggerheart", "foe add Rat --hp 1 --difficulty 9")
    newest = campaign.entry()
    with pytest.raises(Refusal):
        as_one(campaign.for_players("Mira"), "spend mira hope", line)
    assert campaign.entry() == newest


def test_a_batch_with_a_roll_in_it_is_for_the_gm_to_take_back_whole(start):
    campaign = start("daggerheart")
    mira = campaign.for_players("Mira")
    first, last = as_one(mira, "roll mira agi 9,4", "spend mira hope")
    with pytest.raises(Refusal, match="cannot be taken back"):
        mira.run("undo")
    assert mira.run("request undo").entry.command.line == f"strike {first} --drop {last}"


# Aiming at an adversary


@pytest.mark.parametrize(("faces", "outcome"), [("10,6", "success"), ("10,4", "failure")])
def test_a_roll_at_an_adversary_gives_the_outcome_and_not_the_difficulty(start, faces, outcome):
    campaign = start("daggerheart", OGRE.replace("17", "117"))
    mira = campaign.for_players("Mira")
    done = mira.run(f"roll mira agi {faces} +100 --vs ogre")
    facts = answer(mira, done).facts
    assert facts["outcome"] == f"{outcome}-hope"
    assert (done.entry.hidden, done.after.foes["Ogre"].numbers) == (None, None)
    assert "117" not in repr((facts["text"], facts["events"], done.after))


def test_a_blow_at_an_adversary_tells_its_defeat_and_none_of_its_numbers(start):
    answers = []
    for numbers in ("--hp 7 --thresholds 5/10", "--hp 9 --thresholds 30/40"):
        hit = "attack ogre 9,9 --by mira --vs 1"
        mira = start("daggerheart", f"foe add Ogre {numbers}", hit).for_players("Mira")
        answers.append(said(mira, "damage ogre 12") | {"time": "", "hash": ""})
    assert answers[0] == answers[1]
    mira = start("daggerheart", *RAT_IS_HIT).for_players("Mira")
    assert "Rat is defeated" in said(mira, "damage rat 1")["text"]


@pytest.mark.parametrize(
    "line", ["roll mira 12,11 --vs ogre", "roll mira -v ogre", "damage ogre 99"]
)
def test_a_players_dry_run_at_an_adversary_gives_no_outcome(start, line):
    campaign = start("daggerheart", OGRE, "attack ogre 9,9 --by mira")
    mira = campaign.for_players("Mira")
    done = mira.run(line, dry_run=True)
    assert (done.entry.events, done.entry.dice, done.after) == ((), (), done.before)
    assert answer(mira, done).told.text == "That can be done. A dry run gives no outcome."
    assert campaign.entry().n == 5


def test_a_player_cannot_try_an_adversary_out_inside_work_that_is_taken_back(start):
    mira = start("daggerheart", OGRE).for_players("Mira")
    with pytest.raises(Refusal, match="cannot be part of a batch"):
        mira.atomically(lambda: mira.run("roll mira 9,4 --vs ogre"), dry_run=True)


def test_a_dry_run_of_a_reroll_at_an_adversary_gives_no_outcome(start):
    mira = start("daggerheart", OGRE, LUCK).for_players("Mira")
    mira.run("roll mira 2,4 --vs ogre")
    mira.run("use mira luck")
    assert mira.run("reroll hope 12", dry_run=True).entry.revised == ()


SECRETS = {
    "daggerheart": (
        [
            f"{OGRE} --minion 3 --attack +2 --damage 1d6",
            "effect add ogre Zzyzx",
            "countdown add Zzyzx 1 --kind standard --secret",
            "foe add Rat --hp 1 --in Ambush",
            "effect add ogre Vulnerable --secret",
        ],
        ["foe add Ogre --hp 900", "mark ogre hp", *["note x --secret"] * 3],
    ),
    **{
        game: (["countdown add Zzyzx 1 --secret"], ["note x --secret"])
        for game in games.GAMES
        if game != "daggerheart"
    },
}


@in_every_game
def test_no_refusal_and_no_dry_run_depends_on_a_secret(start, game):
    """Two campaigns that differ only in their secrets are asked the same things."""
    campaigns = [start(game, *lines, "countdown add Flood 9") for lines in SECRETS[game]]
    seats = [campaign.for_players("Mira") for campaign in campaigns]
    improviser, table = Improviser(campaigns[0].game, random.Random(1)), campaigns[0].state()
    assert seats[0].state() == seats[1].state()
    kinds = [kind for kind in improviser.steps if kind.usage and kind.usage.by == PLAYERS]
    outcomes = set()
    for kind in kinds * 12:
        own = {"who": ["Mira", "Mira", "Ogre"]} if "who" in fields_of(kind) else {}
        try:
            command = improviser.command(kind, table, own)
        except Unfillable:
            continue
        one, other = (_tried(seat, command) for seat in seats)
        assert one == other, command
        outcomes.add(one[0])
    assert outcomes == {"refused", "accepted"}


def _tried(seat, command):
    try:
        done = seat.do(command, dry_run=True)
    except Refusal as refused:
        return "refused", refused.cause, refused.hint
    return "accepted", done.entry.events, done.after, done.untold


def test_a_roll_at_an_adversary_is_not_refused_for_its_lack_of_a_difficulty(start):
    mira = start("daggerheart", "foe add Ogre --hp 7").for_players("Mira")
    assert said(mira, "roll mira 9,4 --vs ogre")["total"] == 13


def test_a_secret_countdown_is_no_more_known_than_one_that_is_not_there(start):
    seats = [
        start("daggerheart", f"countdown add {name} 3 --kind progress --secret").for_players()
        for name in ("Blight", "Flood")
    ]
    for line in ("roll mira 9,4 --vs 10 --for blight", "reveal blight"):
        one, other = (refusal(seat, line) for seat in seats)
        assert (one.cause, one.hint) == (other.cause, other.hint)


# Taking back


@in_every_game
def test_a_player_takes_back_their_latest_entry_though_others_have_played_since(start, game):
    campaign = start(game)
    mira, bram = campaign.for_players("Mira"), campaign.for_players("Bram")
    mira.run(COSTS[game].format("mira"))
    bram.run(ROLLS[game].format("bram"))
    campaign.run("note Zzyzx --secret")
    mira.run("cut otter")
    played = campaign.state().characters["Bram"]
    entry = mira.undo().entry
    assert (entry.command, entry.struck, entry.revised, entry.by) == (Strike(4), (4,), (), "Mira")
    assert campaign.state().characters == campaign.state(3).characters | {"Bram": played}
    assert campaign.verify().entries == 8


@in_every_game
def test_a_second_taking_back_goes_further_back(start, game):
    mira = start(game).for_players("Mira")
    for _ in range(2):
        mira.run(COSTS[game].format("mira"))
    assert [mira.run(line).entry.struck for line in ("undo", "strike 4")] == [(5,), (4,)]
    assert refusal(mira, "undo").cause == NO_TAKING_BACK


@in_every_game
@pytest.mark.parametrize(
    ("lines", "asked"),
    [
        ([], "undo"),
        ([("gm", "{cost}")], "undo"),
        ([("gm", "{cost}")], "strike 4"),
        ([("Bram", "note his")], "undo"),
        ([("Mira", "{roll}")], "undo"),
        ([("Mira", "dice d6 --dice 3")], "undo"),
        ([("Mira", "{cost}"), ("Mira", "dice d6")], "strike 4"),
        ([("Mira", "{cost}"), ("Mira", "{cost}")], "undo --steps 2"),
        ([("Mira", "{cost}")], "strike 4 --forgive"),
        ([("Mira", "{cost}")], "strike 99"),
        ([("Mira", "{cost}"), ("gm", 'correct 4 "note so"')], "undo"),
        ([("Mira", "{cost}"), ("gm", "undo")], "undo"),
        ([("Mira", "set mira --name Myra"), ("gm", "set myra --player Sam")], "undo"),
    ],
)
def test_what_cannot_be_taken_back_always_gets_the_same_message(start, game, lines, asked):
    campaign = start(game)
    for who, line in lines:
        seat = campaign if who == "gm" else campaign.for_players(who)
        seat.run(line.format(cost=COSTS[game], roll=ROLLS[game]).format("mira"))
    refused = refusal(campaign.for_players("Mira" if "Myra" not in repr(lines) else "Myra"), asked)
    assert refused.cause == NO_TAKING_BACK
    assert [suggestion.command for suggestion in refused.next] in ([Dispute], [Request])


@pytest.mark.parametrize(
    ("before", "own", "since"),
    [
        ([], "roll mira 17h", []),
        ([], "damage mira 1d4", []),
        (["mark mira hp 6"], "death mira blaze", []),
        (["mark mira hp 6"], "death mira avoid 12", []),
        ([], "mark mira hp 3", ["damage mira 14"]),
        ([], "gain mira hope", ["spend mira hope 3"]),
        (RAT_IS_HIT, "damage rat 1", []),
        (RAT_IS_HIT, "damage --total 0", []),
        (["rest long"], "move mira project blade --vs 10 17h", []),
        ([], "roll mira 3,4", []),
    ],
)
def test_results_death_moves_and_what_later_play_rests_on_stay(start, before, own, since):
    campaign = start("daggerheart", "countdown add Blade 6 --kind progress", *before)
    mira = campaign.for_players("Mira")
    mira.run(own)
    for line in since:
        campaign.run(line)
    assert refusal(mira, "undo").cause == NO_TAKING_BACK


def test_a_reroll_cannot_be_taken_back_nor_passed_over(start):
    campaign = start("daggerheart", LUCK, "roll mira 9,4")
    mira = campaign.for_players("Mira")
    for line in ("use mira luck", "reroll hope 1"):
        mira.run(line)
    assert refusal(mira, "undo").cause == NO_TAKING_BACK


def test_a_hand_of_real_cards_cannot_be_taken_back(start):
    mira = start("jackrealms").for_players("Mira")
    mira.run("action mira --bet 2 --cards 9,7 --dealer K,9")
    assert refusal(mira, "undo").cause == NO_TAKING_BACK


def test_a_dry_run_of_a_taking_back_tells_no_secret(start):
    answers = []
    for secret in ("countdown add Zzyzx 2 --secret", "note x --secret"):
        campaign = start("daggerheart")
        (mira := campaign.for_players("Mira")).run("spend mira hope")
        campaign.run(secret)
        answers.append(said(mira, "undo", dry_run=True)["changes"])
    assert answers[0] == answers[1] != []


@in_every_game
def test_a_player_who_cannot_take_back_asks_the_gm(start, game):
    campaign = start(game)
    mira = campaign.for_players("Mira")
    mira.run(ROLLS[game].format("mira"))
    assert mira.run("dispute 4 a slip").entry.pointers.disputed == (4,)
    assert campaign.strike(4).entry.pointers.disputed == ()


# An answer for the group


@pytest.mark.parametrize("as_json", ["", " --json"])
@pytest.mark.parametrize(
    "line",
    [
        "roll mira 9,4 --vs ogre",
        "damage ogre 20",
        "mark ogre stress 2",
        "foe add Rat --hp 771 --difficulty 771 --note Zzyzx",
        "note Zzyzx --secret",
        "dice 1d2+770 --secret",
        "countdown tick zzyzx",
        "countdown add Zzyzx2 771 --secret",
        "undo",
        "strike 6",
        'correct 5 "foe add Ogre --hp 771"',
        "session start",
        "session end",
    ],
)
def test_an_answer_for_the_players_is_safe_to_paste(table, line, as_json):
    table.given(
        "foe add Ogre --hp 771 --stress 771 --thresholds 771/772 --difficulty 771",
        "countdown add Zzyzx 772 --kind standard --secret",
    )
    printed = table.when(f"{line} --players{as_json}")
    assert ("#7" in printed or '"entry": 7' in printed, table["entry"]) == (True, 7)
    shown = table.json("audit 7 --players")
    for own in filter(None, (shown.get("hash"), shown.get("time"))):
        printed = printed.replace(own, "")
    assert not [word for word in ("Zzyzx", "771", "772") if word in printed]


@in_every_game
def test_a_refusal_for_the_players_is_safe_to_paste(start, game):
    start(game, "countdown add Zzyzx 3 --secret", "countdown pause zzyzx")
    table = Driver("0.ledger")
    for line in ("countdown tick zz", "countdown tick flood", "strike 4"):
        assert "Zzyzx" in table.refused(line)
        assert "Zzyzx" not in table.refused(f"{line} --players")
    assert "99" in table.refused(f"{COSTS[game].format('mira')} 99 --players")
    assert "not for the players" in table.refused("note x --players --dry-run")


def test_a_slip_in_a_reveal_for_the_players_lists_no_secret_countdown(table):
    table.given("countdown add Zzyzx 3 --secret")
    assert "Zzyzx" not in table.refused("reveal flood --players")


@pytest.mark.parametrize(
    "line",
    [
        "roll mira --vs 12 --for Zzyzx",
        "roll mira --vs 12 --for Zzyxz",
        "rest finish --tick Zzyzx",
        "encounter start Zzyzx",
        "encounter remove Zzyzx Bat",
        "use ogre Zzyzx",
        "foe add Zzyzx --in Cave",
        "countdown add Zzyzx2 0 --secret",
        "reveal Zzyzx2",
    ],
)
def test_a_refusal_for_the_players_repeats_no_secret_name(table, line):
    table.given(
        "countdown add Zzyzx 4 --secret",
        OGRE,
        "feature add ogre Zzyzx --fear 9",
        "foe add Mira2 --hp 1 --count 100 --in Zzyzx",
        *["foe add Rat --hp 1 --count 100"] * 4,
        "rest long",
    )
    said = table.refused(f"{line} --players")
    assert "Zzy" not in said
    assert "not possible just now" in said
