"""How the sentences of a step's events are combined, in any game."""

from ledger.core.entry import Part, Step
from ledger.core.event_hooks import HasPlural, Retelling, SecretDetail
from ledger.core.vocabulary import Command, Event
from projections.narration import events_to_tell, merged_sentences


class Slipped(Event):
    says = "{who} slips {feet} feet."
    who: str
    feet: int


class Climbed(HasPlural):
    says = "{who} climbs {feet} feet."
    says_of_several = "{who} each climb {feet} feet."
    who: str
    feet: int


class Pushed(SecretDetail):
    says = "{who} was pushed."
    who: str

    def combined_with(self, public):
        if isinstance(public, Slipped) and public.who == self.who:
            return Retelling(f"{self.who} is pushed {public.feet} feet.")
        return None


def sentences(public, secret=()):
    hidden = Part(2, events=tuple(secret)) if secret else None
    return merged_sentences(events_to_tell(Step(2, Command(), events=tuple(public), hidden=hidden)))


def test_the_same_event_for_several_is_told_once_in_its_plural():
    events = [Climbed("Ana", 5), Climbed("Bo", 9), Climbed("Cy", 5), Climbed("Di", 5)]
    assert sentences(events) == ["Ana, Cy and Di each climb 5 feet.", "Bo climbs 9 feet."]


def test_an_event_with_no_plural_keeps_its_own_sentence_whole():
    events = [Slipped("Ana", 5), Slipped("Bo", 5), Slipped("Cy", 5)]
    assert sentences(events) == ["Ana slips 5 feet. The same goes for Bo and Cy."]


def test_what_happens_twice_to_one_character_is_told_twice():
    assert sentences([Climbed("Ana", 5), Climbed("Ana", 5)]) == ["Ana climbs 5 feet."] * 2


def test_a_secret_detail_takes_the_place_of_its_own_public_event():
    public = [Slipped("Ana", 5), Slipped("Bo", 9), Climbed("Cy", 1)]
    assert sentences(public, [Pushed("Bo")]) == [
        "Ana slips 5 feet.",
        "Bo is pushed 9 feet.",
        "Cy climbs 1 feet.",
    ]


def test_each_public_event_takes_at_most_one_detail():
    public = [Slipped("Ana", 5), Slipped("Ana", 9)]
    assert sentences(public, [Pushed("Ana")] * 3) == [
        "Ana is pushed 5 feet.",
        "Ana is pushed 9 feet.",
        "Ana was pushed.",
    ]
