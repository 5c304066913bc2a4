"""The HTTP API, and the same requests for gradio_client. It keeps nothing between two calls."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Any, Literal

import gradio as gr
from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from agent.music.visit import Visit
from catalog_data import Filters
from catalog_data.filters import MAX_COUNT
from catalog_data.wording import Language
from truetrack import lookups
from truetrack.contrast.arms import ARMS, answer
from truetrack.contrast.auditor import MAX_CHARACTERS
from truetrack.validation import faults
from truetrack.web.app import App
from truetrack.web.errors import Refusal
from truetrack.web.limits import Caller

ASKS_AT_ONCE = 24  # Fewer than Gradio's 40 workers, so that a search always finds one free.

Result = dict[str, Any]


class Body(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid")  # A misplaced limit must not vanish.


class Ask(Body):
    text: str = Field(description="A request for music, in Chinese or English.")
    arm: Literal[*ARMS] = "sealed"  # type: ignore[valid-type]
    filters: Filters = Field(default=Filters(), description="To follow up: the last answer's.")
    shown: list[str] = Field(
        default=[], max_length=MAX_COUNT, description="To follow up: the ids of its tracks."
    )


class Search(Body):
    filters: Filters
    language: Language = "en"


class Check(Body):
    text: str = Field(max_length=MAX_CHARACTERS, description="An answer that names songs.")
    filters: Filters = Field(default=Filters(), description="The limits that it should meet.")


async def _ask(app: App, caller: Caller, body: Ask) -> Result:
    app.limits.spend(caller, "answer" if ARMS[body.arm].has_model else "lookup")
    shown = await asyncio.to_thread(app.catalog.get, body.shown)
    offered = {track.id: track for track in shown}
    visit = Visit(app.catalog, body.filters, shown=shown, seen=frozenset(offered), offered=offered)
    judged = await answer(body.arm, body.text, visit, app.models[0])
    return judged.model_dump(mode="json")


async def _search(app: App, caller: Caller, body: Search) -> Result:
    app.limits.spend(caller, "lookup")
    return await asyncio.to_thread(lookups.search, app.catalog, body.filters, body.language)


async def _audit(app: App, caller: Caller, body: Check) -> Result:
    app.limits.spend(caller, "lookup")
    return await asyncio.to_thread(lookups.audit, app.catalog, body.text, body.filters)


def http_api(app: App) -> FastAPI:
    # FastAPI's pages of documentation would load their scripts from another site.
    api = FastAPI(title="truetrack", docs_url=None, redoc_url=None)

    @api.post("/ask")
    async def ask(body: Ask, request: Request) -> Result:
        """Answer a request for music with one arm."""
        return await _ask(app, request.state.caller, body)

    @api.post("/search")
    async def search(body: Search, request: Request) -> Result:
        """Search with no model."""
        return await _search(app, request.state.caller, body)

    @api.post("/audit")
    async def audit(body: Check, request: Request) -> Result:
        """Check each song that a text names against the catalog."""
        return await _audit(app, request.state.caller, body)

    @api.exception_handler(Refusal)
    async def too_many(request: Request, refusal: Refusal) -> JSONResponse:
        return JSONResponse({"error": refusal.worded("en")}, 429)

    @api.exception_handler(RequestValidationError)
    async def invalid(request: Request, error: ValidationError) -> JSONResponse:
        said = "; ".join(fault.removeprefix("body.") for fault in faults(error))
        return JSONResponse({"error": said.encode(errors="replace").decode()}, 422)

    return api


def add_gradio_endpoints(server: gr.Server, app: App) -> None:
    """Gradio publishes the type hints but does not enforce them, so each endpoint checks."""

    async def ask(request: gr.Request, text: str, arm: str = "sealed") -> Result:
        """Answer a request for music with one arm."""
        return await _for_gradio(_ask, app, request, Ask, text=text, arm=arm)

    async def search(request: gr.Request, filters: Filters, language: Language = "en") -> Result:
        """Search with no model."""
        return await _for_gradio(_search, app, request, Search, filters=filters, language=language)

    server.api(ask, name="ask", concurrency_limit=ASKS_AT_ONCE)
    server.api(search, name="search", concurrency_limit=8)


async def _for_gradio(
    endpoint: Callable[[App, Caller, Any], Awaitable[Result]],
    app: App,
    request: gr.Request,
    body: type[Body],
    **values: object,
) -> Result:
    try:
        return await endpoint(app, request.state.caller, body.model_validate(values))
    except ValidationError as error:
        raise gr.Error("; ".join(faults(error)), print_exception=False) from None
    except Refusal as refusal:
        raise gr.Error(refusal.worded("en"), print_exception=False) from None
