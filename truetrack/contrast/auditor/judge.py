"""The verdict on one song, and its reason."""

from pathlib import Path
from typing import get_args

from catalog_data import LIMITS, Catalog, Filters, Track
from catalog_data.glossary import GLOSSARIES, STYLES, fold
from catalog_data.limits import clock
from catalog_data.money import can_mean, format_money
from catalog_data.wording import Language, Wording
from truetrack.contrast.auditor.facts import Facts
from truetrack.contrast.auditor.names import same_artist
from truetrack.contrast.auditor.verdicts import VERDICTS, Claim, Verdict

_say = Wording(Path(__file__).with_name("reasons.toml")).say
_FIGURES = ("bpm", "price", "duration_s")


class Judge:
    def __init__(self, catalog: Catalog, filters: Filters, language: Language) -> None:
        # A limit on what the catalog does not record is not applied to the sealed arm either.
        unrecorded = {name: None for name in filters.stated() if not catalog.records(name)}
        self._limits = catalog.resolve(filters.changed(**unrecorded))
        self._catalog = catalog
        self._language: Language = language

    def claim(
        self, title: str, artist: str | None, facts: Facts, tracks: list[Track]
    ) -> tuple[Claim, Track | None]:
        """Of several tracks that the words could mean, the most favourable is taken."""
        meant = [t for t in tracks if not (artist and t.artist) or same_artist(artist, t.artist)]
        track = max(meant, key=lambda t: VERDICTS.index(self._verdict(facts, t)), default=None)
        reasons = {each: self._reason(facts, track, tracks, each) for each in get_args(Language)}
        claim = Claim(
            title=title,
            artist=artist,
            verdict=self._verdict(facts, track) if track else "not_in_catalog",
            reason=reasons[self._language],
            reasons=reasons,
            has_namesake=bool(tracks and not track),
            track_id=track.id if track else None,
        )
        return claim, track

    def _verdict(self, facts: Facts, track: Track) -> Verdict:
        if self._wrong(facts, track):
            return "wrong_facts"
        return "breaks_limit" if self._limits.broken_by(track, self._catalog) else "ok"

    def _wrong(self, facts: Facts, track: Track) -> list[str]:
        """What the catalog does not know of a track cannot be shown to be wrong."""
        wrong = []
        for field in _FIGURES:
            stated, true = getattr(facts, field), getattr(track, field)
            if stated and true is not None:
                foreign = true and stated.sign and not can_mean(stated.sign, self._catalog.currency)
                if foreign or not stated.low <= true <= stated.high:
                    wrong.append(field)
        if facts.styles and track.styles and not any(self._is_of(s, track) for s in facts.styles):
            wrong.append("styles")
        return wrong

    def _is_of(self, style: str, track: Track) -> bool:
        if in_catalog := self._catalog.find_styles(style):
            return STYLES.shared(in_catalog, track.styles)
        # The catalog has no such style, so "indie folk" is only a finer word for its "Folk".
        term = STYLES.find(style)
        if term and STYLES.shared(term.near, track.styles):
            return True
        stated = fold(STYLES.label(style, "en"))
        own = [fold(STYLES.label(name, "en")) for name in track.styles]
        return any(name in stated or stated in name for name in own)

    def _reason(
        self, facts: Facts, track: Track | None, namesakes: list[Track], language: Language
    ) -> str:
        if not track:
            artist = namesakes[0].artist if namesakes else None
            return _say(language, "other_artist" if artist else "no_title", artist=artist)
        listed = _say(language, "comma").join
        if wrong := self._wrong(facts, track):
            true = listed(self._fact(track, field, language) for field in wrong)
            return _say(language, "says", facts=true)
        broken = []
        for name in self._limits.broken_by(track, self._catalog):
            limit = LIMITS[name]
            asked = limit.chip(getattr(self._limits, name), self._catalog, language)
            fact = self._fact(track, str(limit.field), language)
            broken.append(_say(language, "against", fact=fact, asked=asked) if fact else asked)
        return _say(language, "breaks", limits=listed(broken)) if broken else _say(language, "ok")

    def _fact(self, track: Track, field: str, language: Language) -> str:
        """A track's value in words; nothing for yes or no, which the limit itself shows."""
        value = getattr(track, field)
        if value is None or value == []:
            return _say(language, "unknown")
        if field == "price":
            price = format_money(value, self._catalog.currency)
            return _say(language, "sample", price=price) if self._catalog.sample_prices else price
        if isinstance(value, list):
            return "/".join(GLOSSARIES[field].label(name, language) for name in value[:3])
        if field in _FIGURES:
            return f"{value:g} BPM" if field == "bpm" else clock(value)
        return "" if isinstance(value, bool) else str(value)
