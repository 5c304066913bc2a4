import json

import httpx
import pytest

from agent.music.prompting import PROMPTS
from agent.music.recommend import recommend, try_call, warm
from agent.music.tools import registry
from agent.parsing import read_text
from catalog_data import Filters
from tests.scripted import ScriptedModel, calls, refuses, says, tool_call

REQUEST = "jazz from 90 to 120 bpm, 1500 yuan in all"
RIGHT = {"style": "Jazz", "bpm_min": 90, "bpm_max": 120, "budget": 1500}
INVENTED = "Xylo Quandary"


def embedded(*replies):
    return ScriptedModel(*map(says, replies), takes_grammar=True)


def outside_the_trace(answer):
    return answer.model_dump_json(exclude={"trace"}).lower()


async def test_a_right_call_takes_one_turn_and_code_writes_the_answer(visit):
    model = ScriptedModel(calls(**RIGHT))

    answer = await recommend(REQUEST, visit, model.client)

    assert (answer.status, answer.model_calls, answer.settled) == ("tracks", 1, [])
    assert answer.total_price == sum(track.price for track in answer.tracks) <= 1500
    assert answer.text.startswith("3 tracks from the catalog, out of 7 within the limits.")
    assert model.requests[0]["messages"][-1]["content"] == REQUEST
    assert (visit.filters, visit.shown) == (Filters(**RIGHT), answer.tracks)


async def test_the_answer_is_in_the_language_of_the_request(visit):
    answer = await recommend("爵士两首", visit, ScriptedModel(calls(style="爵士", count=2)).client)

    assert answer.text.startswith("曲库中有 12 首符合条件，为你选了 2 首。")


@pytest.mark.parametrize(
    "reply",
    [
        says(f"Try {INVENTED}."),
        calls(name=INVENTED),
        calls(name="reply", kind=INVENTED),
        calls(**{INVENTED: 1}),
        *(calls(**{field: INVENTED}) for field in ("style", "title", "artist", "exclude_styles")),
        calls(style=["Jazz", INVENTED], moods=[INVENTED]),
        refuses(400, INVENTED),
    ],
)
@pytest.mark.parametrize("aided", [True, False])
async def test_nothing_that_a_model_wrote_gets_out(visit, reply, aided):
    answer = await recommend("music to knit by", visit, ScriptedModel(reply).client, aided=aided)

    assert answer.text
    assert "xylo" not in outside_the_trace(answer)
    assert "xylo" not in str(visit.filters).lower()


async def test_a_lacking_name_is_repeated_as_the_user_typed_it(visit):
    model = ScriptedModel(calls(artist="w.o.m.b.a.t ☠ CHOIR"))

    answer = await recommend("anything by wombat choir", visit, model.client, aided=False)

    assert (answer.status, answer.filters.artist) == ("empty", "wombat choir")
    assert answer.text == "The catalog has nothing by “wombat choir”."


async def test_a_lacking_style_gets_the_nearest_offered_and_not_substituted(visit):
    answer = await recommend("想要桑巴", visit, ScriptedModel(calls(style="Samba")).client)

    assert (answer.status, answer.filters.styles) == ("empty", ["桑巴"])
    assert "最接近的有：拉丁" in answer.text
    assert answer.suggestions[0].filters.styles == ["Latin"]


@pytest.mark.parametrize(
    ("mistake", "settled"),
    [
        ({"budget": 15000}, ["budget"]),
        ({"budget": None}, ["budget"]),
        ({"budget": None, "max_price": 1500}, ["budget", "max_price"]),
        ({"bpm_min": 60}, ["bpm_min"]),
        ({"style": "Blues"}, ["styles"]),
        ({"style": ["Jazz", "Blues"]}, ["styles"]),
        ({"max_price": 120}, ["max_price"]),
        ({"count": 8}, ["count"]),
        ({"instrumental": True}, ["instrumental"]),
    ],
)
async def test_a_dropped_changed_or_made_up_limit_is_put_right(visit, mistake, settled):
    answer = await recommend(REQUEST, visit, ScriptedModel(calls(**RIGHT | mistake)).client)

    assert (answer.filters, answer.settled) == (Filters(**RIGHT), settled)


