"""Turning a failed model call into a `ModelError` that names the cause and the remedy."""

import re
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from email.utils import parsedate_to_datetime

import openai

from deskwren.llm.connection import ServerError
from deskwren.llm.model import CannotSee, ModelError, PromptTooLong

# Few servers share OpenAI's codes, so their wording is read too.
_NO_CREDIT = re.compile(r"insufficient_quota|credit.balance|(?:spend|usage)_limit_exceeded")
_TOO_LONG = re.compile(
    r"context.(?:length|size|window)|(?:prompt|input) is too long|request too large"
    r"|maximum (?:model length|number of tokens)"
)
_NO_VISION = re.compile(r"image|\bvision|multi-?modal")
_BAD_KEY = re.compile(r"invalid.api.key|api.key.(?:not valid|invalid|expired)|pass a valid api key")
_BAD_VERSION = re.compile(r"api.version")
_NO_MODEL = re.compile(r"model_not_found|invalid.model|not a valid model|model not exist")


@dataclass(frozen=True, slots=True)
class Target:
    """A model, and how a message to the owner names it and its settings."""

    name: str
    model_variable: str
    title: str = "model"
    key_variable: str = "OPENAI_API_KEY"
    url_variable: str = "OPENAI_BASE_URL"


def explain(error: Exception, target: Target, *, images: bool = False) -> ModelError:
    match error:
        case ServerError():
            return _prompt_error(error, target, images) or _status_error(error, target)
        case TimeoutError():
            return ModelError(
                f"The {target.title} did not answer in time: "
                "check its server, or raise DESKWREN_MODEL_SECONDS.",
                outage=True,
            )
        case openai.APIConnectionError() | ConnectionError():
            return ModelError(
                f"The {target.title}'s server cannot be reached: "
                f"check {target.url_variable} and the network.",
                outage=True,
                retry_seconds=0,
            )
    return malformed_response(target)


def malformed_response(target: Target) -> ModelError:
    return ModelError(
        f"The {target.title}'s server sent something that is not a model's answer: "
        f"check {target.url_variable}.",
        outage=True,
    )


def _prompt_error(error: ServerError, target: Target, images: bool) -> ModelError | None:
    """An error that another prompt may avoid. Local servers report these under any status, 500 included."""
    status = error.status
    if _TOO_LONG.search(_error_text(error)) or (status == 413 and not images):
        return PromptTooLong(
            f"The prompt is too long for the {target.title} {target.name}: lower DESKWREN_PROMPT_TOKENS."
        )
    names_images = status in (404, 500, 501) and _NO_VISION.search(
        _error_text(error).replace(target.name.lower(), "")
    )
    if images and (names_images or status in (400, 413, 415, 422)):
        return CannotSee(
            f"The {target.title} {target.name} did not take an image: "
            f"for it to see photos, set {target.model_variable} to a model that can."
        )
    return None


def _status_error(error: ServerError, target: Target) -> ModelError:
    status, text, server = error.status, _error_text(error), f"The {target.title}'s server"
    wait = None
    if status == 402 or _NO_CREDIT.search(text):
        why = f"The {target.title}'s account is out of credit: add credit or raise its spending limit."
    elif status == 401 or _BAD_KEY.search(text):
        why = f"{server} refused the key: check {target.key_variable}."
    elif status == 403 and "flagged" not in text:
        why = (
            f"The key may not use the model {target.name}: "
            f"check {target.key_variable} and {target.model_variable}."
        )
    elif status == 400 and _BAD_VERSION.search(text):
        why = f"{server} does not take this API version: check api-version in {target.url_variable}."
    elif status in (404, 405, 410) or _NO_MODEL.search(text):
        why = (
            f"{server} knows no model {target.name}: check {target.model_variable} and {target.url_variable}."
        )
    elif status == 429:
        why = f"{server} is limiting our rate: if it goes on, raise the account's limits."
        wait = _retry_after(error.headers)
    elif status in (408, 409) or status >= 500:
        why = f"{server} failed with HTTP {status}: if it goes on, check its status."
        wait = _retry_after(error.headers)
    elif status == 200:
        return malformed_response(target)
    else:
        return ModelError(f"{server} refused the request with HTTP {status}: its own log may say why.")
    return ModelError(why, outage=True, retry_seconds=wait)


def _error_text(error: ServerError) -> str:
    return str(error.body).lower()


def _retry_after(headers: Mapping[str, str]) -> float:
    for name, per_second in (("retry-after-ms", 1000), ("retry-after", 1)):
        with suppress(KeyError, ValueError):
            return max(0, float(headers[name]) / per_second)
    with suppress(KeyError, ValueError, OverflowError):
        return max(0, parsedate_to_datetime(headers["retry-after"]).timestamp() - time.time())
    return 0
