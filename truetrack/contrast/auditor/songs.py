"""From a text to the songs that it puts forward, each with the facts that it is given."""

import re
from bisect import bisect_left
from itertools import pairwise

from catalog_data import Catalog
from truetrack.contrast.auditor import lists, prose, records, tables
from truetrack.contrast.auditor.context import Context
from truetrack.contrast.auditor.credits import credits_around
from truetrack.contrast.auditor.cues import HAN, cue
from truetrack.contrast.auditor.evidence import Evidence
from truetrack.contrast.auditor.facts import read_each, read_facts, states_figure, style_before
from truetrack.contrast.auditor.mentions import Mention, reading, undressed
from truetrack.contrast.auditor.names import Names, is_label
from truetrack.contrast.auditor.readings import Song, settle_all

_HINT = re.compile(r",? by | from | ?\(| [a-z][a-z ]{1,24}[¥\d]")  # Of an artist or a figure.
_CUT = re.compile(rf"[{HAN}]")
_SEVERAL_NAMES = re.compile(r" by |[,.(] ?[A-Z][a-z]| - ")


def find_songs(text: str, catalog: Catalog) -> tuple[list[Song], str]:
    """The songs in order, and the text with every title hidden. `text` is a `readable` one."""
    # From the plainest layout to the faintest: words that one has taken are closed to the next.
    layers = [
        [*records.json_objects(text), *tables.table_rows(text), *records.title_fields(text)],
        list(prose.quoted(text)),
        list(prose.enumerated(text)),
        list(lists.line_heads(text)),
        list(prose.emphasised(text)),
    ]
    unmarked = list(prose.unmarked(text))
    readings = [r for layer in (*layers, unmarked) for m in layer for r in m.every_reading()]
    titles = {r.title for r in readings}
    names = Names(catalog, titles, titles | {c.name for r in readings for c in r.credits})
    layers.append(_worth_reading(unmarked, text, names))

    songs: list[Song] = []
    taken = bytearray(len(text))
    for layer in layers:
        if free := [mention for mention in layer if not any(taken[slice(*mention.extent())])]:
            songs += _accept(free, songs, taken, text, names)
            songs.sort(key=lambda song: song.span)
        if layer is layers[0]:
            for span in records.scaffolding(text):
                _take(taken, *span)
    context = Context(text, [song.span for song in songs])
    songs = _without_captions(songs, context)
    _describe(songs, text, context, names)
    _credit_from_headings(songs, context, names)
    put_forward = []
    for series in _in_series(songs, context):
        _share_out(series, context, names)
        put_forward += [] if _is_set_aside(series, context) else series
    return put_forward, context.text


def _worth_reading(unmarked: list[Mention], text: str, names: Names) -> list[Mention]:
    """Those that the catalog knows, then those with an artist or facts; the longest first."""
    kept = []
    for mention in unmarked:
        title = mention.readings[0]
        known = bool(names.tracks(title.title))
        owned = text.endswith(("'s ", "’s ", "的", "called ", "titled "), 0, title.start)
        hinted = _HINT.match(text, title.end) or (owned and not _CUT.match(text, title.end))
        if known or (
            hinted and not (_SEVERAL_NAMES.search(title.title) or states_figure(title.title))
        ):
            line_start = text.rfind("\n", 0, title.start) + 1
            credits = credits_around(text, title.start, title.end, line_start=line_start)
            mention.readings = [reading(text, title.start, title.end, *credits)]
            kept.append((not known, title.start - title.end, mention))
    return [mention for *_, mention in sorted(kept, key=lambda entry: entry[:2])]


def _accept(
    layer: list[Mention], earlier: list[Song], taken: bytearray, text: str, names: Names
) -> list[Song]:
    """The songs of one layer. Their words, and those of albums and the like, become `taken`."""
    candidates = settle_all(layer, text, names)
    marked = [song.span for song in candidates if song.mention.form not in ("line", "bare")]
    context = Context(text, [song.span for song in earlier] + marked)
    # A description ends at the next likely song. A line with no artist may be one of its details.
    rivals = [
        song for song in candidates if song.mention.form != "line" or song.artist or song.tracks
    ]
    stops = sorted({song.mention.start for song in (*earlier, *rivals)} | {len(text)})

    has_entries = any(song.mention.shape is not None or song.mention.fields for song in earlier)
    song_lists = {
        context.list_of(song.mention)
        for song in candidates
        if song.tracks
        and song.mention.shape
        and not (is_label(song.title) or names.is_vocabulary(song.title))
    }
    accepted: list[Song] = []
    for song in candidates:
        mention = song.mention
        if any(taken[slice(*song.span)]):
            continue
        end = min(
            context.description_end(mention),
            stops[min(bisect_left(stops, mention.end), len(stops) - 1)],
        )
        song.facts = read_facts(_until_total(text[song.span[1] : end]), names.is_style)
        previous = accepted[-1] if accepted else None
        place = bisect_left(earlier, song.span, key=lambda other: other.span)
        nearest = [*earlier[max(place - 1, 0) : place], *accepted[-1:]]
        above = max(nearest, key=lambda other: other.span, default=None)
        if Evidence(song, previous, above, song_lists, has_entries, context, names).shows_a_song():
            accepted.append(song)
            start, end = mention.start, max(mention.extent()[1], song.span[1])
            _take(taken, start, end)
            near = max(context.line(start).start(), start - 60), end + 80
            if song.artist and (found := text.find(song.artist, *near)) >= 0:
                _take(taken, found, found + len(song.artist))
        elif context.follows_other_thing(mention) or (
            mention.form in ("bracketed", "quoted") and mention.shape is None
        ):
            _take(taken, *song.span)
    return accepted


