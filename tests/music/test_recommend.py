import json

import httpx
import pytest

from agent.loop import NO_CALL
from agent.music.by_hand import try_call
from agent.music.prompting import PROMPTS
from agent.music.recommend import first_reading, recommend, warm
from agent.music.tools import registry
from agent.parsing import read_text
from catalog_data import LIMITS, Filters
from tests.scripted import ScriptedModel, calls, refuses, says, tool_call

REQUEST = "jazz from 90 to 120 bpm, 1500 yuan in all"
RIGHT = {"style": "Jazz", "bpm_min": 90, "bpm_max": 120, "budget": 1500}
CALL = 'search_catalog(style="Jazz", bpm_min=90, bpm_max=120, budget=1500)'
INVENTED = "Xylo Quandary"


def embedded(*replies):
    return ScriptedModel(*map(says, replies), takes_grammar=True)


def menu(model, turn=0):
    return [json.loads(call) for call in model.requests[turn]["grammar"][9:].split(" |\n  ")]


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
        *(calls(**{x.argument: INVENTED}) for x in LIMITS.values() if x.kind in ("names", "text")),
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
        ({"count": 1}, ["count"]),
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
        ("I need a rock song", {"style": "Rock", "count": 1}),
        ("推荐一个爵士", {"style": "Jazz", "count": 1}),
        ("metal frightens the goats", {"exclude_styles": "Metal"}),
        ("jazz; the plumber billed 900 yuan", {"style": "Jazz"}),
    ],
)
async def test_a_model_that_reads_better_than_the_reader_is_not_overruled(visit, request_, call):
    answer = await recommend(request_, visit, ScriptedModel(calls(**call)).client)

    assert (answer.filters.changed(about=None), answer.settled) == (Filters(**call), [])


@pytest.mark.parametrize(
    ("request_", "call", "limits"),
    [
        ("有个歌手叫什么山雀的，找下他的歌", {"title": "山雀"}, {"artist": "山雀"}),
        ("112拍附近晃悠的都行", {"bpm_min": 112}, {"bpm_min": 107, "bpm_max": 117}),
    ],
)
async def test_unknown_words_do_not_excuse_a_plainly_wrong_role(visit, request_, call, limits):
    answer = await recommend(request_, visit, ScriptedModel(calls(**call)).client)

    assert answer.filters.changed(about=None) == Filters(**limits)


async def test_a_tempo_that_the_model_infers_is_shown_as_assumed_and_money_never_is(visit):
    model = ScriptedModel(calls(bpm_min=125, budget=2000))

    answer = await recommend("music for my gym", visit, model.client)

    assert (answer.filters, answer.assumed) == (Filters(bpm_min=125, about="gym"), ["bpm_min"])


async def test_a_follow_up_keeps_a_limit_that_the_model_forgot(visit):
    visit.search(Filters(**RIGHT))
    model = ScriptedModel(calls(style="Blues"))

    answer = await recommend("same but blues", visit, model.client)

    assert answer.filters == Filters(**RIGHT | {"style": "Blues"})
    assert "budget=1500" in model.requests[0]["messages"][-1]["content"]


async def test_a_reply_to_a_plain_request_is_corrected_in_sight(visit):
    answer = await recommend(REQUEST, visit, ScriptedModel(calls("reply", kind="help")).client)

    assert (answer.filters, answer.call) == (Filters(**RIGHT), 'reply(kind="help")')
    assert [(each.limit, each.used) for each in answer.corrections] == [("tool", CALL)]


async def test_a_correction_says_what_the_model_wrote(visit):
    model = ScriptedModel(calls(**RIGHT | {"budget": 15000, "style": INVENTED}))

    answer = await recommend(REQUEST, visit, model.client)

    assert answer.call == 'search_catalog(style="…", bpm_min=90, bpm_max=120, budget=15000)'
    assert [tuple(dict(each).values()) for each in answer.corrections] == [
        ("styles", ["…"], ["Jazz"]),
        ("budget", 15000, 1500),
    ]


async def test_the_embedded_model_reads_the_request_and_writes_the_whole_call(visit):
    model, pieces = embedded(CALL), []

    answer = await recommend(REQUEST, visit, model.client, on_call=pieces.append)

    assert model.requests[0]["messages"][-1]["content"] == REQUEST
    assert (answer.filters, answer.settled) == (Filters(**RIGHT), [])
    assert answer.call == "".join(pieces) == CALL
    assert answer.trace[0].menu == model.requests[0]["grammar"]


