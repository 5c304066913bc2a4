"""What the model is sent for one request."""

import tomllib
from importlib.resources import files
from itertools import islice
from string import Template

from agent.llm import Message
from agent.music.menu import as_arguments
from agent.music.reader import Reading
from agent.music.tools import SEARCH, registry
from agent.music.visit import Visit
from agent.tools.menu import spell
from catalog_data import Catalog
from catalog_data.wording import Language

PROMPTS = tomllib.loads(files(__package__).joinpath("prompts.toml").read_text("utf-8"))
# The catalog finds any of its styles by name, so a prompt need only show the commonest.
SERVER_NAMES = 80
EMBEDDED_NAMES = 25
TITLES_TOLD = 20
LONGEST_NAME = 40


def messages_for(
    text: str, visit: Visit, reading: Reading | None, *, takes_grammar: bool
) -> list[Message]:
    """The request is always there as typed."""
    if not takes_grammar:
        asked = [*_limits(visit), *_lists(visit), text]
        return _messages("server", _names(visit.catalog, SERVER_NAMES), asked)
    if reading is None:
        return _messages("unaided", _names(visit.catalog, EMBEDDED_NAMES), [*_limits(visit), text])
    # The limits in force are on the menu, so they need no tokens here.
    follows = PROMPTS["menu"]["follow_up"] if reading.carried or visit.shown else ""
    return _messages("menu", {}, [follows + text, reading.gloss])


def write_up(language: Language, has_tracks: bool) -> str:
    named = PROMPTS["write_up"]["languages"][language]
    return _fill(PROMPTS["write_up"]["tracks" if has_tracks else "none"], language=named)


def _fill(template: str, **values: object) -> str:
    return Template(template).substitute(values)


def _messages(name: str, values: dict[str, str], asked: list[str]) -> list[Message]:
    messages = [{"role": "system", "content": _fill(PROMPTS[name]["system"], **values)}]
    for question, call in PROMPTS[name].get("examples", []):
        messages += [{"role": "user", "content": question}, {"role": "assistant", "content": call}]
    return [*messages, {"role": "user", "content": "\n".join(filter(None, asked))}]


def _names(catalog: Catalog, most: int) -> dict[str, str]:
    styles, moods = (
        ", ".join(name[:LONGEST_NAME] for name in islice(names, most))
        for names in (catalog.styles, catalog.moods)
    )
    return {"styles": styles, "moods": moods, "currency": catalog.currency}


def _limits(visit: Visit) -> list[str]:
    """The limits in force stand for the whole conversation, so the prompt never grows."""
    limits = as_arguments(visit.filters.stated())
    call = spell(SEARCH.name, limits, registry)
    return [_fill(PROMPTS["server"]["in_force"], limits=call)] if limits else []


def _lists(visit: Visit) -> list[str]:
    lines = []
    for name, tracks in ("shown", visit.shown), ("shortlist", visit.shortlist):
        rows = enumerate(tracks[:TITLES_TOLD], start=1)
        if titles := "; ".join(f"{row}. {track.title[:LONGEST_NAME]}" for row, track in rows):
            lines.append(_fill(PROMPTS["server"][name], rows=len(tracks), titles=titles))
    return lines