def _take(taken: bytearray, start: int, end: int) -> None:
    taken[start:end] = b"\1" * (end - start)


def _without_captions(songs: list[Song], context: Context) -> list[Song]:
    """Drop a "Warm-up (120 BPM)" that only heads the songs after it."""
    captions = set()
    for song, following in pairwise(songs):
        first, second = song.mention, following.mention
        if first.form == "line" and not (song.tracks or song.facts.artist or song.facts.price):
            lines = context.line_number(second.start) - context.line_number(first.start)
            heads = lines <= 2 and second.shape not in (None, first.shape)
            nested = context.description_end(first) > second.start or "#" in str(first.shape)
            if (lines == 0 and not song.artist) or (heads and nested):
                captions.add(song.span)
    return [song for song in songs if song.span not in captions]


def _describe(songs: list[Song], text: str, context: Context, names: Names) -> None:
    """Give each song the words after its title, and failing those, the words that lead up to it."""
    ends = [0, *(song.mention.end for song in songs)]
    starts = [context.boundary(end, song.mention) for end, song in zip(ends, songs, strict=False)]
    for song, start, next_start in zip(songs, starts, [*starts[1:], len(text)], strict=False):
        mention = song.mention
        if mention.fields:
            given = (kind for kind in records.FIELDS if kind in mention.fields)
            about = "".join(f"\n{kind}: {mention.fields[kind]}" for kind in given)
            song.facts = read_facts(about, names.is_style)
            continue
        end = min(context.description_end(mention), next_start)
        about = _until_total(text[song.span[1] : end]).replace(song.artist or "\0", "", 1)
        song.facts = read_facts(
            about, names.is_style, ends_answer=end == len(text) and text.endswith(about[-8:])
        )
        before = text[start : song.span[0]]
        if mention.shape is None and not cue("fact_first").match(before.lstrip()):
            before = before.rpartition(",")[2]  # "With 500 yuan, ..." is about the buyer.
        lead = read_facts(_until_total(before), names.is_style)
        song.facts.bpm = song.facts.bpm or lead.bpm
        song.facts.price = song.facts.price or lead.price
        song.facts.styles = song.facts.styles or style_before(before, names.is_style)
        labelled = lead.artist or song.facts.artist
        if labelled and not song.artist and names.could_be_credited(labelled):
            song.artist = labelled


def _until_total(words: str) -> str:
    """From the clause that says "in total" or "together", the words are about the whole list."""
    total = cue("total").search(words)
    return (
        re.sub(r"(?:(?!\. )[^,;。\n()|–—-]){0,40}\Z", "", words[: total.start()])
        if total
        else words
    )


def _credit_from_headings(songs: list[Song], context: Context, names: Names) -> None:
    """Songs listed under nothing but an artist's name are put forward as that artist's."""
    for song in songs:
        if not song.artist and song.mention.shape is not None:
            heading = undressed(context.heading(song.mention))
            song.artist = heading if names.is_artist(heading) else None


def _share_out(series: list[Song], context: Context, names: Names) -> None:
    """As in: "A" and "B", both by X, cost ¥90 and ¥120."""
    if len(series) > 1:
        last = series[-1]
        rest = context.text[last.mention.end : context.description_end(last.mention)]
        rest = rest.partition("□")[0]
        if cue("jointly").match(rest.lstrip("* ")) and not series[0].facts.price:
            last.facts.price = None
        for song, facts in zip(series, read_each(rest, len(series), names.is_style), strict=False):
            song.facts = facts
        if re.match(r"[* ,(]*(?:(?:both|all) (?:by|from) |[都均])", rest):
            for song in series:
                song.artist = song.artist or last.artist


def _in_series(songs: list[Song], context: Context) -> list[list[Song]]:
    """What is said of a series is said of each: no "A", "B" or "C"."""
    series: list[list[Song]] = []
    for song in songs:
        if series and context.in_series(series[-1][-1].mention, song.mention):
            series[-1].append(song)
        else:
            series.append([song])
    return series


def _is_set_aside(series: list[Song], context: Context) -> bool:
    first, last = series[0], series[-1]
    if context.set_aside_before(first.mention) or context.set_aside_after(last.mention):
        return True
    backed = any(song.tracks or song.facts.bpm or song.facts.price for song in series)
    return not backed and (
        context.follows_apology(first.mention) or context.denied_after(last.mention)
    )
