"""What the words around a title say of it, and how far its description runs."""

import re
from bisect import bisect_right

from truetrack.contrast.auditor.cues import HAN, LABELS, SENTENCE_END, cue, words
from truetrack.contrast.auditor.lists import LINE, shape_of
from truetrack.contrast.auditor.mentions import Mention

_REACH = 160  # Cues further than this from a title are not about it.
_DESCRIPTION = 800
_OTHER_THING_BEFORE = re.compile(
    rf"(?<![{HAN}]{{2}}){words('artist_label')}[* :]+$|{words('not_a_song')}[* :]*"
    r"(?:(?i:called|named|titled|like|such as|for|as|it) |叫做?|名为|[为如是])?[* :]*$"
    rf"|{words('about_other_thing')}[* ]*$"
)
_OTHER_THING_AFTER = re.compile(
    rf"[* ]*(?:的|这[张部个类]|等)?{words('not_a_song', 'likeness')}(?!\**[:是为])"
)
# What may stand between two titles of one series: an artist, a bracket, and "and".
_SERIES = re.compile(
    r"(?: by [^,\n]{1,40}?)?(?: ?\([^()\n]{0,40}\))?[* ]*"
    r"(?:,? (?:and|or|nor) |, |、|,?(?:和|与|或者?|以?及)|)[* ]*(?:[^\n,]{1,30}(?:的|['’]s ))?"
)
_ASIDE_HEADING = re.compile(
    rf"{words('aside_after', 'left_out')}"
    rf"(?: (?:in|from) [\w ]{{1,30}}|[ 中里内的]*{words('songs')}?):$"
)
_FIELDS = re.compile(r" [-–—|/] ")
_JOINT = re.compile(r"[,;、]| and | or | then |[和与或及]")
_CAPTION = re.compile(r"[^*]{0,8}\*\*[^*]+\*\*[: ]*|.*:[* ]*")
_FIELD = re.compile(
    rf"[* _]*(?:{words(*LABELS)}(?:[^:\n]{{0,16}}:|[* –—-]+[¥$]?\d)"
    rf"|(?i:by) |[¥$]?\d|{words('this_song')})"
)


