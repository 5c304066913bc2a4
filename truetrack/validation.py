"""What pydantic found wrong, in words for a person."""

from pydantic import ValidationError

_MOST_FAULTS = 10


def faults(error: ValidationError) -> list[str]:
    """Each as "field: reason", or the reason alone where the whole value is at fault."""
    worded = (f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}" for fault in error.errors())
    return [fault.removeprefix(": ") for fault in worded]


def explain(error: ValidationError) -> str:
    return "; ".join(faults(error)[:_MOST_FAULTS]) + "."
