"""`advance` with no advancement: lists what a character can take, and what else is unchosen."""

from collections.abc import Iterator, Sequence
from typing import Annotated, Any

from ledger.games.daggerheart import advancement
from ledger.games.daggerheart.build import Advancement
from ledger.games.daggerheart.character import Character
from ledger.games.daggerheart.commands.advancement import LEVELLING
from ledger.games.daggerheart.descriptions import ADVANCEMENT_NAMES
from ledger.games.daggerheart.state import Table
from ledger.games.daggerheart.unchosen import unchosen
from ledger.kit import PLAYERS, Ask, CampaignView, Query, Value, listed, match, quoted, report


class OpenChoice(Value, omit_defaults=False):
    name: str  # as it is typed after the character's name
    gives: str
    slots: dict[int, int] = {}  # by tier, how many times it can still be taken
    choices: tuple[str, ...] = ()


class OpenAdvancements(Value, omit_defaults=False):
    level: int
    left: dict[int, int]  # by level, the advancements that are still to take
    open: tuple[OpenChoice, ...]
    unchosen: tuple[str, ...]


class ListAdvancements(Query, tag="advance"):
    """List the advancements that a character can take now, and all else that is still to choose."""

    usage = LEVELLING("advance [NAME]", "advance", "advance mira", by=PLAYERS)
    who: Annotated[
        str | None,
        Ask("Only this character's.", shape="NAME", label="character", names="character"),
    ] = None

    def read(self, campaign: CampaignView) -> dict[str, OpenAdvancements]:
        table: Table = campaign.state()
        living = [name for name, character in table.characters.items() if character.living]
        asked = [match(self.who, living, "character")] if self.who else living
        return {name: _open_for(table, table.characters[name]) for name in asked}

    def report(self, data: dict[str, OpenAdvancements]) -> Iterator[report.Block]:
        for name, sheet in data.items():
            yield report.Heading(f"{name}, level {sheet.level}")
            still = f"Still to choose: {listed(sheet.unchosen)}."
            yield report.Line(still if sheet.unchosen else "Nothing is left to choose.", indent=1)
            if sheet.open:
                yield report.Rows(tuple(map(_row, sheet.open)), indent=1)
                example = f"For example: advance {quoted(name)} {_example(sheet.open[0])}"
                yield report.Line(example, "quiet", indent=1)
        if not data:
            yield report.Line("There are no characters yet.")

    def as_json(self, data: dict[str, OpenAdvancements]) -> dict[str, Any]:
        return {"characters": data}


def _open_for(table: Table, character: Character) -> OpenAdvancements:
    choices = []
    for kind, openings in advancement.open_kinds(character).items():
        tiers = sorted({opening.tier for opening in openings})
        slots = {tier: advancement.slots_left(character.build, kind, tier) for tier in tiers}
        choices.append(
            OpenChoice(kind, _gives(character, openings), slots, choices_of(character, kind))
        )
    for name, companion in table.companions_of(character.name).items():
        if advancement.companion_options_left(character, companion):
            options = tuple(advancement.open_companion_options(companion))
            choices.append(OpenChoice("companion", f"An option for {name}", choices=options))
    return OpenAdvancements(
        level=character.sheet.level,
        left=advancement.left_by_level(character),
        open=tuple(choices),
        unchosen=tuple(unchosen(character, table.companions)),
    )


def choices_of(character: Character, kind: str) -> tuple[str, ...]:
    """Return what can be picked for an advancement, as far as the sheet alone says."""
    if kind == "traits":
        return tuple(advancement.unmarked_traits(character))
    if kind == "subclass":
        return tuple(advancement.upgradable_subclasses(character.build))
    return tuple(character.sheet.experiences) if kind == "experiences" else ()


def _gives(character: Character, openings: Sequence[Advancement]) -> str:
    kind = openings[0].kind
    text = ADVANCEMENT_NAMES[kind]
    if kind == "card":
        top = max(min(each.level, advancement.TOP_CARD_LEVEL[each.tier]) for each in openings)
        text += f" up to level {top}"
        if domains := advancement.domains_of(character.build):
            text += f", of {listed(domains, 'or')}"
    if kind in advancement.TAKES_A_WHOLE_LEVEL:
        text += ", for both of a level's advancements"
    return text[:1].upper() + text[1:]


def _row(choice: OpenChoice) -> report.Row:
    text = choice.gives
    if choice.choices:
        text += f": {', '.join(choice.choices)}"
    if choice.slots:
        slots = ", ".join(f"{count} in tier {tier}" for tier, count in choice.slots.items())
        text += f" (left: {slots})"
    return report.Row(choice.name, (text,))


def _example(choice: OpenChoice) -> str:
    count = 2 if choice.name in ("traits", "experiences") else 1
    words = {"card": "CARD", "multiclass": "CLASS SUBCLASS DOMAIN"}.get(choice.name, "")
    picked = quoted(",".join(choice.choices[:count])) if choice.choices else words
    return f"{choice.name} {picked}".strip()
