"""Typed settings, from the environment or `.env`."""

import os
from collections.abc import Mapping
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any, Literal, Self
from zoneinfo import ZoneInfo

from pydantic import AnyHttpUrl, BaseModel, ConfigDict, Field, ValidationError

from deskwren.config.env_file import read_env_file
from deskwren.config.hours import Hours
from deskwren.config.types import (
    ANY_CASE,
    ApiKey,
    BotToken,
    HourOrOff,
    Language,
    OpeningHours,
    OrderPattern,
    ProxyAddress,
    StoreAddress,
    TimeZone,
    UserIds,
    WebAddress,
)
from deskwren.errors import SettingsError
from deskwren_prompts import DEFAULT_LANGUAGE

ENV_FILE = Path(".env")
LONGEST_BURST_FACTOR = 5
"""A customer who never pauses is answered after this many times `burst_seconds`."""
_UNPREFIXED = ("telegram_", "openai_", "database_")


class Strategy(StrEnum):
    WINDOW = "window"
    SUMMARY = "summary"
    SUMMARY_BUFFER = "summary_buffer"


def variable(field: str) -> str:
    return (field if field.startswith(_UNPREFIXED) else f"deskwren_{field}").upper()


class Settings(BaseModel):
    """A field is set by the variable that `variable` names for it. `docs/settings.md` describes each."""

    model_config = ConfigDict(frozen=True, extra="forbid", protected_namespaces=())

    telegram_bot_token: BotToken | None = None
    telegram_api_url: WebAddress = "https://api.telegram.org"
    telegram_proxy: ProxyAddress | None = Field(None, repr=False)
    openai_api_key: ApiKey | None = None
    openai_base_url: WebAddress | None = Field(None, repr=False)
    database_url: str = Field("sqlite:///deskwren.db", repr=False)

    model: str = "gpt-6-luna"
    memory_model: str | None = None
    reasoning_effort: Annotated[
        Literal["none", "minimal", "low", "medium", "high", "xhigh", "max"] | None, ANY_CASE
    ] = None
    temperature: float | None = Field(None, ge=0, le=2)
    reply_tokens: int | None = Field(None, ge=1)
    model_seconds: float = Field(30, gt=0, le=3600)
    transcription_model: str = "gpt-transcribe"
    fallback_model: str | None = None
    fallback_base_url: WebAddress | None = Field(None, repr=False)
    fallback_api_key: ApiKey | None = None
    embedding_model: str | None = None
    embedding_base_url: WebAddress | None = Field(None, repr=False)
    embedding_api_key: ApiKey | None = None
    price_in: float | None = Field(None, ge=0, allow_inf_nan=False)
    price_out: float | None = Field(None, ge=0, allow_inf_nan=False)
    tokenizer: str | None = None

    strategy: Annotated[Strategy, ANY_CASE] = Strategy.SUMMARY_BUFFER
    window_turns: int = Field(3, ge=0)
    buffer_tokens: int = Field(1000, ge=1)
    summary_tokens: int = Field(300, ge=20)
    prompt_tokens: int = Field(4000, ge=200)
    knowledge_tokens: int | None = Field(None, ge=0)
    reply_metadata: bool = True
    recall: bool = True
    order_pattern: OrderPattern | None = None
    order_url: AnyHttpUrl | None = Field(None, repr=False)
    order_token: ApiKey | None = None
    order_seconds: float = Field(3, gt=0, le=60)

    shopify_url: StoreAddress | None = None
    shopify_token: ApiKey | None = None
    shopify_client_id: ApiKey | None = None
    shopify_client_secret: ApiKey | None = None
    woocommerce_url: StoreAddress | None = None
    woocommerce_key: ApiKey | None = None
    woocommerce_secret: ApiKey | None = None
    sync_minutes: float = Field(5, gt=0, le=10_000)

    persona: Path | None = None
    summary_prompt: Path | None = None
    shop_name: str | None = None
    timezone: TimeZone = ZoneInfo("UTC")

    admins: UserIds = frozenset()
    staff_group: int | None = Field(None, lt=0)
    staff_language: Language = DEFAULT_LANGUAGE
    translate: bool = False
    hours: OpeningHours = Hours()
    raise_minutes: float = Field(15, gt=0, le=10_000)
    idle_hours: float = Field(24, gt=0, le=10_000)
    digest_hour: HourOrOff = Field(8, ge=0, le=23)

    burst_seconds: float = Field(1, ge=0, le=60)
    step_back_minutes: float = Field(30, ge=0, le=10_000)
    concurrency: int = Field(64, ge=1, le=1000)
    pacing: bool = True
    chat_messages_per_hour: int = Field(120, ge=0)
    daily_tokens: int = Field(0, ge=0)
    retention_days: int = Field(0, ge=0, le=36_500)

    log_level: Annotated[Literal["debug", "info", "warning", "error"], ANY_CASE] = "info"
    log_format: Annotated[Literal["text", "json"], ANY_CASE] = "text"
    health_port: int | None = Field(None, ge=1, le=65_535)
    health_host: str = "127.0.0.1"
    backup_dir: Path | None = None
    backup_hours: float = Field(24, gt=0, le=10_000)
    backup_keep: int = Field(7, ge=1)

    @property
    def has_model(self) -> bool:
        return bool(self.openai_api_key or self.openai_base_url)

    @property
    def store_url(self) -> str | None:
        return self.shopify_url or self.woocommerce_url

    def cost_of(self, prompt_tokens: int, completion_tokens: int) -> float | None:
        """In the currency of the prices, which are for a million tokens. None if no price is set."""
        if self.price_in is None and self.price_out is None:
            return None
        return (prompt_tokens * (self.price_in or 0) + completion_tokens * (self.price_out or 0)) / 1e6

    @classmethod
    def load(cls, **overrides: object) -> Self:
        """An argument overrides the environment, which overrides `.env`. None and empty values mean unset."""
        given = {name: value for name, value in overrides.items() if value is not None}
        if unknown := overrides.keys() - cls.model_fields.keys():
            raise TypeError(f"There is no setting called {min(unknown)}.")
        found = nonempty_variables(read_env_file(ENV_FILE)) | nonempty_variables(os.environ)
        values = {name: found[variable(name)] for name in cls.model_fields if variable(name) in found}
        try:
            return cls.model_validate(values | given)
        except ValidationError as error:
            raise explain_problem(error.errors()[0], given) from None


def nonempty_variables(source: Mapping[str, str]) -> dict[str, Any]:
    return {name.upper(): value.strip() for name, value in source.items() if value.strip()}


def explain_problem(problem: Mapping[str, Any], given: Mapping[str, object]) -> SettingsError:
    # The value is never repeated: a secret pasted into the wrong variable is still a secret.
    field = problem["loc"][0]
    reason = problem["msg"].removeprefix("Value error, ").replace("Input should", "it should")
    name = f"{field} ({variable(field)})" if field in given else variable(field)
    return SettingsError(f"{name} has a value that cannot be used: {reason}.")