class Context:
    """A text by lines and sentences. Punctuation and cues inside `hidden` titles do not count."""

    def __init__(self, text: str, hidden: list[tuple[int, int]]) -> None:
        letters = list(text)
        for start, end in hidden:
            letters[start:end] = "□" * (end - start)
        self.text = "".join(letters)
        self._lines = list(LINE.finditer(text))
        self._line_starts = [line.start() for line in self._lines]
        self._stops = [0, *(stop.end() for stop in SENTENCE_END.finditer(self.text)), len(text) + 1]
        self._introductions = []
        introduction = ""
        for line in self._lines:
            self._introductions.append(introduction)
            body = self.text[slice(*line.span("body"))].strip("* ")
            unlisted = not (line["marker"].strip("# ") or line["indent"])
            if (
                body
                and unlisted
                and (body.endswith(":") or not ("□" in body or _FIELDS.search(body)))
            ):
                sentence = SENTENCE_END.split(body[-_REACH:].rstrip(".。!"))[-1]
                introduction = cue("contrast").split(sentence)[-1]

    def line_number(self, position: int) -> int:
        return bisect_right(self._line_starts, position) - 1

    def line(self, position: int) -> re.Match[str]:
        return self._lines[self.line_number(position)]

    def introduction(self, mention: Mention) -> str:
        """The last clause of the line that introduces the mention's list."""
        return self._introductions[self.line_number(mention.start)]

    def list_of(self, mention: Mention) -> tuple[str | None, str]:
        """What the entries of one list have in common."""
        return mention.shape, self.introduction(mention)

    def heading(self, mention: Mention) -> str:
        """The nearest line above that is no entry of the mention's list and no detail of one."""
        number = self.line_number(mention.start)
        own = self._lines[number]
        for line in reversed(self._lines[max(0, number - 20) : number]):
            deeper = len(line["indent"]) > len(own["indent"])
            if line["body"].strip() and not deeper and shape_of(line) != shape_of(own):
                return self.text[slice(*line.span("body"))]
        return ""

    def sentence_start(self, position: int) -> int:
        return self._stops[bisect_right(self._stops, position) - 1]

    def before(self, mention: Mention) -> str:
        start = max(self.sentence_start(mention.start), mention.start - _REACH)
        return self.text[start : mention.start]

    def after(self, mention: Mention) -> str:
        end = min(self._stops[bisect_right(self._stops, mention.end)], mention.end + _REACH)
        return self.text[mention.end : end]

    def in_series(self, first: Mention, second: Mention) -> bool:
        gap = self.text[first.end : second.start]
        return len(gap) < _REACH and bool(_SERIES.fullmatch(gap)) and not SENTENCE_END.search(gap)

    def follows_other_thing(self, mention: Mention) -> bool:
        """As in: from the album "X", or in a list of albums."""
        introduction = self.introduction(mention) if mention.shape else ""
        albums = cue("albums").search(introduction) and not cue("songs").search(introduction)
        return bool(albums or _OTHER_THING_BEFORE.search(self.before(mention)[-40:]))

    def precedes_other_thing(self, mention: Mention) -> bool:
        """As in: the "X" playlist."""
        return bool(_OTHER_THING_AFTER.match(self.after(mention)))

    def lists_other_things(self, mention: Mention) -> bool:
        """Whether the list was announced as one of artists, platforms or tips."""
        introduction = self.introduction(mention)
        if not introduction.endswith(":") and len(introduction.split()) > 3:
            return False
        if not introduction.endswith(":"):  # A heading.
            return bool(cue("guidance").search(introduction[-8:]))
        if cue("guidance").search(_last_clause(introduction)):
            return True
        other = cue("other_list").search(introduction)
        return bool(other) and not cue("songs").search(introduction)

    def set_aside_before(self, mention: Mention) -> bool:
        """As in: we do not have "X"."""
        if mention.shape is not None:  # An entry goes by its list's heading: "Not available:".
            heading = _last_clause(self.introduction(mention))
            return bool(_ASIDE_HEADING.search(heading)) and not cue("doubt").search(heading)
        clause = _last_clause(self.before(mention))
        found = [*cue("aside_before", "left_out").finditer(clause)]
        return bool(found) and not re.search(f"□|{words('offer')}", clause[found[-1].end() :])

    def follows_apology(self, mention: Mention) -> bool:
        """In a sentence that is sorry, and has not yet turned to what can be had."""
        before = self.before(mention)
        sorry = cue("apology").search(before)
        return bool(sorry and not cue("offer", "contrast").search(before, sorry.end() + 6))

    def set_aside_after(self, mention: Mention) -> bool:
        """As in: "X" is not in the catalog."""
        if mention.fields:
            return bool(cue("aside_after").search(self.line(mention.start)[0]))
        rest = self.after(mention).partition("□")[0]
        found = cue("aside_after").search(rest)
        return bool(found and not cue("doubt").search(rest[: found.end()]))

    def denied_after(self, mention: Mention) -> bool:
        """Any denial about finding or having it, here or in a next sentence that refers back."""
        if mention.shape is not None and self.line(mention.start)["marker"]:
            return False
        own = self.after(mention)
        end = mention.end + len(own)
        following = SENTENCE_END.split(self.text[end : end + _REACH])[0]
        refers_back = "□" not in following and cue("it").search(following)
        searched = cue("stock").search(_last_clause(self.before(mention)))
        for sentence in (own.partition("□")[0], following if refers_back else ""):
            clause = sentence if searched else cue("contrast").split(sentence)[0]
            about_stock = searched or cue("stock").search(clause)
            if about_stock and cue("denial").search(clause) and not cue("doubt").search(clause):
                return True
        return False

    def description_end(self, mention: Mention) -> int:
        """A description runs over its line, and on over the lines that give details."""
        number = self.line_number(mention.end)
        own = self._lines[number]
        end, gap = own.end(), False
        # Where the entry above takes one line, what follows the last is about the whole list.
        one_line = own["marker"] and number and shape_of(self._lines[number - 1]) == shape_of(own)
        for line in self._lines[number + 1 : number + 20]:
            if not line["body"].strip():
                gap = True
                continue
            nested = len(line["indent"]) > len(own["indent"])
            under_heading = "#" in own["marker"] and (not gap or end == own.end())
            continues = not (
                gap or one_line or mention.shape is None or shape_of(line) == shape_of(own)
            )
            if "#" in line["marker"] or (_CAPTION.fullmatch(line[0]) and not nested):
                break
            if not (nested or under_heading or continues or _FIELD.match(line["body"])):
                break
            end, gap = line.end(), False
        return min(end, mention.end + _DESCRIPTION)

    def boundary(self, previous_end: int, mention: Mention) -> int:
        """Where the words that lead up to a title begin: "..., and at 90 BPM there is X"."""
        if mention.shape is not None or mention.fields:
            return max(previous_end, self.line(mention.start).start())
        start = self.sentence_start(mention.start)
        if start > previous_end or not previous_end:
            return max(start, mention.start - _REACH)
        gap = (max(previous_end, mention.start - _REACH), mention.start)
        joints = [joint.end() for joint in _JOINT.finditer(self.text, *gap)]
        return joints[-1] if joints else mention.start


def _last_clause(text: str) -> str:
    return re.split(f",|{words('contrast')}", text)[-1]
