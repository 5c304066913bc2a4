"""An answer rewritten as plain Markdown, in which each character knows where it came from."""

import html
import re
import unicodedata
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from catalog_data.glossary import simplified

Span = tuple[int, int]
Rewrite = str | Callable[[re.Match[str]], str]


@dataclass(frozen=True)
class Traced:
    text: str
    sources: list[Span]

    def __getitem__(self, part: slice) -> "Traced":
        return Traced(self.text[part], self.sources[part])

    def source(self, start: int, end: int) -> Span:
        return self.sources[start][0], self.sources[end - 1][1]

    def rewritten(self, pattern: str, rewrite: Rewrite) -> "Traced":
        pieces, done = [], 0
        for found in re.finditer(pattern, self.text, re.MULTILINE):
            new = rewrite if isinstance(rewrite, str) else rewrite(found)
            if new != found[0]:
                pieces += [self[done : found.start()], inserted(new, self.source(*found.span()))]
                done = found.end()
        return joined([*pieces, self[done:]]) if pieces else self


def inserted(text: str, source: Span) -> Traced:
    return Traced(text, [source] * len(text))


def joined(pieces: Iterable[Traced]) -> Traced:
    pieces = list(pieces)
    return Traced("".join(p.text for p in pieces), [s for p in pieces for s in p.sources])


REASONING = (
    r"(?is)(?:<(think|thinking|reasoning|tool_call)>|\[think\]).*?(?:</\1>|\[/think\]|\Z)"
    r"|\A(?:(?!<think>).)*?</think>"
)
_EMOJI = "[\u2300-\u23ff\u2600-\u27bf\u2b00-\u2bff\U0001f300-\U0001faff]"
_NUMBERING = (
    r"(?:\d{1,3}(?:[.)](?!\d)|、)|\(\d{1,2}\)|\[\d{1,2}\]|[一二三四五六七八九十]、"
    r"|(?:[IVX]{1,4}|[ivx]{1,4})[.)](?= )|\d\d?:\d\d(?: ?[-–~] ?\d\d?:\d\d)?(?= ))"
)
NUMBERED = re.compile(rf"[* ]*{_NUMBERING} *")
_TAGS = {"tr": "\n|", "/td": "|", "/th": "|", "li": "\n- ", "br": "\n", "/p": "\n", "song": "\n"}
_TAGS |= {f"{end}{tag}": "*" for tag in ("b", "strong", "i", "em") for end in ("", "/")}
_TAGS |= {"track": "\n", "item": "\n", "/div": "\n", "h2": "\n## ", "h3": "\n### "}


def _tag(found: re.Match[str]) -> str:
    """An XML element becomes a field."""
    name = found[1].lower()
    return (
        f" | {name}: "
        if found[2] and name not in ("td", "th", "a") and name not in _TAGS
        else _TAGS.get(name, "")
    )


def _run_in(found: re.Match[str]) -> str:
    """A number inside a line opens an item if it is the first, or if it counts on."""
    before = found.string[max(0, found.start() - 400) : found.start()].rpartition("\n")[2]
    number = int(found[1])
    first = number == 1 and (found[0][0] == "(" or before.rstrip().endswith((":", "-")))
    counts_on = re.search(rf"(?<!\d){number - 1}[.、)]", before)
    return f"\n{number}. " if before.strip("#*> ") and (first or counts_on) else found[0]


_REWRITES: list[tuple[str, Rewrite]] = [
    # What is no part of the answer: thoughts, struck text, code fences, links and citations.
    (REASONING, "\n"),
    (r"\r(?!\n)|[\x0b\x0c\x1c-\x1e\x85\u2028\u2029]", "\n"),
    (r"[\r\0\u200b-\u200d\ufe0f\ufeff]|~~[^~\n]{1,200}~~|^ *```.*|\\(?=[*_.#\[\]-])", ""),
    (r"[①-⑳]", lambda found: f"({unicodedata.digit(found[0], 10)}) "),
    (r"\u3000", "\t"),
    (r"・", "·"),
    (r"[\xa0\u2000-\u200a\u202f\uff01-\uffe6]", lambda c: unicodedata.normalize("NFKC", c[0])),
    (r"\[(?=[^\[\]\n]{1,200}\]\(http)|\]\(http[^\s)]{0,500}\)|https?://[!-'*-~]+", ""),
    (r"(?<=[^\s>-]) ?\[(?:citation:|\^)?\d{1,2}\]|(?<=- )\[[ xX]\] ", ""),
    # HTML, XML and JSON: a record to a line, its fields as `label: value`.
    (r"(?<=>)\s+(?=<)", ""),
    (r"<(/?[A-Za-z]\w{0,20})(?: [^<>\n]{0,200})?/?>(?=([^<>\n]{1,200}</\1>)?)", _tag),
    (r"&#?\w{2,6};", lambda found: html.unescape(found[0])),
    (r"\\u(?![dD][89a-fA-F])([0-9a-fA-F]{4})", lambda found: chr(int(found[1], 16))),
    (r"""(?<=[{,])\s*+["']([\w ()/]{1,30})["'] ?:(?! ?\{)""", lambda key: f" | {key[1]}:"),
    (r"""[{}]""", "\n"),
    (r"(?:; ?)?\b([A-Za-z_]{3,12})=(?=\S)", lambda key: f" | {key[1]}: "),
    (r"【(歌名|曲名|歌曲|歌手|风格|BPM|价格|时长)】:?", lambda key: f" | {key[1]}: "),
    # One kind of emphasis, bullet, number and bar.
    (r"`+|(?<!\w)_+(?=\w)|(?<=[^\W_])_+(?!\w)", "*"),
    (r"(?<=\d)\u20e3", "."),
    (r"🎤 ?(?![^\n:]{1,12}:)", "Artist: "),
    (rf"(?:(?<=^)|(?<=[ *#])){_EMOJI}+ *|^#EXTINF:[\d-]+,", ""),
    (rf"{_EMOJI}+|[│┃]", "|"),
    (r"(?:(?<=^)|(?<= ))[•‣▪◦●○■▶►] *|^[·–] ", "- "),
    (
        r"(?<=[ :;,。])(?<!No\. )(?<!Vol\. )(?:\((?=\d\))|(?=\d+[.、]))(\d\d?)[.、)](?!\d) ?",
        _run_in,
    ),
    (r"^[一二三四五六七八九十]、", "#### 1. "),
    (rf"^( {{0,8}}){_NUMBERING} *", lambda found: f"{found[1]}1. "),
]


def plain_markdown(answer: str) -> Traced:
    text = Traced(answer, [(at, at + 1) for at in range(len(answer))])
    for pattern, rewrite in _REWRITES:
        text = text.rewritten(pattern, rewrite)
    if answer.islower():  # Names are told by capitals, so lines that are no sentence get some.
        text = text.rewritten(r"\b(?!by )[a-z](?=[^\n.,!?]{0,60}$)", lambda c: c[0].upper())
    return Traced(simplified(text.text), text.sources)
