"""Songs that head a line: `2. Title - Artist (128 BPM)`, with or without marker and emphasis."""

import re
from collections.abc import Iterator
from itertools import zip_longest
from typing import NamedTuple

from catalog_data.glossary import STYLES
from truetrack.contrast.auditor.cues import HAN, LABELS, cue, words
from truetrack.contrast.auditor.facts import states_figure
from truetrack.contrast.auditor.mentions import Credit, Mention, Reading, Standing, reading
from truetrack.contrast.auditor.names import is_label, is_title_like

_HEAD_LENGTH = 200  # A title and its artist are looked for this far into a line.
_FIELDS = ("title_label", "artist_label", "style_label")
_NUMERAL = r"[\d一二三四五六七八九十]{1,3}"
_EMOJI = r"[\u2190-\u2bff\U0001f000-\U0001faff\ufe0f\u200d]++"  # Arrows and shapes too.
_CLOCK = r"\d\d?:\d\d(?::\d\d|[ ]?[ap]m)?"
LINE = re.compile(
    rf"""^(?P<indent>[ \t>]*+)
    (?P<marker>
        (?:\#{{1,6}}[ ]+)?
        (?:[-*+–—][ ]+ | [•·‣⁃・»][ ]* | \#EXTINF:-?\d+,)?
        (?:\[[ xX✓]\][ ]+ | [\[(]?{_CLOCK}(?:[ ]?[-–~][ ]?{_CLOCK})?[\])]?[ :|–—-]+)?
        (?:\*{{0,2}}(?:{_EMOJI}[ ]*)?
            (?: \(?{_NUMERAL} (?:[)、] | \.(?!\d+[ ]?(?i:bpm)|\d+$))
              | \(?[a-zA-H]\) | [a-hA-H]\.(?=[ ]+[*"“《]|.*[ ](?:[-–—]|by)[ ]) | [QA]:
              | (?:[IVX]{{1,4}}|[ivx]{{1,4}})[.)](?=[ ])
              | \d\ufe0f?\u20e3 | \#\d+[.:]? | \[\d+\] | \|[ ]?\d+[ ]?\|
              | 【[{HAN}]{{0,2}}{_NUMERAL}】 | (?:推荐|第){_NUMERAL}首?:
            )[ ]*
        )?
        (?:\*{{0,2}}{_EMOJI}[ ]*)?
    )
    (?P<body>.*)$""",
    re.MULTILINE | re.VERBOSE,
)
# A bracket that belongs to the title before it: "(Live)", "(feat. A, B)".
VERSION = re.compile(rf" ?\((?=[^()\n]{{0,30}}{words('version')})[^()\n]{{1,80}}\)")
ARTIST_FIELD = re.compile(words("artist_label") + r"\**:")
_SEPARATOR = re.compile(
    r"(?: ?(?:\*|(?<= )(?:[-~/·•]+|by)(?= )|(?<!\d)–|–(?!\d)|[—|\t:,;。、()\[\]【】]"
    r"|--+|(?<= ) |(?<=[a-z\d]{3})(?<!feat)\.(?= [\dA-Z])"
    rf"|(?<=[{HAN}])[-/]|(?<=[{HAN}]) (?=[{HAN}\d¥]|BPM)) ?)+"
)
_NAME_FIRST = re.compile(r"[A-Z][a-zà-ÿ]\S*(?: (?:& )?[A-Z][a-zà-ÿ]\S*)*")
_STRONG = re.compile(r"[-–—|\t/·•~]|by")
_BY_IN_TITLE = re.compile(r"the |(?i:me|you|your|my|night|day|one|side|step)\b")


class _Piece(NamedTuple):
    text: str
    start: int
    end: int
    before: str  # The separators on either side of it.
    after: str


def shape_of(line: re.Match[str]) -> str:
    marker = line["marker"].replace("**", "").strip()
    return line["indent"] + re.sub(r"[^#*+-]+", "1", marker)


