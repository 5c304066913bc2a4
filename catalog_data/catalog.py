"""A catalog that has been read: all that the rest of the program may ask of it."""

import logging
import threading
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from catalog_data.database import Database, literal, literals
from catalog_data.fields import FIELDS
from catalog_data.filters import LIMITS, Filters
from catalog_data.glossary import INSTRUMENTS, MOODS, STYLES, fold
from catalog_data.index import NameIndex
from catalog_data.limits import Titled, as_list
from catalog_data.money import total
from catalog_data.ranking.scenes import cues_in
from catalog_data.report import Overview, Problem, Report
from catalog_data.results import SearchResult, Suggestion
from catalog_data.search.engine import Search
from catalog_data.search.matching import Limits, Matcher
from catalog_data.search.suggestions import Adviser, falls_short
from catalog_data.track import Track
from catalog_data.vocabulary import Ensemble, Vocabulary
from catalog_data.wording import Language

if TYPE_CHECKING:
    from catalog_data.ranking.ranker import Ranker

_EDITION = "2"
"""Of the import's rules. Raise it in a release that gives some file other tracks or values."""

_LONGEST_HINT = 1000

_PROBLEMS_OF_A_KIND = 1000

_LONGEST_QUERY = 200
_MOST_WORDS = 8


class Catalog:
    """Read-only, and safe to share between threads. `open_catalog` makes one."""

    def __init__(
        self, name: str, database: Database, on_close: Callable[[], None] | None = None
    ) -> None:
        facts = database.facts
        self.name = name
        self.size: int = facts["known"]["id"]
        self.currency: str = facts["currency"]
        self.sample_prices: bool = facts["sample_prices"]
        self.bundled: bool = facts["bundled"]
        """Only these tracks are known to be free under CC BY, whatever a file says of prices."""
        self.styles: dict[str, int] = facts["styles"]
        """Each style's count of tracks, most first."""
        self.moods: dict[str, int] = facts["moods"]
        self.instruments: dict[str, int] = facts["instruments"]
        self.index = NameIndex(database)
        self._known: dict[str, int] = facts["known"]
        self._database = database
        self._on_close = on_close
        self._ranking: Ranker | None = None
        self._lock = threading.Lock()
        self._matcher = Matcher(database, self.index)
        self._vocabularies = {
            "styles": Vocabulary(self.styles, STYLES),
            "moods": Vocabulary(self.moods, MOODS, has_stand_ins=True),
            "instruments": Ensemble(self.instruments, INSTRUMENTS),
        }

    def close(self) -> None:
        self._database.close()
        if self._on_close:
            self._on_close()

    # Names

    def records(self, filter_name: str) -> bool:
        """Whether any track has the data that a filter needs."""
        field = LIMITS[filter_name].field
        return field is None or self._known[field] > 0

    def find_styles(self, name: str) -> list[str]:
        """The catalog's spellings of a style named in either language; none if it lacks it."""
        return self._vocabularies["styles"].find(name)

    def find_moods(self, name: str) -> list[str]:
        return self._vocabularies["moods"].find(name)

    def find_instruments(self, name: str) -> list[str]:
        """The catalog's names that an instrument or a family takes in, commonest first."""
        return self._vocabularies["instruments"].find(name)

    def nearest_styles(self, name: str) -> list[str]:
        """Styles to offer for one that the catalog lacks: its kin, or those of its scene."""
        styles = self._vocabularies["styles"]
        if kin := styles.nearest(name):
            return kin
        implied = (tag[1] for _, cue in cues_in(name) for tag in cue.tags if tag[0] == "styles")
        return list(dict.fromkeys(each for style in implied for each in styles.find(style)))[:3]

    def resolve(self, filters: Filters) -> Filters:
        """Respell styles, moods and instruments. Those that the catalog lacks stay as they are."""
        respelled = {
            name: names
            for name, asked in filters.stated().items()
            if (vocabulary := self._vocabulary(name))
            and (names := vocabulary.respell(asked)) != asked
        }
        return filters.changed(**respelled) if respelled else filters

    def _vocabulary(self, filter_name: str) -> Vocabulary | None:
        return self._vocabularies.get(LIMITS[filter_name].field or "")

    # Searching

    def search(
        self,
        filters: Filters,
        *,
        keep: Sequence[Track] = (),
        skip: Collection[str] = (),
        hint: str = "",
    ) -> SearchResult:
        """Make the best list within the limits.

        Tracks to `keep` stay on it, using up count and budget. Ids to `skip` are not chosen.
        A `hint` is words that rank, as `about` does, but are never shown.
        """
        filters = self.resolve(filters)
        limits = self._limits(filters)
        liked = self.get([filters.like]) if filters.like else []
        text = ", ".join(filter(None, [filters.about, hint.strip()[:_LONGEST_HINT]]))
        fit = self._ranker().fit(text, liked, limits) if text or filters.like else None
        search = Search(self._database, self._matcher, keep, {*skip, *(t.id for t in liked)}, fit)
        matches, chosen, is_shortened = search.choose(limits)
        tracks = search.tracks(limits, chosen)
        seconds = total(track.duration_s for track in tracks)
        missing = self._missing(limits, matches)
        if filters.like and not liked:
            missing["like"] = [filters.like]
        nearest = [
            style for name in missing.get("styles", []) for style in self.nearest_styles(name)
        ]
        nearest = [style for style in dict.fromkeys(nearest) if style not in limits["styles"]]
        suggestions: list[Suggestion] = []
        joint_changes: list[Suggestion] = []
        adviser = Adviser(search, filters, limits, len(tracks))
        if is_shortened:
            suggestions = adviser.budget_that_suits()
        elif falls_short(limits, len(tracks), len(keep), seconds):
            lacks_style = "styles" in missing and missing["styles"] == limits["styles"]
            suggestions = adviser.single_changes(nearest if lacks_style else [])
            if not (tracks or suggestions or missing):
                joint_changes = adviser.joint_changes()
        return SearchResult(
            filters=filters,
            tracks=tracks,
            matches=matches,
            total_price=total(track.price for track in tracks),
            total_seconds=seconds,
            not_applied=[
                name
                for name, value in filters.stated().items()
                if name not in limits and (name, value) != ("clean", False)
            ],
            missing=missing,
            nearest_styles=nearest,
            ranked_by=fit.ranked_by if fit else None,
            weak=bool(fit and chosen and fit.is_weak([each.row for each in chosen], tracks)),
            shortened=is_shortened,
            more_may_fit=search.more_may_fit(limits, len(tracks)),
            unknown_bpm=self._left_out_as_unknown(limits, "bpm"),
            unknown_price=self._left_out_as_unknown(limits, "price"),
            suggestions=suggestions,
            joint_changes=joint_changes,
        )

    def _ranker(self) -> "Ranker":
        from catalog_data.ranking.ranker import Ranker  # Only a ranked search pays for numpy.

        with self._lock:
            self._ranking = self._ranking or Ranker(self._database, self._vocabularies)
            return self._ranking

    def sample(self, filters: Filters, limit: int) -> list[Track]:
        """A spread of the tracks that meet the limits alone, the same every time."""
        where = self._matcher.where(self._limits(self.resolve(filters)))
        return self._database.tracks(f"WHERE {where} ORDER BY shuffle, line LIMIT {limit:d}")

    def _limits(self, filters: Filters) -> Limits:
        return {name: value for name, value in filters.stated().items() if self.records(name)}

    def _missing(self, limits: Limits, matches: int) -> dict[str, list[str]]:
        missing = {}
        for name, value in limits.items():
            limit, names = LIMITS[name], as_list(value)
            if vocabulary := self._vocabulary(name):
                missing[name] = [each for each in names if not vocabulary.find(each)]
            elif isinstance(limit, Titled) and (limit.excludes or len(names) > 1 or not matches):
                missing[name] = [
                    each
                    for each in names
                    if not self._matcher.count({}, Titled.sql(limit, each, self.index))
                ]
        return {name: values for name, values in missing.items() if values}

    def _left_out_as_unknown(self, limits: Limits, field: str) -> int:
        others = {name: value for name, value in limits.items() if LIMITS[name].field != field}
        if len(others) == len(limits) or self._known[field] == self.size:
            return 0
        return self._matcher.count(others, f"{field} IS NULL")

    # Looking up

    def get(self, ids: Iterable[str]) -> list[Track]:
        """The tracks with these ids, in this order. Unknown ids are passed over."""
        ids = list(ids)
        found = {track.id: track for track in self._database.tracks(f"WHERE id IN {literals(ids)}")}
        return [found[track_id] for track_id in ids if track_id in found]

    def titled(self, names: Iterable[str]) -> dict[str, list[Track]]:
        """For each name, folded, the tracks of that whole title; then those that add a "feat."."""
        keys = set(map(fold, names))
        hashes = f"SELECT hash(value) FROM {literals(keys)}"
        rows = self._database.rows(f"SELECT rowid FROM tracks WHERE title_hash IN ({hashes})")
        found: dict[str, list[Track]] = {}
        for track in self._database.tracks_at([row for (row,) in rows]).values():
            found.setdefault(fold(track.title), []).append(track)
        for key in keys & self.index.featuring.keys():
            found.setdefault(key, []).extend(
                self._database.tracks_at(self.index.featuring[key]).values()
            )
        return found

    def artists(self, names: Iterable[str]) -> dict[str, str]:
        """The catalog's spelling of each name that is a whole artist's, by folded name."""
        keys = literals(set(map(fold, names)))
        return dict(self._database.rows(f"SELECT key, name FROM artists WHERE key IN {keys}"))

    def artists_like(self, part: str, limit: int = 20) -> list[str]:
        """Artists with this in their name: the exact one, then those with most tracks."""
        key = literal(fold(part))
        order = f"ORDER BY key <> {key}, tracks DESC, key LIMIT {limit:d}"
        rows = self._database.rows(f"SELECT name FROM artists WHERE contains(key, {key}) {order}")
        return [name for (name,) in rows]

    def browse(
        self,
        text: str = "",
        limit: int = 50,
        *,
        offset: int = 0,
        order: str | None = None,
        descending: bool = False,
    ) -> list[Track]:
        """A page of the tracks that have every word of the text, in the file's order or a field's.

        Unknown values come last either way.
        """
        if order is not None and order not in FIELDS:
            raise ValueError(f"A track has no field {order!r}; it has {', '.join(FIELDS)}.")
        key = order or "line"
        if order in ("title", "artist", "album"):
            key = f"{order}_key"
        elif order == "id":  # Tracks that came without ids are numbered, and 2 is before 10.
            key = "(try_cast(id AS BIGINT), id)"
        ordered = f"ORDER BY {key} {'DESC' if descending else 'ASC'} NULLS LAST, line"
        page = f"{ordered} LIMIT {limit:d} OFFSET {offset:d}"
        # Sorting row numbers alone keeps a deep page of a large catalog quick.
        found = self._database.rows(f"SELECT rowid FROM tracks WHERE {self._having(text)} {page}")
        rows = [row for (row,) in found]
        tracks = self._database.tracks_at(rows)
        return [tracks[row] for row in rows]

    def count(self, text: str = "") -> int:
        """How many tracks `browse` has for a text."""
        return self._matcher.count({}, self._having(text))

    def _having(self, text: str) -> str:
        def anywhere(words: str) -> str:
            key = fold(words)
            ways = [f"contains({f}_key, {literal(key)})" for f in ("title", "artist", "album")]
            for field, vocabulary in self._vocabularies.items():
                if names := vocabulary.find(words) + vocabulary.starting(words):
                    ways.append(self._matcher.where({field: names}))
            return f"({' OR '.join(ways)})"

        words = text[:_LONGEST_QUERY].split()[:_MOST_WORDS]
        # Together they may be one name, such as "drum & bass" or "hip hop".
        each = " AND ".join(map(anywhere, words))
        return f"({each} OR {anywhere(' '.join(words))})" if words[1:] else each or "true"

    # Describing

    @cached_property
    def fingerprint(self) -> str:
        """A hash of the tracks: the same on every machine, and however the file was saved."""
        track = "concat_ws('|', id, title, artist, styles, bpm, price, duration_s)"
        [(digest,)] = self._database.rows(f"SELECT bit_xor(md5_number_lower({track})) FROM tracks")
        return f"{_EDITION}-{digest:016x}"

    def is_same_as(self, name: str, fingerprint: str) -> bool:
        """Whether this is the catalog that a recording or an evaluation was made on.

        Another edition of the import may have read this very file differently, missing its
        artists, say. Then the hashes prove nothing, and only the file's name is left to go by.
        """
        edition, _, digest = fingerprint.rpartition("-")
        if digest == self.fingerprint.rpartition("-")[2]:
            return True
        if edition == _EDITION or name != self.name:
            return False
        logging.getLogger(__name__).warning(
            "Another version of truetrack saved this, and its tracks from %s differ from today's. "
            "It may only have read the file differently. If the file has changed, make this anew.",
            name,
        )
        return True

    @cached_property
    def report(self) -> Report:
        facts = self._database.facts
        counts = self._database.rows("SELECT kind, count(*) FROM problems GROUP BY 1 ORDER BY 1")
        return Report(
            **facts,
            name=self.name,
            tracks=self.size,
            with_bpm=self._known["bpm"],
            problems=self.problems(_PROBLEMS_OF_A_KIND),
            problem_counts=dict(counts),
        )

    def notice(self, language: Language, on_page: bool = False) -> str | None:
        """A warning for every user of this catalog, if its text may be garbled."""
        is_doubtful = "as_read" in self._database.facts
        return self.report.guesses(language, on_page)["encoding"] if is_doubtful else None

    def problems(self, of_each_kind: int | None = None) -> list[Problem]:
        """Every row and value that the import left out, or only the first few of each kind."""
        turn = "row_number() OVER (PARTITION BY kind ORDER BY rowid)"
        few = f"QUALIFY {turn} <= {of_each_kind:d}" if of_each_kind else ""
        rows = self._database.rows(f"FROM problems {few} ORDER BY kind = 'duplicate', rowid")
        return [
            Problem(line=line, kind=kind, field=field, value=value)
            for line, kind, field, value in rows
        ]

    def overview(self) -> Overview:
        bands: dict[int, int] = dict(
            self._database.rows(
                "SELECT tempo // 10 * 10, count(*) FROM tracks WHERE tempo NOT NULL GROUP BY 1"
            )
        )
        [(free, low, middle, high)] = self._database.rows(
            "SELECT count(*) FILTER (price = 0), min(price), median(price), max(price) FROM tracks"
        )
        every_band = range(min(bands), max(bands) + 1, 10) if bands else range(0)
        return Overview(
            bpm_histogram={band: bands.get(band, 0) for band in every_band},
            with_bpm=self._known["bpm"],
            with_price=self._known["price"],
            free=free,
            price_min=low,
            price_median=middle,
            price_max=high,
        )
