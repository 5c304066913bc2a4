"""Files from the Hugging Face hub, downloaded once."""

import hashlib
from collections.abc import Callable
from pathlib import Path

from filelock import FileLock

Progress = Callable[[int, int], None]
"""Told the bytes done and the bytes in all."""


class DamagedDownload(Exception):
    """The file did not match its checksum, and was thrown away."""


def preloaded(repo: str, filename: str) -> Path | None:
    """The copy in the hub's own cache, where a Space puts what it preloads."""
    from huggingface_hub import try_to_load_from_cache

    found = try_to_load_from_cache(repo, filename)
    return Path(found) if isinstance(found, str) else None


def download(repo: str, filename: str, target: Path, progress: Progress | None = None) -> Path:
    """Return the file. Once it is on this machine, the network is never touched."""
    if found := target if target.exists() else preloaded(repo, filename):
        return found
    target.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{target}.lock"):
        if not target.exists():  # Another process may have held the lock and done the work.
            _resume(repo, filename, target, progress or (lambda done, total: None))
    return target


def _resume(repo: str, filename: str, target: Path, progress: Progress) -> None:
    """Go on from where an earlier try stopped.

    `hf_hub_download` starts again from nothing, which on a poor connection may never end.
    """
    from huggingface_hub import get_hf_file_metadata, hf_hub_url
    from huggingface_hub.file_download import http_get
    from huggingface_hub.utils import build_hf_headers  # type: ignore[attr-defined]
    from tqdm import tqdm

    url = hf_hub_url(repo, filename)
    remote = get_hf_file_metadata(url)
    size = remote.size or 0
    unfinished = target.with_name(f"{target.name}.part")

    class Reporter(tqdm):  # type: ignore[type-arg]
        def __init__(self, **_: object) -> None:
            super().__init__(disable=True)

        def update(self, n: float | None = 1) -> None:
            progress(file.tell(), size)

    with unfinished.open("ab") as file:
        progress(file.tell(), size)
        http_get(
            url,
            file,
            resume_size=file.tell(),
            expected_size=remote.size,
            headers=build_hf_headers(),
            tqdm_class=Reporter,
        )
        progress(file.tell(), size)
    with unfinished.open("rb") as whole:
        digest = hashlib.file_digest(whole, "sha256").hexdigest()
    # The hub tags a large file with its SHA-256, and a small one with a shorter git hash.
    if len(remote.etag or "") == len(digest) and remote.etag != digest:
        unfinished.unlink()
        raise DamagedDownload(filename)
    unfinished.replace(target)
