"""Draws the things that people look up in play as embeds: the table, a sheet and a card."""

from collections.abc import Iterable, Iterator
from typing import Any

from msgspec.structs import replace

from ledger.bot import embeds
from ledger.bot.actions import short_id
from ledger.bot.markup import safe_text
from ledger.bot.pending import offers_in
from ledger.bot.render import DISCORD
from ledger.bot.reply import Reply
from ledger.campaign import Campaign
from ledger.core.refusals import Refusal
from ledger.core.text import listed
from ledger.kit.report import Block, Heading
from ledger.mechanics.library import BULLET, Listing
from ledger.mechanics.names import same_as
from ledger.mechanics.panel import Card
from ledger.queries.library import ShowListing
from ledger.queries.status import TableStatus
from projections.library import listings

WORKINGS = "Where the numbers come from"
TOO_LONG = "-# The rest is too long for Discord."
MOST_NAMED = 8


def status(view: Campaign, query: TableStatus) -> Reply:
    """Return the table or a sheet. A sheet's long texts are in a list to pick from."""
    now = query.read(view)
    texts = None
    if query.name is not None:
        card = now.panel.party[0]
        names = {short_id(name): name for name, _ in _texts_of(view, card)}
        texts = (short_id(card.key), names) if names and query.at is None else None
        now = replace(
            now, texts=(), panel=replace(now.panel, party=(replace(card, workings=tuple),))
        )
    heading, *blocks = query.report(now)
    assert isinstance(heading, Heading)
    return _in_an_embed(heading.text, blocks)._replace(texts=texts)


def text_of_a_sheet(view: Campaign, card_id: str, text_id: str) -> Reply:
    """Return the text that was picked from the list under a sheet."""
    panel = offers_in(view).panel
    for card in (*panel.party, *panel.foes):
        for name, lines in _texts_of(view, card) if short_id(card.key) == card_id else ():
            if short_id(name) == text_id:
                return Reply(embed=embeds.of_lines(name, lines, TOO_LONG))
    raise Refusal("that is no longer on the sheet.", "/status shows it as it is now.")


def listing(view: Campaign, query: ShowListing) -> Reply:
    """Return a thing from the library or, failing that, one of its features or its words."""
    try:
        return _in_an_embed("", query.report(query.read(view)))
    except Refusal:
        matches = listings(view, find=query.name, kind=query.kind)
        if feature := _feature(query.name, matches):
            return feature
        if len(matches) != 1:
            raise
        return _in_an_embed("", query.report((view.game, matches[0])))


def _feature(typed: str, matches: Iterable[Listing[Any]]) -> Reply | None:
    """Return each wording of the feature with this name, and the things that have it."""
    owners: dict[str, list[str]] = {}
    title = ""
    for each in matches:
        if name := same_as(typed, each.texts):
            title = name
            owners.setdefault(each.texts[name], []).append(each.name)
    lines = []
    for text, names in owners.items():
        lines += [*_points(text), safe_text(listed(names[:MOST_NAMED]), small=True)]
    return Reply(embed=embeds.of_lines(title, lines, TOO_LONG)) if lines else None


def _texts_of(view: Campaign, card: Card) -> Iterator[tuple[str, list[str]]]:
    if workings := card.workings():
        yield WORKINGS, [safe_text(working, label) for label, working in workings]
    for name, text in view.library().texts(card.listings):
        yield name, _points(text)


def _points(text: str) -> list[str]:
    opening, *points = text.split(BULLET)
    return [safe_text(opening), *(safe_text(f"• {point}") for point in points)]


def _in_an_embed(title: str, blocks: Iterable[Block]) -> Reply:
    return Reply(embed=embeds.of_lines(title, DISCORD.lines(blocks), TOO_LONG))
