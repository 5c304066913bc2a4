"""A model that follows a script, behind the real HTTP client."""

import json
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx

from agent.llm import Client


def says(text, **fields):
    """An assistant message. `finish_reason` and `usage` may be among the fields."""
    return {"role": "assistant", "content": text, **fields}


def calls(name="search_catalog", **arguments):
    return says(None, tool_calls=[tool_call(name, json.dumps(arguments))])


def tool_call(name, arguments, **fields):
    function = {"name": name, "arguments": arguments}
    return {"id": "call_1", "type": "function", "function": function, **fields}


def refuses(status, message="no", headers=None, **fields):
    return httpx.Response(status, json={"error": {"message": message, **fields}}, headers=headers)


def streams(*deltas):
    return events(*({"choices": [{"delta": delta}]} for delta in deltas))


def events(*documents):
    lines = [*(json.dumps(document, ensure_ascii=False) for document in documents), "[DONE]"]
    text = "".join(f"data: {line}\n\n" for line in lines)
    return httpx.Response(200, text=text, headers={"Content-Type": "text/event-stream"})


class ScriptedModel:
    """Gives its replies in order, and the last one for ever.

    A reply is a message, an `httpx.Response`, an exception to raise, or a function from the
    request's body to one of those. The options are those of `Client`.
    """

    def __init__(self, *replies, kind=Client, **options):
        self.requests = []
        self.headers = []
        self._replies = replies
        self._lock = threading.Lock()
        transport = httpx.MockTransport(self.respond)
        options = {"base_url": "http://scripted.test/v1", "model": "scripted"} | options
        self.client = kind(transport=transport, **options)

    def respond(self, request):
        if request.method == "GET":
            return httpx.Response(200, json={"data": [{"id": "scripted"}]})
        body = json.loads(request.content)
        with self._lock:
            reply = self._replies[min(len(self.requests), len(self._replies) - 1)]
            self.requests.append(body)
            self.headers.append(request.headers)
        reply = reply(body) if callable(reply) else reply
        if isinstance(reply, Exception):
            raise reply
        return reply if isinstance(reply, httpx.Response) else _completion(reply, body)

    @contextmanager
    def served(self):
        """Serve the script on loopback, and give its base URL."""
        respond = self.respond

        class Handler(BaseHTTPRequestHandler):
            def answer(self):
                body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
                headers = self.headers.items()
                reply = respond(
                    httpx.Request(self.command, self.path, headers=headers, content=body)
                )
                with suppress(ConnectionError):  # The client may have been stopped.
                    self.send_response(reply.status_code)
                    for name, value in reply.headers.items():
                        self.send_header(name, value)
                    self.end_headers()
                    self.wfile.write(reply.content)

            do_GET = do_POST = answer

            def log_message(self, *_):
                pass

        class Server(ThreadingHTTPServer):
            request_queue_size = 128

        with Server(("127.0.0.1", 0), Handler) as server:
            threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
            try:
                yield f"http://127.0.0.1:{server.server_port}/v1"
            finally:
                server.shutdown()


def _completion(reply, request):
    message = dict(reply)
    usual = "tool_calls" if message.get("tool_calls") else "stop"
    end, usage = {"finish_reason": message.pop("finish_reason", usual)}, message.pop("usage", None)
    if not request.get("stream"):
        return httpx.Response(200, json={"choices": [{"message": message, **end}], "usage": usage})
    text, native = message.pop("content") or "", message.pop("tool_calls", [])
    deltas = [message, *({"content": text[at : at + 8]} for at in range(0, len(text), 8))]
    deltas += [{"tool_calls": [call | {"index": index}]} for index, call in enumerate(native)]
    chunks = [{"choices": [{"delta": delta}]} for delta in deltas]
    return events(*chunks, {"choices": [{"delta": {}, **end}]}, {"choices": [], "usage": usage})
