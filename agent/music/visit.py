"""One visitor's state, and what they can do to it without a model."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from agent.music.answer import Answer
from agent.music.replies import say
from catalog_data import Catalog, Filters, Track
from catalog_data.wording import Language


@dataclass
class Visit:
    catalog: Catalog
    filters: Filters = field(default_factory=Filters)
    """The limits in force, which a follow-up changes."""
    shown: list[Track] = field(default_factory=list)
    shortlist: list[Track] = field(default_factory=list)
    seen: frozenset[str] = frozenset()
    """Ids shown under the limits in force, which "more" and a swap do not bring back."""
    offered: dict[str, Track] = field(default_factory=dict)
    """Every track shown so far: the only ones that can be shortlisted."""

    def fork(self) -> "Visit":
        """A copy, so that another arm can answer from the same point."""
        return replace(self, shortlist=[*self.shortlist], offered={**self.offered})

    def show(self, answer: Answer, *, continued: bool = False) -> Answer:
        """Make a search's answer the list that the visitor is looking at."""
        ids = {track.id for track in answer.tracks}
        self.seen = frozenset(ids | self.seen if continued else ids)
        self.filters, self.shown = answer.filters, answer.tracks
        self.offered |= {track.id: track for track in answer.tracks}
        return answer

    def search(self, filters: Filters, language: Language = "en") -> Answer:
        return self.show(Answer.of(self.catalog.search(filters), self.catalog, language))

    def others(self, filters: Filters, language: Language) -> Answer:
        """A list of tracks not yet seen; the present list, with a word, if there are none."""
        result = self.catalog.search(filters, skip=self.seen)
        if result.tracks or not self.shown or result.filters != self.filters:
            return Answer.of(result, self.catalog, language)
        return self._unchanged("result.no_more", language)

    def more(self, language: Language = "en") -> Answer:
        """Another list within the same limits and the same total."""
        return self.show(self.others(self.filters, language), continued=True)

    def swap(self, track_id: str, language: Language = "en") -> Answer:
        """Put another track in the place of one, within the same total."""
        kept = [track for track in self.shown if track.id != track_id]
        skip = self.seen - {track.id for track in kept}
        as_many = self.filters if self.filters.total_minutes else self._as_many()
        result = self.catalog.search(as_many, keep=kept, skip=skip)
        fresh = [track for track in result.tracks if track not in kept]
        if len(kept) == len(self.shown) or not fresh:
            return self._unchanged("result.no_swap", language)
        # A set stays in order of tempo. In any other list the new track takes the old one's row.
        rows = [fresh[0] if track.id == track_id else track for track in self.shown]
        tracks = result.tracks if self.filters.total_minutes else rows
        filters = result.filters.changed(count=self.filters.count)
        result = result.model_copy(update={"tracks": tracks, "filters": filters})
        return self.show(Answer.of(result, self.catalog, language), continued=True)

    def add(self, track_ids: Iterable[str]) -> None:
        """Shortlist tracks, each once. An id that was never shown is passed over."""
        asked = [self.offered[each] for each in track_ids if each in self.offered]
        self.shortlist = list({track.id: track for track in self.shortlist + asked}.values())

    def remove(self, track_id: str) -> None:
        self.shortlist = [track for track in self.shortlist if track.id != track_id]

    def start_over(self) -> None:
        """Forget the limits and the list. The shortlist stays."""
        self.filters, self.shown, self.seen = Filters(), [], frozenset()

    def _as_many(self) -> Filters:
        return self.filters.changed(count=len(self.shown) or None)

    def _unchanged(self, reason: str, language: Language) -> Answer:
        result = self.catalog.search(self._as_many(), keep=self.shown, skip=self.seen)
        same = {"filters": self.filters, "tracks": self.shown, "suggestions": []}
        answer = Answer.of(result.model_copy(update=same), self.catalog, language)
        return answer.replace(text=say(reason, language))
