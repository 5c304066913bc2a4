"""How each model family writes a call. To support another, add its markers here."""

import re


def _any_of(*patterns: str) -> str:
    return f"(?:{'|'.join(patterns)})"


def _run_of(*patterns: str) -> re.Pattern[str]:
    # Bounded, or a text made of nothing else would be read again from each of its lines.
    return re.compile(f"(?>{_any_of(*patterns)}{{0,24}})")


NAME = r"[\w-]{1,64}+"
_TAG_PREFIX = r"(?:[\w｜|]{1,20}?[:｜|_])?"  # <seed:tool_call>, <｜DSML｜invoke>
_ATTRIBUTES = r"[^<>]{0,200}"

# Says that a call comes next: an object, or a name and then its arguments.
WRAPPER = _any_of(
    # Hermes, Qwen, GLM, Granite, Nemotron, Seed, Hunyuan, LongCat, Jamba, xLAM
    rf"(?i:<{_TAG_PREFIX}(?:tool_?calls?|function_?calls?|tool_use|tool_code)>)",
    r"<function[=/]|<tool_name>",  # Qwen Coder, Llama 3.1, Seed; Claude 2
    rf"<{_TAG_PREFIX}(?:invoke|function|tool|tool_call) name=",  # MiniMax, Claude, DeepSeek 3.2
    r"<[|｜]tool[▁_]call[▁_]begin[|｜]>(?:function<[|｜]tool[▁_]sep[|｜]>)?",  # DeepSeek, Kimi
    r"\[TOOL_CALLS\]|\[TOOL_REQUEST\]",  # Mistral; LM Studio
    r"<\|python_(?:tag|start)\|>",  # Llama
    r"<\|tool_calls?(?:_start)?\|>|functools(?=\[)",  # Granite, LFM, Phi
    r"<\|tools_prefix\|>",  # Apertus
    r"<\|START_ACTION\|>|<\|plugin\|>",  # Command R; InternLM
    r"<start_function_call>|<\|tool_call>|```tool_(?:code|call)",  # Gemma
    r"to=(?=functions\.)|(?=default_api\.)",  # gpt-oss; Gemini
    r"✿FUNCTION✿[:：]|(?m:^\**Action(?: \d)?\**[:：]\**)",  # Qwen-Agent; ReAct
)

# May stand before a name, and is no part of it.
BEFORE_NAME = _run_of(
    r"[\s\[\"']+|```\w*|`",
    r"print\(|call:|<name>|function=",
    r"[A-Za-z_]{1,32}\.(?!call\()",  # A namespace
)

# May stand between a name and its arguments.
BEFORE_ARGUMENTS = _run_of(
    r"[\s'>*]+|:\d*|```\w*|`",
    r'"(?!\{\s*+\\)',  # A quote, unless it opens arguments encoded as a string
    r"(?<=\w)[=,\[](?=\{)|arguments=",  # Llama's slips
    r"<[|｜](?![\w▁]{0,30}end[|｜_])[\w▁]{1,40}[|｜]>|<tool_sep>",  # Tokens that end nothing
    r"\[CALL_ID\]\w{1,40}|\[ARGS\]",  # Mistral
    r"(?:json|code|commentary|analysis)(?=\s*(?:[<{]|json))",  # gpt-oss
    r"(?:(?:Action )?Input(?: \d)?|Arguments|Parameters|✿ARGS✿|行动输入|参数)\**[:：]",
    r"</(?:tool_)?name>|<(?:arguments|parameters|args)>",
    r"</(?:function|tool)>(?=\s*+(?:\{|```json|<arg))",  # With nothing after it, it ends the call
    r"(?:tool_|\.)call(?=\()",  # ChatGLM3; Llama
)

# One argument as a tag: how it opens, and what ends its value (none: the tag's own twin).
ARGUMENT_TAGS = [
    (  # Qwen Coder, which sometimes leaves the closing tag out
        re.compile(rf"<parameter=\"?(?P<key>{NAME})\"?>"),
        re.compile(r"</parameter>|\n(?=<parameter=|</function>)"),
    ),
    (
        re.compile(rf"<{_TAG_PREFIX}param(?:eter)? name=[\"']?(?P<key>{NAME}){_ATTRIBUTES}>"),
        re.compile(rf"</{_TAG_PREFIX}param(?:eter)?>"),
    ),
    (  # GLM
        re.compile(rf"<(\w*arg_)key>\s*(?P<key>{NAME})\s*</\1key>\s*<\1value>"),
        re.compile(r"</\w{0,20}arg_value>"),
    ),
    (re.compile(rf"<(?P<key>{NAME})>"), None),
]
END_OF_CALL = re.compile(
    r"</(?![^<>]{0,20}(?:parameter|value)>)[^<>]{1,40}>|<[|｜]tool[▁_]call[▁_]end[|｜]>"
)

# Text that is neither a call nor an answer: how it opens, and how it closes.
_THOUGHT = rf"{_TAG_PREFIX}(?i:think|thinking|thought|reasoning|scratch_?pad)"
_START_OF_THOUGHT = _any_of(
    rf"<{_THOUGHT}>|\[THINK\]|◁think▷", r"<\|(?:START_THINKING|begin_of_thought)\|>"
)
END_OF_THOUGHT = _any_of(
    rf"</{_THOUGHT}>|\[/THINK\]|◁/think▷",
    r"<\|(?:END_THINKING|end_of_thought)\|>",
    "assistantfinal",  # gpt-oss, with its tokens stripped
)
ASIDES = [
    (_START_OF_THOUGHT, END_OF_THOUGHT),
    (r"(?m:^)Thought:[^\n]*+\n\s*+(?=Action:|Final Answer:)", "(?:Final Answer:)?"),  # ReAct
    (r"<\|channel\|>analysis<\|message\|>", r"<\|end\|>|(?=<\|start\|>)"),  # gpt-oss
    (r"<\|channel>thought", r"<channel\|>"),  # Gemma 4
    ("<tool_response>", "</tool_response>"),  # A result that the model made up
]
CONTROL_TOKENS = re.compile(r"<\|start\|>assistant|<\|channel\|>\w+|<\|\w{1,40}\|>")

# The keys of a call written as an object.
NAME_KEYS = ("tool", "tool_name", "name", "function", "function_name", "recipient_name", "action")
CLEAR_ARGUMENT_KEYS = ("arguments", "action_input", "tool_input", "tool_args")
ARGUMENT_KEYS = (*CLEAR_ARGUMENT_KEYS, "parameters", "args", "params", "input")
NESTING_KEYS = ("tool_calls", "tool_call", "function_call", "functionCall", "tool_uses")
RESULT_KEYS = ("result", "results", "output", "error")
REPLY_ACTIONS = ("reply", "Final Answer")
REPLY_KEYS = ("content", "text", "message", "reply", "response", "answer", "action_input")
