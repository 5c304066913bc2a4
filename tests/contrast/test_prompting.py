"""What the prompt-only arms are sent."""

import pytest

from agent.music.visit import Visit
from catalog_data import open_catalog
from tests.contrast.test_evaluation import Scripted
from tests.scripted import says
from truetrack.contrast.arms import ARMS, answer

catalog = open_catalog()


@pytest.mark.parametrize(("text", "leave"), [("Jazz", "or none"), ("爵士", "一首都不推荐")])
@pytest.mark.parametrize("arm", [name for name, arm in ARMS.items() if arm.rules])
async def test_from_v2_on_the_last_word_allows_no_song(arm, text, leave):
    given = await answer(arm, text, Visit(catalog), Scripted(says("No.")))

    assert (leave in given.trace[0].sent[0]["content"].splitlines()[-1]) == (arm != "v1")


@pytest.mark.parametrize("text", ["Jazz", "Jazz, " + "for a long evening " * 50, "爵士" * 400])
async def test_a_pasted_conversation_stays_inside_a_context_of_4096_tokens(text):
    model, earlier = Scripted(says("A wordy answer. " * 100)), []

    for _ in range(4):
        earlier.append(await answer("pasted", text, Visit(catalog), model, earlier=earlier))

    sent = earlier[-1].trace[0].sent
    # Rows of titles and figures take a token for every two bytes or so, and prose takes fewer.
    assert sum(len(message["content"].encode()) for message in sent) < 2 * 4096
    assert sent[0]["content"].count("MacLeod") > 20 and sent[-1]["content"] == text
