"""Saying why a model call failed, and what to do about it."""

import openai

from deskwren.llm.model import ModelError


def explain(error: Exception, model: str) -> ModelError:
    return ModelError(_sentence(error, model))


def _sentence(error: Exception, model: str) -> str:
    match error:
        case openai.AuthenticationError():
            return "The model's server refused the key: check OPENAI_API_KEY."
        case openai.PermissionDeniedError():
            return f"The key may not use the model {model}: check OPENAI_API_KEY and DESKWREN_MODEL."
        case openai.NotFoundError() | openai.APIError(code="model_not_found"):
            return (
                f"The model's server knows no model {model}: "
                "check DESKWREN_MODEL, DESKWREN_MEMORY_MODEL and OPENAI_BASE_URL."
            )
        case openai.RateLimitError(type="insufficient_quota"):
            return "The model's account is out of credit: add credit or raise its spending limit."
        case openai.RateLimitError():
            return "The model's server is limiting our rate: if it goes on, raise the account's limits."
        case (
            openai.APIError(code="context_length_exceeded")
            | openai.APIError(type="exceed_context_size_error")
        ):
            return f"The prompt is too long for the model {model}: lower DESKWREN_PROMPT_TOKENS."
        case openai.InternalServerError():
            return (
                f"The model's server failed with HTTP {error.status_code}: if it goes on, check its status."
            )
        case openai.APIStatusError():
            return (
                f"The model's server refused the request with HTTP {error.status_code}: check DESKWREN_MODEL."
            )
        case TimeoutError() | openai.APITimeoutError():
            return "The model did not answer in time: check its server, or raise DESKWREN_MODEL_SECONDS."
        case openai.APIConnectionError():
            return "The model's server cannot be reached: check OPENAI_BASE_URL and the network."
    return "The model's server did not answer with a chat completion: check OPENAI_BASE_URL."
