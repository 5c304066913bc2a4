"""The requests that an evaluation asks."""

import json
from pathlib import Path

from pydantic import BaseModel, ConfigDict, ValidationError

from agent.music.recommend import request_fault
from catalog_data import Filters
from truetrack.contrast.evaluation.errors import EvaluationError


class Request(BaseModel):
    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True)

    id: str
    text: str
    kind: str = "ordinary"
    limits: Filters | None = None
    """What the request truly asks for. Without them, what the request reader is sure of."""


def bundled_requests() -> list[Request]:
    """Forty requests for the bundled catalog, half of them Chinese, with model-labelled limits."""
    return read_requests(Path(__file__).with_name("requests.jsonl"))


def read_requests(path: Path) -> list[Request]:
    """One request a line: its text, or a JSON object. A text that comes again is asked once."""
    try:
        lines = path.read_text(encoding="utf-8-sig").split("\n")
    except OSError as error:
        raise EvaluationError(f"Cannot read {path}: {error.strerror}. Check the path.") from error
    except UnicodeDecodeError as error:
        raise EvaluationError(f"{path} is not UTF-8 text; save it as UTF-8.") from error
    requests: dict[str, Request] = {}
    for number, line in enumerate(map(str.strip, lines), 1):
        if line:
            try:
                request = _parse(line, number)
            except (ValueError, RecursionError) as error:
                raise EvaluationError(f"{path.name}, line {number}: {_cause(error)}") from error
            requests.setdefault(request.text, request)
    if not requests:
        raise EvaluationError(f"{path.name} has no requests; write one on each line.")
    return list(requests.values())


def _parse(line: str, number: int) -> Request:
    fields = json.loads(line) if line.startswith("{") else {"text": line}
    request = Request.model_validate({"id": number, "limits": fields.get("filters")} | fields)
    if fault := request_fault(request.text, "en"):
        raise ValueError(fault)
    return request


def _cause(error: Exception) -> str:
    if isinstance(error, ValidationError):
        first = error.errors()[0]
        return f"correct `{'.'.join(map(str, first['loc']))}`: {first['msg']}."
    if isinstance(error, json.JSONDecodeError | RecursionError):
        return 'this is not valid JSON; write {"text": "..."}, or the request alone.'
    return str(error)
