"""What a Hugging Face Space reads must agree with the package."""

import tomllib
from pathlib import Path

import pytest
import yaml
from packaging.requirements import Requirement

from agent.llm.embedded import DEFAULT_MODELS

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


def test_the_space_preloads_the_first_default_model_and_the_encoder():
    model, encoder = SPACE["preload_from_hub"]

    assert model.replace(" ", "/") == DEFAULT_MODELS[0]
    assert encoder.startswith("sentence-transformers/")


@pytest.mark.parametrize(
    ("machine", "version", "has_wheel"),
    [
        ("x86_64", "#1 SMP PREEMPT_DYNAMIC Debian 6.1.76-1", True),
        ("x86_64", "Darwin Kernel Version 22.6.0", True),
        ("arm64", "Darwin Kernel Version 24.1.0", True),
        ("x86_64", "Darwin Kernel Version 21.6.0", False),
        ("x86_64", "Darwin Kernel Version 19.6.0", False),
        ("AMD64", "10.0.22631", True),
        ("ARM64", "10.0.22631", False),
    ],
)
def test_the_engine_is_asked_for_only_where_it_has_a_wheel(machine, version, has_wheel):
    system = {"platform_machine": machine, "platform_version": version}

    assert Requirement(NEEDS["xllamacpp"]).marker.evaluate(system) == has_wheel