def line_heads(text: str) -> Iterator[Mention]:
    lines = list(LINE.finditer(text))
    for line, below in zip_longest(lines, lines[1:]):
        start, end = line.span("body")
        labelled = bool(below and ARTIST_FIELD.match(below["body"].lstrip("*")))
        if mention := head(text, start, end, in_bold="**" in line["marker"], whole=labelled):
            mention.shape = shape_of(line)
            alone = not text[mention.end : end].strip("* ")
            marked = line["marker"] or text.startswith("**", start)
            sibling = below and line["marker"] and shape_of(below) == mention.shape
            if alone and below and not sibling and not line["body"].rstrip("* ").endswith(":"):
                credits = _byline(text, below, bool(marked))
                mention.readings[0] = mention.readings[0]._replace(credits=credits)
            yield mention


def _byline(text: str, line: re.Match[str], marked: bool) -> tuple[Credit, ...]:
    """Under a title that has a line to itself, the next line may open with the artist."""
    pieces = _names(text, *line.span("body"))
    if not pieces or ":" in pieces[0].after:
        return ()
    if (
        len(pieces) > 1
        and _STRONG.search(pieces[1].before)
        and not (marked and STYLES.find(pieces[1].text))
    ):
        return ()  # That line has a title and an artist of its own.
    name = cue("performed").sub("", pieces[0].text).strip()
    facts = line[0] if marked else ""
    if len(pieces) == 1 and not states_figure(line[0]):  # A block: title, artist, figures.
        facts = text[line.end() + 1 : line.end() + 24].partition("\n")[0]
        facts = facts if re.match(r"[¥$]|BPM|\d\d", facts) else ""
    with_facts = not line["marker"] and len(pieces) < 3 and states_figure(facts)
    return (Credit(name, "slot" if with_facts or "by" in pieces[0].before else "beside"),)


def head(
    text: str, start: int, end: int, *, in_bold: bool = False, whole: bool = False
) -> Mention | None:
    """Read the start of a line or cell as title and artist, or as a title alone if `whole`."""
    pieces = _names(text, start, end)
    if not pieces or (":" in pieces[0].after and cue(*_FIELDS).fullmatch(pieces[0].text)):
        return None
    if pieces[0].text.startswith("by "):
        return None
    captioned = _opens_with_caption(pieces)
    named = pieces[1:] if captioned else pieces
    if ":" in named[0].after and cue(*LABELS).fullmatch(named[0].text):
        return None
    split = len(named) if whole else _artist_place(named, in_bold and not captioned)
    usual = _run(text, named, 0, split)
    others = [
        _run(text, pieces, first, stop)
        for first in range(min(3, len(pieces)))
        if not first or ":" in pieces[first].before or _STRONG.search(pieces[first].before)
        for stop in range(first + 1, min(first + 4, len(pieces)) + 1)
    ]
    mention = Mention("line", start, usual.end, [usual, *others])
    if split < len(named) and "by" not in named[split].before:
        artist = Credit(usual.title, "slot")
        runs_on = len(named) == split + 2 and named[-1].before == ", " and not named[-1].after
        runs_on = runs_on and is_title_like(named[-1].text) and not STYLES.find(named[-1].text)
        last = named[-1] if runs_on else named[split]
        mention.flipped = reading(text, named[split].start, last.end, artist)
    return mention if usual.title else None


def _opens_with_caption(pieces: list[_Piece]) -> bool:
    """As in "Warm-up: Title - Artist", "Monday - Title - Artist" or "[Jazz] Title"."""
    if len(pieces) < 2:
        return False
    first, second, *rest = pieces
    if re.fullmatch("[]】] ?", first.after):
        return bool(STYLES.find(first.text))
    named = bool(rest) and is_title_like(rest[0].text) and not STYLES.find(rest[0].text)
    if cue("caption").fullmatch(first.text):
        return ":" in first.after or named
    in_brackets = named and "(" in second.after and " " in rest[0].text
    return ":" in first.after and bool(rest and (_STRONG.search(second.after) or in_brackets))


