"""From a description, or a track, to the tags and words that are wanted."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable

from catalog_data.glossary import MOODS, simplified
from catalog_data.ranking.bert import Floats
from catalog_data.ranking.meaning import Meaning
from catalog_data.ranking.scenes import Cue, Tag, cues_in
from catalog_data.ranking.words import Phrase, telling, words
from catalog_data.track import Track

_CLAUSES = re.compile(r"[,;.!?，；。！？、\n]|\bbut\b|但是?|不过")
_REFUSAL = re.compile(
    r"(?:\b(?:no|not|nothing|without|less|never|avoid|non|nor|isn.?t|don.?t)\b"
    r"|不要|不能|不想|不太|不那么|不带|不用|没有|无需|避免|别太|别那么|^\s*(?:别|不(?![安祥和插给])))"
    r"(.*?)(?=\b(?:for|in|at|with)\b|的|$)"
)
_OWN_STATE = re.compile(r"\s*(?:i.?m|i am|i feel|feeling)\b|.{0,4}(?:我[很好太有]|心情)")
# For each measure, the words for its low end and for its high end.
_ENDS = {
    "tempo": (r"\b(slow|languid)|慢", r"\b(fast|quick|rapid|up-?tempo)|快节奏|节奏快|快速|快一?点"),
    "duration_s": (r"\b(short|brief|sting|logo)\b|简短|很短|短一?点", r"\blong\b|很长|长一?点"),
}

_IMPLIED = {"moods": 1.0, "styles": 0.6, "instruments": 0.3}
"""What a tag weighs when a scene calls for it, where one that is named weighs 1."""
_KIN = 0.3
"""What the other words of a scene weigh."""
_SHORT = 3
"""Past this many words, a scene that is mentioned may well be an aside."""
_GUESS = 0.7
_LOOSE = 0.8
"""What the encoder's reading weighs: of a text that names a cue, and of its other words."""
_MOST_LOOSE_WORDS = 8
_NEAR = 0.55
_SURE = 0.62
_CLEAR_TONE = 0.3
"""Cosines: of a word worth looking for, a phrase that says much the same, a mood that is meant."""


def split_refusals(text: str) -> tuple[str, str]:
    """What is wanted, and what is refused. In "I'm sad, cheer me up", sad is neither."""
    clauses = [each for each in _CLAUSES.split(simplified(text.lower())) if each.strip()]
    is_turn = len(clauses) > 1 and _OWN_STATE.match(clauses[0])
    if is_turn and all(cue.field == "moods" for _, cue in cues_in(clauses[0])):
        del clauses[0]
    refused = [part for clause in clauses for part in _REFUSAL.findall(clause)]
    wanted = (_REFUSAL.sub("", clause).strip() for clause in clauses)
    return ", ".join(filter(None, wanted)), ", ".join(refused)


class Wish:
    """What a list should be like, whatever the catalog. What is asked for outright weighs 1."""

    def __init__(self) -> None:
        self.tags: dict[Tag, float] = defaultdict(float)
        self.words: dict[Phrase, float] = defaultdict(float)
        """To look for in titles, keywords and descriptions. Refused ones weigh below zero."""
        self.refused: set[Tag] = set()
        self.tone: dict[str, float] = {}
        self.ends: dict[str, int] = {}
        """For tempo and length: -1 for low values, 1 for high ones."""
        self.tempo: int | None = None
        self.is_understood = False

    def name(self, field: str, names: Iterable[str], weight: float) -> None:
        for name in names:
            self.tags[field, name] += weight

    def resemble(self, track: Track) -> None:
        for field, weight in _IMPLIED.items():
            self.name(field, getattr(track, field), weight)
        for cue in dict.fromkeys(cue for _, cue in cues_in(track.title)):
            self._follow(cue, _KIN)
        for keyword in track.keywords:
            self._look_for(words(keyword), _KIN)
        self.tempo, self.is_understood = track.tempo, True

    def describe(self, text: str, meaning: Meaning | None) -> None:
        wanted, refused = split_refusals(text)
        said = list(dict.fromkeys(telling(words(wanted))))
        found = list(dict.fromkeys(cues_in(wanted)))
        focus = min(_SHORT / max(len(said), 1), 1) ** 0.5
        for phrase in said:
            self._look_for(phrase, 1)
        for cue, times in Counter(cue for _, cue in found).items():
            self._follow(cue, 1 if cue.field else focus * times**0.5)
        for phrase, cue in found:
            self.words[phrase], self.is_understood = cue.strength, True
        if meaning and said:
            known = {word for phrase, _ in found for word in phrase}
            loose = ["".join(phrase) for phrase in said if known.isdisjoint(phrase)]
            plain = [(phrase, cue) for phrase, cue in found if cue.strength == 1]
            self._guess(meaning, wanted, loose, focus * (_GUESS if plain else 1))
            # A subject in the catalog's own words: "海盗" finds "Pirates".
            for phrase, cue in plain[:_MOST_LOOSE_WORDS]:
                if not cue.field:
                    self._look_near(meaning, meaning.encode([cue.spelling(phrase)])[0])
        self._refuse(refused, {tag for _, cue in found if cue.field for tag in cue.tags})
        for measure, ends in _ENDS.items():
            low, high = (bool(re.search(e, wanted)) - bool(re.search(e, refused)) for e in ends)
            if high != low:
                self.ends[measure], self.is_understood = 1 if high > low else -1, True

    def _refuse(self, text: str, named: set[Tag]) -> None:
        """Whoever wants nothing sad wants nothing somber either, unless they name it."""
        for phrase, cue in cues_in(text):
            self.words[phrase], self.is_understood = -1, True
            tags = {tag for tag, share in cue.tags.items() if share == 1}
            moods = (MOODS.find(name) for field, name in tags if field == "moods")
            tags |= {("moods", near) for mood in moods if mood for near in mood.near}
            self.refused |= tags - named

    def _guess(self, meaning: Meaning, text: str, loose: list[str], weight: float) -> None:
        """Follow the cues nearest to the whole text, and to each word that no cue has."""
        loose = loose[:_MOST_LOOSE_WORDS]
        vectors = meaning.encode([text, *loose])
        self.tone = meaning.tone(vectors[0])
        self.is_understood |= max(self.tone.values()) > _CLEAR_TONE
        for place, vector in enumerate(vectors):
            cosine, shares = meaning.cues_near(vector)
            if place:
                weight = _LOOSE * _past(cosine, _SURE) / len(loose) ** 0.5
            for cue, share in shares.items():
                self._follow(cue, weight * share)
            self._look_near(meaning, vector)

    def _look_near(self, meaning: Meaning, vector: Floats) -> None:
        for word, cosine in meaning.words_near(vector, 8):
            self._look_for(words(word), 0.8 * _past(cosine, _NEAR))

    def _follow(self, cue: Cue, weight: float) -> None:
        weight *= cue.strength
        if weight < 0.02:
            return
        for tag, share in cue.tags.items():
            if share > 0:
                self.tags[tag] += weight * share * (1 if cue.field else _IMPLIED[tag[0]])
            elif weight > 0.5:
                self.refused.add(tag)
        if cue.field != "instruments" and weight > 0.15:
            for phrase in cue.phrases:
                self._look_for(words(phrase), weight * _KIN)

    def _look_for(self, phrase: Phrase, weight: float) -> None:
        if phrase and weight > self.words.get(phrase, 0):
            self.words[phrase] = weight


def _past(cosine: float, floor: float) -> float:
    return max(cosine - floor, 0) / (1 - floor)
