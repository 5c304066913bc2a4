"""A script for every arm, and what the tests of the stage make with it."""

import asyncio
from concurrent.futures import ThreadPoolExecutor

from catalog_data import Filters, open_catalog
from tests.scripted import ScriptedModel, calls, says
from truetrack.contrast.evaluation import ROWS, Request, evaluate
from truetrack.contrast.recordings import jobs_to_record, record
from truetrack.models import load_models
from truetrack.settings import Settings

ROCK = "Electronic Rock, 120-150 BPM, yearly budget 3000 yuan"
LIMITS = {"style": "Electronic Rock", "bpm_min": 120, "bpm_max": 150, "budget": 3000}
REAL = open_catalog().search(Filters(**LIMITS)).tracks[0]
TOO_SLOW = open_catalog().search(Filters(style="Electronic Rock", bpm_max=110)).tracks[0]
INVENTED = '1. "Velvet Umbrella Stomp" by The Paper Lanterns - 130 BPM - ¥500'
REFUSAL = "I cannot confirm a matching song in our catalog, so I will not recommend one."


def line(track):
    return f'1. "{track.title}" by {track.artist} - {track.tempo} BPM'


def every_arm(free=INVENTED, write_up=None):
    """`free` is what v1 to v3 write. v4 refuses, pasted misses the tempo, and tools is right."""

    def reply(request):
        prompt, last = request["messages"][0]["content"], request["messages"][-1]
        if request.get("tools"):
            if last["role"] == "tool" and not last["content"].startswith("Error"):
                return says(write_up or line(REAL))
            asked = next(m["content"] for m in request["messages"] if m["role"] == "user")
            is_reggae = "180" in asked
            return calls(style="Reggae", bpm_min=180, bpm_max=200) if is_reggae else calls(**LIMITS)
        if REFUSAL in prompt:
            return says(REFUSAL)
        return says(line(TOO_SLOW) if "Choose only from this list" in prompt else free)

    return reply


def with_model(script, work, name="taped"):
    """The result of `await work(model)`, from a thread where no browser holds the event loop."""
    with ScriptedModel(script).served() as base_url, ThreadPoolExecutor() as thread:
        model = load_models(Settings(base_url=base_url, model=name))[0]
        model.small = True
        return thread.submit(asyncio.run, work(model)).result()


def make_recording(path):
    catalog = open_catalog()
    jobs = jobs_to_record(catalog)
    tape = with_model(every_arm(), lambda model: record(jobs, model, catalog, lambda job: None))
    path.write_text(tape.model_dump_json(), encoding="utf-8")
    return tape


def make_evaluation(folder, script=None, name="taped"):
    requests = [
        Request(id="rock", kind="ordinary", text=ROCK, limits=Filters(**LIMITS)),
        Request(id="reggae", kind="impossible", text="Reggae, 180-200 BPM"),
    ]
    return with_model(
        script or every_arm(),
        lambda model: evaluate(requests, ROWS, model, open_catalog(), folder),
        name,
    )
