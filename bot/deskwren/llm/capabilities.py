"""Learning which options of a request one model on one server takes."""

import logging
import re
from collections.abc import Awaitable, Callable, Mapping
from typing import Any

from deskwren.llm.connection import ServerError
from deskwren.llm.failures import Target, explain
from deskwren.llm.model import PromptTooLong

log = logging.getLogger(__name__)

Option = tuple[str, object]
"""A name with its value: a server may take one cap or effort and refuse another."""
Request = Callable[[dict[str, Any]], Awaitable[Any]]

BREAKPOINT: Option = ("prompt_cache_breakpoint", "explicit")
"""Learnt like an option, though it is sent inside the system message, which it splits into two parts."""

_OTHER_NAME = {"max_tokens": "max_completion_tokens", "max_completion_tokens": "max_tokens"}
_REASONING = re.compile(r"\b(?:think|thinking|reasoning)\b")


class Capabilities:
    """Shared by all calls to the model, and kept until the process ends."""

    def __init__(self, target: Target) -> None:
        self._target = target
        self._accepted: set[Option] = set()
        self._refused: set[Option] = set()
        self.reasons = False
        """Whether an answer has shown that the model reasons."""

    def left_out(self, wanted: Mapping[str, object]) -> list[str]:
        sent = _without_refused(wanted, self._refused)
        return [name for name in wanted if name not in sent and _OTHER_NAME.get(name) not in sent]

    def has_accepted(self, option: Option) -> bool:
        return option in self._accepted

    async def send(self, wanted: Mapping[str, object], request: Request, trial: Request | None) -> Any:
        """Make the request with as many of the options as the server takes.

        `trial` is the same request with a tiny prompt, for when an error leaves the cause in doubt.
        """
        suspected: set[Option] = set()
        while True:
            options = _without_refused(wanted, self._refused | suspected)
            try:
                response = await request(options)
            except ServerError as error:
                if not (more := await self._find_refused(error, options, trial)):
                    raise
                suspected |= more
            else:
                # An option that an error named counts as refused only once a request has passed without it.
                self._refuse(suspected)
                self._accepted.update(options.items())
                return response

    async def _find_refused(
        self, error: ServerError, options: dict[str, object], trial: Request | None
    ) -> set[Option]:
        failure = explain(error, self._target)
        if isinstance(failure, PromptTooLong) or error.status in (401, 402, 429):
            return set()
        named = self._options_named(error, options)
        # An option that worked before, or a word in a report of an outage, may be named by chance.
        if named and not failure.outage and named.isdisjoint(self._accepted):
            return named
        suspects = named or (set() if failure.outage else options.items() - self._accepted)
        # A chat template that expects a string crashes on a list of parts, which looks like an outage.
        if error.status == 500 and BREAKPOINT in options.items() - self._accepted:
            suspects = suspects | {BREAKPOINT}
        if not (trial and suspects):
            return set()
        return await self._try_each(trial, options, suspects, error.status)

    def _options_named(self, error: ServerError, options: dict[str, object]) -> set[Option]:
        match error.body:
            case {"param": str(name)} if name in options:
                return {(name, options[name])}
        text = _error_text(error.body).lower().replace(self._target.name.lower(), "")
        names = set(re.findall(r"\w+", text)) & options.keys()
        if BREAKPOINT[0] in names:
            # The error may quote the whole part, and a shop's text has words such as "store".
            return {BREAKPOINT}
        if not names and _REASONING.search(text):
            names = {"reasoning_effort"}
        return {option for option in options.items() if option[0] in names}

    async def _try_each(
        self, trial: Request, options: dict[str, object], suspects: set[Option], status: int
    ) -> set[Option]:
        """Add the suspects to a trial one at a time, and return those that bring the error back."""

        async def passes(tried: dict[str, object]) -> bool:
            try:
                await trial(tried)
            except ServerError as error:
                if error.status != status:
                    raise
                return False
            self._accepted.update(tried.items())
            return True

        good = {name: value for name, value in options.items() if (name, value) not in suspects}
        if not await passes(good):
            return set()
        for name, value in options.items():
            if name in good:
                continue
            if await passes(good | {name: value}):
                good[name] = value
            else:
                self._refuse({(name, value)})
        return options.items() - good.items()

    def _refuse(self, options: set[Option]) -> None:
        for name, value in options - self._refused:
            log.info("%s refuses %s=%s, so that is no longer sent.", self._target.name, name, value)
        self._refused |= options


def _without_refused(wanted: Mapping[str, object], refused: set[Option]) -> dict[str, object]:
    allowed = {}
    for name, value in wanted.items():
        for spelling in (name, _OTHER_NAME.get(name, name)):
            if (spelling, value) not in refused:
                allowed[spelling] = value
                break
    return allowed


def _error_text(body: object) -> str:
    """An error's text, without `input`, where a validator repeats the request."""
    if isinstance(body, dict):
        return " ".join(f"{key} {_error_text(value)}" for key, value in body.items() if key != "input")
    return " ".join(map(_error_text, body)) if isinstance(body, list) else str(body)
