from argparse import Namespace

from truetrack.cli.startup import load_settings


def run(options: Namespace) -> bool:
    settings = load_settings(options)
    from truetrack.web import serve  # Gradio takes seconds, so a wrong option is refused first.

    serve(settings)
    return True
