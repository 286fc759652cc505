"""A game's rules, reactions, reminders and fixes are collected from its modules."""

import sys
from importlib import import_module
from types import ModuleType
from typing import Annotated

import pytest

from ledger import games, kit
from ledger.dice.sources import Typed
from ledger.kit import Ask, Fix, Owed, Refusal, admits, after, decides, presence, reminds, sessions
from ledger.kit.rulebook import Rulebook
from ledger.mechanics.notes import Note, Noted


class Shout(kit.Command, tag="shout"):
    """Shout a word."""

    usage = kit.Section("play")("shout WORD", "shout hey")
    word: Annotated[kit.Word, Ask("The word.")]


class Shouted(kit.Event, tag="shouted"):
    says = "Someone shouts {word}."
    word: str


class Echoed(kit.Event, tag="echoed"):
    says = "{place} echoes {word}."
    place: str
    word: str


@decides(Shout)
def shout(turn, command):
    yield Shouted(command.word)
    yield Noted("The shout ends.")


def echo_from(place):
    @after(Shouted)
    def echo(turn, event):
        yield Echoed(place, event.word)

    return echo


def module(name, *parts):
    holder = ModuleType(name)
    for number, part in enumerate(parts):
        setattr(holder, f"part{number}", part)
    return holder


def game_of(*modules):
    basics = module("basics", Shout, Shouted, Echoed, shout)
    game = kit.Game(name="tiny", title="Tiny", table=kit.Table, modules=[basics, *modules])
    game.check()
    return game


def events_of(game, command, table=None):
    table = table or game.empty
    step, _ = game.decide(table, game.admit(table, command), Typed(()), 2)
    return step.events


def test_every_reaction_gets_the_event_in_the_order_of_the_modules_before_the_rule_goes_on():
    game = game_of(
        module("near", echo_from("wall"), echo_from("well")), module("far", echo_from("hill"))
    )
    assert events_of(game, Shout("hey")) == (
        Shouted("hey"),
        Echoed("wall", "hey"),
        Echoed("well", "hey"),
        Echoed("hill", "hey"),
        Noted("The shout ends."),
    )


def test_a_reactions_own_events_are_reacted_to_before_the_next_reaction_runs():
    @after(Echoed)
    def listen(turn, event):
        yield Noted(f"Heard the {event.place}.")

    game = game_of(module("caves", echo_from("wall"), echo_from("well"), listen))
    assert events_of(game, Shout("hey"))[1:4] == (
        Echoed("wall", "hey"),
        Noted("Heard the wall."),
        Echoed("well", "hey"),
    )


def test_importing_a_reaction_into_another_module_neither_repeats_nor_moves_it():
    wall, hill = echo_from("wall"), echo_from("hill")
    hill.__module__ = "far"
    game = game_of(module("near", hill, wall), module("far", hill, wall))
    assert [event.place for event in events_of(game, Shout("hey"))[1:-1]] == ["wall", "hill"]


def test_one_function_can_react_to_two_events():
    @after(Shouted)
    @after(sessions.SessionStarted)
    def wake(turn, event):
        yield Echoed("cave", kit.tag_of(event))

    game = game_of(module("caves", wake))
    assert Echoed("cave", "shouted") in events_of(game, Shout("hey"))
    assert Echoed("cave", "session-started") in events_of(game, sessions.StartSession())


def test_a_reaction_that_could_never_run_is_refused():
    @after(kit.RollEvent)
    def on_any_roll(turn, event):
        yield from ()

    with pytest.raises(Refusal, match="on_any_roll would never run, because RollEvent is not"):
        game_of(module("rolls", on_any_roll))


def test_two_rules_for_one_command_are_refused_by_name():
    @decides(Shout)
    def whisper(turn, command):
        yield Shouted(command.word.lower())

    with pytest.raises(Refusal, match=r"Shout has two rules, \S+\.shout and \S+\.whisper"):
        game_of(module("quiet", whisper))


@pytest.mark.parametrize("shared_comes_last", [False, True])
def test_a_games_rule_replaces_a_shared_rule_wherever_it_is_listed(shared_comes_last):
    @decides(presence.Retire)
    def farewell(turn, command):
        yield Shouted(command.who)

    own = module("own", farewell)
    game = game_of(own, presence) if shared_comes_last else game_of(presence, own)
    table = game.empty.joined_by(presence.PartyMember("Wren", 2))
    assert events_of(game, presence.Retire("wren"), table) == (Shouted("Wren"),)


