"""Mends a mistyped English word. Chinese slips are homophones, listed with the cues."""

import re
from functools import cache

from rapidfuzz import process
from rapidfuzz.distance import OSA

from agent.music.reader.lexicon import cue_table, cues_of, is_known, term_table
from agent.music.reader.tokens import Clause, Token, relabel
from catalog_data import Catalog
from catalog_data.glossary import INSTRUMENTS, fold

SHORTEST_MENDED = 4
_WORTH_MENDING = {"topic", "instrumental", "vocals", "explicit", "seconds", "period", "between"}
_WORTH_MENDING |= {"track", "music", "currency", "bound", "scope"}


def mend(tokens: list[Token], text: str, catalog: Catalog) -> None:
    if not any(token.unread for token in tokens):
        return
    styles = {key: cues["style"] for key, cues in term_table(catalog).items() if "style" in cues}
    for token in [token for token in tokens if token.unread and token.text.isascii()]:
        word = fold(token.text)
        if token not in tokens:
            continue
        if moods := [stem for stem in _stems(word) if catalog.find_moods(stem)]:
            token.cues = {"mood": moods[0]}
        elif word.endswith("less") and (lacked := INSTRUMENTS.find(word.removesuffix("less"))):
            token.cues, token.negated = {"instrument": lacked.en}, True
        elif is_known(cues := cues_of(re.sub(r"(.)\1\1+", r"\1", word))):  # "slooow"
            token.cues = dict(cues)
        elif not token.has("lookalike", "everyday"):
            _mend_by_letters(token, tokens, text, styles, catalog)


def _mend_by_letters(
    token: Token, tokens: list[Token], text: str, styles: dict[str, str], catalog: Catalog
) -> None:
    before, after = (Clause(tokens).beside(token, step) for step in (-1, 1))
    pairs = [(before, token), (token, after)]  # The slip may be in half of a name: "hip-hpo".
    for first, last in [*(p for p in pairs if all(t.text.isalpha() for t in p)), (token, token)]:
        near = _nearest(fold(text[first.start : last.end]), list(styles))
        is_whole = first is last or (near and len(near) > len(token.text) + 1)
        if near and is_whole and catalog.find_styles(styles[near]):
            relabel(tokens, text, first.start, last.end, {"style": styles[near]})
            return
    if cue := _nearest(fold(token.text), _cue_words()):
        token.cues = dict(cue_table()[cue])


def _stems(word: str) -> list[str]:
    """What "calmer", "saddest" or "happier" may be made from."""
    stem = re.sub("(?:er|est)$", "", word)
    return [stem, stem[:-1], f"{stem}e", f"{stem[:-1]}y"] if stem != word and len(stem) > 3 else []


@cache
def _cue_words() -> list[str]:
    # A short word is one slip away from too many others.
    return [key for key, cues in cue_table().items() if cues.keys() & _WORTH_MENDING and key[5:]]


def _nearest(word: str, known: list[str]) -> str | None:
    alike = [each for each in known if each[0] == word[0] and len(each) >= SHORTEST_MENDED]
    slips = 1 if len(word) < 9 else 2
    found = process.extractOne(word, alike, scorer=OSA.distance, score_cutoff=slips)
    return found[0] if found else None
