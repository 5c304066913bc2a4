"""A sentence encoder in numpy: BERT, then the mean of its tokens."""

import json
import threading
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import ThreadpoolController  # type: ignore[import-untyped]
from tokenizers import Tokenizer, Truncation

Floats = NDArray[np.float32]

_MOST_TOKENS = 128  # What the model was trained on.


class Bert:
    def __init__(self, files: Mapping[str, Path]) -> None:
        self._config = json.loads(files["config.json"].read_bytes())
        self._weights = _map_weights(files["model.safetensors"])
        tokenizer = Tokenizer.from_file(str(files["tokenizer.json"]))
        tokenizer.padding, tokenizer.truncation = None, Truncation(max_length=_MOST_TOKENS)
        self._tokenizer = tokenizer.compile()
        self._pools = ThreadpoolController()
        self._lock = threading.Lock()

    def encode(self, texts: Sequence[str]) -> Floats:
        """A unit vector for each text."""
        # Short texts share a pass: reading the weights costs more than the arithmetic.
        passes: list[list[list[int]]] = [[]]
        for text in texts:
            ids = self._tokenizer.encode(text.encode(errors="replace").decode()).ids
            if sum(map(len, passes[-1])) + len(ids) > _MOST_TOKENS:
                passes.append([])
            passes[-1].append(ids)
        # Idle BLAS threads spin, and would take a core from the chat model.
        with self._lock, self._pools.limit(limits=1, user_api="blas"):
            vectors = np.concatenate([self._pass(each) for each in passes])
        return np.asarray(vectors / np.linalg.norm(vectors, axis=1, keepdims=True))

    def _pass(self, texts: Sequence[list[int]]) -> Floats:
        lengths = [len(ids) for ids in texts]
        owner = np.repeat(np.arange(len(texts)), lengths)
        apart = np.where(owner[:, None] == owner, 0, -1e4).astype(np.float32)
        places = np.concatenate([np.arange(length) for length in lengths])
        x = self._weights["embeddings.word_embeddings.weight"][np.concatenate(texts)]
        x += self._weights["embeddings.position_embeddings.weight"][places]
        x += self._weights["embeddings.token_type_embeddings.weight"][0]
        x = self._norm("embeddings", x)
        for number in range(self._config["num_hidden_layers"]):
            layer = f"encoder.layer.{number}"
            seen = self._attend(f"{layer}.attention.self", x, apart)
            x += self._linear(f"{layer}.attention.output.dense", seen)
            x = self._norm(f"{layer}.attention.output", x)
            wide = self._linear(f"{layer}.intermediate.dense", x)
            wide *= 0.5 + 0.5 * np.tanh(wide * (0.7978846 + 0.0356774 * wide * wide))  # GELU
            x = self._norm(f"{layer}.output", x + self._linear(f"{layer}.output.dense", wide))
        return np.add.reduceat(x, np.flatnonzero(places == 0))

    def _attend(self, name: str, x: Floats, apart: Floats) -> Floats:
        heads = len(x), self._config["num_attention_heads"], -1
        query, key, value = (
            self._linear(f"{name}.{part}", x).reshape(heads).swapaxes(0, 1)
            for part in ("query", "key", "value")
        )
        scores = query @ key.swapaxes(1, 2) * query.shape[-1] ** -0.5 + apart
        shares = np.exp(scores - scores.max(-1, keepdims=True))
        seen = shares @ value / shares.sum(-1, keepdims=True)
        return np.asarray(seen.swapaxes(0, 1).reshape(x.shape))

    def _linear(self, name: str, x: Floats) -> Floats:
        return x @ self._weights[f"{name}.weight"].T + self._weights[f"{name}.bias"]

    def _norm(self, name: str, x: Floats) -> Floats:
        x = x - x.mean(-1, keepdims=True)
        x /= np.sqrt((x * x).mean(-1, keepdims=True) + self._config["layer_norm_eps"])
        scale, shift = (self._weights[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias"))
        return np.asarray(x * scale + shift)


def _map_weights(path: Path) -> dict[str, Floats]:
    """The safetensors library would copy all 470 MB, though most is words that never come up."""
    file = np.asarray(np.memmap(path, mode="r"))
    start = 8 + int.from_bytes(file[:8].tobytes(), "little")
    return {
        name: file[start:][slice(*tensor["data_offsets"])].view(np.float32).reshape(tensor["shape"])
        for name, tensor in json.loads(file[8:start].tobytes()).items()
        if tensor.get("dtype") == "F32"
    }
