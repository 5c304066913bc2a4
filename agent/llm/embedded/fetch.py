"""From a model's name to a GGUF file on disk: download once, convert once."""

import errno
import re
import shutil
from collections.abc import Callable
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Literal

from filelock import FileLock

from agent.llm.embedded.errors import EmbeddedError
from local_cache import cache_folder
from local_cache.hub import DamagedDownload, download, preloaded

DEFAULT_MODELS = (
    "Qwen/Qwen2.5-1.5B-Instruct-GGUF/qwen2.5-1.5b-instruct-q4_k_m.gguf",
    "HuggingFaceTB/SmolLM2-1.7B-Instruct",
)
"""The better one first: it reads Chinese, and is a third of the download."""
SPLIT = re.compile(r"-\d{5}-of-\d{5}\.gguf$", re.IGNORECASE)
SOURCE_FILES = ("config.json", "tokenizer.json", "tokenizer_config.json", "model.safetensors")

Progress = Callable[[Literal["downloading", "converting"], int, int], None]
"""Told the step, the bytes done and the bytes in all."""


def model_cache() -> Path:
    return cache_folder("models")


def default_model() -> str:
    """The first of the default models that is on this machine, else the first on the hub."""
    return next(filter(_is_cached, DEFAULT_MODELS), None) or next(
        filter(_is_served, DEFAULT_MODELS), DEFAULT_MODELS[0]
    )


def _is_cached(name: str) -> bool:
    return _target(name).exists() or bool(preloaded(*_weights(name)))


def _is_served(name: str) -> bool:
    from huggingface_hub import get_hf_file_metadata, hf_hub_url

    try:
        get_hf_file_metadata(hf_hub_url(*_weights(name)))
    except Exception as error:  # A bad connection is no reason to settle for the lesser model.
        return not _is_refusal(error)
    return True


def _weights(name: str) -> tuple[str, str]:
    """The repository, and the large file in it."""
    owner, repo, *file = name.split("/")
    return f"{owner}/{repo}", "/".join(file) or SOURCE_FILES[-1]


def _target(name: str) -> Path:
    is_gguf = name.lower().endswith(".gguf")
    return model_cache() / (name.replace("/", "--") + ("" if is_gguf else ".Q4_0.gguf"))


def fetch_model(name: str | None = None, progress: Progress = lambda *_: None) -> Path:
    """Return the GGUF for a file's path, `owner/repo/file.gguf` or a SmolLM2 `owner/repo`.

    Once the file is cached, the network is never touched.
    """
    if not find_spec("xllamacpp"):  # Said before the download, not after.
        raise EmbeddedError(
            "engine",
            "The embedded model needs xllamacpp, which has no build for this system: run a model "
            "in Ollama or at a provider and give --base-url, or use --arm rules.",
        )
    name = name or default_model()
    if (file := Path(name).expanduser()).is_file():
        return file
    parts = name.split("/")
    is_gguf = name.lower().endswith(".gguf")
    if not all(part.strip(".") for part in parts) or (
        len(parts) < 3 if is_gguf else len(parts) != 2
    ):
        raise EmbeddedError(
            "name",
            f"There is no model file {name}: give --model a GGUF file or owner/repo/file.gguf "
            "from the hub, or add --base-url if a server has this model.",
        )
    if SPLIT.search(name):
        raise EmbeddedError(
            "split",
            f"{name} is one part of a split GGUF: choose a model that is one file, or download "
            "all the parts to one folder and give --model the first.",
        )
    cache, target = model_cache(), _target(name)
    if target.exists():
        return target
    (repo, weights), sources = _weights(name), target.with_suffix(".download")
    downloading = partial(progress, "downloading")
    try:
        if is_gguf:
            return download(repo, weights, target, downloading)
        cache.mkdir(parents=True, exist_ok=True)
        with FileLock(target.with_suffix(".lock")):
            if target.exists():  # Another process held the lock and did the work.
                return target
            from agent.llm.embedded.convert import check_config, convert  # numpy is slow to load

            files = {}
            for source in SOURCE_FILES:
                # The size that is announced must be that of the weights, not of a first small file.
                told = downloading if source == weights else None
                files[source] = download(repo, source, sources / source, told)
                check_config(files["config.json"])  # Refuse before the gigabytes, not after.
            convert(files, target, partial(progress, "converting"))
            shutil.rmtree(sources, ignore_errors=True)
            return target
    except EmbeddedError:
        raise
    except Exception as error:  # The hub's client raises errors of several unrelated families.
        raise _explain(error, name, cache) from error


def _is_refusal(error: Exception) -> bool:
    return getattr(getattr(error, "response", None), "status_code", None) in (401, 403, 404)


def _explain(error: Exception, name: str, cache: Path) -> EmbeddedError:
    from huggingface_hub.errors import OfflineModeIsEnabled

    if isinstance(error, DamagedDownload):
        return EmbeddedError(
            "download", f"{error} arrived damaged; start again to download it afresh."
        )
    code = getattr(error, "errno", None)
    if code in (errno.ENOSPC, errno.EDQUOT):
        return EmbeddedError(
            "disk",
            f"The disk that holds {cache} is full: free about 5 GB, or set TRUETRACK_CACHE "
            "to a folder on another disk, and try again.",
        )
    if code in (errno.EACCES, errno.EROFS, errno.ENOTDIR):
        return EmbeddedError(
            "disk", f"{cache} cannot be written to: set TRUETRACK_CACHE to a folder that can."
        )
    if isinstance(error, OfflineModeIsEnabled):
        return EmbeddedError(
            "offline",
            f"{name} is not on this machine, and HF_HUB_OFFLINE forbids the download: unset it "
            "for one start, give --model a GGUF file, or use --base-url.",
        )
    if _is_refusal(error):
        return EmbeddedError(
            "name",
            f"The hub does not offer {name}: check the name (a GGUF is owner/repo/file.gguf), "
            "or set HF_TOKEN if it is gated.",
        )
    return EmbeddedError(
        "download",
        f"The download of {name} failed: check the connection or set HF_ENDPOINT to a mirror, "
        "and try again; it goes on from where it stopped.",
    )
