"""The messages that a prompt-only arm is sent: one task for all, and each arm's rules."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from agent.llm import Message
from catalog_data import Catalog, Filters, Track
from catalog_data.glossary import STYLES
from catalog_data.money import format_money
from catalog_data.wording import Language, Wording

_TASK = Wording(Path(__file__).with_name("prompts") / "task.toml")
# About one token each: a short run of letters, or any other sign, digits included.
_TOKEN = re.compile(r"[A-Za-z]{1,6}|\S| (?=\d)|\n")
# Ollama's default context is 4,096 tokens, and it silently drops the start of a longer prompt.
# This leaves room for the answer, and for a tokenizer that counts more than `_tokens` does.
PROMPT_TOKENS = 3000


@dataclass(frozen=True)
class Size:
    """How much is asked of a model, so that a small one is done in seconds."""

    songs: int
    most_songs: int
    pasted_tokens: int
    earlier_turns: int
    max_tokens: int | None


SMALL = Size(songs=3, most_songs=3, pasted_tokens=1000, earlier_turns=1, max_tokens=160)
LARGE = Size(songs=5, most_songs=20, pasted_tokens=2400, earlier_turns=6, max_tokens=None)


def build_prompt(
    rules: Sequence[str],
    own_task: str | None,
    request: str,
    earlier: Sequence[tuple[str, str]],
    catalog: Catalog,
    stated: Filters,
    language: Language,
    size: Size,
) -> list[Message]:
    role, task, way_out = (_TASK.phrases[key][language] for key in ("role", "task", "way_out"))
    lines = [role, *rules, own_task or task, way_out if any(rules) else ""]
    template = "\n".join(filter(None, lines))
    slots = _example(catalog, language) if "{example_row}" in template else {}
    if "{rows}" in template:
        room = min(size.pasted_tokens, PROMPT_TOKENS - _tokens(template + request))
        slots["rows"] = _pasted_rows(catalog, stated, language, room)
    system = template.format(
        count=min(stated.count or size.songs, size.most_songs),
        currency=currency_name(catalog, language),
        **slots,
    )
    history: list[Message] = []
    room = PROMPT_TOKENS - _tokens(system + request)
    for asked, said in reversed(earlier[-size.earlier_turns :]):
        if (room := room - _tokens(asked + said)) < 0:
            break
        history[:0] = [{"role": "user", "content": asked}, {"role": "assistant", "content": said}]
    return [{"role": "system", "content": system}, *history, {"role": "user", "content": request}]


def currency_name(catalog: Catalog, language: Language) -> str:
    return _TASK.say(language, "yuan") if catalog.currency == "CNY" else catalog.currency


def _tokens(line: str) -> int:
    # A small tokenizer spends about two tokens on a character outside ASCII.
    return len(_TOKEN.findall(line)) + 1 + sum(not sign.isascii() for sign in line)


def _row(track: Track, catalog: Catalog, language: Language) -> str:
    unknown = _TASK.say(language, "unknown")
    return _TASK.say(
        language,
        "row",
        title=track.title,
        artist=track.artist or unknown,
        styles="/".join(STYLES.label(style, language) for style in track.styles) or unknown,
        bpm=track.tempo or unknown,
        price=unknown if track.price is None else _price(track.price, catalog),
    )


def _price(price: float, catalog: Catalog) -> str:
    # Without the thousands comma, which a small model copies into the wrong place.
    return format_money(price, catalog.currency).replace(",", "")


def _example(catalog: Catalog, language: Language) -> dict[str, str]:
    """A worked example is a real row: one that was made up would teach the model to make up."""
    tracks = catalog.sample(Filters(), 20)
    track = max(tracks, key=lambda track: (bool(track.styles), bool(track.bpm)))
    wish = STYLES.label(track.styles[0], language) if track.styles else track.title
    return {
        "example_request": wish,
        "example_row": _row(track, catalog, language),
        "example_id": track.id,
    }


def _pasted_rows(catalog: Catalog, stated: Filters, language: Language, tokens: int) -> str:
    """Rows of the asked style, then others. To narrow by tempo or price would be to search."""
    most = max(tokens // 10, 1)
    asked = catalog.sample(Filters(styles=stated.styles), most) if stated.styles else []
    tracks = {track.id: track for track in [*asked, *catalog.sample(Filters(), most)]}
    rows = []
    for track in tracks.values():
        row = _row(track, catalog, language)
        tokens -= _tokens(row)
        if tokens < 0:
            break
        rows.append(row)
    return "\n".join(rows)
