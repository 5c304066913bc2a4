"""Finds calls in text, in one pass from left to right.

The pass stops at each opening that `_openings` lists and hands over to its reader. What a reader
consumes is not searched again, so a call quoted in a string or rehearsed in a thought is no call.
"""

import re
from collections.abc import Callable
from functools import lru_cache, partial
from typing import NamedTuple

from agent.parsing import formats
from agent.parsing.arguments import read_arguments
from agent.parsing.limits import CUT_OFF, MAX_CALLS, MAX_CHARACTERS, TOO_LONG, TOO_MANY
from agent.parsing.literals import BRACES, CONSTANT, OPENING_QUOTE, PARENTHESES, Cursor, Unreadable
from agent.parsing.objects import Signatures, calls_in, fits, reply_in
from agent.tools import Call
from agent.trace import CallProtocol

NAME = re.compile(formats.NAME)
END_OF_THOUGHT = re.compile(formats.END_OF_THOUGHT)
NEXT_IN_LIST = re.compile(r"\s*+[,;]")
NEXT_OBJECT = re.compile(r'\{\s*+"\Z')
# Where an object that cannot be read may name its tool: after a name key, or as its first key.
NAME_FIELD = re.compile(
    rf"(?:\b(?:{'|'.join(formats.NAME_KEYS)})\W{{2,8}}(?:functions\.)?|\{{\W)(?=({formats.NAME}))"
)


class Parsed(NamedTuple):
    calls: list[Call]
    said: str
    """The text as a user should see it, without reasoning."""


def read_text(text: str, signatures: Signatures) -> Parsed:
    """`signatures` maps each tool's name to its arguments' schemas, as `Registry` gives them."""
    if len(text) > MAX_CHARACTERS:
        return Parsed([Call("", None, "json", TOO_LONG, text)], "")
    scan = _Scan(text, signatures)
    pattern, readers = _openings(tuple(signatures))
    while opening := pattern.search(text, scan.cursor.at):
        scan.start, scan.cursor.at = opening.span()
        readers[opening.lastgroup or ""](scan)
    # Small models repeat a call until their tokens run out.
    calls = list({repr(call): call for call in scan.calls}.values())
    if len(calls) > MAX_CALLS:
        calls = [Call(calls[0].name, None, calls[0].protocol, TOO_MANY, text)]
    return Parsed(calls, scan.said())


class _Scan:
    def __init__(self, text: str, signatures: Signatures) -> None:
        self.cursor = Cursor(text)
        self.start = 0  # Of the opening being read.
        self.calls: list[Call] = []
        self._signatures = signatures
        self._reply: str | None = None
        self._visible: list[str] = []
        self._visible_from = 0

    def said(self) -> str:
        visible = "".join([*self._visible, self.cursor.text[self._visible_from :]])
        return formats.CONTROL_TOKENS.sub(
            "", visible if self._reply is None else self._reply
        ).strip()

    def aside(self, closing: re.Pattern[str]) -> None:
        text = self.cursor.text
        end = closing.search(text, self.cursor.at)
        self._visible.append(text[self._visible_from : self.start])
        self._visible_from = self.cursor.at = end.end() if end else len(text)

    def end_of_thought(self) -> None:
        """The chat template opened this thought, so all that came before was part of it."""
        self.calls, self._visible, self._reply = [], [], None
        self._visible_from = self.cursor.at

    def wrapped(self) -> None:
        while self.cursor.take(formats.BEFORE_NAME):
            found = len(self.calls)
            if self.cursor.sees(BRACES[0]):
                self.object(wrapped=True)
            else:
                self.named()
            if len(self.calls) == found or not self.cursor.take(NEXT_IN_LIST):
                return

    def object(self, wrapped: bool = False) -> None:
        start = self.cursor.at
        try:
            value = self.cursor.value()
        except Unreadable as fault:
            self._broken_object(start, str(fault), wrapped)
            return
        self.calls += calls_in(value, self._signatures, wrapped)
        if (reply := reply_in(value)) is not None:
            self._reply = reply

    def named(self) -> None:
        if not (found := self.cursor.take(NAME)):
            self._give_up("", "json", CUT_OFF, report=self.cursor.at == len(self.cursor.text))
            return
        name = found[0]
        self.cursor.take(formats.BEFORE_ARGUMENTS)
        protocol: CallProtocol = "dsl" if self.cursor.sees(PARENTHESES[0]) else "json"
        try:
            arguments = read_arguments(self.cursor, self._signatures.get(name, {}))
        except Unreadable as fault:
            # The word after a marker may be prose: "the <tool_call> tag (see above)".
            self._give_up(name, protocol, str(fault), "_" in name or name in self._signatures)
            return
        # Some models give the name, and then a whole call that gives it again.
        inner = [call for call in calls_in(arguments, self._signatures, False) if call.name == name]
        self.calls += inner or [Call(name, arguments, protocol)]

    def headed(self) -> None:
        """A name and then an object, which may as well be a heading and then a result."""
        found = len(self.calls)
        self.named()
        self.calls[found:] = [
            call
            for call in self.calls[found:]
            if not call.arguments or fits(call.arguments, self._signatures.get(call.name, {}))
        ]

    def _broken_object(self, start: int, fault: str, wrapped: bool) -> None:
        text, end = self.cursor.text, self.cursor.at
        names = NAME_FIELD.findall(text, start, end)
        name = next((name for name in names if name in self._signatures), "")
        meant = wrapped or bool(name) or "use_tool" in names or "reply" in names
        if "reply" in names:  # The rest is its words, which may quote a call.
            self.cursor.at = len(text)
        elif not meant and (swallowed := NEXT_OBJECT.search(text, start + 1, end)):
            self.cursor.at = swallowed.start()  # A stray quote ran on to the next object's first.
        self._give_up(name, "json", fault, report=meant)

    def _give_up(self, name: str, protocol: CallProtocol, fault: str, report: bool) -> None:
        text, end = self.cursor.text, self.cursor.at
        if report:
            self.calls.append(Call(name, None, protocol, fault, text[self.start : end]))
        # An unfinished rehearsal may have run past the end of its thought. Going back only to the
        # last such end keeps the pass linear.
        if ends := [*END_OF_THOUGHT.finditer(text, self.start + 1, end)]:
            self.cursor.at = ends[-1].start()