def _run(text: str, pieces: list[_Piece], first: int, stop: int) -> Reading:
    """These pieces as the title, and their neighbours as what may be the artist."""
    # The artist may also come before them, or after a bracket that translates the title.
    glossed = stop < len(pieces) and "(" in pieces[stop].before
    beside = pieces[:first][-1:] + pieces[stop + 1 : stop + 1 + glossed]
    credits = [Credit(piece.text, "beside") for piece in beside]
    if stop < len(pieces):
        artist = pieces[stop]
        spaced = artist.before.isspace() and not artist.after.strip()  # Chinese needs no dash.
        set_off = "(" in artist.before or (artist.before == ", " and not artist.after)
        in_slot = _STRONG.search(artist.before) or spaced or (set_off and " " in artist.text)
        standing: Standing = "stated" if "by" in artist.before else "slot" if in_slot else "beside"
        credits.insert(0, Credit(artist.text, standing))
    return reading(text, pieces[first].start, pieces[stop - 1].end, *credits)


def _names(text: str, start: int, end: int) -> list[_Piece]:
    """The pieces between separators, up to the first that gives a figure or a labelled fact."""
    end = min(end, start + _HEAD_LENGTH)
    pieces: list[_Piece] = []
    before = ""
    joined = VERSION.sub(lambda bracket: "_" * len(bracket[0]), text[start:end])
    gaps = [(start + gap.start(), start + gap.end()) for gap in _SEPARATOR.finditer(joined)]
    for stop, resume in [*gaps, (end, end)]:
        piece = _Piece(text[start:stop].strip(), start, stop, before, text[stop:resume])
        is_field = ":" in piece.after and cue(*LABELS).fullmatch(piece.text)
        is_figure = states_figure(piece.text) and (pieces or re.search(r"\d", piece.text))
        name = is_figure and _NAME_FIRST.match(piece.text)  # As in "by Tin Owls at 90 BPM".
        if name and not is_label(name[0]) and ("by" in before or " " in name[0]):
            pieces.append(piece._replace(text=name[0], end=start + name.end()))
        leads = (
            is_figure and not pieces and re.fullmatch(r"[^|]{1,12}\|.*", piece.text + piece.after)
        )
        if (is_figure and not leads) or (pieces and is_field) or len(pieces) == 7:
            break
        if piece.text and not leads:
            pieces.append(piece)
        start, before = resume, piece.after
    return pieces


def _artist_place(pieces: list[_Piece], in_bold: bool) -> int:
    """Which piece is the artist. A title may itself hold "by", a dash, a comma or brackets."""
    places = [
        place
        for place in range(1, len(pieces))
        if all(is_title_like(piece.text) for piece in pieces[1 : place + 1])
        and not cue("version").fullmatch(pieces[place].text.rpartition(" ")[2])
    ]
    by = [place for place in places if "by" in pieces[place].before]
    sure_by = [p for p in by if p + 1 not in by and not _BY_IN_TITLE.match(pieces[p].text)]
    dash = [place for place in places if _STRONG.search(pieces[place].before) and place not in by]
    if in_bold or "*" in pieces[0].before:
        # Emphasis ends with the title, unless it holds the artist too.
        close = next((i + 1 for i, piece in enumerate(pieces) if "*" in piece.after), 0)
        if close == len(pieces) > 1 and "(" in pieces[-1].before and not (sure_by or dash):
            return close - 1
        if (close in places and ":" not in pieces[close].before) or (
            close and not any(p < close for p in sure_by + dash)
        ):
            return close
    elif "*" in pieces[0].after:
        return 1  # Nor does a title run on into emphasis.
    if re.search(f"[{HAN}]", pieces[0].text) and "," not in pieces[0].after:
        return 1  # Chinese titles hold no dashes, and their lists mix separators.
    full_names = [p for p in places if " " in pieces[p].text and not STYLES.find(pieces[p].text)]
    set_off = [p for p in full_names if "(" in pieces[p].before or p - 1 in by]
    return (sure_by or dash or set_off or by[-1:] or [1])[0]
