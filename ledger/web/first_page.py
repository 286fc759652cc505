"""The page that creates a campaign, which is served when the folder has none."""

import asyncio
import hmac
from collections.abc import Callable
from typing import NamedTuple, Self
from urllib.parse import parse_qsl

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response
from starlette.routing import Route

from ledger import games
from ledger.core.refusals import Refusal
from ledger.kit.setups import setups_of
from ledger.web import templating
from ledger.web.responses import NO_LINK, static_file

# Creates a campaign from a `NewCampaign`'s fields, and returns the token of its GM's link.
CreateCampaign = Callable[[str, str, str], str]


class NewCampaign(NamedTuple):
    """The answers to the form in `templates/new_campaign_macros.html`."""

    name: str = ""
    game: str = games.DEFAULT
    setup: str = ""

    @classmethod
    async def posted(cls, request: Request) -> Self:
        fields = await posted_fields(request)
        game, _, setup = fields.get("game", "").partition("/")
        return cls(fields.get("name", ""), game, setup)


def choices() -> dict[str, dict[str, str]]:
    """Return heading -> (game, or game/set-up -> its title), for what a new campaign can play."""
    with_rules: dict[str, str] = {}
    with_setups: dict[str, str] = {}
    for game in map(games.load, games.GAMES):
        if setups := setups_of(game):
            with_setups |= {f"{game.name}/{name}": each.title for name, each in setups.items()}
            with_setups[game.name] = "Start with nothing"
        else:
            with_rules[game.name] = game.title
    return {"The game": with_rules, "Or any other game, with no rules built in": with_setups}


async def posted_fields(request: Request) -> dict[str, str]:
    return dict(parse_qsl((await request.body()).decode(errors="replace")))


def first_page_app(token: str, create: CreateCampaign, on_created: Callable[[], None]) -> Starlette:
    """Return the app that shows the form, creates the campaign and redirects to the GM's link."""
    # A form that is sent twice must create only one campaign.
    creation_lock = asyncio.Lock()
    gm_token = ""

    def require_token(request: Request) -> None:
        given = request.path_params["token"].encode(errors="replace")
        if not hmac.compare_digest(given, token.encode()):
            raise HTTPException(404, NO_LINK)

    def form_response(new: NewCampaign, error: str = "") -> Response:
        html = templating.render("first_page.html", choices=choices(), new=new, error=error)
        return HTMLResponse(html, 409 if error else 200)

    async def show_or_submit_form(request: Request) -> Response:
        nonlocal gm_token
        require_token(request)
        if request.method != "POST":
            return form_response(NewCampaign())
        new = await NewCampaign.posted(request)
        async with creation_lock:
            try:
                if not gm_token:
                    gm_token = await asyncio.to_thread(create, *new)
                on_created()
            except Refusal as refusal:
                return form_response(new, templating.sentence(refusal.cause))
        return RedirectResponse(f"../{gm_token}/", 303)

    async def static(request: Request) -> Response:
        require_token(request)
        return static_file(request.path_params["name"])

    return Starlette(
        routes=[
            Route("/t/{token}/", show_or_submit_form, methods=["GET", "POST"]),
            Route("/t/{token}/static/{name}", static),
        ]
    )
