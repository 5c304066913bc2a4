"""A sealed answer's words, for where a meter already shows its total."""

import re

from agent.music.answer import Answer
from agent.music.replies import say


def without_total(answer: Answer) -> str:
    key = "result.total_of" if answer.filters.budget else "result.total"
    sentence = say("space", answer.language) + say(key, answer.language, total="\0", budget="\0")
    return re.sub(".+?".join(map(re.escape, sentence.split("\0"))), "", answer.text, count=1)
