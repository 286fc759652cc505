"""The page that creates a campaign, which is served when the folder has none."""

import asyncio
import hmac
from collections.abc import Callable
from urllib.parse import parse_qs

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response
from starlette.routing import Route

from ledger import games
from ledger.core.refusals import Refusal
from ledger.web import templating
from ledger.web.responses import NO_LINK, static_file

# Creates a campaign, given its name and its game, and returns the token of its GM's link.
CreateCampaign = Callable[[str, str], str]


def first_page_app(token: str, create: CreateCampaign, on_created: Callable[[], None]) -> Starlette:
    """Return the app that shows the form, creates the campaign and redirects to the GM's link."""
    game_titles = {name: games.load(name).title for name in games.GAMES}
    # A form that is sent twice must create only one campaign.
    creation_lock = asyncio.Lock()
    gm_token = ""

    def require_token(request: Request) -> None:
        given = request.path_params["token"].encode(errors="replace")
        if not hmac.compare_digest(given, token.encode()):
            raise HTTPException(404, NO_LINK)

    def form_response(name: str = "", game: str = games.DEFAULT, error: str = "") -> Response:
        html = templating.render(
            "first_page.html", game_titles=game_titles, name=name, chosen_game=game, error=error
        )
        return HTMLResponse(html, 409 if error else 200)

    async def show_or_submit_form(request: Request) -> Response:
        nonlocal gm_token
        require_token(request)
        if request.method != "POST":
            return form_response()
        body = await request.body()
        form = parse_qs(body.decode(errors="replace"))
        name = form.get("name", [""])[0]
        game = form.get("game", [""])[0]
        async with creation_lock:
            try:
                if not gm_token:
                    gm_token = await asyncio.to_thread(create, name, game)
                on_created()
            except Refusal as refusal:
                return form_response(name, game, templating.sentence(refusal.cause))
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
