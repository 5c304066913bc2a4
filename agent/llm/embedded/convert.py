"""SmolLM2's published weights as a 4-bit GGUF, with numpy alone: torch would be gigabytes more."""

import json
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import gguf
import numpy as np
from numpy.typing import NDArray

from agent.llm.embedded.errors import EmbeddedError

Kind = gguf.GGMLQuantizationType
SMOLLM2_VOCABULARY = 49152


def check_config(path: Path) -> None:
    """The tokenizer settings below are SmolLM2's: another family would load and talk nonsense."""
    config = _load(path)
    if (config.get("model_type"), config.get("vocab_size")) != ("llama", SMOLLM2_VOCABULARY):
        raise EmbeddedError(
            "format",
            "Only SmolLM2 can be converted here; for other models, name owner/repo/file.gguf.",
        )


def convert(files: Mapping[str, Path], target: Path, progress: Callable[[int, int], None]) -> None:
    """Write `target` whole or not at all."""
    config = _load(files["config.json"])
    unfinished = target.with_suffix(".part")
    writer = gguf.GGUFWriter(unfinished, arch="llama")
    _describe_shape(writer, config)
    _describe_tokenizer(
        writer, _load(files["tokenizer.json"]), _load(files["tokenizer_config.json"])
    )

    renamer = gguf.TensorNameMap(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    tensors = _map_tensors(files["model.safetensors"])
    done, total = 0, sum(bits.nbytes for bits in tensors.values())
    for source, bits in tensors.items():
        name = f"{renamer[source.removesuffix('.weight')]}.weight"
        if ".attn_q." in name or ".attn_k." in name:
            bits = _pair_rotary_rows(bits, config["hidden_size"] // config["num_attention_heads"])
        weights = gguf.dequantize(bits.view(np.uint8), Kind.BF16)
        # The embedding doubles as the output layer, where 4 bits would cost most.
        kind = Kind.F32 if bits.ndim == 1 else Kind.Q8_0 if "token_embd" in name else Kind.Q4_0
        writer.add_tensor(name, gguf.quantize(weights, kind), raw_dtype=kind)
        done += bits.nbytes
        progress(done, total)

    try:
        writer.write_header_to_file()
        writer.write_kv_data_to_file()
        writer.write_tensors_to_file()
        writer.close()
        unfinished.replace(target)
    finally:
        writer.close()
        unfinished.unlink(missing_ok=True)


def _load(path: Path) -> Any:
    return json.loads(path.read_bytes())


def _map_tensors(path: Path) -> dict[str, NDArray[np.uint16]]:
    """Map a safetensors file: 8 bytes of length, a JSON index, then bf16, which numpy lacks."""
    raw = np.memmap(path, mode="r")
    body = 8 + int(raw[:8].view("<u8")[0])
    index = json.loads(raw[8:body].tobytes())
    entries = {name: entry for name, entry in index.items() if name != "__metadata__"}
    if any(entry["dtype"] != "BF16" for entry in entries.values()):
        raise EmbeddedError(
            "format", "Only bf16 weights can be converted here; name a GGUF file instead."
        )
    return {
        name: np.asarray(raw[body:][slice(*entry["data_offsets"])].view("<u2")).reshape(
            entry["shape"]
        )
        for name, entry in entries.items()
    }


def _pair_rotary_rows(rows: NDArray[np.uint16], head_size: int) -> NDArray[np.uint16]:
    """Within a head, the source rotates row i with row i + half; llama.cpp wants them adjacent."""
    within_head = np.arange(head_size).reshape(2, -1).T.ravel()
    head_starts = np.arange(0, len(rows), head_size)
    return rows[np.add.outer(head_starts, within_head).ravel()]


def _describe_shape(writer: gguf.GGUFWriter, config: Mapping[str, Any]) -> None:
    settings: dict[str, Callable[[Any], None]] = {
        "hidden_size": writer.add_embedding_length,
        "intermediate_size": writer.add_feed_forward_length,
        "max_position_embeddings": writer.add_context_length,
        "num_attention_heads": writer.add_head_count,
        "num_hidden_layers": writer.add_block_count,
        "num_key_value_heads": writer.add_head_count_kv,
        "rms_norm_eps": writer.add_layer_norm_rms_eps,
        "rope_theta": writer.add_rope_freq_base,
        "bos_token_id": writer.add_bos_token_id,
        "eos_token_id": writer.add_eos_token_id,
    }
    for key, add in settings.items():
        add(config[key])
    writer.add_file_type(gguf.LlamaFileType.MOSTLY_Q4_0)


def _describe_tokenizer(
    writer: gguf.GGUFWriter, tokenizer: Mapping[str, Any], settings: Mapping[str, Any]
) -> None:
    by_id = {number: token for token, number in tokenizer["model"]["vocab"].items()}
    kinds = [gguf.TokenType.NORMAL] * len(by_id)
    for added in tokenizer["added_tokens"]:
        if added["special"]:
            kinds[added["id"]] = gguf.TokenType.CONTROL
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list([by_id[number] for number in range(len(by_id))])
    writer.add_token_types(kinds)
    writer.add_token_merges(tokenizer["model"]["merges"])
    writer.add_add_bos_token(False)
    writer.add_chat_template(settings["chat_template"])
