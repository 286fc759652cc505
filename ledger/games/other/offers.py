"""Lists the buttons on a player's page and on the GM's."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from ledger import kit
from ledger.games.other import rolls, setup, sheets, things, tracks
from ledger.games.other.state import Table
from ledger.kit import Offer, Suggest, panels

FOR = ("holders",)
FOR_CHARACTERS: dict[str, Any] = {"filled": {"holders": "characters"}, "required": FOR}


def _asking(command: Any, fields: str, /, **given: Any) -> Suggest:
    return Suggest(command, **given, **dict.fromkeys(fields.split(), ...))


def for_character(table: Table, who: str) -> Iterator[Offer]:
    character, offer = table.characters[who], panels.offering(who)
    if not character.present:
        yield from panels.due(kit.presence.offers(character))
        return
    yield from _for_anyone(table, who)
    if theirs := list(table.kept(setup.Track, "adversaries")):
        # The ledger refuses these from a player, and offers to ask the GM.
        for foe in table.groups()["foes"]:
            for label, command in (("Gain", tracks.Gain), ("Lose", tracks.Lose)):
                change = Suggest(command, who=foe, track=theirs, amount=...)
                yield Offer("Ask the GM", label, change, card=foe)
    own = [offer("Things", "Take something", things.AddItem, item=...)]
    own += (offer("Things", f"Drop {n}", things.DropItem, item=n) for n in character.equipment)
    story = partial(offer, "The story")
    own += (*_setup(table, who), story("Rename", sheets.Set, name=...))
    own += (story("Retire", kit.presence.Retire), story("Die", sheets.Die))
    yield from (each.at("list", tab="Sheet", asks=each.group != "Things") for each in own)


def _for_anyone(table: Table, who: str) -> Iterator[Offer]:
    roll = partial(Offer, "Roll", place="roll", more=("secret",))
    for name, saved in table.rolls(who).items():
        fields = "mod advantage disadvantage" if saved.bands else "vs mod advantage disadvantage"
        yield roll(name, _asking(rolls.Roll, fields, who=who, what=name), detail=saved.formula)
    yield roll("Roll any dice", _asking(rolls.Roll, "what vs advantage disadvantage", who=who))
    yield from _tracks(table, who)
    offer = partial(panels.offering(who), "Conditions")
    yield offer("Add a condition", things.AddCondition, condition=...).at("list", tab="Sheet")
    for name in table.holder(who).conditions:
        yield offer(f"End {name}", things.RemoveCondition, condition=name).at("roll")
    change = Offer("The sheet", "Change limits and numbers", Suggest(sheets.Set, who=who))
    yield change.at("list", tab="Sheet", current={"values": table.on_the_sheet(who)})


def _tracks(table: Table, who: str) -> Iterator[Offer]:
    for name, gauge in table.gauges(who).items():
        # With no boxes to tap, the buttons ask for an amount.
        has_boxes = gauge.limit is not None and gauge.limit <= panels.MOST_BOXES_TO_TAP
        fields = {"who": who or None, "track": name, "amount": None if has_boxes else ...}
        gain = Offer("Tracks", f"Gain {name}", Suggest(tracks.Gain, **fields))
        lose = Offer("Tracks", f"Lose {name}", Suggest(tracks.Lose, **fields))
        yield from panels.stepping(name, gain, lose)


def for_gm(table: Table) -> Iterator[Offer]:
    tool = partial(Offer, "The scene", place="roll")
    yield tool("Add a character", _asking(sheets.Add, "name values"), more=("player",))
    yield tool("Add adversaries", _asking(sheets.AddFoe, "name count values"))
    yield from _tracks(table, "")
    # Discord lists the GM's buttons from the players' state, where adversaries have no sheets.
    foes = [who for who, foe in table.foes.items() if foe.sheet]
    for who in foes:
        yield from (offer.at(offer.place, card=who) for offer in _for_anyone(table, who))
        yield Offer("The scene", "Remove", Suggest(sheets.RemoveFoe, who=who), card=who)
    anyone = [*table.groups()["party"], *foes]
    if held := list(dict.fromkeys(name for who in anyone for name in table.gauges(who))):
        yield tool("Gain", Suggest(tracks.Gain, who=anyone, track=held, amount=...))
        yield tool("Lose", Suggest(tracks.Lose, who=anyone, track=held, amount=...))
    if table.foes:
        yield tool("End the fight", Suggest(sheets.RemoveFoe))
    yield from kit.rests.offers(table, list(table.kept(setup.Rests)))
    yield from (offer.at("list", tab="Set-up") for offer in _shared_setup(table))


def _shared_setup(table: Table) -> Iterator[Offer]:
    add_track = _asking(setup.Track, "name holders max start marked rests state")
    yield Offer("Tracks", "Add a track", add_track, **FOR_CHARACTERS)
    for name, track in table.kept(setup.Track).items():
        current = {field: getattr(track, field) for field in setup.TrackOptions.__struct_fields__}
        current["holders"] = track.holders or "characters"
        change = Suggest(setup.ChangeTrack, track=name)
        yield Offer("Tracks", f"Change {name}", change, current=current, required=FOR)
    yield from _setup(table, None)
    add_numbers = _asking(setup.Numbers, "names holders default")
    yield Offer("More", "Add numbers", add_numbers, **FOR_CHARACTERS)
    yield Offer("More", "Add rests", _asking(setup.Rests, "names"))


def _setup(table: Table, who: str | None) -> Iterator[Offer]:
    """Yield the buttons for one character's own saved rolls or, for None, for the shared ones."""
    offer, parts = partial(Offer, "Saved rolls"), table.parts(who)
    save = _asking(setup.SavedRoll, "name formula bands", who=who)
    yield offer("Save a roll", save) if who else offer("Save a roll", save, **FOR_CHARACTERS)
    for name, saved in parts.items():
        if isinstance(saved, setup.SavedRoll):
            again = Suggest(setup.SavedRoll, name=name, who=who, holders=saved.holders)
            filled = {"formula": saved.formula, "bands": saved.bands}
            yield offer(f"Change {name}", again, filled=filled)
    if parts:
        forget = Suggest(setup.Forget, who=who, part=list(parts), discard=None if who else ...)
        yield Offer("More", "Forget something", forget)
