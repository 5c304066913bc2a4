"""A request as a row of typed spans, each in a clause."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import groupby, takewhile

from agent.music.reader.lexicon import (
    ASIDES,
    ATOM,
    Cues,
    cues_of,
    is_known,
    key_of,
    scene_words,
    term_table,
)
from agent.music.reader.numerals import read_clock, read_number
from catalog_data import Catalog
from catalog_data.glossary import INSTRUMENTS, STYLES, fold, simplified
from catalog_data.ranking.scenes import describes_music

CHINESE = re.compile(r"[\u3400-\u9fff]")
LONGEST_PHRASE = 9
LONGEST_CLAUSE = 60
"""In tokens. No clause that a person writes is longer, and the rules are quadratic within one."""
STOPS = set(",.;!?\n。()|…")
# "1 500 yuan" and "12 000" are one number each, but "5 120 BPM tracks" has two.
_SPACED_THOUSANDS = re.compile(
    r"(?<![\d.,:-])(\d{1,2}) (?=000\b|\d{3} ?(?:yuan|rmb|cny|元|块))", re.I
)
_ENUMERATOR = re.compile(r"(?<!\S)\d[.)、](?! ?\d)")
_WITHIN_A_TERM = re.compile(r"[\w&'. -]+")
# A catalog's term wins over a cue that says little, and loses to one that does a job.
_WEAK = {"setting", "session", "sound", "filler", "wish", "music", "track", "chat", "degree"}
_WEAK |= {"label", "topical", *ASIDES}
_LEADS_ON = ("not", "want", "topic", "bound", "scope", "period", "join", "called", "by", "bpm")


@dataclass(eq=False)
class Token:
    start: int
    end: int
    text: str
    cues: Cues = field(default_factory=dict)
    values: tuple[float, ...] = ()
    clause: int = 0
    negated: bool = False
    incidental: bool = False
    """It tells what the music is for, and not what it should be."""
    spent: bool = False
    """It has had its effect, in a limit or an action."""

    def has(self, *cues: str) -> bool:
        return any(cue in self.cues for cue in cues)

    @property
    def unread(self) -> bool:
        return not is_known(self.cues)

    @property
    def describes(self) -> bool:
        """It may name a use, a scene or a sound, as any unknown word may."""
        return self.is_a_thing or self.has("sound")

    @property
    def is_a_thing(self) -> bool:
        return self.unread or self.has("setting", "session", "topical")

    @property
    def is_chinese(self) -> bool:
        return CHINESE.search(self.text) is not None


NOTHING = Token(0, 0, "", {"edge": ""})


class Clause(list[Token]):
    def at(self, index: int) -> Token:
        """The token at an index, or `NOTHING` past either end."""
        return self[index] if 0 <= index < len(self) else NOTHING

    def has(self, *cues: str) -> bool:
        return any(token.has(*cues) for token in self)

    def before(self, token: Token) -> "Clause":
        return Clause(self[: self.index(token)])

    def beside(self, token: Token, step: int, skip: tuple[str, ...] = ()) -> Token:
        """The next token in a direction, passing over those with a cue in `skip`."""
        index = self.index(token) + step
        while self.at(index).has(*skip):
            index += step
        return self.at(index)

    @property
    def is_read(self) -> bool:
        return not any(token.unread for token in self)

    @property
    def is_clear(self) -> bool:
        """Every word is known, but for those that tell what the music is for or how it sounds."""
        has_use = any(
            t.has("purpose", "purpose_after", "setting") and not t.has("article") for t in self
        )
        unknown = [t.text for t in self if t.unread and not (t.incidental and has_use)]
        # "Creepy jazz" asks for jazz. "Jazz is creepy" may not.
        return not unknown or (not self.has("is", "excess") and all(map(describes_music, unknown)))

    def around(self, term: Token) -> "Clause":
        """The words that could turn a term round: neither who wants it, nor what for."""
        at = self.index(term)
        start = max((i for i in range(at) if self[i].has("want")), default=0)
        rest = takewhile(lambda t: not t.has("purpose") or t.has("article"), self[at:])
        return Clause([*self[start:at], *rest])


def spend(tokens: Iterable[Token]) -> None:
    for token in tokens:
        token.spent = True


def words_of(text: str, tokens: list[Token]) -> str:
    return text[tokens[0].start : tokens[-1].end]


def normalise(text: str) -> str:
    # But for "1，500" and "1，350元", a full-width comma parts two numbers. NFKC would join them.
    text = re.sub(r"(?<![\d.~-])(\d)，(?=\d[0０]{2}(?!\d)|\d{3} ?[元块塊])", r"\1,", text)
    text = text.replace("，", ", ").replace("’", "'").encode("utf-8", "replace").decode("utf-8")
    text = _SPACED_THOUSANDS.sub(r"\1,", unicodedata.normalize("NFKC", text))
    return _ENUMERATOR.sub(";", text) if _ENUMERATOR.match(text) else text


def atoms_of(text: str) -> list[re.Match[str]]:
    return list(ATOM.finditer(simplified("".join(char.lower()[0] for char in text))))


def tokenise(text: str, catalog: Catalog) -> list[Token]:
    """Take the longest known phrase at each point. What nothing knows is a token with no cue."""
    atoms, tokens, at = atoms_of(text), [], 0
    terms = term_table(catalog)
    while at < len(atoms):
        ahead = atoms[at : at + 2 * LONGEST_PHRASE]
        words = [atom[0] for atom in ahead]
        size, cues = _longest_phrase(text, ahead, terms, catalog)
        digits, values = read_number(words)
        # 十分钟 is ten minutes, though 十分 is a word.
        unit = digits and "seconds" in cues_of(key_of(words[digits : size + 1]))
        if digits > size or unit or (digits and not is_known(cues)):
            size, cues = digits, {"number": ""}
        elif (seconds := read_clock(words[0])) is not None:
            size, cues, values = 1, {"span": ""}, (seconds,)
        else:
            values = tuple(float(cues[cue]) for cue in ("number", "span") if cue in cues)
        if "part_before" in cues and (share := read_number(words[size:] or ["%"]))[0]:  # 百分之二十
            size, cues = size + share[0], {"factor": str(share[1][0] / 100)}
        elif values and (part := cues_of(key_of(words[size : size + 1])).get("part")):  # 20%, 两成
            size, cues, values = size + 1, {"factor": str(values[0] * float(part))}, ()
        size = size or 1
        start, end = ahead[0].start(), ahead[size - 1].end()
        if not cues and not words[0][0].isalnum():
            cues = {"stop" if words[0] in STOPS else "sign": ""}
        tokens.append(Token(start, end, text[start:end], dict(cues), values))
        at += size
    return tokens


def _longest_phrase(
    text: str, ahead: list[re.Match[str]], terms: dict[str, Cues], catalog: Catalog
) -> tuple[int, Cues]:
    for size in range(min(len(ahead), LONGEST_PHRASE), 0, -1):
        span = text[ahead[0].start() : ahead[size - 1].end()]
        if size > 1 and re.search(r"[^\x00-\x7f]\s+[^\x00-\x7f]", span):
            continue
        words = [atom[0] for atom in ahead[:size]]
        goes_on = "".join(atom[0] for atom in ahead[size : size + 1])
        if size > 1 and (goes_on == "than" or (words[0], goes_on) == ("and", "the")):
            continue  # "Or less" and "and lower" are none in "or less than", "and lower the ...".
        if size > 1 and text[: ahead[0].start()].endswith("-") and "without" in cues_of(words[0]):
            continue  # There is no free jazz in "piano-free jazz".
        cues = cues_of(key_of(words))
        if span[0].isalnum() and span[-1].isalnum() and _WITHIN_A_TERM.fullmatch(span):
            key = "" if ". " in span else fold(span)
            term = terms.get(key) or ({} if cues else terms.get(key.removesuffix("s"), {}))
            cues = _with_term(cues, term, words, catalog)
        if is_known(cues) or size == 1:
            return size if cues else 0, cues
        if "".join(words) in scene_words():  # 约会 is a date, though 约 and 会 are words.
            return size, {}
    return 0, {}


def _with_term(cues: Cues, term: Cues, words: list[str], catalog: Catalog) -> Cues:
    if not term or not cues.keys() <= _WEAK:
        return cues
    kept = {cue: cues[cue] for cue in cues if cue in ("everyday", "generic", "setting", "chat")}
    for cue, find in ("style", catalog.find_styles), ("mood", catalog.find_moods):
        if cue in term and find(term[cue]):
            return kept | {cue: term[cue]}
    if "colloquial" in cues and (nearest := catalog.nearest_styles(term["style"])):
        return {"style": nearest[0]}
    # The style 钢琴曲 is "Piano", which is an instrument to a catalog that has no such style.
    played = INSTRUMENTS.find(term.get("instrument") or STYLES.label(term.get("style", ""), "en"))
    if played and "sound" not in cues:
        return kept | {"instrument": played.en}
    # "Smooth jazz" is jazz to a catalog that does not tell them apart, and "game music" a use.
    halves = [(key_of(words[:cut]), key_of(words[cut:])) for cut in range(1, len(words))]
    is_loose = any(
        (("loose" in cues_of(first) or catalog.find_moods(first)) and catalog.find_styles(last))
        or ("setting" in cues_of(first) and {"music", "generic"} & cues_of(last).keys())
        for first, last in halves
    )
    if is_known(cues) or is_loose:
        return cues
    return kept | {"sound": ""} if "mood" in term else cues | term | {"lacking": ""}


def relabel(tokens: list[Token], text: str, start: int, end: int, cues: Cues) -> None:
    """Make one token of all those that a span touches."""
    touched = [at for at, token in enumerate(tokens) if token.start < end and token.end > start]
    tokens[touched[0] : touched[-1] + 1] = [Token(start, end, text[start:end], cues)]


def clauses_of(tokens: Clause) -> list[Clause]:
    parts = [list(part) for _, part in groupby(_numbered(tokens), key=lambda token: token.clause)]
    cuts = ((part, at) for part in parts for at in range(0, len(part), LONGEST_CLAUSE))
    return [Clause(part[at : at + LONGEST_CLAUSE]) for part, at in cuts]


def joined(clauses: Iterable[Clause]) -> Clause:
    return Clause(token for clause in clauses for token in clause)


def _numbered(tokens: Clause) -> Iterator[Token]:
    clause, last = 0, NOTHING
    for at, token in enumerate(tokens):
        goes_on = tokens.at(at + 1).has("mood", "scale", "sound", "instrument", "artist", "number")
        if token.has("degree", "join", "dated") and goes_on:
            token.cues.pop("break", None)  # "I'm so sad", "the drums and the bass", "since 2010"
        if token.text.lower() == "and" and tokens.at(at + 1).has("remove", "factor", "nudge"):
            token.cues["break"] = ""  # "Blues and drop the budget" is two orders.
        # Chinese has no spaces between words, so one stands for a comma.
        spaced = last.is_chinese and token.is_chinese and last.end < token.start
        # A colon usually joins a label to its value, but "there isn't any:" is complete.
        ends = token.has("stop", "break") or (token.text == ":" and last.has("any", "item"))
        clause += ends or (spaced and not last.has(*_LEADS_ON))
        token.clause, last = clause, token
        if not token.has("stop", "break", "sign"):
            yield token
