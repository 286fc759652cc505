"""Says what a form would do as it is filled in now, and which dice it would take."""

from typing import Any

from msgspec import Struct

from ledger.campaign import Campaign
from ledger.core.refusals import BadUsage, Fault, Refusal
from ledger.dice.sources import CARD, FATE
from ledger.kit.forms import FormValues, from_form
from ledger.web import forms, responses, templating
from ledger.web.links import Seat
from projections.rehearsal import Rehearsal, rehearse


class Request(Struct):
    action: str
    values: FormValues = {}


def preview(view: Campaign, seat: Seat, request: Request) -> dict[str, Any]:
    """Return the preview's `html`, and the role and the faces of each die for the pad."""
    verb = forms.command_for(view.game, request.action)
    values = {name: texts for name, texts in request.values.items() if name != "replaces"}
    result = Rehearsal()
    problem = ""
    is_complete = False
    try:
        parsed = from_form(verb, values, view.game.catalogue, view, seat.character)
        result = rehearse(view, parsed.command, parsed.dice or (), seat.character)
        is_complete = result != Rehearsal()
    except Fault:
        raise
    except BadUsage:
        pass  # The form is only half filled in.
    except Refusal as refusal:
        problem = responses.refusal_message(refusal, seat)
    dice = [die for die in result.dice if die.role != CARD]
    return {
        "html": templating.render("form_preview.html", result=result, problem=problem),
        "rolls_nothing": is_complete and not dice,
        "dice": [{"role": die.role, "sides": die.sides, "fate": die.role == FATE} for die in dice],
    }
