"""An evaluation's folder: what was run, and every answer as it was given. No verdict is saved."""

import datetime
import hashlib
import json
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from agent.music.answer import Answer
from catalog_data import Catalog
from truetrack.contrast.evaluation.errors import EvaluationError
from truetrack.contrast.evaluation.requests import Request
from truetrack.files import save
from truetrack.models import Model


class Setup(BaseModel):
    model: str
    configured_as: str
    """Not the same as `model` where the server chose the model."""
    small: bool
    date: str
    catalog: str
    fingerprint: str
    requests: list[Request]


class Store:
    """`run.json` holds the setup, and `transcripts.jsonl` one answer a line.

    Messages, menus and tracks repeat, so each is saved as a key, and is written out under
    `messages` only in the first line that uses it.
    """

    def __init__(self, folder: Path) -> None:
        self._setup = folder / "run.json"
        self._transcripts = folder / "transcripts.jsonl"
        self._parts: dict[str, object] = {}
        self._whole_bytes = 0
        self.setup: Setup | None = None
        self.answers: dict[tuple[str, str], Answer] = {}
        """By row and request; of several tries, the last."""
        if self._setup.exists() or self._transcripts.exists():
            self._read()

    def _read(self) -> None:
        place = str(self._setup)
        try:
            self.setup = Setup.model_validate_json(self._setup.read_bytes())
            saved = self._transcripts.read_bytes() if self._transcripts.exists() else b""
            # What follows the last line break was being written when the run was interrupted.
            self._whole_bytes = saved.rfind(b"\n") + 1
            for number, line in enumerate(saved[: self._whole_bytes].splitlines(), 1):
                place = f"Line {number} of {self._transcripts}"
                self._take(json.loads(line))
        except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
            raise EvaluationError(
                f"{place} is missing or damaged; restore it, or use a new folder."
            ) from error

    def _take(self, line: dict[str, Any]) -> None:
        self._parts |= line["messages"]
        # The first release wrote tracks out in full.
        _swap(line["answer"], lambda key: self._parts[key] if isinstance(key, str) else key)
        # The first release did not say why an answer failed, and asked every failure again.
        line["answer"].setdefault("interrupted", line["answer"]["status"] == "error")
        self.answers[line["arm"], line["request"]] = Answer.model_validate(line["answer"])

    def require(self, catalog: Catalog) -> None:
        if self.setup and not catalog.is_same_as(self.setup.catalog, self.setup.fingerprint):
            raise EvaluationError(
                f"{self._setup.parent} holds a run on other tracks ({self.setup.catalog} as it was "
                f"on {self.setup.date}); use that catalog, or a new folder."
            )

    def begin(
        self, model: Model, configured_as: str, catalog: Catalog, requests: Sequence[Request]
    ) -> None:
        """Start a run, or go on with the folder's if it has the same model and catalog."""
        # Failures alone, as after a mistyped model name, bind a folder to nothing.
        if any(answer.status != "error" or answer.trace for answer in self.answers.values()):
            self.require(catalog)
        if self.setup and any(answer.trace for answer in self.answers.values()):
            if model.name not in (self.setup.model, self.setup.configured_as):
                raise EvaluationError(
                    f"{self._setup.parent} holds a run of {self.setup.model}, not of {model.name}; "
                    "use a new folder for each model."
                )
            setup = self.setup.model_copy(update={"requests": list(requests)})
        else:
            setup = Setup(
                model=model.name,
                small=model.small,
                configured_as=configured_as,
                date=datetime.date.today().isoformat(),
                catalog=catalog.name,
                fingerprint=catalog.fingerprint,
                requests=list(requests),
            )
        if setup != self.setup:
            save(self._setup, setup.model_dump_json(exclude_none=True))
            self.setup = setup

    def add(self, row: str, request: str, answer: Answer) -> None:
        fields = answer.model_dump(
            mode="json", include=set(Answer.model_fields), exclude_defaults=True
        )
        fields["interrupted"] = answer.interrupted
        new = {}

        def key_of(part: object) -> str:
            key = hashlib.sha256(json.dumps(part, sort_keys=True).encode()).hexdigest()[:12]
            if key not in self._parts:
                new[key] = part
            return key

        _swap(fields, key_of)
        line = {"arm": row, "request": request, "answer": fields, "messages": new}
        text = json.dumps(line, ensure_ascii=False, separators=(",", ":")) + "\n"
        with self._transcripts.open("ab") as file:
            file.truncate(self._whole_bytes)
            self._whole_bytes += file.write(text.encode(errors="replace"))
        self._take(line)


def _swap(answer: dict[str, Any], other: Callable[[Any], object]) -> None:
    """Put `other(part)` in the place of each part that repeats."""
    answer["tracks"] = [*map(other, answer.get("tracks", []))]
    for turn in answer.get("trace", []):
        turn["sent"] = [*map(other, turn.get("sent", []))]
        if "menu" in turn:
            turn["menu"] = other(turn["menu"])
