"""Draws a result card as an embed, and keeps embeds within Discord's limits."""

from collections.abc import Iterable, Iterator

from discord import Embed

from ledger.bot.markup import safe_text, split_into_messages, utf16_length
from ledger.core.vocabulary import Score
from ledger.reports.changes import in_words
from projections.answer import Answer
from projections.result_card import ResultCard

# These limits are Discord's. The last two are for all of one message's embeds.
LONGEST_NAME, LONGEST_VALUE, LONGEST_DESCRIPTION, MOST_FIELDS = 256, 1024, 4096, 25
MOST_EMBEDS, MOST_CHARACTERS = 10, 6000

COLOURS = {"": 0x99AAB5, "green": 0x2E9E5B, "gold": 0xE0A81C, "purple": 0x8A4FD3, "red": 0xD83C3E}


def result(card: ResultCard, answer: Answer, small_print: list[str]) -> Embed | None:
    """Return the embed for a roll or some damage, or None if it has no score or is too long."""
    if not card.scores:
        return None
    colour = next((score.colour for score in card.scores if score.colour), "")
    embed = Embed(colour=COLOURS[colour])
    first, *others = card.scores
    # A cost and a gain can cancel out, and then the changes alone would show neither.
    # After a correction, the effects are the whole step's, and not what the correction changed.
    if not (small_print or card.heading) and len(card.effects) > len(answer.changes):
        small_print = [safe_text(" ".join(card.effects), small=True)]
    rest = [*_what_followed(card, answer), *small_print]
    if others:
        embed.description = safe_text(card.heading) or None
        for score in card.scores:
            embed.add_field(name=safe_text(score.title), value=_figures(score), inline=False)
        if rest:
            embed.add_field(name="Then", value="\n".join(rest), inline=False)
    else:
        embed.title = safe_text(first.title)
        lines = [safe_text(card.heading), _figures(first, large=True), *rest]
        embed.description = "\n".join(filter(None, lines))
    embed.set_footer(text=" · ".join((f"#{card.entry}", *card.flags)))
    return embed if fit([embed]) else None


def _figures(score: Score, *, large: bool = False) -> str:
    """Return a score's total and outcome in bold, above its sum in small print."""
    total = "" if score.total is None else str(score.total)
    headline = safe_text("", " · ".join(filter(None, (total, score.outcome))))
    if large and headline:
        headline = f"## {headline}"
    working = safe_text(score.working, small=True) if score.working else ""
    return "\n".join(filter(None, (headline, working))) or "—"


def _what_followed(card: ResultCard, answer: Answer) -> Iterator[str]:
    yield from map(safe_text, card.lines)
    yield from map(safe_text, in_words(answer.changes))
    if card.note:
        yield safe_text(f"Note: {card.note}")


def of_lines(title: str, lines: Iterable[str], overflow: str) -> Embed:
    """Return an embed with as many lines of Markdown as fit, and then `overflow` if any did not."""
    room = LONGEST_DESCRIPTION - len(overflow) - 1
    text, *more = list(split_into_messages(lines, room)) or [""]
    heading = safe_text(title[: LONGEST_NAME // 2])
    return Embed(title=heading, description=f"{text}\n{overflow}" if more else text)


def fit(embeds: list[Embed]) -> bool:
    """Return whether one message can hold these embeds."""
    parts = [part for embed in embeds for part in _parts(embed)]
    return (
        len(embeds) <= MOST_EMBEDS
        and all(len(embed.fields) <= MOST_FIELDS for embed in embeds)
        and all(utf16_length(text) <= longest for text, longest in parts)
        and sum(utf16_length(text) for text, _ in parts) <= MOST_CHARACTERS
    )


def as_lines(embed: Embed) -> Iterator[str]:
    """Yield an embed as Markdown, for a channel in which the bot may not send embeds."""
    if heading := " ".join(filter(None, (safe_text(embed.footer.text or ""), embed.title))):
        yield f"**{heading}**"
    if embed.description:
        yield embed.description
    for field in embed.fields:
        yield f"{field.name}: {field.value}"


def _parts(embed: Embed) -> Iterator[tuple[str, int]]:
    """Yield each text of an embed with the most characters that it may have."""
    yield embed.title or "", LONGEST_NAME
    yield embed.description or "", LONGEST_DESCRIPTION
    yield embed.footer.text or "", LONGEST_VALUE
    for field in embed.fields:
        yield field.name or "", LONGEST_NAME
        yield field.value or "", LONGEST_VALUE
