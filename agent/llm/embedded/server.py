"""llama.cpp's server in a child process, because in ours it could be neither stopped nor survived."""

import json
import secrets
import subprocess
import sys
from pathlib import Path
from typing import Any, Self

from agent.llm import Client
from agent.llm.embedded import child
from agent.llm.embedded.errors import EmbeddedError


class EmbeddedServer:
    """Serves a GGUF file on loopback, behind a key, until closed or until this process ends."""

    def __init__(self, model: Path) -> None:
        self.name = model.stem.rpartition("--")[2]
        self.api_key = secrets.token_urlsafe()
        self._process = subprocess.Popen(
            [sys.executable, "-P", child.__file__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            encoding="utf-8",
            # Ctrl-C would crash the child; outside the terminal's group it never hears one.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        assert self._process.stdin and self._process.stdout
        # Through the pipe, since other users can read a command line.
        order = {"model": str(model), "key": self.api_key}
        print(json.dumps(order), file=self._process.stdin, flush=True)
        with self._process.stdout as output:
            address = output.readline().strip()
        if not address.startswith("http"):
            self.close()
            raise EmbeddedError(
                "load",
                f"{model.name} could not be loaded: check that it is a whole GGUF file, and that "
                "the machine has AVX2 or Arm, libgomp and enough memory, or use --base-url.",
            )
        self.base_url = f"{address}/v1"

    def client(self, slot: int = 0, **options: Any) -> Client:
        """Each of the two slots keeps its last prompt, so a prompt with its own slot stays warm."""
        return Client(
            self.base_url,
            self.name,
            api_key=self.api_key,
            takes_grammar=True,
            extra_body={"id_slot": slot},
            **{"temperature": 0.0, **options},
        )

    @property
    def running(self) -> bool:
        return self._process.poll() is None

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
