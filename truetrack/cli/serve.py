from argparse import Namespace

from agent.errors import ModelError
from truetrack.cli.inputs import CommandError
from truetrack.cli.startup import load_settings, watch
from truetrack.contrast.recordings import RecordingError


def run(options: Namespace) -> bool:
    settings = load_settings(options)
    from truetrack.web import serve  # Gradio takes seconds, so a wrong option is refused first.

    try:
        serve(settings, watch)
    except (ModelError, RecordingError) as error:
        raise CommandError(error) from error
    return True
