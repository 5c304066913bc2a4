"""The models that the owner configured, each lent out for one answer at a time."""

from truetrack.models.base import Job, Model, State, Unavailable
from truetrack.models.embedded import EmbeddedModel
from truetrack.models.hosted import HostedModel
from truetrack.settings import Settings

__all__ = ["Job", "Model", "State", "Unavailable", "load_models"]


def load_models(settings: Settings) -> list[Model]:
    """The default model first. Nothing is downloaded or started until `Model.start`."""
    further = enumerate(settings.models)
    endpoints = {
        "TRUETRACK_API_KEY": settings,
        **{f"TRUETRACK_MODELS[{n}].api_key": e for n, e in further},
    }
    return [
        HostedModel(each, settings, key_name) if each.base_url else EmbeddedModel(each, settings)
        for key_name, each in endpoints.items()
    ]