@pytest.mark.parametrize(
    ("text", "searches"),
    [
        ("jazz", ['style="Jazz"', 'exclude_styles="Jazz"']),
        ("不要爵士", ['style="Jazz"', 'exclude_styles="Jazz"']),
        ("90 to 120 bpm", ["bpm_min=90, bpm_max=120"]),
        ("over 100 bpm", ["bpm_min=100", "bpm_max=100", "bpm_min=95, bpm_max=105"]),
        ("around 100 bpm", ["bpm_min=100", "bpm_max=100", "bpm_min=95, bpm_max=105"]),
        ("100 yuan a month in all", ["budget=1200", "max_price=1200"]),
        ("no vocals", ["instrumental=true", "instrumental=false"]),
    ],
)
async def test_the_menu_offers_each_value_in_every_role_and_a_reply(visit, text, searches):
    model = embedded("search_catalog()")

    await recommend(text, visit, model.client)

    offered = {call for call in menu(model) if not call.startswith("reply(")}
    assert offered == {f"search_catalog({search})" for search in searches}
    assert 'reply(kind="off_topic")' in menu(model)


async def test_a_value_that_is_put_in_the_wrong_role_is_moved(visit):
    model = embedded('search_catalog(max_price=1500, exclude_styles="Jazz")')

    answer = await recommend("jazz, 1500 yuan in all", visit, model.client)

    assert answer.filters == Filters(style="Jazz", budget=1500)


async def test_the_embedded_model_decides_what_the_reader_cannot(visit):
    model = embedded('search_catalog(exclude_styles="Jazz")')

    answer = await recommend("jazz frightens the goats", visit, model.client)

    assert (answer.filters.stated().keys() - {"about"}, answer.settled) == ({"exclude_styles"}, [])


async def test_placeholders_are_dropped_unless_the_request_gives_ground(visit):
    blanks = {"bpm_max": 0, "budget": 0, "count": 0, "instrumental": False, "title": "null"}
    model = ScriptedModel(calls(style="Jazz", **blanks))

    filled = await recommend("jazz for my goats", visit.fork(), model.client)
    meant = await recommend("free jazz tracks with vocals, budget 0", visit, model.client)

    assert (len(filled.tracks), filled.trace[0].calls[0].dropped) == (5, list(blanks))
    assert meant.trace[0].calls[0].dropped == ["bpm_max", "count", "title"]


async def test_the_reader_alone_answers_and_every_limit_is_marked_as_code_s(visit):
    answer = await first_reading(REQUEST, visit)

    assert (answer.filters, answer.call, answer.model_calls) == (Filters(**RIGHT), "", 0)
    assert answer.settled == ["styles", "bpm_min", "bpm_max", "budget"]
    assert visit.shown == answer.tracks != []


async def test_an_answer_is_worded_again_in_the_other_language(visit):
    answer = await first_reading("jazz, budget 60", visit)

    stored = type(answer).model_validate_json(answer.model_dump_json())
    assert stored.worded("en") == answer.text
    assert "卡在：预算" in stored.worded("zh")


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
    sealed, usual = embedded(CALL), embedded(CALL, "Enjoy these.")

    listed = await recommend(REQUEST, visit.fork(), sealed.client)
    written = await recommend(REQUEST, visit, usual.client, ending="tools")

    assert usual.requests[0] == sealed.requests[0]
    assert {"role": "user", "content": REQUEST} in usual.requests[1]["messages"]
    assert usual.requests[1]["grammar"] == NO_CALL
    assert (written.status, written.text, written.model_calls) == ("prose", "Enjoy these.", 2)
    assert all(t.title in usual.requests[1]["messages"][-1]["content"] for t in listed.tracks)


async def test_a_change_to_the_shortlist_that_only_the_model_reads_waits_and_runs_once(visit):
    shown = visit.search(Filters(style="Jazz")).tracks
    model = ScriptedModel(calls(name="add_to_shortlist", positions=[2, 1]))

    answer = await recommend("bagsy those beauties", visit, model.client)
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

    assert f"add_to_shortlist(positions={rows})" in menu(model)
    assert visit.shortlist == [visit.shown[row - 1] for row in rows]