def test_two_rules_that_both_replace_a_shared_rule_are_refused():
    def replacement():
        return decides(Note)(lambda turn, command: iter(()))

    with pytest.raises(Refusal, match="Note has two rules"):
        game_of(module("own", replacement(), replacement()))


def test_two_classes_with_one_tag_are_refused():
    class Yelled(kit.Event, tag="shouted"):
        says = "Someone yells."

    with pytest.raises(Refusal, match="Shouted and Yelled both have the tag shouted"):
        game_of(module("loud", Yelled))


def test_a_games_command_replaces_a_shared_command_wherever_it_is_listed():
    class Away(presence.Away, tag="away"):
        """Wander off."""

        usage = presence.Away.usage

    own = module("own", Away, decides(Away)(lambda turn, command: iter(())))
    assert game_of(own, presence).commands["away"] is Away
    assert game_of(presence, own).commands["away"] is Away


@pytest.mark.parametrize("word", ["fire", "flood"])
def test_every_check_of_a_command_runs(word):
    def forbid(forbidden):
        @admits(Shout)
        def check(table, command, typed):
            if command.word == forbidden:
                raise Refusal(f"nobody shouts {forbidden}.")

        return check

    game = game_of(module("manners", forbid("fire"), forbid("flood")))
    with pytest.raises(Refusal, match=f"nobody shouts {word}"):
        events_of(game, Shout(word))


def test_the_reminders_of_all_modules_are_given_in_order_without_repeats():
    def saying(*texts):
        return reminds(lambda outcome: [Owed(text, ()) for text in texts])

    game = game_of(module("one", saying("Eat", "Sleep")), module("two", saying("Sleep", "Wake")))
    assert [reminder.text for reminder in game.reminders(None)] == ["Eat", "Sleep", "Wake"]


def test_the_revision_is_that_of_the_latest_of_the_games_own_fixes():
    fixes = [Fix(revision, "made up", lambda table, step: False) for revision in (4, 2)]
    assert game_of().revision == 1
    assert game_of(module("fixed", *fixes)).revision == 4


@pytest.mark.parametrize(("name", "package"), games.GAMES.items())
def test_no_rule_or_fix_of_a_built_in_game_is_in_a_module_that_it_does_not_list(name, package):
    game = games.load(name)
    game.check()
    loaded = [sys.modules[path] for path in sorted(sys.modules) if path.startswith(f"{package}.")]
    complete = Rulebook([*game.modules, *map(import_module, game.on_demand), *loaded])
    for kind in ("reactions", "confirmations", "closing_rules", "reminders", "fixes"):
        assert getattr(complete, kind) == getattr(game.rulebook, kind)
    assert complete.checks.items() <= game.rulebook.checks.items()
    assert complete.conflicts == []


def game_with_on_demand(monkeypatch, **modules):
    for name, parts in modules.items():
        monkeypatch.setitem(sys.modules, name, module(name, *parts))
    basics = module("basics", Shout, Shouted, Echoed)
    return kit.Game(
        name="tiny", title="Tiny", table=kit.Table, modules=[basics], on_demand=list(modules)
    )


def test_modules_on_demand_are_loaded_only_as_far_as_a_commands_rule(monkeypatch):
    fix = Fix(1, "made up", lambda table, step: False)
    game = game_with_on_demand(monkeypatch, first=[shout], second=[fix])
    assert Shout not in game.rulebook.rules
    assert events_of(game, Shout("hey"))[0] == Shouted("hey")
    assert game.rulebook.fixes == []
    assert game.fixes == [fix]


@pytest.mark.parametrize(
    ("part", "fault"),
    [
        (echo_from("A cave"), "late has more than rules"),
        (Fix(2, "made up", lambda table, step: False), "late has the latest fix"),
        (admits(Shout)(lambda table, command, typed: None), "late checks Shout"),
    ],
)
def test_a_module_on_demand_may_hold_nothing_that_would_be_missed(monkeypatch, part, fault):
    with pytest.raises(Refusal, match=fault):
        game_with_on_demand(monkeypatch, early=[shout], late=[part]).check()
