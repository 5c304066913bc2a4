"""Getting the sentence encoder: download it once, and wait for it or go on without it."""

import logging
import os
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Literal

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

                names = "config.json", "tokenizer.json", _WEIGHTS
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
        """Once the file is cached, the network is never touched."""
        import huggingface_hub as hub
        from tqdm import tqdm

        if isinstance(cached := hub.try_to_load_from_cache(MODEL, name), str):
            return Path(cached)
        encoder = self

        class Reporter(tqdm):  # type: ignore[type-arg]
            def __init__(self, total: int | None = None, initial: int = 0, **_: object) -> None:
                super().__init__(total=total, initial=initial, disable=True)

            def update(self, n: float | None = 1) -> None:
                self.n += n or 0
                if name == _WEIGHTS and self.total:
                    encoder.fraction = self.n / self.total
                    encoder.progress(int(self.n), int(self.total))

        # Offline, this fails at once, where a download would go on trying for half a minute.
        hub.get_hf_file_metadata(hub.hf_hub_url(MODEL, name))
        self._state = "downloading"
        return Path(hub.hf_hub_download(MODEL, name, tqdm_class=Reporter))


ENCODER = Encoder()
