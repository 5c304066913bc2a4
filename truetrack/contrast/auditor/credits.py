"""The artist that a line gives a title."""

import re
from typing import NamedTuple

from truetrack.contrast.auditor.cues import SENTENCE_END, cue, pattern
from truetrack.contrast.auditor.facts import states_figure
from truetrack.contrast.auditor.names import Names, describing_share, is_chinese, is_label, is_name
from truetrack.contrast.auditor.parts import Part, split

_WORD = r"(?:[A-ZÀ-Þ][\w'’!$-]*(?:(?<=\b[A-Z])\.|(?<=[DM]r)\.)?)"
NAME = rf"(?:(?:the[ ])?{_WORD}(?:[ ](?:(?:&|\+|and[ ]the|de|van|von|of|the)[ ])?{_WORD}){{0,5}})"
_LABELLED = r"""(?<!the[ ])<artist>\*?(?::|是|为)[*"' ]*(?P<name>[^\n,;|()。*"]{1,60}?)
      (?=[ ][-–—][ ]|[ ]\S+:|[\n,;|()。*"]|$)
    | \n\*?[Bb]y[ ](?P<byline>[^\n,;|()?*]{1,60})"""
_SAID_AFTER = rf"""(?:(?<!ed[ ])(?<!en[ ])\bby | <made>[ ]by | ^\W{{0,3}}from)[ ]\*?
      (?P<name>{NAME}|[汉]{{2,8}})
    | ^\W{{0,3}}by[ ](?P<lower>(?!<no_one>)[^\W_][\w'’&$! ]{{0,40}}?)(?=[ ]*(?:[-–—(,.|]|at[ ]|$))
    | ^\W{{0,3}}(?:is[ ])?an?[ ](?P<owner>{NAME})[ ]<song>
    | (?:出自|来自|由|演唱者?是|歌手是)[ *]*(?P<source>[汉]{{2,8}}?|{NAME})
      [ *]*(?:<made>|之手|的|[,。(]|$)
    | ^\W{{0,3}}是(?P<maker>[汉]{{2,8}}?|{NAME})(?:<made>|的[歌作代])"""
_SAID_BEFORE = rf"""(?: (?P<owner>{NAME})\*?(?:['’]s?[ ](?:[a-z-]+[ ]){{0,2}}|[ ]?的)
    | (?P<subject>{NAME})(?:[ ](?:has|offers|<song>)[ ]|\*?[ ]?[-–—:]+[ ]?|[ ]?(?=\*?《))
    | (?P<chinese>[汉·]{{2,16}}?)\*?
      (?P<link><made>?的(?:新歌|歌曲|作品|那首)?|那首|有一首|[ ]?[-–—:]*[ ]?)
    )[*"“'‘《「]*$"""


class Credit(NamedTuple):
    """Words that stand for the artist. If they are not `sure`, they may be a description."""

    name: str
    sure: bool = True


def labelled_credit(text: str) -> Credit | None:
    found = pattern(_LABELLED).search(text)
    return _stated(found["name"] or found["byline"]) if found else None


def credit_after(rest: str, title: str, names: Names, *, listed: bool) -> Credit | None:
    """`rest` follows the title. If that is `listed`, the place beside it is the artist's too."""
    sentence = SENTENCE_END.split(rest[:160])[0]
    if said := pattern(_SAID_AFTER).search(sentence):
        name = said[said.lastgroup or 0]
        if said.lastgroup not in ("name", "lower") or "from" in said[0][:7]:
            return placed(name, names)
        return _stated(name)
    credits = []
    parts = split(rest.partition(";")[0].lstrip("\"”'’》」』〉»"))[:4]
    past_the_place = False
    for at, part in enumerate(parts):
        following = parts[at + 1] if at + 1 < len(parts) else None
        is_field = bool(following and ":" in following.before and is_label(part.text))
        credit = None if is_field else _beside(part, following, title, names, listed)
        if credit and (not past_the_place or names.is_artist(credit.name)):
            credits.append((credit.sure, "·" not in credit.name, not part.in_brackets, -at, credit))
        past_the_place |= not (part.in_brackets or part.before == " " or names.is_style(part.text))
        if is_field or not (listed or is_name(part.text)):
            break
    return max(credits)[-1] if credits else None


def _beside(
    part: Part, following: Part | None, title: str, names: Names, listed: bool
) -> Credit | None:
    name = re.split(r"(?i) (?:feat|ft|featuring)\b| (?=\d+ ?(?:bpm|元)\W*$)", part.text)[0]
    if part.quoted and not part.after_dash:
        return None
    is_placed = part.after_dash or part.in_brackets or (listed and ":" not in part.before)
    if names.looks_like_artist(name):
        return Credit(name) if is_placed else None
    if (part.in_brackets or part.before == " ") and is_chinese(name) != is_chinese(title):
        return None  # A translation.
    goes_on = f"{name} {following.text if following else ''}"
    if not is_placed or (part.before == "," and re.search(" (?:and|or) ", goes_on)):
        return None
    same_script = is_chinese(name) == is_chinese(title)
    fenced = same_script and part.after_dash and bool(following and following.after_dash)
    if not (credit := placed(name, names)):
        return None
    if is_chinese(name) and not fenced and following and "," in following.before:
        is_fact = states_figure(following.text) or (
            part.in_brackets and names.is_style(following.text)
        )
        return credit if is_fact else None  # Or it opens a sentence.
    return Credit(
        name, (credit.sure and part.after_dash) or (fenced and not describing_share(name))
    )


def credit_before(lead: str, names: Names) -> Credit | None:
    """`lead` runs up to the title."""
    if not (said := pattern(_SAID_BEFORE).search(lead[-70:])):
        return None
    if said["owner"] or said["subject"]:
        name = pattern("^(?:<opener>[ ])+").sub("", said["owner"] or said["subject"])
        endings = [name.split(" ", at)[-1] for at in range(name.count(" ") + 1)]
        known = next(filter(names.is_artist, endings), None)
        credit = placed(known or name, names)
        is_caption = not (known or said["owner"]) and ":" in said[0][len(name) :]
        return Credit(name, False) if credit and is_caption else credit
    run = said["chinese"]
    known = next(filter(names.is_artist, (run[at:] for at in range(len(run) - 1))), None)
    name = known or cue("before_artist").split(run)[-1]
    credit = placed(name, names) if len(name) > 1 else None
    return credit if credit and (credit.sure or re.search("[的–—-]", said["link"])) else None


def placed(name: str, names: Names) -> Credit | None:
    """A name where an artist would stand. Words for a style, mood or instrument are no artist."""
    if names.looks_like_artist(name):
        return _stated(name)
    share = describing_share(name)
    if (
        not is_name(name)
        or share >= (0.3 if is_chinese(name) else 0.5)
        or len(name) > (8 if is_chinese(name) else 40)
        or name.isdigit()
        or states_figure(name)
        or cue("no_one", "never_a_title", "caption").fullmatch(name)
        or cue("version").search(name)
        or is_label(name)
    ):
        return None
    return Credit(name, not share and not is_chinese(name))


def _stated(name: str) -> Credit | None:
    name = name.strip(" *.\"'")
    return None if not name or cue("no_one", "never_a_title").fullmatch(name) else Credit(name)
