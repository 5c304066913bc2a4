import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agent.parsing import read_text
from agent.parsing.limits import MAX_CALLS, MAX_CHARACTERS, MAX_DEPTH

TEXT = {"type": "string"}
TOOLS = {
    "get_forecast": {
        "city": {"anyOf": [TEXT, {"type": "array", "items": TEXT}]},
        "days": {"type": "integer"},
        "extra": {},
    }
}
TOOLS["查天气"] = TOOLS["get_forecast"]
OSLO = {"city": "Oslo", "days": 3}


def filled(template):
    whole = '{"name": "get_forecast", "arguments": ARGS}'
    return (
        template.replace("WHOLE", whole)
        .replace("DSL", 'get_forecast(city="Oslo", days=3)')
        .replace("ARGS]", "\0")
        .replace("✿ARGS", "\1")
        .replace("ARGS", json.dumps(OSLO))
        .replace("\0", "ARGS]")
        .replace("\1", "✿ARGS")
    )


def read(text):
    return [(call.name, call.arguments) for call in read_text(text, TOOLS).calls]


FAMILIES = {
    "Hermes": "<tool_call>\nWHOLE\n</tool_call>",
    "Qwen Coder": "<tool_call>\n<function=get_forecast>\n<parameter=city>\nOslo\n</parameter>\n"
    "<parameter=days>\n3\n</parameter>\n</function>\n</tool_call>",
    "Qwen Coder, tags left open": "<function=get_forecast>\n<parameter=city>\nOslo\n"
    "<parameter=days>\n3\n</function>",
    "Qwen-Agent": "✿FUNCTION✿: get_forecast\n✿ARGS✿: ARGS",
    "Seed": "<seed:think>hm</seed:think><seed:tool_call><function=get_forecast><parameter=city>"
    "Oslo</parameter><parameter=days>3</parameter></function></seed:tool_call>",
    "GLM": "<tool_call>get_forecast\n<arg_key>city</arg_key>\n<arg_value>Oslo</arg_value>"
    "<arg_key>days</arg_key><arg_value>3</arg_value></tool_call>",
    "GLM-4": "get_forecast\nARGS",
    "ChatGLM3": "get_forecast\n```python\ntool_call(city='Oslo', days=3)\n```",
    "LongCat": "<longcat_tool_call>get_forecast\n<longcat_arg_key>city</longcat_arg_key>"
    "<longcat_arg_value>Oslo</longcat_arg_value><longcat_arg_key>days</longcat_arg_key>"
    "<longcat_arg_value>3</longcat_arg_value></longcat_tool_call>",
    "MiniMax": '<minimax:tool_call>\n<invoke name="get_forecast">\n<parameter name="city">Oslo'
    '</parameter>\n<parameter name="days">3</parameter>\n</invoke>\n</minimax:tool_call>',
    "MiniMax-01": "<function_call>```typescript\nfunctions.get_forecast(ARGS)\n```",
    "Claude 2": "<function_calls><invoke><tool_name>get_forecast</tool_name><parameters><city>Oslo"
    "</city><days>3</days></parameters></invoke></function_calls>",
    "Claude block": '{"type": "tool_use", "id": "t1", "name": "get_forecast", "input": ARGS}',
    "name as a tag": "<get_forecast>\n<city>Oslo</city>\n<days>3</days>\n</get_forecast>",
    "name in a tag": "<tool_use><name>get_forecast</name><arguments>ARGS</arguments></tool_use>",
    "DeepSeek V3": "<｜tool▁call▁begin｜>function<｜tool▁sep｜>get_forecast\n```json\nARGS\n```",
    "DeepSeek V3.1": "<｜tool▁call▁begin｜>get_forecast<｜tool▁sep｜>ARGS<｜tool▁call▁end｜>",
    "DeepSeek V3.2": '<｜DSML｜invoke name="get_forecast"><｜DSML｜parameter name="city" '
    'string="true">Oslo</｜DSML｜parameter><｜DSML｜parameter name="days" string="false">3'
    "</｜DSML｜parameter></｜DSML｜invoke>",
    "Kimi": "<|tool_call_begin|>functions.get_forecast:7<|tool_call_argument_begin|>ARGS",
    "Mistral list": "[TOOL_CALLS][WHOLE]",
    "Mistral": "[TOOL_CALLS]get_forecast[CALL_ID]a1b2c3d4e[ARGS]ARGS",
    "Llama": '<|python_tag|>{"name": "get_forecast", "parameters": ARGS}<|eom_id|>',
    "Llama function": "<function=get_forecast>ARGS</function>",
    "Llama, name as content": "<function>get_forecast</function>ARGS",
    "Llama, slipped": "<function=get_forecast=ARGS></function>",
    "Llama, attribute": "<function name=\"get_forecast\" arguments='ARGS' />",
    "Qwen Coder, bracket lost": "<tool_call>\nfunction=get_forecast>ARGS</function>",
    "tool and args": "<tool>get_forecast</tool>\n<args>ARGS</args>",
    "GLM, wrapper dropped": "get_forecast<arg_key>city</arg_key><arg_value>Oslo</arg_value>"
    "<arg_key>days</arg_key><arg_value>3</arg_value></tool_call>",
    "GLM-4, after words": "我来查。get_forecast\nARGS",
    "DeepSeek, wrapper dropped": "function<｜tool▁sep｜>get_forecast\n```json\nARGS\n```",
    "Kimi, tokens stripped": "Checking. functions.get_forecast:0 ARGS",
    "Mistral, wrapper dropped": "Let me look.get_forecast[ARGS]ARGS",
    "gpt-oss, no namespace": "<|channel|>commentary to=get_forecast <|message|>ARGS",
    "ReAct in code": "Action: `get_forecast`\nAction Input: ```json\nARGS\n```",
    "ReAct, numbered": "Action 1: get_forecast\nAction Input 1: ARGS",
    "ReAct on one line": "Thought: look. Action: get_forecast Action Input: ARGS",
    "ReAct in Chinese": "行动：get_forecast\n行动输入：ARGS",
    "ReAct, encoded": f"Action: get_forecast\nAction Input: {json.dumps(json.dumps(OSLO))}",
    "comments": '{ // a call\n"tool": "get_forecast", /* with */ "arguments": ARGS}',
    "no result yet": '{"tool": "get_forecast", "arguments": ARGS, "result": null}',
    "unpacked": "get_forecast(**ARGS)",
    "enumeration comma": 'get_forecast(city="Oslo"、days=3)',
    "Llama built-in": '<|python_tag|>get_forecast.call(city="Oslo", days=3)',
    "Llama 4": "<|python_start|>[DSL]<|python_end|>",
    "gpt-oss": "<|channel|>commentary to=functions.get_forecast <|constrain|>json<|message|>ARGS",
    "gpt-oss, role first": "<|start|>assistant to=functions.get_forecast<|channel|>commentary json"
    "<|message|>ARGS<|call|>",
    "gpt-oss, tokens stripped": "assistantcommentary to=functions.get_forecast jsonARGS",
    "Gemma": "```tool_code\nprint(default_api.DSL)\n```",
    "FunctionGemma": "<start_function_call>call:get_forecast{city:<escape>Oslo<escape>,days:3}",
    "Gemma 4": '<|tool_call>call:get_forecast{city:<|"|>Oslo<|"|>,days:3}<tool_call|>',
    "Granite": "<|tool_call|>[WHOLE]",
    "Phi": "functools[WHOLE]",
    "Command R": '<|START_ACTION|>[{"tool_call_id": "0", "tool_name": "get_forecast", '
    '"parameters": ARGS}]<|END_ACTION|>',
    "InternLM": '<|action_start|><|plugin|>\n{"name": "get_forecast", "parameters": ARGS}',
    "Nemotron": "<TOOLCALL>[WHOLE]</TOOLCALL>",
    "LFM": "<|tool_call_start|>[DSL]<|tool_call_end|>",
    "xLAM": '{"thought": "look it up", "tool_calls": [WHOLE]}',
    "Hunyuan": "<tool_calls><tool_call>get_forecast\n```json\nARGS\n```</tool_call></tool_calls>",
    "Apertus": '<|tools_prefix|>[{"get_forecast": ARGS}]<|tools_suffix|>',
    "Functionary": ">>>get_forecast\nARGS",
    "OpenAI as text": '{"tool_calls": [{"id": "c", "type": "function", "function": WHOLE}]}',
    "OpenAI function": '{"function": WHOLE}',
    "OpenAI parallel": '{"tool_uses": [{"recipient_name": "functions.get_forecast", '
    '"parameters": ARGS}]}',
    "ReAct": "Thought: look.\nAction: get_forecast\nAction Input: ARGS",
    "ReAct in bold": "**Action:** get_forecast\n**Action Input:** ARGS",
    "ReAct as JSON": 'Action:\n```\n{"action": "get_forecast", "action_input": ARGS}\n```',
    "use_tool": '{"action": "use_tool", "tool": "get_forecast", "arguments": ARGS}',
    "flat": '{"tool": "get_forecast", "city": "Oslo", "days": 3}',
    "named twice": "<function=get_forecast>WHOLE</function>",
    "encoded": json.dumps({"tool": "get_forecast", "arguments": json.dumps(OSLO)}),
    "loose JSON": "{tool: 'get_forecast', arguments: {city: 'Oslo', // capital\n days: 3,},}",
    "Chinese JSON": "｛“tool”：“get_forecast”，“arguments”：｛“city”：“Oslo”，“days”：3｝｝",
    "call syntax": "DSL",
    "positional": "get_forecast('Oslo', 3)",
    "colons": 'get_forecast(city: "Oslo", days: 3)',
    "Chinese call": "我来调用get_forecast（city＝“Oslo”，days＝３）",
}