@pytest.mark.parametrize(
    ("request_", "call"),
    [
        ("for a yoga class", {"style": "Ambient", "moods": "Calm", "bpm_max": 80}),
        ("jazz around 100 bpm", {"style": "Jazz", "bpm_min": 92, "bpm_max": 108}),
        ("fast jazz", {"style": "Jazz", "bpm_min": 130}),
        ("jazz, with 110 bpm as the summit", {"style": "Jazz", "bpm_max": 110}),
        ("metal frightens the goats", {"exclude_styles": "Metal"}),
        ("jazz; the plumber billed 900 yuan", {"style": "Jazz"}),
    ],
)
async def test_a_model_that_reads_better_than_the_reader_is_not_overruled(visit, request_, call):
    answer = await recommend(request_, visit, ScriptedModel(calls(**call)).client)

    assert (answer.filters, answer.settled) == (Filters(**call), [])


async def test_a_tempo_that_the_model_infers_is_shown_as_assumed_and_money_never_is(visit):
    model = ScriptedModel(calls(bpm_min=125, budget=2000))

    answer = await recommend("music for my gym", visit, model.client)

    assert (answer.filters, answer.assumed) == (Filters(bpm_min=125), ["bpm_min"])


async def test_a_follow_up_keeps_a_limit_that_the_model_forgot(visit):
    visit.search(Filters(**RIGHT))
    model = ScriptedModel(calls(style="Blues"))

    answer = await recommend("same but blues", visit, model.client)

    assert answer.filters == Filters(**RIGHT | {"style": "Blues"})
    assert "budget=1500" in model.requests[0]["messages"][-1]["content"]


async def test_a_reply_to_a_plain_request_is_sent_back(visit):
    model = ScriptedModel(calls(name="reply", kind="greeting"), calls(**RIGHT))

    answer = await recommend(REQUEST, visit, model.client)

    assert (answer.status, answer.model_calls) == ("tracks", 2)
    assert "search_catalog" in answer.trace[0].calls[0].error


async def test_the_embedded_model_writes_only_what_is_open(visit):
    model = embedded("search_catalog()")

    answer = await recommend(REQUEST, visit, model.client)

    assert model.requests[0]["grammar"].startswith('root ::= "search_catalog()" | "reply(')
    assert answer.filters == Filters(**RIGHT)
    assert answer.settled == ["styles", "bpm_min", "bpm_max", "budget"]


async def test_the_embedded_model_is_not_offered_a_rejected_reply_again(visit):
    model = embedded('reply(kind="unclear")', "search_catalog()")

    answer = await recommend(REQUEST, visit, model.client)

    assert model.requests[1]["grammar"] == 'root ::= "search_catalog()"'
    assert (answer.status, answer.model_calls) == ("tracks", 2)


async def test_the_embedded_model_decides_what_the_reader_cannot(visit):
    model = embedded("search_catalog(bpm_max=110)")

    answer = await recommend("jazz, 110 bpm absolute summit", visit, model.client)

    assert '"search_catalog(bpm_min=110)" | "search_catalog(bpm_max=110)"' in str(model.requests)
    assert (answer.filters, answer.settled) == (Filters(style="Jazz", bpm_max=110), ["styles"])


async def test_the_embedded_prompt_differs_only_in_its_last_message(visit):
    model = embedded("search_catalog()")

    await warm(model.client, visit.catalog)
    for text in REQUEST, "换成蓝调":
        await recommend(text, visit, model.client)

    assert len({json.dumps(request["messages"][:-1]) for request in model.requests}) == 1


async def test_unaided_the_model_gets_the_request_as_typed_and_has_its_way(visit):
    model = embedded('search_catalog(style="Pop")')

    answer = await recommend(REQUEST, visit, model.client, aided=False)

    assert model.requests[0]["messages"][-1]["content"] == REQUEST
    assert all(f"{name}=" in model.requests[0]["grammar"] for name in RIGHT)
    assert (answer.filters, answer.settled) == (Filters(style="Pop"), [])


async def test_the_two_endings_share_their_first_turn(visit):
    sealed, usual = embedded("search_catalog()"), embedded("search_catalog()", "Enjoy these.")

    listed = await recommend(REQUEST, visit.fork(), sealed.client)
    written = await recommend(REQUEST, visit, usual.client, ending="tools")

    assert usual.requests[0] == sealed.requests[0]
    assert (written.status, written.text, written.model_calls) == ("prose", "Enjoy these.", 2)
    assert all(t.title in usual.requests[1]["messages"][-1]["content"] for t in listed.tracks)


