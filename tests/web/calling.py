"""The app with no browser: a visitor who makes the calls that the page's script makes."""

import json
import uuid
from contextlib import ExitStack, contextmanager
from urllib.parse import quote

import httpx

from tests.scripted import ScriptedModel
from tests.web.driving import both_sides, free_port
from truetrack.settings import Settings
from truetrack.web.server import serving

PATIENCE = 60


@contextmanager
def served(*replies, **settings):
    """An HTTP client of a running app. It has the scripted model as `model`, and `app`."""
    model = ScriptedModel(*replies or [both_sides()])
    with ExitStack() as stack:
        base_url = stack.enter_context(model.served())
        settings = Settings(base_url=base_url, model="scripted", port=free_port(), **settings)
        url, app = stack.enter_context(serving(settings))
        client = stack.enter_context(httpx.Client(base_url=url, timeout=PATIENCE, trust_env=False))
        client.model, client.app = model, app
        yield client


def coming_from(*addresses):
    """The header that proxies leave, the nearest one's entry last."""
    return {"X-Forwarded-For": ", ".join(addresses)}


class Visitor:
    def __init__(self, client, headers=None, **opening):
        self.client, self.headers, self.token = client, headers or {}, None
        self.first = self.send({"do": "open", **opening})
        self.token = self.first.get("token")

    def call(self, do, **arguments):
        return {"do": do, "arguments": arguments, "id": uuid.uuid4().hex, "token": self.token}

    def send(self, call):
        """The reply once all that the call started has finished."""
        return self._last(self.client.post("/visit", json=call, headers=self.headers))

    def act(self, do, **arguments):
        return self.send(self.call(do, **arguments))

    def upload(self, content, name="mine.csv"):
        call = quote(json.dumps(self.call("catalog.upload", name=name)))
        headers = {"Content-Type": "application/octet-stream", "Truetrack-Call": call}
        posted = self.client.post("/visit/file", content=content, headers=self.headers | headers)
        return self._last(posted)

    def _last(self, response):
        reply = response.raise_for_status().json()
        return self.send({"do": "wait", "token": reply["token"]}) if reply.get("busy") else reply
