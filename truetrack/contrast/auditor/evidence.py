"""Whether a mention is a song at all. The fainter its marks, the more else must speak for it."""

import re

from truetrack.contrast.auditor.context import Context
from truetrack.contrast.auditor.cues import HAN, cue
from truetrack.contrast.auditor.facts import states_figure
from truetrack.contrast.auditor.lists import LABELS
from truetrack.contrast.auditor.names import Names, is_title_like
from truetrack.contrast.auditor.readings import Song


def is_song(song: Song, context: Context, names: Names, previous: Song | None) -> bool:
    """`previous` is the song of the same form before it, whose series or list it may continue."""
    mention = song.mention
    if not song.tracks and (
        not re.search(r"\w", song.title) or cue("never_a_title").fullmatch(song.title)
    ):
        return False
    if mention.form == "record":
        return True
    if context.follows_other_thing(mention):
        return False
    if not (song.tracks or song.artist) and context.precedes_other_thing(mention):
        return False
    if mention.form == "bracketed":
        return bool(song.tracks) or mention.shape is None or not context.lists_other_things(mention)
    if mention.form == "line" or (mention.form == "quoted" and mention.shape is not None):
        return _heads_an_entry(song, context, names, previous)
    if mention.form == "bare":
        return _stands_unmarked(song, context, names)
    return _stands_marked(song, context, names, previous)


def _heads_an_entry(song: Song, context: Context, names: Names, previous: Song | None) -> bool:
    mention, facts, quoted = song.mention, song.facts, song.mention.form == "quoted"
    line = context.line(mention.start)
    rest = line.string[mention.end : line.end()]
    listed = bool(line["marker"].strip("# "))
    figures = bool(facts.bpm and not facts.bpm.is_range) + bool(
        facts.price and not facts.price.is_range
    )
    if song.tracks and (song.artist or facts.artist):
        return True
    if cue(*LABELS).fullmatch(song.title) and not quoted:
        return False
    if names.is_vocabulary(song.title):  # A small model may well use the style as a title.
        return listed and (figures == 2 or bool(song.artist and (figures or quoted)))
    if not (listed or quoted or song.artist or facts.artist) and not (
        song.tracks and (figures or not rest.strip("* "))
    ):
        return (
            figures == 2
            and is_title_like(song.title)
            and not cue("descriptive", "offer", "song").search(song.title)
        )
    if song.tracks:
        return True
    if not (quoted or is_title_like(song.title)):
        return listed and figures > 0 and bool(song.artist or figures == 2) and len(song.title) < 40
    if facts.artist or figures == 2:
        return True
    if context.lists_other_things(mention):
        return False
    if song.artist:
        is_sentence = not (listed or quoted) and re.search(r"[.。!?:][* ]*$", rest) and not figures
        return not is_sentence and (
            listed or quoted or not (line["marker"] or cue("offer", "song").search(song.title))
        )
    return _is_bare_entry(song, context, names, previous, rest)


def _is_bare_entry(
    song: Song, context: Context, names: Names, previous: Song | None, rest: str
) -> bool:
    """An entry with no artist that the catalog does not know: only its company can tell."""
    mention = song.mention
    if mention.form == "quoted":
        return "?" not in rest and (is_title_like(song.title) or bool(song.facts.bpm))
    cut_off = mention.end >= len(context.text) and bool(previous and previous.artist)
    if (
        cut_off
        or "?" in rest
        or names.is_artist(song.title)
        or rest.strip("* ") == ":"
        and not song.facts.bpm
    ):
        return False
    if previous and previous.mention.shape != mention.shape:
        below = context.description_end(previous.mention) > mention.start
        if below and previous.artist or below and previous.tracks:
            return False  # One of that song's details.
    if song.facts.bpm and not song.facts.bpm.is_range and not cue("descriptive").search(song.title):
        return True
    introduction = context.introduction(mention)
    if (
        previous
        and previous.mention.shape == mention.shape
        and context.introduction(previous.mention) is introduction
    ):
        return True
    announced = cue("song").search(introduction) and not cue("advice").search(introduction)
    return (
        bool(announced) and "#" not in str(mention.shape) and not cue("advice").search(song.title)
    )


def _stands_marked(song: Song, context: Context, names: Names, previous: Song | None) -> bool:
    mention = song.mention
    if song.artist and (song.tracks or mention.form == "quoted"):
        return not names.is_vocabulary(song.title) or is_title_like(song.title)
    if (
        not is_title_like(song.title)
        or states_figure(song.title)
        or names.is_vocabulary(song.title)
    ):
        return False
    if song.tracks:
        return True
    if names.is_artist(song.title) or cue(*LABELS).fullmatch(song.title):
        return False
    if song.artist or (previous and context.in_series(previous.mention, mention)):
        return True
    before = context.before(mention)
    if cue("not_a_song").search(before) or cue("descriptive").search(song.title):
        return False
    has_figure = song.facts.bpm or song.facts.price
    introduced = cue("song", "offer").search(before + context.after(mention)[:30])
    return (
        bool(has_figure and introduced)
        if mention.form == "emphasised"
        else bool(has_figure or introduced)
    )


def _stands_unmarked(song: Song, context: Context, names: Names) -> bool:
    """In a large catalog almost any phrase is a title, so being one proves little."""
    before, after = context.before(song.mention), context.after(song.mention)
    if before.endswith("by ") or states_figure(song.title) or cue(*LABELS).fullmatch(song.title):
        return False
    if not song.tracks:
        plain = names.is_vocabulary(song.title) or cue("song", "not_a_song", "opener").fullmatch(
            song.title
        )
        credited = after.startswith(" by ") or (
            before.endswith("s ") and names.is_artist(song.artist or "")
        )
        return bool(song.artist and is_title_like(song.artist) and credited and not plain)
    if song.artist:
        return True
    if names.is_vocabulary(song.title) or names.is_artist(song.title):
        return False
    distinctive = re.search(rf"\w \w|[{HAN}].{{3}}", song.title)
    described = after[:2].strip().startswith("(") and states_figure(after[:30])
    return bool(
        distinctive
        or described
        or (re.search(f"[{HAN}]{{3}}", song.title) and cue("song", "offer").search(before))
    )
