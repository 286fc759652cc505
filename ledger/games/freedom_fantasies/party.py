"""Defines `Party`, a typed summary of the current state of a Freedom Fantasies game."""

from typing import Self

from ledger import kit
from ledger.games.freedom_fantasies.commands import FinishRest
from ledger.games.freedom_fantasies.rules.long_rest import long_rest_choices
from ledger.games.freedom_fantasies.state import Character, RestChoice, RestLength, Table
from ledger.kit import Facts, cached_by_identity, counted, listed, parties

CHOICE_HEADINGS: dict[RestChoice | None, str] = {
    "take": "Taking the benefit",
    "camp": "Camping",
    "lodge": "Lodging",
    "without": "Going without",
    "pass": "Passing",
    None: "Yet to say",
}


class CharacterFacts(Facts):
    not_in_json = ("name", "joined", "player", "present", "alerts")

    name: str
    joined: int  # the entry that added them
    player: str
    state: str
    away: bool
    present: bool
    alerts: tuple[str, ...]  # their state unless it is "active", and "away" if they are
    damage: int
    stress: int
    momentum: int
    short_rest_ready: bool  # they have not had a short rest's benefit since their long rest
    rest_choice: RestChoice | None  # what their player has chosen for the rest that is under way
    stamina: parties.Resource
    mana: parties.Resource
    will: parties.Resource
    favors: parties.Resource
    hp: int
    abilities: dict[str, int]


class RestFacts(Facts):
    length: RestLength


class Party(kit.Party):
    """The characters, the party's Supplies, the GM's Tension, and any rest that is under way."""

    supplies: int
    tension: int
    rest: RestFacts | None
    characters: dict[str, CharacterFacts]

    @classmethod
    def of(cls, table: Table) -> Self:
        return cls(
            supplies=table.supplies,
            tension=table.tension,
            rest=RestFacts(table.rest) if table.rest else None,
            rests=parties.Rests(_describe_rest(table) if table.rest else None),
            characters={
                name: _character_facts(member) for name, member in table.characters.items()
            },
        )


@cached_by_identity(size=128)
def _character_facts(character: Character) -> CharacterFacts:
    def resource(name: str) -> parties.Resource:
        return parties.Resource(character.remaining(name), character.limit(name))

    return CharacterFacts(
        name=character.name,
        joined=character.joined,
        player=character.player,
        state=character.state,
        away=character.away,
        present=character.present,
        alerts=character.alerts,
        damage=character.damage,
        stress=character.stress,
        momentum=character.momentum,
        short_rest_ready=character.short_rest_ready,
        rest_choice=character.choice,
        stamina=resource("stamina"),
        mana=resource("mana"),
        will=resource("will"),
        favors=resource("favors"),
        hp=character.sheet.hp,
        abilities=character.sheet.abilities,
    )


def _describe_rest(table: Table) -> parties.Resting:
    """Describe the rest that is under way by what each character has chosen."""
    sentences = []
    choices: dict[str, RestChoice | None]
    if table.rest == "long":
        choices = dict(long_rest_choices(table, FinishRest()))
        cost = counted(list(choices.values()).count("camp"), "Supply", "Supplies")
        sentences.append(f"It will take {cost}, unless at an inn.")
    else:
        choices = {member.name: member.choice for member in table.party if member.would_benefit}
        if not choices:
            sentences.append("Nobody could gain from it.")
    for choice, heading in CHOICE_HEADINGS.items():
        names = [who for who in choices if choices[who] == choice]
        if names:
            sentences.append(f"{heading}: {listed(names)}.")
    return parties.Resting(f"{table.rest} rest", remark=" ".join(sentences))
