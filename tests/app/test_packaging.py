"""What a Hugging Face Space reads must agree with the package."""

import tomllib
from pathlib import Path

import yaml
from packaging.requirements import Requirement

from agent.llm.embedded import DEFAULT_MODEL
from agent.llm.embedded.fetch import SOURCE_FILES

ROOT = Path(__file__).parents[2]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
NEEDS = {Requirement(line).name: line for line in PROJECT["dependencies"]}
SPACE = yaml.safe_load((ROOT / "README.md").read_text("utf-8").split("---")[1])


def test_requirements_are_the_project_s_own_but_for_gradio():
    lines = (ROOT / "requirements.txt").read_text("utf-8").splitlines()

    listed = [line for line in lines if not line.startswith("#")]
    assert listed == [line for name, line in NEEDS.items() if name != "gradio"]


def test_the_space_runs_a_gradio_that_the_project_allows():
    assert SPACE["sdk_version"] in Requirement(NEEDS["gradio"]).specifier
    assert (ROOT / SPACE["app_file"]).is_file()
    assert len(SPACE["short_description"]) <= 60


def test_the_space_preloads_every_file_of_the_default_model():
    assert SPACE["preload_from_hub"] == [f"{DEFAULT_MODEL} {','.join(SOURCE_FILES)}"]
