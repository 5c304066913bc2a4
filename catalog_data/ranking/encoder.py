"""Getting the sentence encoder: download it once, and wait for it or go on without it."""

import logging
import os
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from local_cache import cache_folder

if TYPE_CHECKING:
    from catalog_data.ranking.bert import Bert

MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
_WEIGHTS = "model.safetensors"
_RETRY_SECONDS = 120

State = Literal["idle", "downloading", "loading", "ready", "unavailable", "off"]


class Encoder:
    def __init__(self) -> None:
        self.progress: Callable[[int, int], None] = lambda done, total: None
        """Told the bytes done and the bytes in all, while the weights download."""
        self.fraction = 0.0
        self._state: State = "idle"
        self._model: Bert | None = None
        self._waits = True
        self._next_try = 0.0
        self._lock = threading.Lock()

    @property
    def state(self) -> State:
        return "off" if os.environ.get("TRUETRACK_RANKING") == "words" else self._state

    def load_in_background(self) -> None:
        """From now on no search waits: words rank until the encoder is ready."""
        self._waits = False
        self.get()

    def get(self) -> "Bert | None":
        """The model, or None if words must rank for now."""
        if self.state == "off":
            return None
        if self._waits:
            self._load()
        elif self._is_due() and not self._lock.locked():
            threading.Thread(target=self._load, name="encoder", daemon=True).start()
        return self._model

    def _is_due(self) -> bool:
        return not self._model and time.monotonic() >= self._next_try

    def _load(self) -> None:
        with self._lock:
            if not self._is_due():
                return
            self._state = "loading"
            try:
                from catalog_data.ranking.bert import Bert

                names = _WEIGHTS, "config.json", "tokenizer.json"
                self._model = Bert({name: self._fetch(name) for name in names})
                self._state = "ready"
            except Exception as error:  # The hub's client raises errors of unrelated families.
                self._state, self._next_try = "unavailable", time.monotonic() + _RETRY_SECONDS
                logging.getLogger(__name__).warning(
                    "Descriptions are ranked by their words alone: %s could not be fetched or "
                    "read (%s). Check the connection and the disk, or set HF_ENDPOINT to a mirror.",
                    MODEL,
                    type(error).__name__,
                )

    def _fetch(self, name: str) -> Path:
        from local_cache.hub import download

        target = cache_folder("models") / MODEL.replace("/", "--") / name
        return download(MODEL, name, target, self._report if name == _WEIGHTS else None)

    def _report(self, done: int, total: int) -> None:
        if total:
            self._state, self.fraction = "downloading", done / total
            self.progress(done, total)


ENCODER = Encoder()