@pytest.mark.parametrize("template", FAMILIES.values(), ids=FAMILIES)
class TestEveryFamily:
    def test_is_read_alone_and_amid_prose(self, template):
        for text in (template, f"It's {{cold}} :-{{ (I think).\n{template}\nOne moment."):
            assert read(filled(text)) == [("get_forecast", OSLO)]

    def test_gives_several_calls_in_order(self, template):
        call = filled(template)
        found = read(f"{call}\n{call.replace('Oslo', 'Lima')}")
        assert [arguments["city"] for _, arguments in found] == ["Oslo", "Lima"]

    def test_is_never_completed_when_cut_off(self, template):
        text = filled(template)
        for end in range(len(text)):
            assert all(arguments in (None, OSLO) for _, arguments in read(text[:end])), text[:end]

    def test_goes_back_as_unreadable_when_cut_inside_a_value(self, template):
        [call] = read_text(filled(template).partition("slo")[0], TOOLS).calls
        assert (call.name, call.arguments) == ("get_forecast", None)
        assert "cut off" in call.fault


@pytest.mark.parametrize(
    "text",
    [
        "Try Harbour Lights(days=3) or get_forecast (our weather service).",
        "The signature is get_forecast(city, days), or get_forecast(city: str, days: int).",
        "I can call get_forecast() whenever you like.",
        'def get_forecast(city="Oslo"): ...',
        'See forget_forecast(city="Oslo").',
        '[{"name": "Oslo", "days": 3}, {"name": "trip", "parameters": {"days": 3}}]',
        '{"name": "get_forecast", "parameters": {"type": "object", "properties": {}}}',
        '{"name": "get_forecast", "description": "The weather."}',
        '{"tool": "get_forecast", "arguments": ARGS, "result": "rain"}',
        'get_forecast: {"rain": true}',
        '{"tool": "get_forecast", "days": 3, "rain": [1, 0, 4]}',
        '{"name": "get_forecast", "description": "Rain.", "parameters": {"city": "string"}}',
        "The limits were ARGS.",
        "I gave get_forecast ARGS, and `get_forecast`: ARGS.",
        "Write get_forecast(city=<name>), get_forecast(city=...) or get_forecast(...).",
        "get_forecast(3 results) came back.",
        'forget_forecast(city="Oslo") is not mine.',
        '{"tool": "get_forecast", "description": "Rain.", "arguments": {"days": "integer"}}',
        '{"name": "Debate", "arguments": ["for", "against"]}',
        '{"name": "get_forecast", "parameters": {"city": {"type": "string"}}}',
        '{"name": "get_forecast", "parameters": ["city", "days"]}',
        '{"tool": "get_forecast", "arguments": ARGS, "error": "timeout"}',
        '{"tool": "get_forecast", "city": "Oslo", "days": 3, "rain": [1, 0, 4]}',
        '{"action": "reply", "tool": "get_forecast", "arguments": ARGS, "reply": "Done."}',
        "Calls go in a <tool_call> tag (as you know).",
        "Action: None\nFinal Answer: rain",
        "<think>DSL is tempting",
        "<tool_response>WHOLE</tool_response>",
    ],
)
def test_prose_is_not_a_call(text):
    assert read(filled(text)) == []


