"""Goes through a walkthrough as a player would, but with no browser."""

import html
import re
from urllib.parse import parse_qsl

from ledger.kit.walkthroughs import Walk
from ledger.web import links, walkthrough_page, walkthroughs
from ledger.web.walkthrough_address import Address

# With the sample library, these make a whole first-level character.
FERN = {
    "class.1": ["Ferryman"],
    "subclass.1": ["Pilot"],
    "ancestry.1": ["Otterkin"],
    "community.1": ["Stiltborn"],
    "traits.1": ["suggested"],
    "name.1": ["Fern"],
    "experiences.1": ["Sailor", "Cook"],
    "primary-weapon.1": ["Heron Bow"],
    "armor.1": ["Oilskin Coat"],
    "cards.1": ["Sea Legs", "Slack Water"],
}


def walked(campaign, key, who, answers):
    """Return the walk as far as these answers take it, and its summary if it has got to the end."""
    walk = Walk(campaign, answers)
    return walk, walk.run(_script(campaign, key, who))


def _script(campaign, key, who):
    offered = walkthroughs.offered(campaign.game, campaign.state(), who)
    return next(each.script for each in offered if each.key == key)


def seat_of(campaign, name):
    return next(seat for seat in links.seats(campaign).values() if name in (seat.name, seat.key))


def address_of(href):
    return Address.read(parse_qsl(html.unescape(href).partition("?")[2], keep_blank_values=True))


def last_button(page):
    """Return where the button on a summary's page sends its form."""
    return html.unescape(re.search(r'method="post" action="([^"]*)"', page)[1])


def agreed(campaign, seat, key, answers, who=None):
    """Return the address that the summary for these answers would send."""
    of = seat_of(campaign, who).key if who else ""
    start = address_of(f"?to={key}&of={of}")._replace(answers=answers)
    return address_of(last_button(walkthrough_page.show(campaign, seat, start)))


def finish(campaign, seat, key, answers, who=None):
    address = agreed(campaign, seat, key, answers, who)
    assert walkthrough_page.finish(campaign, seat, address) == walkthrough_page.Go("./")


def random_answers(campaign, key, who, random, later=0.0):
    """Return legal answers to every step. Each is left for later, if it can be, at this rate."""
    answers = {}

    class Guessing(Walk):
        def ask(self, step):
            answers[self.key_for(step)] = guess(step)
            return super().ask(step)

    def guess(step):
        if step.can_wait and random.random() < later:
            return []
        if step.choices:
            values = [choice.value for choice in step.choices]
            return random.sample(values, random.choice(step.picks))
        return [
            random.choice(box.options or [f"word {random.getrandbits(40)}"]) for box in step.boxes
        ]

    walk = Guessing(campaign, answers)
    assert walk.run(_script(campaign, key, who)), (walk.refusal, walk.asked[-1])
    return answers
