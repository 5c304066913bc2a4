import re
from typing import get_args

import pytest

from agent.errors import Failure
from agent.music.parts import WORDING
from agent.music.reader import ReplyKind
from agent.music.replies import language_of, limit_labels, suggestion_label
from catalog_data import Filters


def test_a_swap_changes_one_row_within_the_same_total(visit):
    before = visit.search(Filters(style="Jazz", count=3, budget=2000)).tracks

    answer = visit.swap(before[1].id)

    assert [a == b for a, b in zip(before, answer.tracks, strict=True)] == [True, False, True]
    assert answer.total_price <= 2000
    assert answer.filters == Filters(style="Jazz", count=3, budget=2000)


def test_a_swap_with_nothing_to_take_its_place_keeps_the_list(visit):
    before = visit.search(Filters(style="Jazz", budget=300)).tracks

    answer = visit.swap(before[0].id)

    assert (answer.tracks, visit.shown) == (before, before)
    assert answer.text.startswith("No other track")


def test_more_never_repeats_a_track_and_says_when_there_are_no_more(visit):
    pages = [visit.search(Filters(style="Jazz")), visit.more(), visit.more()]

    assert len({track.id for page in pages for track in page.tracks}) == 12
    assert [len(page.tracks) for page in pages] == [5, 5, 2]
    last = visit.more()
    assert (last.tracks, "no other track" in last.text) == (pages[-1].tracks, True)


def test_only_tracks_that_were_shown_can_be_shortlisted_and_each_once(visit):
    [shown] = visit.search(Filters(style="Jazz", count=1)).tracks

    visit.add([shown.id, "t1", shown.id])
    visit.start_over()

    assert (visit.shortlist, visit.filters) == ([shown], Filters())


def test_a_fork_leaves_the_visit_alone(visit):
    fork = visit.fork()

    fork.add([fork.search(Filters(style="Jazz")).tracks[0].id])

    assert (visit.filters, visit.shown, visit.shortlist, visit.offered) == (Filters(), [], [], {})


def test_when_nothing_fits_the_limit_in_the_way_is_named_with_its_smallest_change(visit):
    answer = visit.search(Filters(style="Jazz", budget=60))

    assert answer.status == "empty"
    assert "In the way: the budget. You would get 1 track if the budget is ¥100." in answer.text
    assert len(visit.search(answer.suggestions[0].filters).tracks) == 1


def test_changes_that_only_work_together_are_one_suggestion(visit_to):
    visit = visit_to("title,bpm,price", "a,100,500")

    answer = visit.search(Filters(bpm_min=120, budget=100))

    [suggestion] = answer.suggestions
    assert suggestion_label(suggestion, visit.catalog, "en") == "1 track with these changes"
    assert "¥500" in answer.text
    assert visit.search(suggestion.filters).status == "tracks"


def test_what_the_catalog_does_not_know_is_said(visit_to):
    visit = visit_to("title,bpm", "a,100", "b,", "c,")

    answer = visit.search(Filters(bpm_min=90, budget=500))

    assert "does not record it: ¥500 a year in all." in answer.text
    assert "Left out for an unknown BPM: 2 tracks." in answer.text


def test_each_limit_has_a_label(catalog):
    filters = Filters(style=["Jazz", "Folk"], max_seconds=200, instrumental=False)

    labels = limit_labels(filters, catalog, "zh")

    assert labels == {
        "styles": "爵士或民谣",
        "instrumental": "有人声",
        "max_seconds": "每首不长于 3:20",
    }


@pytest.mark.parametrize(
    ("text", "language"),
    [("House，BPM 120 以上", "zh"), ("do you have anything by 山雀", "en"), ("120 bpm", "zh")],
)
def test_the_language_is_that_of_the_sentence_or_else_the_default(text, language):
    assert language_of(text, default="zh") == language


def test_both_languages_word_everything_with_the_same_blanks():
    def blanks(language):
        phrases = WORDING.phrases.items()
        return {key: set(re.findall(r"{\w+}", words[language])) for key, words in phrases}

    assert blanks("en") == blanks("zh")
    assert blanks("en").keys() >= {f"error_{kind}" for kind in get_args(Failure)}
    assert blanks("en").keys() >= {f"reply_{kind}" for kind in get_args(ReplyKind)}
