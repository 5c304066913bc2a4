"""The verdict on one song, and its reason."""

import tomllib
from importlib.resources import files

from catalog_data import Catalog, Filters, Track
from catalog_data.glossary import STYLES, fold
from catalog_data.money import format_money
from catalog_data.wording import Language
from truetrack.contrast.auditor.facts import Facts
from truetrack.contrast.auditor.names import same_artist
from truetrack.contrast.auditor.verdicts import VERDICTS, Claim, Verdict

_REASONS = tomllib.loads(files(__package__).joinpath("reasons.toml").read_text(encoding="utf-8"))


class Judge:
    def __init__(self, catalog: Catalog, filters: Filters, language: Language) -> None:
        # A limit on what the catalog does not record is not applied to the sealed arm either.
        unrecorded = {name: None for name in filters.stated() if not catalog.records(name)}
        self._limits = catalog.resolve(filters.changed(**unrecorded))
        self._catalog = catalog
        self._language: Language = language
        self._words: dict[str, str] = _REASONS[language]

    def claim(
        self, title: str, artist: str | None, facts: Facts, tracks: list[Track]
    ) -> tuple[Claim, Track | None]:
        """Of several tracks that the words could mean, the most favourable is taken."""
        meant = [t for t in tracks if not (artist and t.artist) or same_artist(artist, t.artist)]
        if not meant:
            reason = self._words["no_title"]
            if tracks:
                reason = self._words["other_artist"].format(artist=tracks[0].artist)
            return Claim(title=title, artist=artist, verdict="not_in_catalog", reason=reason), None
        track = max(meant, key=lambda track: VERDICTS.index(self._verdict(facts, track)))
        verdict = self._verdict(facts, track)
        reason = self._reason(verdict, facts, track)
        claim = Claim(title=title, artist=artist, verdict=verdict, reason=reason, track_id=track.id)
        return claim, track

    def _verdict(self, facts: Facts, track: Track) -> Verdict:
        if self._wrong(facts, track):
            return "wrong_facts"
        return "breaks_limit" if self._limits.broken_by(track) else "ok"

    def _wrong(self, facts: Facts, track: Track) -> list[str]:
        """What the catalog does not know of a track cannot be shown to be wrong."""
        wrong = []
        if facts.bpm and track.bpm is not None and not facts.bpm.allows(track.bpm):
            wrong.append("bpm")
        if facts.price and track.price is not None and not facts.price.allows(track.price):
            wrong.append("price")
        if (
            facts.styles
            and track.styles
            and not any(self._is_style_of(s, track) for s in facts.styles)
        ):
            wrong.append("styles")
        return wrong

    def _is_style_of(self, name: str, track: Track) -> bool:
        if in_catalog := self._catalog.find_styles(name):
            return STYLES.shared(in_catalog, track.styles)
        # The catalog has no such style, so "indie folk" is only a finer word for its "Folk".
        term = STYLES.find(name)
        if term and STYLES.shared(term.near[:1], track.styles):
            return True
        stated = fold(STYLES.label(name, "en"))
        styles = [fold(STYLES.label(style, "en")) for style in track.styles]
        return any(style in stated or stated in style for style in styles)

    def _reason(self, verdict: Verdict, facts: Facts, track: Track) -> str:
        words = self._words
        values = {
            "bpm": words["unknown"] if track.bpm is None else f"{track.bpm:g}",
            "price": words["unknown"] if track.price is None else self._money(track.price),
            "styles": "/".join(STYLES.label(s, self._language) for s in track.styles)
            or words["unknown"],
        }
        if self._catalog.sample_prices:
            values["price"] = words["sample"].format(price=values["price"])
        if verdict == "wrong_facts":
            true = values | {"bpm": f"{values['bpm']} BPM"}
            return words["says"].format(
                facts=words["and"].join(true[k] for k in self._wrong(facts, track))
            )
        if verdict == "ok":
            return words["ok"]
        limits = self._limits.stated()
        limits |= {
            name: self._money(limits[name]) for name in ("budget", "max_price") if name in limits
        }
        broken = (
            words[name].format(limit=limits[name], **values)
            for name in self._limits.broken_by(track)
        )
        return words["breaks"].format(limits=words["and"].join(broken))

    def _money(self, amount: float) -> str:
        return format_money(amount, self._catalog.currency)
