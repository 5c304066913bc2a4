"""What is kept on this machine between runs: where it lies, and how a model's files get there."""

import os
from pathlib import Path


def cache_folder(kind: str) -> Path:
    """The folder for "models" or "catalogs". It may not exist yet."""
    if not (root := os.environ.get("TRUETRACK_CACHE")):
        from platformdirs import user_cache_dir

        root = user_cache_dir("truetrack")
    return Path(root, kind)
