"""What the model is sent for one request."""

import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.resources import files
from itertools import islice
from string import Template

from agent.llm import Message
from agent.music.grammar import any_call, call_text, calls_on_offer, one_of
from agent.music.reader import Reading
from agent.music.tools import Request, registry
from agent.music.visit import Visit
from catalog_data import Catalog

PROMPTS = tomllib.loads(files(__package__).joinpath("prompts.toml").read_text("utf-8"))
# The catalog finds any of its styles by name, so a menu need only show the commonest.
SERVER_MENU = 80
EMBEDDED_MENU = 25
TITLES_TOLD = 20
LONGEST_NAME = 40


@dataclass(frozen=True)
class Prompt:
    messages: list[Message]
    grammars: Sequence[str] = ()


def prompt_for(request: Request, *, takes_grammar: bool, narrowed: bool = True) -> Prompt:
    catalog = request.visit.catalog
    if not takes_grammar:
        asked = [*_state(request.visit, titles=TITLES_TOLD), request.text]
        return Prompt(_messages("server", _menu(catalog, SERVER_MENU), asked))
    if request.reading is None:
        asked = [*_state(request.visit, titles=0), request.text]
        return Prompt(
            _messages("unaided", _menu(catalog, EMBEDDED_MENU), asked), [any_call(registry)]
        )
    if not narrowed:  # Under the same prefix, which is warm.
        return Prompt(_messages("aided", {}, [request.text]), [any_call(registry)])
    glossed = f"{request.reading.gloss} {_settled(request.reading)}".strip()
    calls = calls_on_offer(request.reading)
    # Sent back, the small model only repeats itself, so its second menu is the likeliest call.
    return Prompt(_messages("aided", {}, [glossed]), [one_of(calls), one_of(calls[:1])])


def write_up(request: Request, has_tracks: bool) -> str:
    language = PROMPTS["write_up"]["languages"][request.language]
    return _fill(PROMPTS["write_up"]["tracks" if has_tracks else "none"], language=language)


def _fill(template: str, **values: object) -> str:
    return Template(template).substitute(values)


def _messages(name: str, values: dict[str, str], asked: list[str]) -> list[Message]:
    messages = [{"role": "system", "content": _fill(PROMPTS[name]["system"], **values)}]
    for question, call in PROMPTS[name].get("examples", []):
        messages += [{"role": "user", "content": question}, {"role": "assistant", "content": call}]
    return [*messages, {"role": "user", "content": "\n".join(asked)}]


def _menu(catalog: Catalog, most: int) -> dict[str, str]:
    styles, moods = (
        ", ".join(name[:LONGEST_NAME] for name in islice(names, most))
        for names in (catalog.styles, catalog.moods)
    )
    return {"styles": styles, "moods": moods, "currency": catalog.currency}


def _state(visit: Visit, titles: int) -> list[str]:
    """The limits in force stand for the whole conversation, so the prompt never grows."""
    lines = []
    if limits := visit.filters.stated():
        call = call_text("search_catalog", limits)
        lines.append(_fill(PROMPTS["server"]["in_force"], limits=call))
    if visit.shown and titles:
        rows = enumerate(visit.shown[:titles], start=1)
        named = "; ".join(f"{row}. {track.title[:LONGEST_NAME]}" for row, track in rows)
        lines.append(_fill(PROMPTS["server"]["shown"], rows=len(visit.shown), titles=named))
    return lines


def _settled(reading: Reading) -> str:
    settled = [name for f in reading.findings if not f.rivals for name in f.limits]
    # "bpm_min, bpm_max" is seven tokens, and "bpm" tells the model as much.
    words = (name.removesuffix("_min").removesuffix("_max") for name in settled)
    names = ", ".join(dict.fromkeys(word.replace("styles", "style") for word in words))
    return _fill(PROMPTS["aided"]["settled"], names=names) if names else ""
