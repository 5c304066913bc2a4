"""A usual script for the model, and the steps that a visitor takes."""

import socket

from tests.scripted import calls, says

QUIET_BROWSER = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]

REQUEST = "Jazz, 100-140 BPM, yearly budget 3000 yuan"
CALL = calls(style="Jazz", bpm_min=100, bpm_max=140, budget=3000)
PROSE = says('1. "Velvet Umbrella Stomp" by The Paper Lanterns, 120 BPM, ¥500')


def both_sides(sealed=CALL, prose=PROSE):
    """A script with one reply for the side that is offered tools, and one for the other."""

    def reply(request):
        chosen = sealed if request.get("tools") else prose
        return chosen(request) if callable(chosen) else chosen

    return reply


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as free:
        return free.getsockname()[1]


def ask(page, text=REQUEST):
    page.locator("#request [name=text]").fill(text)
    page.keyboard.press("Enter")


def open_tab(page, name):
    page.locator(f"nav [data-tab={name}]").click()
    page.locator(f"#tab-{name}").wait_for()


def upload(page, text, name="shanties.csv"):
    open_tab(page, "catalog")
    file = {"name": name, "mimeType": "text/csv", "buffer": text.encode()}
    page.locator("input[type=file]").set_input_files(file)
