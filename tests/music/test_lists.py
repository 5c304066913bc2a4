"""Words do to a list what the page's buttons do."""

import pytest

from agent.music.recommend import first_reading, recommend
from catalog_data import Filters
from tests.scripted import ScriptedModel, calls


@pytest.fixture
def shown(visit):
    return visit.search(Filters(style="Jazz")).tracks


@pytest.mark.parametrize(
    ("text", "call", "stays"),
    [
        ("swap the last track", calls("swap_tracks", positions=[5]), [0, 1, 2, 3]),
        ("第二首换一首", calls("swap_tracks", positions=[2]), [0, 2, 3, 4]),
        ("keep the first two and replace the rest", calls("keep_tracks", positions=[1, 2]), [0, 1]),
        ("show me some others", calls("more_tracks"), []),
    ],
)
async def test_rows_are_replaced_in_place_with_a_model_or_without(visit, shown, text, call, stays):
    alone = await first_reading(text, visit.fork())
    answer = await recommend(text, visit, ScriptedModel(call).client)

    assert [at for at, track in enumerate(answer.tracks) if track == shown[at]] == stays
    assert (len(answer.tracks), answer.corrections) == (5, [])
    assert alone.tracks == answer.tracks == visit.shown


async def test_the_opposite_action_is_corrected(visit, shown):
    model = ScriptedModel(calls("keep_tracks", positions=[1]))

    answer = await recommend("swap the first one", visit, model.client)

    assert answer.tracks[1:] == shown[1:]
    assert [each.used for each in answer.corrections] == ["swap_tracks(positions=[1])"]


async def test_the_shortlist_is_filled_thinned_and_shown_and_the_list_stays(visit, shown):
    for text in "add them all", "take the first one off my shortlist", "show my shortlist":
        answer = await first_reading(text, visit)

    assert answer.tracks == visit.shortlist == shown[1:]
    assert (answer.text, visit.shown) == ("The shortlist holds 4 tracks.", shown)


async def test_a_row_that_is_not_there_is_asked_about(visit, shown):
    answer = await first_reading("swap the ninth one", visit)

    assert (answer.status, visit.shown) == ("clarify", shown)


async def test_credit_and_reason_come_from_the_row(visit_to):
    visit = visit_to("title,mood,credit", "Dusk,Calm,Dusk by Ana (CC BY)", "Noon,Calm,")
    await first_reading("calm music", visit)
    row = [track.title for track in visit.shown].index("Dusk") + 1

    credit = await first_reading(f"how do I credit number {row}?", visit)
    why = await first_reading("why the first one?", visit)

    assert credit.text == "Credit “Dusk” like this: Dusk by Ana (CC BY)"
    assert "Calm" in why.text


async def test_a_model_s_own_description_ranks_and_is_never_shown(visit_to):
    rows = [f"Track {n},plain" for n in range(20)]
    visit = visit_to("title,keywords", *rows, "Found,xylophonic")
    model = ScriptedModel(calls(about="xylophonic quandary"))

    answer = await recommend("music to knit by", visit, model.client)

    assert answer.tracks[0].title == "Found"
    assert "quandary" not in answer.model_dump_json(exclude={"trace"})


async def test_tools_that_take_rows_are_offered_once_there_are_rows(visit):
    model = ScriptedModel(calls(style="Jazz"))

    for _ in range(2):
        await recommend("jazz", visit, model.client)

    assert ["swap_tracks" in str(request["tools"]) for request in model.requests] == [False, True]


@pytest.fixture
def from_ids(visit_to):
    """As the API's follow-up has it: the rows are looked up by id, and so have no reasons."""
    visit = visit_to("title,mood", *(f"Dusk {letter},Calm" for letter in "ABCD"), "Noon,Bright")
    ids = [track.id for track in visit.search(Filters(about="calm", count=3)).tracks]
    visit.shown = visit.catalog.get(ids)
    return visit


def test_a_kept_track_whose_reasons_have_changed_is_not_listed_twice(from_ids):
    first, second, third = (track.id for track in from_ids.shown)
    [other] = {"1", "2", "3", "4"} - {first, second, third}

    answer = from_ids.swap(second)

    assert [track.id for track in answer.tracks] == [first, other, third]


async def test_the_reason_for_a_row_that_came_back_as_an_id_is_found_again(from_ids):
    why = await first_reading("why the first one?", from_ids)

    assert why.text == f"“{from_ids.shown[0].title}” was picked for: Calm."


async def test_a_row_that_matches_nothing_is_not_blamed_on_a_missing_description(visit_to):
    visit = visit_to("title,mood", "Dusk,Calm", "Noon,")
    visit.search(Filters(about="calm"))

    why = await first_reading("why the second one?", visit)

    assert (
        why.text == "Nothing in the catalog's record of “Noon” clearly matches what you asked for."
    )
