"""What pydantic found wrong, in words for a person."""

from pydantic import ValidationError


def faults(error: ValidationError) -> list[str]:
    """Each as "field: reason", or the reason alone where the whole value is at fault."""
    worded = (f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}" for fault in error.errors())
    return [fault.removeprefix(": ") for fault in worded]