@pytest.mark.parametrize(
    "thought",
    [
        "<think>DSL</think>",
        "DSL</think>",
        'Maybe get_forecast(city="Os</think>',
        "[THINK]WHOLE[/THINK]",
        "◁think▷DSL◁/think▷",
        "<THINK>DSL</THINK>",
        "<|begin_of_thought|>DSL<|end_of_thought|>",
        "analysisMaybe DSL.assistantfinal ",
        "Thought: DSL is not needed.\nFinal Answer:",
        "<|START_THINKING|>DSL<|END_THINKING|>",
        "<|channel>thought\nDSL<channel|>",
        "<|channel|>analysis<|message|>DSL<|end|><|start|>assistant<|channel|>final<|message|>",
    ],
)
def test_a_thought_is_neither_call_nor_answer(thought):
    assert read_text(filled(thought) + " Hello.", TOOLS) == ([], "Hello.")
    assert read(filled(thought) + 'get_forecast(city="Lima")') == [
        ("get_forecast", {"city": "Lima"})
    ]


def test_a_reply_action_gives_its_words():
    words = "I ran get_forecast(city='Oslo')."
    assert read_text(json.dumps({"action": "reply", "content": words}), TOOLS) == ([], words)


@pytest.mark.parametrize(
    "template",
    ["<tool_call>WHOLE", "[TOOL_CALLS]get_forecast[ARGS]ARGS", "DSL", FAMILIES["use_tool"]],
)
def test_an_unknown_name_in_a_clear_call_is_kept(template):
    assert read(filled(template).replace("forecast", "weather")) == [("get_weather", OSLO)]


