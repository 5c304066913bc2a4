"""What the owner may set. Each field is also an environment variable: TRUETRACK_ and its name."""

from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict, Field, SecretStr
from pydantic_settings import BaseSettings, SettingsConfigDict

from agent.trace import WantedProtocol


class Endpoint(BaseModel):
    """One model: on the server at `base_url`, or else embedded."""

    model_config = ConfigDict(extra="forbid", hide_input_in_errors=True)

    base_url: str | None = Field(default=None, pattern=r"^https?://\S+$")
    model: str | None = None
    api_key: SecretStr | None = None


class Settings(BaseSettings, Endpoint):
    model_config = SettingsConfigDict(env_prefix="TRUETRACK_", env_ignore_empty=True)

    catalog: Path | None = None
    columns: dict[str, str] = {}
    currency: str | None = None
    encoding: str | None = None
    sheet: str | None = None
    header_row: int | None = None

    models: list[Endpoint] = []
    """Further models for the page to switch between, each with its own key."""
    protocol: WantedProtocol = "auto"
    timeout: float = Field(default=120.0, gt=0)
    max_tokens: int = Field(default=2048, gt=0)
    """For one call to a server. Roomy, because reasoning is paid for out of it."""
    temperature: float | None = Field(default=None, ge=0)
    recordings: Path | None = None

    host: str | None = None
    port: int | None = Field(default=None, ge=0, le=65535)
    rate_limit: int = Field(default=20, gt=0)
    """Model answers a minute for one visitor of a public page."""
    total_rate_limit: int = Field(default=600, gt=0)
    """Model answers an hour for all visitors of a public page."""

    @property
    def reading(self) -> dict[str, Any]:
        """How to read the catalog, as arguments of `open_catalog`."""
        return self.model_dump(include={"columns", "currency", "encoding", "sheet", "header_row"})
