"""llama.cpp's server in a child process: in ours, it could be neither stopped nor survived."""

import json
import os
import secrets
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, Self

import httpx

from agent.llm import Client
from agent.llm.embedded import child
from agent.llm.embedded.choosing import ChoosingClient
from agent.llm.embedded.errors import EmbeddedError
from agent.llm.embedded.fetch import SPLIT, model_cache


class EmbeddedServer:
    """Serves a GGUF file on loopback, behind a key, until closed or until this process ends."""

    def __init__(self, model: Path, context_tokens: int = 2048) -> None:
        self.name = model.stem.rpartition("--")[2]
        stat = model.stat()
        self._saved_prompt = f"{self.name}.{stat.st_size}-{stat.st_mtime_ns}.prompt"
        self.api_key = secrets.token_urlsafe()
        self._process = subprocess.Popen(
            [sys.executable, "-P", child.__file__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            encoding="utf-8",
            # Threads that spin while they wait make it 20 times slower beside any busy program.
            env={"OMP_WAIT_POLICY": "passive", **os.environ},
            # Ctrl-C would crash the child; outside the terminal's group it never hears one.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        assert self._process.stdin and self._process.stdout
        # Through the pipe, since other users can read a command line.
        order = {
            "model": str(model),
            "key": self.api_key,
            "cache": str(model_cache()),
            "tokens": context_tokens,
        }
        print(json.dumps(order), file=self._process.stdin, flush=True)
        with self._process.stdout as output:
            address = output.readline().strip()
        if not address.startswith("http"):
            self.close()
            if SPLIT.search(model.name):
                raise EmbeddedError(
                    "split",
                    f"{model.name} is one part of a split GGUF: put all the parts in one folder "
                    "and give --model the first.",
                )
            raise EmbeddedError(
                "load",
                f"{model.name} could not be loaded: check that it is a whole GGUF file, and that "
                "the machine has AVX2 or Arm, libgomp and enough memory, or use --base-url.",
            )
        self._address, self.base_url = address, f"{address}/v1"

    def client(self, slot: int = 0, **options: Any) -> Client:
        """Each of the two slots keeps its last prompt, so a prompt with its own slot stays warm."""
        return ChoosingClient(
            self.base_url,
            self.name,
            api_key=self.api_key,
            takes_grammar=True,
            # A template that opens a thought would put the call inside it.
            extra_body={"id_slot": slot, "chat_template_kwargs": {"enable_thinking": False}},
            **{"temperature": 0.0, **options},
        )

    @contextmanager
    def warming(self, slot: int) -> Iterator[None]:
        """Warm `slot` inside this block. It begins as the last process left it, and is saved again.

        Reading a long prompt takes longer than loading the model. The server compares tokens, so
        a saved prompt that is out of date costs time and never a wrong answer.
        """
        self._request("POST", f"slots/{slot}?action=restore", filename=self._saved_prompt)
        yield
        unfinished = model_cache() / f"{secrets.token_hex(8)}.part"
        with suppress(OSError):
            unfinished.parent.mkdir(parents=True, exist_ok=True)
            if self._request("POST", f"slots/{slot}?action=save", filename=unfinished.name):
                unfinished.replace(unfinished.with_name(self._saved_prompt))
            unfinished.unlink(missing_ok=True)

    def responds(self) -> bool:
        """Ask it: a dying process drops its connections well before it has an exit status."""
        return self._request("GET", "health")

    def _request(self, method: str, path: str, **body: str) -> bool:
        with suppress(httpx.HTTPError):
            return httpx.request(
                method,
                f"{self._address}/{path}",
                json=body or None,
                headers={"Authorization": f"Bearer {self.api_key}"},
                timeout=60,
                verify=False,  # Plain HTTP on loopback: loading certificates would only cost time.
                trust_env=False,
            ).is_success
        return False

    def wait(self) -> None:
        """Block until the server has ended, for whatever reason."""
        self._process.wait()

    def close(self) -> None:
        self._process.kill()
        self._process.wait()
        assert self._process.stdin
        self._process.stdin.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
