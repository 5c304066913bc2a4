import re
from pathlib import Path

from tests.scripted import ScriptedModel, calls, says

PAGE = Path(__file__).parents[2] / "docs" / "agent.md"


def blocks(language):
    return re.findall(rf"^```{language}\n(.*?)^```", PAGE.read_text("utf-8"), re.S | re.M)


def test_the_examples_run(capsys, gguf):
    program = "\n".join(blocks("python")).replace("fetch_model()", "gguf")
    model = ScriptedModel(
        calls("temperature", city=4),
        calls("temperature", city="Oslo"),
        says("It is 4 °C."),
        calls("temperature", city="Oslo", unit="F"),
        calls("temperature", city="Oslo", unit=""),
        says('temperature("Oslo")'),
        calls("follow", city="Oslo"),
    )
    with model.served() as url:
        exec(program.replace("http://localhost:11434/v1", url), {"gguf": gguf})

    printed = capsys.readouterr().out.splitlines()
    assert printed[0].startswith('temperature(city="')  # By the real, smallest model.
    assert printed[-7:] == [
        "It is 4 °C.",
        "Oslo: 39.2 °F",
        str(['temperature(city="Oslo", unit="C")', 'temperature(city="Oslo", unit="F")']),
        "{'city': 'Oslo', 'unit': ''} ran as {'city': 'Oslo', 'unit': 'F'}",
        'dsl temperature("Oslo")',
        "['Oslo']",
        "['temperature', 'cooling']",
    ]
    assert blocks("text") == [model.requests[1]["messages"][-1]["content"] + "\n"]