Reader = Callable[[_Scan], None]


@lru_cache(maxsize=32)
def _openings(names: tuple[str, ...]) -> tuple[re.Pattern[str], dict[str, Reader]]:
    known = f"(?:{'|'.join(map(re.escape, names)) or '(?!)'})"
    quote = f"(?:{OPENING_QUOTE.pattern})"
    number = r"-?\d[\w.]*+\s*+(?!\w)"
    literal = rf"(?:{quote}|{number}|\[|\*{{0,2}}\{{|{CONSTANT.pattern})"
    placeholder = r"\s*+(?:\.\.\.|…|<\w+>)"
    keyword = rf"{formats.NAME}\s*+(?:[=＝](?!{placeholder})|[:：]\s*+{literal})"
    comment = r"(?://[^\n]{0,200}+\s*+)?"
    # A brace and a quote alone prove too little: that string could swallow a later call.
    first_key = rf"(?:{quote}[\w $@.\\-]{{0,64}}+[\"'“”’＂」]|{formats.NAME})"
    word_start = r"(?<![A-Za-z0-9_-])(?<!def )"
    line_start = r"(?m:^)[ \t>*`\[]{0,12}"
    object_next = rf"{formats.BEFORE_ARGUMENTS.pattern}(?:\{{|<arg_key>|(?<=tool_call)\()"
    # What follows a name whose wrapper the server dropped, and never a name in a sentence.
    markup = r"(?:[{<\[\r\n]|:\d| <| Action Input)"
    table: list[tuple[str, Reader]] = [
        *((start, partial(_Scan.aside, closing=re.compile(end))) for start, end in formats.ASIDES),
        (formats.END_OF_THOUGHT, _Scan.end_of_thought),
        (formats.WRAPPER, _Scan.wrapped),
        (rf"(?=[{{｛]\s*+{comment}{first_key}\s*+[:：])", _Scan.object),
        # Outside a wrapper, a name must be followed by what no sentence has. These are prose:
        # a signature, name(style, budget); a remark, name (our library); a mention of name().
        (rf"{word_start}(?={known}[(（]\s*+(?:{literal}|\Z))", _Scan.named),
        (rf"{word_start}(?={known} ?[(（]\s*+{keyword})", _Scan.named),
        (rf"{line_start}(?={known}[(（][)）][`\]]?[ \t\r]*+(?m:$))", _Scan.named),
        (rf"<(?={known}>\s*+[<{{])|call:(?={known}\{{)", _Scan.named),
        (rf"{line_start}(?:(?:Tool|Function)[:：] ?)?(?={known}{object_next})", _Scan.headed),
        (rf"{word_start}(?={known}(?={markup}){object_next})", _Scan.headed),
        # A first line that is all call is one, whatever its name.
        (rf"\A\s*+\[?(?=[a-z]++_\w++\({keyword}[^\n]*[)\],][ \t\r]*+(?m:$))", _Scan.named),
    ]
    pattern = "|".join(f"(?P<_{row}>{opening})" for row, (opening, _) in enumerate(table))
    return re.compile(pattern), {f"_{row}": reader for row, (_, reader) in enumerate(table)}
