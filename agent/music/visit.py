"""One visitor's state, and what they can do to it without a model."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace

from agent.music.answer import Answer
from agent.music.parts import part
from catalog_data import Catalog, Filters, SearchResult, Track
from catalog_data.wording import Language


@dataclass
class Visit:
    catalog: Catalog
    filters: Filters = field(default_factory=Filters)
    """The limits in force, which a follow-up changes."""
    hint: str = ""
    """A model's own words for the description in force."""
    shown: list[Track] = field(default_factory=list)
    shortlist: list[Track] = field(default_factory=list)
    seen: frozenset[str] = frozenset()
    """Ids shown under the limits in force, which "more" and a swap do not bring back."""
    offered: dict[str, Track] = field(default_factory=dict)
    """Every track shown so far: the only ones that can be shortlisted."""

    def fork(self) -> "Visit":
        """A copy, so that another arm can answer from the same point."""
        return replace(self, shortlist=[*self.shortlist], offered={**self.offered})

    def show(self, answer: Answer) -> Answer:
        """Make an answer's list the one that the visitor is looking at."""
        ids = {track.id for track in answer.tracks}
        self.seen = frozenset(ids | self.seen if answer.action else ids)
        self.filters, self.shown, self.hint = answer.filters, answer.tracks, answer.hint
        self.offered |= {track.id: track for track in answer.tracks}
        return answer

    def search(self, filters: Filters, language: Language = "en", hint: str = "") -> Answer:
        if filters.about and filters.about == self.filters.about:
            hint = hint or self.hint
        result = self.catalog.search(filters, hint=hint)
        return self.show(Answer.of(result, self.catalog, language).replace(hint=hint))

    def similar(self, track_id: str, language: Language = "en") -> Answer:
        """Tracks like this one. A title would leave no other to find, so that limit goes."""
        return self.search(self.filters.changed(like=track_id, title=None), language)

    def more(self, language: Language = "en", filters: Filters | None = None) -> Answer:
        """A list of tracks not yet seen; the present list, with a word, if there are none."""
        result = self._search(filters or self.filters, skip=self.seen)
        if result.tracks or not self.shown or result.filters != self.filters:
            return self._continue(result, "more", language)
        return self._unchanged("more", language)

    def swap(self, *track_ids: str, language: Language = "en") -> Answer:
        """Put other tracks in the place of these, within the same total."""
        kept = [track for track in self.shown if track.id not in track_ids]
        is_set = self.filters.total_minutes
        stay = {track.id for track in kept}  # By id: a new search may give a track other reasons.
        result = self._search(self.filters if is_set else self._as_many(), kept, self.seen - stay)
        fresh = [track for track in result.tracks if track.id not in stay]
        if len(kept) == len(self.shown) or not fresh:
            return self._unchanged("swap", language)
        # A set stays in order of tempo. In any other list a new track takes an old one's row.
        others = iter(fresh)
        rows = (track if track.id in stay else next(others, None) for track in self.shown)
        tracks = result.tracks if is_set else list(filter(None, rows))
        filters = result.filters.changed(count=self.filters.count)
        result = result.model_copy(update={"tracks": tracks, "filters": filters})
        return self._continue(result, "swap", language)

    def keep(self, *track_ids: str, language: Language = "en") -> Answer:
        """Swap all but these."""
        others = (track.id for track in self.shown if track.id not in track_ids)
        return self.swap(*others, language=language).replace(action="keep")

    def add(self, track_ids: Iterable[str]) -> None:
        """Shortlist tracks, each once. An id that was never shown is passed over."""
        asked = [self.offered[each] for each in track_ids if each in self.offered]
        self.shortlist = list({track.id: track for track in self.shortlist + asked}.values())

    def remove(self, *track_ids: str) -> None:
        self.shortlist = [track for track in self.shortlist if track.id not in track_ids]

    def start_over(self) -> None:
        """Forget the limits and the list. The shortlist stays."""
        self.filters, self.hint, self.shown, self.seen = Filters(), "", [], frozenset()

    def _search(
        self, filters: Filters, keep: Sequence[Track] = (), skip: Collection[str] = ()
    ) -> SearchResult:
        return self.catalog.search(filters, keep=keep, skip=skip, hint=self.hint)

    def _continue(self, result: SearchResult, action: str, language: Language) -> Answer:
        answer = Answer.of(result, self.catalog, language)
        return self.show(answer.replace(action=action, hint=self.hint))

    def _as_many(self) -> Filters:
        return self.filters.changed(count=len(self.shown) or None)

    def _unchanged(self, action: str, language: Language) -> Answer:
        result = self._search(self._as_many(), self.shown, self.seen)
        same = {"filters": self.filters, "tracks": self.shown, "suggestions": []}
        answer = self._continue(result.model_copy(update=same), action, language)
        return answer.with_parts(part(f"no_{action}"))