async def test_the_shortlist_changes_only_on_confirmation_and_only_once(visit):
    shown = visit.search(Filters(style="Jazz")).tracks
    model = ScriptedModel(calls(name="add_to_shortlist", positions=[2, 1]))

    answer = await recommend("add the first two", visit, model.client)
    assert (answer.status, visit.shortlist) == ("clarify", [])
    assert shown[0].title in answer.text

    visit.search(Filters(style="Pop"))
    await answer.pending.confirm()
    visit.remove(shown[0].id)
    await answer.pending.confirm()
    assert visit.shortlist == [shown[1]]


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("shortlist the last two", [4, 5]),
        ("save 1 and 3", [1, 3]),
        ("add the second one", [2]),
        ("把前三首加入候选", [1, 2, 3]),
        ("收藏第2首和第4首", [2, 4]),
        ("add them all to my shortlist", [1, 2, 3, 4, 5]),
    ],
)
async def test_the_embedded_model_is_offered_the_rows_that_were_named(visit, text, rows):
    visit.search(Filters(style="Jazz"))
    model = embedded(f"add_to_shortlist(positions={rows})")

    await recommend(text, visit, model.client)

    assert model.requests[0]["grammar"] == f'root ::= "add_to_shortlist(positions={rows})"'


async def test_a_row_that_was_not_shown_cannot_be_shortlisted(visit):
    visit.search(Filters(style="Jazz", count=2))
    model = ScriptedModel(calls(name="add_to_shortlist", positions=[3]))

    answer = await recommend("add the third", visit, model.client)

    assert (answer.status, answer.pending) == ("error", None)
    assert "has 2 tracks" in answer.trace[0].calls[0].error


@pytest.mark.parametrize(("text", "cause"), [(" \n", "empty"), ("jazz " * 300, "1,000")])
async def test_a_request_that_cannot_be_taken_costs_no_model_call(visit, text, cause):
    model = ScriptedModel(calls())

    answer = await recommend(text, visit, model.client)

    assert (answer.status, model.requests) == ("error", [])
    assert cause in answer.text


async def test_a_server_that_is_down_leaves_the_list_as_it_was(visit):
    shown = visit.search(Filters(style="Jazz")).tracks

    answer = await recommend("换成蓝调", visit, ScriptedModel(httpx.ConnectError("no")).client)

    assert (answer.status, visit.shown) == ("error", shown)
    assert "连不上" in answer.text


async def test_a_call_written_by_hand_is_rejected_and_then_corrected(visit):
    model = ScriptedModel(calls(**RIGHT))

    alone = await try_call("search_catalog(bpm_min=true)", REQUEST, visit)
    helped = await try_call("search_catalog(bpm_min=true)", REQUEST, visit, model.client)

    assert (alone.status, alone.model_calls) == ("error", 0)
    assert (helped.status, helped.model_calls) == ("tracks", 1)
    assert alone.trace[0].calls[0].error in model.requests[0]["messages"][-1]["content"]


async def test_a_whole_assistant_message_is_tried_as_a_native_call(visit):
    message = json.dumps({"tool_calls": [tool_call("search_catalog", json.dumps(RIGHT))]})

    answer = await try_call(message, REQUEST, visit)

    assert (answer.status, answer.trace[0].protocol) == ("tracks", "native")


async def test_the_embedded_model_sees_the_request_when_it_corrects_a_call(visit):
    model = embedded("search_catalog(bpm_min=90)")

    answer = await try_call("search_catalog(bpm_min=true)", REQUEST, visit, model.client)

    assert model.requests[0]["messages"][-3]["content"] == REQUEST
    assert "bpm_min=" in model.requests[0]["grammar"]
    assert (answer.filters, "bpm_min" in answer.settled) == (Filters(**RIGHT), False)


@pytest.mark.parametrize("prompt", ["aided", "unaided"])
def test_the_examples_give_arguments_in_the_order_that_the_grammar_allows(prompt):
    signatures = registry.signatures()
    for _, written in PROMPTS[prompt]["examples"]:
        [call], _ = read_text(written, signatures)

        assert list(call.arguments) == [k for k in signatures[call.name] if k in call.arguments]
