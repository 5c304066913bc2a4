"""An evaluation's folder: what was run, and every answer as it was given. No verdict is saved."""

import datetime
import hashlib
import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from agent.llm import Message
from agent.music.answer import Answer
from catalog_data import Catalog
from truetrack.contrast.evaluation.errors import EvaluationError
from truetrack.contrast.evaluation.requests import Request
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

    Prompts repeat, so a turn's `sent` is saved as keys, and a message is written out under
    `messages` only in the first line that uses it.
    """

    def __init__(self, folder: Path) -> None:
        self._setup = folder / "run.json"
        self._transcripts = folder / "transcripts.jsonl"
        self._messages: dict[str, Message] = {}
        self._whole_bytes = 0
        self.setup: Setup | None = None
        self.answers: dict[tuple[str, str], Answer] = {}
        """By arm and request; of several tries, the last."""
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
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise EvaluationError(
                f"{place} is missing or damaged; restore it, or use a new folder."
            ) from error

    def _take(self, line: dict[str, Any]) -> None:
        self._messages |= line["messages"]
        for turn in line["answer"].get("trace", []):
            turn["sent"] = [self._messages[key] for key in turn["sent"]]
        self.answers[line["arm"], line["request"]] = Answer.model_validate(line["answer"])

    def require(self, catalog: Catalog) -> None:
        if self.setup and self.setup.fingerprint != catalog.fingerprint:
            raise EvaluationError(
                f"{self._setup.parent} holds a run on other tracks ({self.setup.catalog} as it was "
                f"on {self.setup.date}); use that catalog, or a new folder."
            )

    def begin(
        self, model: Model, configured_as: str, catalog: Catalog, requests: Sequence[Request]
    ) -> None:
        """Start a run, or go on with the folder's if it has the same model and catalog."""
        # A folder with nothing but failures, as after a mistyped model name, binds no one.
        if self.setup and any(answer.status != "error" for answer in self.answers.values()):
            self.require(catalog)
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
            self._setup.parent.mkdir(parents=True, exist_ok=True)
            draft = self._setup.with_suffix(".part")
            draft.write_text(setup.model_dump_json(exclude_none=True), encoding="utf-8")
            draft.replace(self._setup)
            self.setup = setup

    def add(self, arm: str, request: str, answer: Answer) -> None:
        fields = answer.model_dump(
            mode="json", include=set(Answer.model_fields), exclude_defaults=True
        )
        new: dict[str, Message] = {}
        for turn in fields.get("trace", []):
            sent = [(_key(message), message) for message in turn.get("sent", [])]
            new |= {key: message for key, message in sent if key not in self._messages}
            turn["sent"] = [key for key, _ in sent]
        line = {"arm": arm, "request": request, "answer": fields, "messages": new}
        text = json.dumps(line, ensure_ascii=False, separators=(",", ":")) + "\n"
        with self._transcripts.open("ab") as file:
            file.truncate(self._whole_bytes)
            self._whole_bytes += file.write(text.encode(errors="replace"))
        self._take(line)


def _key(message: Message) -> str:
    return hashlib.sha256(json.dumps(message, sort_keys=True).encode()).hexdigest()[:12]
