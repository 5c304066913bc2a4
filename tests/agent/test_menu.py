import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agent.llm.embedded.choosing import ChoosingClient
from agent.loop import Agent
from agent.parsing import read_text
from agent.tools import Offer, Registry
from agent.tools.menu import any_call, calls_on_offer, spell
from tests.scripted import ScriptedModel, calls, says

registry = Registry()


@registry.tool()
def fares(
    origin: str | None = None,
    to: str | list[str] | None = None,
    most: float | None = None,
    direct: bool | None = None,
    via: list[str] | None = None,
):
    """Train fares."""
    return origin, to, most, direct


@registry.tool()
def goodbye():
    """End the talk."""


def either(city):
    return [{"to": city}, {"origin": city}]


MENU = [Offer("fares", [[{"most": 90.0}, {}], either("Oslo"), either("Lima")]), Offer("goodbye")]


def test_each_value_takes_one_role_and_no_argument_is_given_twice():
    assert calls_on_offer(MENU, registry) == [
        'fares(origin="Lima", to="Oslo", most=90)',
        'fares(origin="Oslo", to="Lima", most=90)',
        'fares(origin="Lima", to="Oslo")',
        'fares(origin="Oslo", to="Lima")',
        "goodbye()",
    ]


def test_a_list_of_one_is_written_bare_only_where_the_schema_allows():
    assert spell("fares", {"via": ["A"], "to": ["B"]}, registry) == 'fares(via=["A"], to="B")'


@given(st.text(st.characters(codec="utf-8"), max_size=20), st.integers(0, 10**9))
def test_a_call_on_the_menu_reads_back_as_it_was_offered(city, most):
    written = spell("fares", {"origin": city, "most": most}, registry)
    [call], _ = read_text(written, registry.signatures())
    assert call.arguments == {"origin": city, "most": most}


def test_the_widest_menu_has_every_tool_and_argument():
    grammar = any_call(registry)
    assert all(f'"{name}="' in grammar for name in registry["fares"].schema["properties"])
    assert '"goodbye(" ")"' in grammar


async def test_a_correction_gets_the_same_menu_and_the_trace_keeps_it():
    model = ScriptedModel(says("fares(most=true)"), says("goodbye()"), takes_grammar=True)
    done = await Agent(model.client, registry).run("?", ending="sealed", menu=MENU)
    [grammar] = {request["grammar"] for request in model.requests}
    assert [turn.menu for turn in done.trace] == [grammar, grammar]


async def test_a_server_gets_definitions_that_every_provider_takes():
    model = ScriptedModel(calls("goodbye"))
    done = await Agent(model.client, registry).run("?", ending="sealed", menu=MENU)
    assert done.trace[0].menu == model.requests[0]["tools"]
    assert list(done.trace[0].menu[0]["function"]["parameters"]["properties"]["to"]) == ["anyOf"]


class Thrifty:
    """Reads every request as one for a direct train at 50 at most."""

    def means(self, argument, blank):
        return argument == "direct"

    def reconcile(self, tool, arguments):
        return "fares", arguments | {"most": 50}


async def test_placeholders_go_before_validation_and_the_call_is_reconciled_before_it_runs():
    model = ScriptedModel(calls("fares", origin="null", to=[""], most="", direct=False))
    done = await Agent(model.client, registry).run("?", ending="sealed", reconciler=Thrifty())
    [call] = done.trace[0].calls
    assert (call.dropped, call.used) == (["origin", "to", "most"], {"direct": False, "most": 50})
    assert done.results[0].value == (None, None, 50, False)


@pytest.mark.parametrize("wrong", [True, []])
async def test_a_wrong_type_is_no_placeholder(wrong):
    model = ScriptedModel(calls("fares", most=wrong))
    done = await Agent(model.client, registry).run("?", ending="sealed", reconciler=Thrifty())
    assert "most must be number" in done.trace[0].calls[0].error


def wanting(text):
    """Answers as llama.cpp does: the begun turn, and then as many tokens as are allowed."""

    def reply(request):
        last = request["messages"][-1]
        begun = last["content"] if last["role"] == "assistant" else ""
        allowed = map(json.loads, request["grammar"].removeprefix("root ::= ").split(" |\n  "))
        assert text.removeprefix(begun) in allowed
        return says(text[: len(begun) + 2] if request["max_tokens"] == 1 else text)

    return ScriptedModel(reply, kind=ChoosingClient, takes_grammar=True)


CHOICES = [*calls_on_offer(MENU, registry), 'fares(to="北京")', 'fares(to="南京")']


@pytest.mark.parametrize("wanted", CHOICES)
async def test_the_model_makes_every_choice_and_is_spared_what_is_forced(wanted):
    model, pieces = wanting(wanted), []
    asked = [{"role": "user", "content": "?"}]
    done = await model.client.complete(asked, choices=CHOICES, on_text=pieces.append)
    assert done.content == "".join(pieces) == wanted
    assert 0 < len(model.requests) <= len(re.findall(r"\w+", wanted))


async def test_a_template_that_cannot_begin_a_turn_still_gives_a_choice():
    model = ScriptedModel(says(""), says("goodbye()"), kind=ChoosingClient, takes_grammar=True)
    done = await model.client.complete([{"role": "user", "content": "?"}], choices=CHOICES)
    assert done.content == "goodbye()"
