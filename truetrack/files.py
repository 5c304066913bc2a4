"""Writing files so that nothing is lost."""

import os
import shutil
from pathlib import Path


def save(path: Path, content: str | bytes) -> None:
    """Write beside the file and then rename, so that a failure leaves the old one whole."""
    target = path.resolve()  # Write through a link, and do not replace it.
    draft = target.with_name(f".{os.urandom(8).hex()}.part")
    try:
        if target.exists():
            target.open("ab").close()  # A rename would replace even a read-only file.
        with draft.open("xb") as file:
            file.write(content.encode() if isinstance(content, str) else content)
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error
    finally:
        draft.unlink(missing_ok=True)
