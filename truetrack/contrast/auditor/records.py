"""Songs given as records: JSON objects and `Title: ...` fields."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress

from truetrack.contrast.auditor.cues import LABELS, cue, words
from truetrack.contrast.auditor.lists import ARTIST_FIELD, head
from truetrack.contrast.auditor.mentions import Credit, Mention, reading

FIELDS = ("artist", "bpm", "style", "price", "remark")
_JSON_PAIR = re.compile(
    r"""(["'])(?P<key>[^"'\n]{1,40})\1 ?: *"""
    r"""(?P<value>"(?:[^"\\\n]|\\.){0,400}"|'[^'\n]{0,400}'|\[[^\[\]{}]{0,200}\]|[\d.]+|)|[{}]"""
)
# Not a list of songs under the key "track", nor the name of a tool.
_JSON_TITLE = re.compile(r"[\"'](?![a-z]+_[a-z_]+.$)")
_TITLE_FIELD = re.compile(
    rf"(?<![^\s*.、,;|)])(?<![A-Za-z] ){words('title_label')} ?\d{{0,2}}\**:[* ]*"
    rf"(?P<value>[^\n]{{1,200}}?)(?=[ ,;|*-]{{1,5}}{words(*LABELS)}\**:|$)",
    re.MULTILINE,
)


def field_kind(label: str) -> str | None:
    label = label.strip('* "')
    if cue("title_label").fullmatch(re.split(r" ?[/&(-]| and ", label)[0]):
        return "title"
    if cue("total").search(label) or re.search(r"(?i)(?<![a-z])id$|编号", label):
        return None
    return next((kind for kind in FIELDS if cue(f"{kind}_label").search(label)), None)


def scaffolding(text: str) -> Iterator[tuple[int, int]]:
    """Where no song can begin: a table's header, a JSON key and its plain value."""
    for header in re.finditer(r"^[^|\n]*+\|.*+\n(?=[ |:]*--)", text, re.MULTILINE):
        yield header.span()
    if "{" in text:
        for pair in _JSON_PAIR.finditer(text):
            is_list = (pair["value"] or "").startswith("[")
            yield pair.start(), pair.start("value") if is_list else pair.end()


def json_objects(text: str) -> Iterator[Mention]:
    """Read pair by pair, since a model's JSON is often cut off or otherwise invalid."""
    stack: list[dict[str, re.Match[str]]] = [{}]
    key = None
    for token in _JSON_PAIR.finditer(text):
        if token[0] == "{":
            stack.append({"key": key} if key else {})
        elif token[0] == "}" and len(stack) > 1:
            closed = stack.pop()
            name = closed.pop("key", None)
            if name and "artist" in closed and not cue("song").search(name["key"]):
                closed.setdefault("title", name)  # An object filed under its title.
            if "title" in closed and len(closed) > 1:
                yield _json_record(text, closed)
                stack[-1].pop("title", None)  # That one named the list.
            else:
                stack[-1] = closed | stack[-1]
        elif (kind := token["value"] and field_kind(token["key"])) and (
            kind != "title" or _JSON_TITLE.match(token["value"])
        ):
            stack[-1].setdefault(kind, token)
        key = token if token["value"] == "" else None
    yield from (_json_record(text, pairs) for pairs in stack if "title" in pairs)


def _json_record(text: str, pairs: dict[str, re.Match[str]]) -> Mention:
    fields = {kind: _unescaped(pair["value"] or pair["key"]) for kind, pair in pairs.items()}
    whole = min(p.start() for p in pairs.values()), max(p.end() for p in pairs.values())
    title = pairs["title"].span("value" if pairs["title"]["value"] else "key")
    mention = record(text, whole, title, fields)
    if "\\" in pairs["title"]["value"]:
        mention.readings = [mention.readings[0]._replace(title=fields["title"])]
    return mention


def _unescaped(value: str) -> str:
    with suppress(ValueError):
        if value.startswith('"'):
            return str(json.loads(value))
    return value.strip("'")


def title_fields(text: str) -> Iterator[Mention]:
    """`Title: X`. Its other fields are read later, with the rest of the text that belongs to it."""
    done = 0
    artist_first = None
    for found in _TITLE_FIELD.finditer(text):
        artists = list(ARTIST_FIELD.finditer(text, done, found.start()))
        if artist_first is None:
            artist_first = bool(artists)
        start = artists[-1].start() if artists and artist_first else found.start()
        whole = artist_first or bool(ARTIST_FIELD.search(text, found.end(), found.end() + 24))
        if mention := head(text, *found.span("value"), whole=whole):
            mention.form, mention.start, mention.shape = "record", start, "field"
            yield mention
        done = found.end()


def record(
    text: str, whole: tuple[int, int], title: tuple[int, int], fields: dict[str, str]
) -> Mention:
    # With no column for the artist, the title's cell may hold both.
    if "artist" not in fields and (both := head(text, *title)):
        return Mention("record", *whole, both.readings, both.flipped, fields=fields)
    credit = Credit(fields.get("artist", ""), "stated")
    return Mention("record", *whole, [reading(text, *title, credit)], fields=fields)
