"""The `ask` and `search` endpoints, for gradio_client."""

from typing import Any

import gradio as gr
from pydantic import ValidationError

from agent.music.visit import Visit
from catalog_data import Filters
from catalog_data.wording import Language
from truetrack.contrast.arms import ARMS, answer
from truetrack.validation import faults
from truetrack.web.app import App
from truetrack.web.errors import Refusal

# Fewer than Gradio's 40 workers, so that a search always finds one free.
ASKS_AT_ONCE = 24


def add_endpoints(server: gr.Server, app: App) -> None:
    """Gradio publishes the type hints but does not enforce them, so each endpoint checks."""

    async def ask(request: gr.Request, text: str, arm: str = "sealed") -> dict[str, Any]:
        """Answer a request for music with one arm: sealed, tools, pasted, or v1 to v4."""
        if not isinstance(text, str) or arm not in list(ARMS):
            raise gr.Error(f"Give text, and one arm of: {', '.join(ARMS)}.", print_exception=False)
        try:
            app.limits.spend(request.state.caller, "answer")
        except Refusal as refusal:
            raise gr.Error(refusal.worded("en"), print_exception=False) from None
        judged = await answer(arm, text, Visit(app.catalog), app.models[0])
        return judged.model_dump(mode="json")

    def search(filters: dict[str, Any], language: Language = "en") -> dict[str, Any]:
        """Search with no model. Filters: styles, bpm_min, bpm_max, budget, count and so on."""
        try:
            limits = Filters.model_validate(filters)
        except ValidationError as error:
            raise gr.Error("; ".join(faults(error)), print_exception=False) from None
        found = Visit(app.catalog).search(limits, "zh" if language == "zh" else "en")
        return found.model_dump(mode="json")

    server.api(ask, name="ask", concurrency_limit=ASKS_AT_ONCE)
    server.api(search, name="search", concurrency_limit=8)
