"""Whether a mention is a song at all. The fainter its marks, the more else must speak for it."""

import re
from dataclasses import dataclass

from truetrack.contrast.auditor.context import Context
from truetrack.contrast.auditor.cues import HAN, SENTENCE_END, cue
from truetrack.contrast.auditor.facts import states_figure
from truetrack.contrast.auditor.names import Names, is_label, is_title_like
from truetrack.contrast.auditor.readings import Song


@dataclass
class Evidence:
    song: Song
    previous: Song | None  # The last one accepted, whose list or series this may continue.
    above: Song | None  # The nearest one in any layout, which this may only describe.
    song_lists: set[tuple[str | None, str]]  # Those in which a catalog track stands.
    has_entries: bool  # Whether the answer lists its songs in a plainer layout than this one.
    context: Context
    names: Names

    def shows_a_song(self) -> bool:
        song, mention, context = self.song, self.song.mention, self.context
        if not song.tracks and (
            not re.search(r"\w", song.title) or cue("never_a_title").fullmatch(song.title)
        ):
            return False
        if mention.form == "record":
            return self._fills_a_record()
        credited = song.artist or song.facts.artist
        if self.has_entries and not (song.tracks or credited or self._figures == 2):
            return False
        if context.follows_other_thing(mention) and not (mention.shape and self._figures):
            return False
        if mention.form == "line":
            return self._heads_a_list_entry() if self._listed else self._heads_a_plain_line()
        if not (song.tracks or song.artist) and context.precedes_other_thing(mention):
            return False
        if mention.form == "bracketed":
            listed_as_other = self._listed and context.lists_other_things(mention)
            return bool(song.tracks or self._figures or self._continues_list) or not listed_as_other
        if mention.form == "bare":
            return self._stands_unmarked()
        if mention.shape is not None and self._listed:
            # Emphasis at the head of an entry has been weighed already, as a line.
            return mention.form == "quoted" and self._heads_a_list_entry()
        return self._stands_marked()

    @property
    def _listed(self) -> bool:
        return bool(self.context.line(self.song.mention.start)["marker"].strip("# "))

    @property
    def _rest_of_line(self) -> str:
        end = self.song.span[1]
        return self.context.text[end : self.context.line(end).end()][:200].strip("* ")

    @property
    def _figures(self) -> int:
        """How many of tempo and price are given. Advice gives ranges; a song has one of each."""
        facts = self.song.facts
        return sum(bool(figure and not figure.is_range) for figure in (facts.bpm, facts.price))

    @property
    def _continues_list(self) -> bool:
        mention, before = self.song.mention, self.previous and self.previous.mention
        own = self.context.list_of(mention)
        return own in self.song_lists or bool(before and self.context.list_of(before) == own)

    def _fills_a_record(self) -> bool:
        song = self.song
        if song.artist or song.facts.artist:
            return True
        if is_label(song.title) or self.names.is_vocabulary(song.title):
            return bool(song.mention.fields and song.tracks)
        return bool(song.mention.fields or song.tracks) or is_title_like(song.title)

    def _heads_a_list_entry(self) -> bool:
        song, names, figures = self.song, self.names, self._figures
        quoted = song.mention.form == "quoted"
        if song.facts.artist or (song.tracks and song.artist):
            return not is_label(song.title) or bool(song.tracks or quoted)
        if (is_label(song.title) and not (quoted or song.artist)) or self._is_detail():
            return False
        # A style or a mood is seldom a title, though a small model may well use one as such.
        doubtful = names.is_vocabulary(song.title) or not (quoted or is_title_like(song.title))
        if song.tracks and (figures or not names.is_vocabulary(song.title)):
            return True
        if doubtful and len(song.title) > 40:
            return False
        if figures == 2:
            return True
        # "Producers: A, B" is a field. In Chinese, with no capitals to go by, so is any "X: Y".
        value = self._rest_of_line if self._rest_of_line.startswith(":") else ""
        is_field = value and re.search(f"[{HAN}]|, [A-Z]", song.title + value[:40])
        if is_field and not (quoted or figures or self._continues_list):
            return False
        if song.artist and (
            names.is_artist(song.artist) or self._continues_list or (quoted and figures)
        ):
            return True
        if self.context.lists_other_things(song.mention) or self._rest_of_line.endswith("?"):
            return False
        if song.artist:
            backed = figures or quoted or names.looks_like_artist(song.artist)
            return bool(backed) or not doubtful
        if quoted:
            return not doubtful and bool(
                is_title_like(song.title) or figures or self._continues_list
            )
        return not doubtful and self._keeps_company()

    def _is_detail(self) -> bool:
        """An unmarked line below a song, such as "Warm Vocals - Slow Build"."""
        mention, above = self.song.mention, self.above
        return bool(
            above
            and mention.form == "line"
            and above.mention.shape != mention.shape
            and (above.artist or above.tracks or not self._listed)
            and not (self.song.artist and self._figures)
            and not self.song.tracks
            and self.context.description_end(above.mention) > mention.start
        )

    def _is_tag(self) -> bool:
        """A style, or other marked words after an entry's own title: `1. Title - Artist [Live]`."""
        song, above, context = self.song, self.above, self.context
        if context.after(song.mention).startswith(" by "):
            return False
        in_entry = (
            above and above.mention.shape and context.line(above.span[0]).end() > song.span[0]
        )
        if self.names.is_vocabulary(song.title):
            return bool(in_entry or not song.tracks)
        return bool(in_entry and not song.tracks)

    def _keeps_company(self) -> bool:
        """An entry with no artist that the catalog does not know: only its list can tell."""
        song, context = self.song, self.context
        cut_off = song.span[1] >= len(context.text) and self.previous and self.previous.artist
        if (
            cut_off
            or self.names.is_artist(song.title)
            or cue("advice", "guidance").search(song.title)
        ):
            return False
        if song.facts.bpm and song.facts.bpm.is_range:
            return False
        if song.facts.bpm:
            return self._continues_list or not cue("descriptive").search(song.title)
        introduction = context.introduction(song.mention)
        announced = cue("song").search(introduction) and not cue("advice", "guidance").search(
            introduction
        )
        return self._rest_of_line != ":" and (self._continues_list or bool(announced))

    def _heads_a_plain_line(self) -> bool:
        song, rest = self.song, self._rest_of_line
        if not song.tracks and cue("offer").match(song.title) and SENTENCE_END.search(f"{rest} "):
            return False
        if song.artist and (song.tracks or (self._figures == 2 and is_title_like(song.title))):
            return True
        is_word = self.names.is_vocabulary(song.title) and not (
            song.artist and self._continues_list
        )
        if is_label(song.title) or is_word or self._is_detail():
            return False
        if song.tracks:
            return bool(song.facts.artist or self._figures or not rest)
        if cue("placeholder").fullmatch(song.title):
            return self._figures > 0
        ends_sentence = rest.endswith(tuple(".。!?:"))
        if song.artist and is_title_like(song.title) and not ends_sentence:
            above = self.previous and self.previous.mention
            in_list = above and above.shape == song.mention.shape == "" and self._continues_list
            if in_list or self.names.is_artist(song.artist):
                return True
        if rest.endswith(":") and not (rest == ":" and song.facts.bpm):
            return False
        if not is_title_like(song.title) or cue("descriptive", "offer").search(song.title):
            return False
        if song.facts.artist or self._figures == 2:
            return bool(song.facts.artist) or not rest.endswith(":")
        heading = "#" in str(song.mention.shape) and not self._continues_list
        sentence = ends_sentence or cue("song").search(song.title)
        if not song.artist:
            return bool(self._figures and self._continues_list and not heading and not sentence)
        return bool(self._figures or not (heading or sentence))

    def _stands_marked(self) -> bool:
        song, mention, names = self.song, self.song.mention, self.names
        if mention.form == "emphasised" and self._is_tag():
            return False
        if song.artist and (song.tracks or mention.form == "quoted"):
            return not names.is_vocabulary(song.title) or is_title_like(song.title)
        if not is_title_like(song.title) or states_figure(song.title):
            return False
        in_series = self.previous and self.context.in_series(self.previous.mention, mention)
        if names.is_vocabulary(song.title):
            return bool(song.artist or (song.tracks and (self._figures or self.previous)))
        if song.tracks:
            return True
        if names.is_artist(song.title) or is_label(song.title):
            return False
        if song.artist or in_series:
            return True
        before = self.context.before(mention)
        if self._figures == 2 or (self._figures and self.previous):
            return True
        if cue("not_a_song").search(before):
            return False
        if cue("descriptive").search(song.title) and not (
            self._figures and mention.form == "quoted"
        ):
            return False
        introduced = cue("song", "offer", "aside_before").search(
            before + self.context.after(mention)[:30]
        )
        if mention.form == "emphasised":
            announced = cue("song", "offer").search(before[-14:]) and not cue(
                "advice", "guidance"
            ).search(song.title)
            return bool(announced or (self._figures and (introduced or song.facts.bpm)))
        # Unless it is asked about, a quoted name of several words is seldom anything else.
        named = " " in song.title and not self.context.after(mention).endswith("?")
        named = named or bool(self.previous and before.endswith("的"))
        return bool(self._figures or introduced or named or mention.shape is not None)

    def _stands_unmarked(self) -> bool:
        """In a large catalog almost any phrase is a title, so being one proves little."""
        song, names = self.song, self.names
        before, after = self.context.before(song.mention), self.context.after(song.mention)
        if before.endswith("by ") or states_figure(song.title) or is_label(song.title):
            return False
        described = after.lstrip().startswith("(") and states_figure(after[:40].partition(")")[0])
        if not song.tracks:
            artist = song.artist or ""
            owned = before.endswith("s ") and names.is_artist(artist)
            known = names.is_artist(artist) and (after.startswith(" from ") or self._figures)
            credited = (re.match(",? by ", after) or owned or known) and is_title_like(artist)
            plain = cue("song", "songs", "not_a_song", "opener").fullmatch(song.title) or (
                before.endswith("的") and cue("descriptive").search(song.title)
            )
            named = " " in song.title or cue("placeholder").fullmatch(song.title)
            called = cue("song_called").search(before[-24:])
            subject = re.match(r" ?\(| [a-z]", after) and not names.is_artist(song.title)
            shown = credited or called or (subject and named and self._figures == 2)
            return bool(shown and is_title_like(song.title)) and not (
                plain or names.is_vocabulary(song.title)
            )
        if song.artist:
            return True
        if names.is_vocabulary(song.title) or names.is_artist(song.title):
            return False
        distinctive = re.search(rf"\w \w|[{HAN}].{{3}}", song.title)
        offered = re.search(f"[{HAN}]{{3}}", song.title) and cue("song", "offer").search(before)
        return bool(distinctive or described or offered)
