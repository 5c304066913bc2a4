"""The words beside a title in a sentence that may name its artist."""

import re
from collections.abc import Iterator

from truetrack.contrast.auditor.cues import HAN, cue, words
from truetrack.contrast.auditor.mentions import Credit

_REACH = 80  # How far from a title its artist may stand.
CAPITALISED = (
    r"[A-ZÀ-ÖØ-Þ\d\#]"
    r"(?:[A-Z]?\.(?=[A-Z]\.|[ ][A-Z])(?:[A-Z]\.)?"  # An initial.
    r"|(?:[A-Za-zÀ-ɏ\d'’$/-]|!(?=[a-z])){0,30}+)"
)
# An "and" that leads to another song is no part of the name.
_LINK = r"(?:[&+]|and(?![ ][^,.\n]{1,40}(?:[ ]by|['’]s)[ ])|of|de|van|the|feat\.|ft\.)[ ]"
_ARTIST = rf"(?:the[ ])?{CAPITALISED}(?:[ ](?:{_LINK}){{0,2}}(?!BPM){CAPITALISED}){{0,5}}"
_STATED = re.compile(
    rf"""[* ,(–—-]* (?:an?[ ][a-z -]{{1,30}} | (?:which[ ])?is[ ]
                        | (?:both|all|also|performed|sung|composed)[ ])?
         by[ ][*"“]* (?P<name>{_ARTIST} | [^\n,.;:()|*–—-]{{2,40}})
       | [* ,(]* [由是][ ]?由? (?P<chinese>[^,。]{{2,20}}?) [ ]?
         (?:演唱|演奏|创作|带来|制作|唱的)""",
    re.VERBOSE,
)
_BEFORE = re.compile(
    rf"""(?: (?P<owner>{_ARTIST}) (?:(?<=['’]s)|(?<=s['’])) (?:[ ][a-z-]+){{0,2}} [ ]
           | (?P<name>{_ARTIST} | [{HAN}A-Za-z·][{HAN}A-Za-z·\d]{{1,15}}?) [* ]*
             (?: (?P<slot>[-–—]+ | {words("performed")}的?)
               | : | (?:的|[那这]首|[还也]?有)[{HAN}]{{0,4}} | (?:also[ ])?(?:ha(?:s|ve)|offers?) )?
         ) [* ]* $""",
    re.VERBOSE,
)
_AFTER = re.compile(
    rf"""[* ]* (?P<dash>[-–—|/·]+(?:[ ]")?)? (?P<link>[* (,:]* (?:from[ ]|来自|出自|是)?)
         (?P<name> {_ARTIST} (?![ ]?[a-z]|\**:) | [{HAN}·]{{1,10}}? (?=的|[^{HAN}:]|$) )
         (?!的?[* ]*[《「“] | ['’]s)  # That would be the next title's artist.""",
    re.VERBOSE,
)
_A_SONG_OF = rf"(?i:an?|the) (?P<name>{_ARTIST}) (?:song|track|tune|single|hit)\b"
_MAKER_AFTER = re.compile(rf"[* ,(–—-]*(?:(?:which )?is )?{_A_SONG_OF}")
_MAKER_BEFORE = re.compile(rf"\b{_A_SONG_OF}[* ]+$")
# "A Tin Owls song" names a band; "a Sunday Morning song" and "a Delta Blues song" do not.
_PLURAL_NAME = re.compile(r"\D+ \D+[^aisu]s(?<!Blues)(?<!ties)")


def credits_around(text: str, start: int, end: int, *, line_start: int) -> Iterator[Credit]:
    """For the title from `start` to `end`, marks included; the likeliest first."""
    lead = text[max(line_start, start - _REACH) : start]
    if stated := _STATED.match(text, end, end + _REACH):
        yield Credit(stated["name"] or stated["chinese"], "stated")
    if maker := _MAKER_AFTER.match(text, end, end + _REACH) or _MAKER_BEFORE.search(lead):
        yield Credit(maker["name"], "slot" if _PLURAL_NAME.fullmatch(maker["name"]) else "beside")
    if after := _AFTER.match(text, end, end + _REACH):
        heads_line = (
            not lead.strip("* ")
            and text[end - 1] in '*"”》」』'
            and not re.search("[,:是]", after["link"])
        )
        full_name = " " in after["name"] and re.search(r"\(|from", after["link"])
        is_phrase = text.startswith("的", after.end()) or cue("aside_after").search(after["name"])
        in_slot = (after["dash"] or heads_line or full_name) and not is_phrase
        yield Credit(after["name"], "slot" if in_slot else "beside")
    if before := _BEFORE.search(lead):
        if before["owner"]:
            yield Credit(re.sub(r"['’]s?$", "", before["owner"]), "slot")
        else:
            name = cue("before_artist").split(before["name"])[-1]
            yield Credit(name, "slot" if before["slot"] else "beside")
            yield Credit(before["name"], "beside")