@pytest.mark.parametrize(
    "text",
    [
        "get_forecast()",
        "<tool_call>get_forecast</tool_call>",
        '<tool_call>{"name": "get_forecast"}',
    ],
)
def test_a_call_needs_no_arguments(text):
    assert read(text) == [("get_forecast", {})]


def test_a_name_escaped_as_markdown_is_read():
    assert read(filled("WHOLE").replace("_", r"\_")) == [("get_forecast", OSLO)]


def test_a_stray_brace_and_quote_do_not_hide_a_call():
    assert read(filled('You typed {"a} by mistake.\nWHOLE')) == [("get_forecast", OSLO)]


def test_an_unclosed_string_does_not_hide_a_call():
    assert read(filled('You typed {"a": "b} so:\nWHOLE')) == [("get_forecast", OSLO)]


def test_a_call_quoted_in_a_broken_reply_is_not_run():
    assert read("{'action': 'reply', 'content': 'It's get_forecast(days=3)'}") == [("", None)]


def test_an_alias_is_a_name():
    assert read('好的，查天气("北京")') == [("查天气", {"city": "北京"})]


@pytest.mark.parametrize(
    ("key", "text", "value"),
    [
        ("city", "808", "808"),
        ("city", "true", "true"),
        ("city", '["Oslo", "Lima"]', ["Oslo", "Lima"]),
        ("city", "[old] town", "[old] town"),
        ("city", "null", None),
        ("city", "", ""),
        ("days", "808", 808),
        ("days", "True", True),
        ("days", "3,000", "3,000"),
    ],
)
def test_a_tag_is_typed_by_the_schema(key, text, value):
    [(_, arguments)] = read(
        f"<function=get_forecast><parameter={key}>{text}</parameter></function>"
    )
    assert repr(arguments) == repr({key: value})


@pytest.mark.parametrize(
    "arguments",
    [
        "days=3,000",
        "days=1+2",
        "days=1e999",
        "days=" + "9" * 5000,
        "city=Oslo",
        "city=open('notes.txt').read()",
        "days=1, days=2",
        "'Oslo', city='Lima'",
        "'Oslo', 3, 4, 5",
        "extra=" + "[" * (MAX_DEPTH + 1) + "]" * (MAX_DEPTH + 1),
    ],
    ids=lambda arguments: arguments[:20],
)
def test_nothing_is_evaluated_or_guessed(arguments):
    assert read(f"get_forecast({arguments})") == [("get_forecast", None)]


def test_a_stray_closing_tag_does_not_drop_the_arguments_after_it():
    text = FAMILIES["Qwen Coder"].replace("</parameter>", "</parameter></parameter>", 1)
    assert read(text) == [("get_forecast", None)]


def test_half_a_surrogate_pair_cannot_break_later_encoding():
    assert read(r'get_forecast("\ud83c\udf27 \ud83c")') == [("get_forecast", {"city": "🌧 \ufffd"})]


def test_a_turn_past_the_limits_is_refused_whole():
    many = "".join(f"get_forecast(days={n})" for n in range(MAX_CALLS + 1))
    assert read(many) == [("get_forecast", None)]
    assert read(filled("DSL") + " " * MAX_CHARACTERS) == [("", None)]
    assert read(filled("DSL") * 100) == [("get_forecast", OSLO)]


values = st.recursive(
    st.none()
    | st.booleans()
    | st.integers(-(10**18), 10**18)
    | st.floats(allow_nan=False, allow_infinity=False)
    | st.text()
    | st.sampled_from(["</think>", "<think>", "</tool_call>", '"}}', filled("DSL"), "\\"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=3),
    max_leaves=8,
)


@given(values, st.booleans(), st.sampled_from([None, 2]))
def test_any_json_value_comes_through_untouched(value, escaped, indent):
    written = json.dumps(value, ensure_ascii=escaped, indent=indent)
    as_json = f'{{"tool": "get_forecast", "arguments": {{"extra": {written}}}}}'
    for text in (as_json, f"get_forecast(extra={written})"):
        assert repr(read(text)) == repr([("get_forecast", {"extra": value})])


fragments = sorted({filled(t)[at : at + 14] for t in FAMILIES.values() for at in range(0, 120, 7)})


@given(st.lists(st.sampled_from(fragments) | st.text(max_size=3), max_size=30).map("".join))
def test_any_text_gives_calls_that_are_read_or_explained(text):
    for call in read_text(text, TOOLS).calls:
        assert (call.arguments is None) == bool(call.fault)
        json.dumps(call.arguments, allow_nan=False, ensure_ascii=False).encode()
