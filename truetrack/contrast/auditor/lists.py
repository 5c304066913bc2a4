"""Songs that head a line: `2. Title - Artist (128 BPM)`, with or without marker and emphasis."""

import re
from collections.abc import Iterator
from itertools import zip_longest
from typing import NamedTuple

from truetrack.contrast.auditor.cues import HAN, LABELS, cue, words
from truetrack.contrast.auditor.facts import states_figure
from truetrack.contrast.auditor.mentions import Credit, Mention, reading
from truetrack.contrast.auditor.names import is_title_like

HEAD_LENGTH = 200  # A title and its artist are looked for this far into a line.
LINE = re.compile(
    r"^(?P<indent>[ \t>]*+)(?P<marker>(?:#{1,6} +)?(?:[-*+–] +|[•·▪●◦] *)?"
    r"(?:\*{0,2}(?:\(?\d{1,3}(?:\)|、|\.(?!\d)|\.(?=\d+ ?\D)(?<=^\d\.))|[一二三四五六七八九十]、|\d\ufe0f?\u20e3) *)?)"
    r"(?:[\u2190-\u2bff\U0001f000-\U0001faff\ufe0f]+ *)?(?P<body>.*)$",
    re.MULTILINE,
)
_SEPARATOR = re.compile(
    r"(?: *(?:\*+|(?<= )(?:[-~/·•]+|by)(?= )|[–—|\t:,;。()\[\]]|--+|  "
    rf"|(?<=[{HAN}])[-/ ](?=[{HAN}]|\d+ ?(?:BPM|元)|BPM)|(?<=[{HAN}])-) *)+"
)
_STRONG = re.compile(r"[-–—|\t/·•~]|by")
_BY_IN_TITLE = re.compile(r"the |(?i:me|you|your|my|night|day|one|side|step)\b")


class _Piece(NamedTuple):
    text: str
    start: int
    end: int
    before: str  # The separator in front of it.


def shape_of(line: re.Match[str]) -> str:
    return line["indent"] + re.sub(
        r"[\d一二三四五六七八九十]+", "1", line["marker"].strip(" *") or line["marker"][:1]
    )


def line_heads(text: str) -> Iterator[Mention]:
    lines = list(LINE.finditer(text))
    for line, below in zip_longest(lines, lines[1:]):
        if mention := head(text, *line.span("body")):
            mention.shape = shape_of(line)
            alone = not text[mention.end : line.end()].strip("* ") and line["marker"]
            if alone and below and shape_of(below) != mention.shape:
                mention.readings[0] = mention.readings[0]._replace(credits=_byline(text, below))
            yield mention


def _byline(text: str, line: re.Match[str]) -> tuple[Credit, ...]:
    """Under a title that has a line to itself, the next line may open with the artist."""
    pieces = _names(text, line.start("body"), min(line.end(), line.start() + HEAD_LENGTH))
    if not pieces or text[pieces[0].end : line.end()].lstrip("* ").startswith(":"):
        return ()
    with_facts = not line["marker"] and states_figure(line[0])
    return (Credit(pieces[0].text, "slot" if with_facts else "beside"),)


def head(text: str, start: int, end: int) -> Mention | None:
    """Read the start of a line or of a cell as a title and perhaps an artist."""
    pieces = _names(text, start, min(end, start + HEAD_LENGTH))
    if not pieces:
        return None
    # "Warm-up: Title - Artist" opens with a caption.
    captioned = len(pieces) > 2 and ":" in pieces[1].before and _STRONG.search(pieces[2].before)
    named = pieces[1:] if captioned else pieces
    if len(named) > 1 or not named[0].before.count("by"):
        if cue(*LABELS, "title_label").fullmatch(named[0].text) and text[named[0].end :][:3].strip(
            "* "
        ).startswith(":"):
            return None
    split = _artist_place(named)
    first, last = named[0], named[split - 1]
    usual = reading(text, first.start, last.end, *map(_credit, named[split : split + 1]))
    others = [
        reading(
            text,
            pieces[i].start,
            pieces[j].end,
            *map(_credit, pieces[j + 1 : j + 2]),
            *(Credit(p.text, "beside") for p in pieces[:i][-1:]),
        )
        for i in range(min(3, len(pieces)))
        for j in range(i, min(i + 4, len(pieces)))
    ]
    mention = Mention("line", start, usual.end, [usual, *others])
    if split < len(named) and "by" not in named[split].before:
        title_end = named[split + _versions(named[split + 1 :])].end
        mention.flipped = reading(text, named[split].start, title_end, Credit(usual.title, "slot"))
    return mention if usual.title else None


def _names(text: str, start: int, end: int) -> list[_Piece]:
    """The pieces between separators, up to the first that gives a figure or a labelled fact."""
    pieces: list[_Piece] = []
    before = ""
    gaps = [(gap.start(), gap.end()) for gap in _SEPARATOR.finditer(text, start, end)]
    for stop, resume in [*gaps, (end, end)]:
        piece = text[start:stop].strip()
        labelled = ":" in text[stop:resume] and cue(*LABELS).fullmatch(piece)
        if pieces and (labelled or (states_figure(piece) and "(" + piece != "(Free")):
            break
        if piece:
            pieces.append(_Piece(piece, start, stop, before))
        start, before = resume, text[stop:resume]
    if pieces and states_figure(pieces[0].text) and re.search(r"\d", pieces[0].text):
        return []
    return pieces[:7]


def _artist_place(pieces: list[_Piece]) -> int:
    """Which piece is the artist. A title may itself hold "by", a comma or brackets."""
    start = 1 + _versions(pieces[1:])
    places = [
        i
        for i in range(start, len(pieces))
        if all(is_title_like(p.text) for p in pieces[1 : i + 1])
    ]
    emphasis_ends = [i for i in places if "*" in pieces[i].before and "*" in pieces[0].before]
    by = [i for i in places if "by" in pieces[i].before]
    sure_by = [i for i in by if not _BY_IN_TITLE.match(pieces[i].text)]
    dash = [i for i in places if _STRONG.search(pieces[i].before) and i not in by]
    if dash and re.search(f"[{HAN}]", pieces[0].text):
        dash = [start]  # Chinese titles seldom hold a separator; lists often use several kinds.
    return (emphasis_ends or sure_by or dash or by[-1:] or [start])[0]


def _versions(pieces: list[_Piece]) -> int:
    """1 if these begin with a bracket that belongs to the title before it, such as "(Live)"."""
    first = pieces[0] if pieces else None
    return int(
        bool(first and first.before.strip() == "(" and re.search(words("version"), first.text))
    )


def _credit(piece: _Piece) -> Credit:
    if "by" in piece.before:
        return Credit(piece.text, "stated")
    return Credit(piece.text, "slot" if _STRONG.search(piece.before) else "beside")
