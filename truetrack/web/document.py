"""The document that a browser opens: all styles and scripts in one response, for bad networks."""

import base64
import hashlib
from functools import cache
from importlib.resources import files
from urllib.parse import quote

from gradio.themes import LocalFont

from truetrack.views.render import stylesheet

FONTS = "IBM Plex Sans", "IBM Plex Mono"
# A second guard behind escaping: whatever reached the page could neither run nor load anything
# from elsewhere. Audio may come from wherever the catalog says.
POLICY = "default-src 'self'; img-src 'self' data:; media-src *; style-src 'unsafe-inline'"


@cache
def document() -> tuple[str, dict[str, str]]:
    """The HTML, and the headers to send it with."""
    # Gradio's files for weight 600 lack most Latin letters, so bold stands in for it.
    fonts = "".join(LocalFont(name, weights=(400, 700)).stylesheet()["css"] for name in FONTS)
    of_tabs = sorted(files("truetrack.views").joinpath("scripts").iterdir(), key=str)
    scripts = [
        _read("vendor/idiomorph-0.8.0.min.js") + _read("morph.js") + _read("line.js"),
        *(f"(() => {{\n{script.read_text('utf-8')}}})()" for script in of_tabs),
        _read("page.js"),
    ]
    html = (
        '<!doctype html><html><meta charset="utf-8"><title>truetrack</title>'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f'<link rel="icon" href="data:image/svg+xml,{quote(_read("icon.svg"))}">'
        f'<style>{fonts}{stylesheet()}</style><body><div id="truetrack"></div>'
        + "".join(f"<script>{script}</script>" for script in scripts)
    )
    policy = f"{POLICY}; base-uri 'none'; script-src {' '.join(map(_source, scripts))}"
    return html, {"Content-Security-Policy": policy, "Cache-Control": "no-cache"}


def _source(script: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()}'"


def _read(name: str) -> str:
    return files("truetrack.web").joinpath(name).read_text("utf-8")
