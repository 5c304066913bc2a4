"""What the first release stored on a user's own file, which it read otherwise than we do.

It saw no artists or prices in own.csv, kept "Soul & Funk" as one style, and so merged two rows.
"""

from pathlib import Path

import pytest

from agent.music.visit import Visit
from catalog_data import open_catalog
from truetrack.contrast.arms import answer
from truetrack.contrast.evaluation.figures import load_report
from truetrack.contrast.recordings import RecordingError, load_recording
from truetrack.web.memory import find_again

OWN = Path(__file__).with_name("released") / "own"


@pytest.fixture(scope="module")
def catalog():
    catalog = open_catalog(OWN / "own.csv", private=True)
    yield catalog
    catalog.close()


async def test_its_recording_plays_and_says_that_the_tracks_differ(catalog, caplog):
    recording = load_recording(OWN / "recording.json", catalog)

    played = await answer("sealed", "Rock", Visit(catalog), recording)

    assert [track.title for track in played.tracks] == ["Fog"]
    assert "own.csv differ" in caplog.text


def test_its_recording_is_refused_on_another_file():
    with pytest.raises(RecordingError, match="other tracks"):
        load_recording(OWN / "recording.json", open_catalog())


def test_its_evaluation_opens(catalog):
    [transcript] = load_report(OWN / "evaluation", catalog).transcripts

    assert [track.title for track in transcript.answer.tracks] == ["Fog"]


def test_its_shortlist_is_found_though_the_ids_have_moved(catalog):
    found, missing = find_again([["1", "Tide"], ["2", "Fog"]], catalog)

    assert ([(t.id, t.title) for t in found], missing) == ([("1", "Tide"), ("3", "Fog")], [])
