"""One tool: a function, the schema that the model sees, and the way from one to the other."""

import asyncio
import inspect
import re
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from functools import partial
from typing import Annotated, Any, get_type_hints

from jsonschema import Draft202012Validator, SchemaError
from pydantic import BaseModel, ConfigDict, Field, PydanticUserError, ValidationError, create_model
from pydantic_core import to_json

from agent.errors import CallError, UsageError
from agent.tools.schema import Schema, portable
from agent.tools.validation import clean, faults

Arguments = dict[str, Any]
MOST_FAULTS = 30
# Not the event loop's own few threads: slow tools would hold up each other, and its DNS look-ups.
_THREADS = ThreadPoolExecutor(32, thread_name_prefix="tool")


def as_text(value: Any) -> str:
    return value if isinstance(value, str) else to_json(value, fallback=str).decode()


class Tool:
    """A function that a model may call.

    Its arguments come from `schema` if that is given, and else from its type hints; a lone
    pydantic model is flattened into them. A parameter named `context` is filled by the host.
    `check(arguments, context)` may raise `CallError` before anything runs or is confirmed.
    `show(value)` words the result for the model.
    """

    def __init__(
        self,
        function: Callable[..., Any],
        *,
        name: str | None = None,
        description: str | None = None,
        use_when: str = "",
        not_for: str = "",
        schema: Schema | None = None,
        aliases: Sequence[str] = (),
        timeout: float = 5.0,
        idempotent: bool = True,
        check: Callable[[Arguments, Any], object] | None = None,
        show: Callable[[Any], str] = as_text,
    ) -> None:
        self.name = name or function.__name__
        if not re.fullmatch(r"[A-Za-z0-9_-]{1,64}", self.name):
            raise UsageError(
                f"Servers refuse the tool name {self.name!r}: use up to 64 ASCII letters, digits, "
                "_ or -, and give any other name as an alias."
            )
        if isinstance(aliases, str) or not all(re.fullmatch(r"[\w-]{1,64}", a) for a in aliases):
            raise UsageError(f"The aliases of {self.name} must be a list of single words.")
        if inspect.iscoroutinefunction(check) or inspect.iscoroutinefunction(show):
            raise UsageError(f"The check and show of {self.name} are not awaited: drop `async`.")
        about = [description or inspect.getdoc(function) or ""]
        about += [use_when and f"Use when: {use_when}", not_for and f"Not for: {not_for}"]
        self.description = " ".join(" ".join(about).split())
        self.aliases, self.timeout, self.idempotent = tuple(aliases), timeout, idempotent
        self.check, self.show = check, show
        self._function = function
        self._takes_context = "context" in inspect.signature(function).parameters
        self._model: type[BaseModel] | None = None
        self._lone_parameter: str | None = None
        if schema is None:
            try:
                self._model, self._lone_parameter = _model_of(function)
                schema = _schema_of(self._model)
            except PydanticUserError as error:
                raise UsageError(
                    f"A type hint of {self.name} has no JSON form; change it, or give a schema."
                ) from error
        else:
            _check_schema(self.name, schema)
        self.schema = portable(schema)
        self._validator = Draft202012Validator(self.schema)

    def validate(self, written: Arguments) -> tuple[Arguments, dict[str, Any]]:
        """The cleaned arguments and the function's typed parameters, or a `CallError`."""
        arguments: Arguments = clean(written, self.schema)
        if found := faults(arguments, self._validator):
            raise CallError("; ".join(found[:MOST_FAULTS]))
        if self._model is None:
            return arguments, arguments
        try:
            # The schema has settled the types. Lax mode only builds dates, enums and tuples.
            typed = self._model.model_validate(arguments, strict=False)
        except ValidationError as error:
            places = ((".".join(map(str, e["loc"])), e["msg"]) for e in error.errors())
            found = [f"{place or 'arguments'}: {message}" for place, message in places]
            raise CallError("; ".join(found[:MOST_FAULTS])) from None
        if self._lone_parameter:
            return arguments, {self._lone_parameter: typed}
        return arguments, {field.removeprefix("p_"): value for field, value in typed}

    async def run(self, parameters: dict[str, Any], context: Any) -> Any:
        parameters = parameters | ({"context": context} if self._takes_context else {})
        try:
            async with asyncio.timeout(self.timeout) as limit:
                return await self._call(parameters)
        except TimeoutError:
            if not limit.expired():  # It is the tool's own, from a socket perhaps.
                raise
            raise CallError(f"it gave no result within {self.timeout:g} s") from None
        except asyncio.CancelledError:
            if (task := asyncio.current_task()) and task.cancelling():
                raise
            raise CallError("the work that it waited for was cancelled") from None

    async def _call(self, parameters: dict[str, Any]) -> Any:
        call = partial(self._function, **parameters)
        if inspect.iscoroutinefunction(self._function):
            return await call()
        value = await asyncio.wrap_future(_THREADS.submit(copy_context().run, call))
        return await value if inspect.isawaitable(value) else value


def _model_of(function: Callable[..., Any]) -> tuple[type[BaseModel], str | None]:
    """The model of a function's arguments, and the parameter that takes it whole, if one does."""
    hints = get_type_hints(function, include_extras=True)
    parameters = [p for p in inspect.signature(function).parameters.values() if p.name != "context"]
    for p in parameters:
        if p.name not in hints or p.kind not in (p.POSITIONAL_OR_KEYWORD, p.KEYWORD_ONLY):
            raise UsageError(
                f"The parameter {p.name} of {function.__name__} must be a plain one with a type "
                "hint; or give the tool a schema."
            )
    match [(p.name, hints[p.name]) for p in parameters]:
        case [(name, type() as model)] if issubclass(model, BaseModel):
            return model, name
    # The prefix lets a parameter be called "json" or "copy", which a pydantic field cannot.
    fields: dict[str, Any] = {
        f"p_{p.name}": (
            Annotated[hints[p.name], Field(alias=p.name)],
            ... if p.default is p.empty else p.default,
        )
        for p in parameters
    }
    return create_model("Arguments", __config__=ConfigDict(extra="forbid"), **fields), None


def _schema_of(model: type[BaseModel]) -> Schema:
    schema = model.model_json_schema()
    for nested in schema.get("$defs", {}).values():
        if "properties" in nested:  # Or pydantic would drop a misspelt field in silence.
            nested.setdefault("additionalProperties", False)
    return schema


def _check_schema(name: str, schema: Schema) -> None:
    try:
        Draft202012Validator.check_schema(schema)
    except SchemaError as error:
        raise UsageError(f"The schema of {name} is not valid: {error.message}.") from None
    if schema.get("type", "object") != "object" or "context" in schema.get("properties", {}):
        raise UsageError(f"The schema of {name} must be an object with no `context` property.")
