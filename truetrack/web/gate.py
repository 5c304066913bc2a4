"""Turns away a request body that is too large, or that another site's page could have sent."""

from starlette.datastructures import Headers
from starlette.middleware.body_limit import RequestBodyLimitMiddleware
from starlette.responses import Response
from starlette.types import ASGIApp, Receive, Scope, Send

from catalog_data.sizes import MB

MAX_CALL_BYTES = 1 * MB


class Gate:
    def __init__(self, app: ASGIApp, upload_bytes: int) -> None:
        self._app = app
        self._by_type = {
            "application/json": RequestBodyLimitMiddleware(app, MAX_CALL_BYTES),
            "multipart/form-data": RequestBodyLimitMiddleware(app, upload_bytes + MAX_CALL_BYTES),
        }

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        app = self._app
        if scope.get("method") == "POST":
            # Gradio reads plain text as JSON, and a browser posts that for any site without asking
            # first: to the owner's own machine, where nothing limits the rate.
            media_type = Headers(scope=scope).get("content-type", "").partition(";")[0]
            app = self._by_type.get(media_type, Response(status_code=415))
        await app(scope, receive, send)