async def test_a_row_that_was_not_shown_cannot_be_shortlisted(visit):
    visit.search(Filters(style="Jazz", count=2))
    model = ScriptedModel(calls(name="add_to_shortlist", positions=[3]))

    answer = await recommend("bagsy yonder beauty", visit, model.client)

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


async def test_true_cannot_be_corrected_to_1_as_the_menu_stays_the_same(visit):
    model = embedded(CALL)

    answer = await try_call("search_catalog(bpm_min=true)", REQUEST, visit, model.client)

    assert model.requests[0]["messages"][-3]["content"] == REQUEST
    assert all("bpm_min=90," in call for call in menu(model) if "search" in call)
    assert (answer.filters, answer.settled) == (Filters(**RIGHT), [])


def test_the_unaided_examples_give_arguments_in_the_order_that_the_grammar_allows():
    signatures = registry.signatures()
    for _, written in PROMPTS["unaided"]["examples"]:
        [call], _ = read_text(written, signatures)

        assert list(call.arguments) == [k for k in signatures[call.name] if k in call.arguments]


async def test_a_model_cannot_rank_by_words_of_its_own_where_nothing_was_described(visit):
    plain = await first_reading(REQUEST, visit.fork())

    answer = await recommend(REQUEST, visit, ScriptedModel(calls(**RIGHT, about="zzz")).client)

    assert (answer.hint, answer.text) == ("", plain.text)


async def test_a_description_does_not_let_a_model_drop_the_limits_in_force(visit):
    visit.search(Filters(**RIGHT))

    answer = await recommend(
        "something for a heist caper", visit, ScriptedModel(calls(about="heist")).client
    )

    assert answer.filters == Filters(**RIGHT, about="heist caper")


@pytest.mark.parametrize(
    ("text", "wrong", "used"),
    [
        ("blues for a heist caper", calls("more_tracks"), 'search_catalog(style="Blues")'),
        (
            "swap the second one, it is dreary",
            calls("keep_tracks", positions=[2]),
            "swap_tracks(positions=[2])",
        ),
    ],
)
async def test_an_unknown_word_does_not_let_another_tool_through(visit, text, wrong, used):
    visit.search(Filters(style="Jazz"))

    answer = await recommend(text, visit, ScriptedModel(wrong).client)

    assert [each.used for each in answer.corrections] == [used]


@pytest.mark.parametrize(
    ("text", "call", "limits", "assumed"),
    [
        ("jazz 2000", {"style": "Jazz", "budget": 24000}, {"style": "Jazz", "budget": 2000}, []),
        (
            "slow jazz",
            {"style": "Jazz", "bpm_min": 160},
            {"style": "Jazz", "bpm_max": 90},
            ["bpm_max"],
        ),
        ("music for a heist caper", {"style": "Heist Thriller"}, {}, []),
        (
            "jazz for a heist caper",
            {"style": ["Jazz", "Blues"]},
            {"style": ["Jazz", "Blues"]},
            ["styles"],
        ),
    ],
)
async def test_a_model_s_guess_is_dropped_or_marked(visit, text, call, limits, assumed):
    answer = await recommend(text, visit, ScriptedModel(calls(**call)).client)

    assert (answer.filters.changed(about=None), answer.assumed) == (Filters(**limits), assumed)
    assert answer.status == "tracks"


async def test_a_follow_up_s_value_has_its_other_roles_too(visit):
    visit.search(Filters(style="Jazz"))
    model = embedded('search_catalog(style="Jazz", exclude_styles="Blues")')

    answer = await recommend("blues frightens the goats", visit, model.client)

    assert answer.call in menu(model)
    assert (answer.filters.styles, answer.filters.exclude_styles) == (["Jazz"], ["Blues"])


async def test_of_several_calls_the_latest_turn_s_count_and_the_rest_are_named(visit):
    def turn(*arguments):
        return says(
            None, tool_calls=[tool_call("search_catalog", json.dumps(a)) for a in arguments]
        )

    model = ScriptedModel(turn({"count": "x"}, {}), turn({"count": 3}, {"count": 2}))

    answer = await recommend("music to knit by", visit, model.client)

    assert (len(answer.tracks), "several calls" in answer.text) == (3, True)


async def test_half_of_a_range_is_not_taken_for_a_right_reading(visit):
    answer = await recommend(
        "around 100 bpm", visit, embedded("search_catalog(bpm_min=100)").client
    )

    assert answer.filters == Filters(bpm_min=95, bpm_max=105)
