import os

import pytest
from hypothesis import settings

from agent.llm.embedded import EmbeddedError, fetch_model

# Ranking by meaning needs a large model, so only the tests of that turn it on.
os.environ.setdefault("TRUETRACK_RANKING", "words")

settings.register_profile("quick", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("quick")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """A machine may lack a browser or the hub, but CI may not: there a skip is a failure."""
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome = "failed"
        report.longrepr = f"Skipped in CI: {report.longrepr[2]}"
    return report


@pytest.fixture(scope="session")
def gguf():
    """The smallest real model."""
    try:
        return fetch_model("HuggingFaceTB/SmolLM2-135M-Instruct")
    except EmbeddedError as error:
        if error.kind not in ("download", "name", "offline", "engine"):
            raise
        pytest.skip(f"there is no model to run: {error}")
