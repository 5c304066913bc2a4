"""The app in a process of its own, with a scripted model on loopback behind it."""

import json
import re
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

import httpx
import psutil

START_SECONDS = 600  # The first start downloads the sentence encoder.


def request_for(budget: int, scene: str = "") -> str:
    return f"Jazz{scene and ' for '}{scene}, yearly budget {budget} yuan"


def _reply(request: dict[str, Any]) -> dict[str, Any]:
    """Both sides repeat the request's budget, which tells whose answer it is."""
    # After a search that timed out, the last message is the error and not the request.
    asked = [message["content"] for message in request["messages"] if message["role"] == "user"]
    budget = int(re.findall(r"yearly budget (\d+)", " ".join(asked))[-1])
    if not request.get("tools"):
        return {"content": f'1. "Tune {budget}" by The Paper Lanterns, 120 BPM'}
    scene = re.findall(r"Jazz(?: for ([^,]+))?, yearly", " ".join(asked))[-1]
    arguments = json.dumps({"style": "Jazz", "budget": budget, "about": scene or None})
    function = {"name": "search_catalog", "arguments": arguments}
    return {"tool_calls": [{"index": 0, "id": "1", "type": "function", "function": function}]}


@contextmanager
def scripted_model(delay: float) -> Iterator[str]:
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            time.sleep(delay)
            streams = request.get("stream")
            choice = {"delta" if streams else "message": _reply(request), "finish_reason": "stop"}
            body = json.dumps({"choices": [choice]})
            self.send_response(200)
            self.send_header("Content-Type", "text/event-stream" if streams else "application/json")
            self.end_headers()
            with suppress(ConnectionError):
                self.wfile.write(
                    (f"data: {body}\n\ndata: [DONE]\n\n" if streams else body).encode()
                )

        def log_message(self, format: str, *args: object) -> None:
            pass

    class Server(ThreadingHTTPServer):
        request_queue_size = 256

    with Server(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/v1"
        finally:
            server.shutdown()


@contextmanager
def served_app(base_url: str) -> Iterator[tuple[str, psutil.Process]]:
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    url = f"http://127.0.0.1:{port}"
    command = [sys.executable, "-c", "from truetrack.cli import main; main()"]
    options = ["--host", "127.0.0.1", "--port", str(port), "--base-url", base_url]
    with subprocess.Popen([*command, *options, "--model", "scripted"]) as app:
        try:
            deadline = time.monotonic() + START_SECONDS
            while not _is_ready(url):
                if app.poll() is not None or time.monotonic() > deadline:
                    raise SystemExit("The app did not start.")
                time.sleep(0.2)
            yield url, psutil.Process(app.pid)
        finally:
            app.terminate()


def _is_ready(url: str) -> bool:
    try:
        page = httpx.post(f"{url}/visit", json={"do": "open"}, trust_env=False)
        return not page.json()["busy"]  # It is while the sentence encoder loads.
    except httpx.TransportError:
        return False
