"""One chat server, reached through OpenAI's client, which retries as the server asks."""

from collections.abc import Mapping, Sequence
from typing import Any

import openai
from pydantic import ValidationError

from coherence_eval import ModelError
from coherence_eval_plugins.engines.judging.messages import Message
from coherence_eval_plugins.engines.judging.replies import Reply, quoted

_MOST_ALTERNATIVES = 20  # The most that OpenAI's own server gives.
_BAD_REQUEST = (400, 422)
_ABOUT_ONE_TEXT = (*_BAD_REQUEST, 413, 500)


class NoReplyError(Exception):
    """One request came to nothing, though the next may do well."""


def wishes(scale: tuple[int, int], max_tokens: int, *, structured: bool) -> dict[str, Any]:
    """Return the parameters that we ask for, each of which some servers refuse."""
    schema = {
        "type": "object",
        "properties": {"rating": {"type": "integer", "enum": [*range(scale[0], scale[1] + 1)]}},
        "required": ["rating"],
        "additionalProperties": False,
    }
    form = {"type": "json_schema", "json_schema": {"name": "r", "strict": True, "schema": schema}}
    return {
        "max_tokens": max_tokens,
        "temperature": 0,
        "logprobs": True,
        "top_logprobs": _MOST_ALTERNATIVES,
    } | ({"response_format": form} if structured else {})


class Endpoint:
    """It can be asked from several threads. It finds out which `wished` parameters are taken."""

    def __init__(
        self,
        *,
        url: str,
        model: str,
        key: str,
        key_variable: str,
        wished: Mapping[str, Any],
        given: Mapping[str, Any],
        timeout: float,
        retries: int,
    ) -> None:
        self._url, self._model, self._key, self._key_variable = url, model, key, key_variable
        self._wished, self._given, self._timeout = dict(wished), dict(given), timeout
        self._taken: dict[str, Any] | None = None
        self._completions = openai.OpenAI(
            base_url=url,
            api_key=key or "none",  # The client insists on one, and local servers need none.
            timeout=timeout,
            max_retries=retries,
            # A text goes to the address that the user named, and to no other.
            http_client=openai.DefaultHttpxClient(follow_redirects=False),
        ).chat.completions.with_raw_response

    @property
    def identity(self) -> tuple[object, ...]:
        """All that bears on a reply, but for the messages. The key does not."""
        return self._url.rstrip("/"), self._model, self._wished, self._given

    def ask(self, messages: Sequence[Message]) -> Reply:
        """Raise `NoReplyError` for a fault of this request, and `ModelError` for one of all."""
        try:
            body = self._negotiate(messages)
        except openai.APITimeoutError:
            raise self._failure(f"did not answer within {self._timeout:g} seconds") from None
        except openai.APIConnectionError as error:
            raise self._failure(f"cannot be reached: {error.__cause__ or error}") from None
        except openai.APIStatusError as error:
            raise self._explain(error) from None
        body = self._without_key(body)
        try:
            return Reply.model_validate_json(body)
        except ValidationError:
            raise NoReplyError(f"the judge's reply is no chat completion: {quoted(body)}") from None

    def _negotiate(self, messages: Sequence[Message]) -> str:
        is_settled = self._taken is not None
        parameters = self._wished if self._taken is None else self._taken
        while True:
            try:
                body = self._completions.create(
                    model=self._model,
                    messages=messages,  # type: ignore[arg-type]
                    extra_body=parameters | self._given,
                ).text
            except openai.APIStatusError as error:
                fewer = parameters if is_settled else _without_refused(parameters, error)
                if fewer == parameters:
                    raise
                parameters = fewer
            else:
                self._taken = parameters
                return body

    def _explain(self, error: openai.APIStatusError) -> Exception:
        status = error.status_code
        if status in (401, 403):  # Its words are left out, as servers quote a part of the key.
            problem = "refuses the key in" if self._key else "wants a key; put it in"
            return self._failure(f"{problem} ${self._key_variable} (HTTP {status})")
        words = error.body.get("message") if isinstance(error.body, dict) else None
        answer = f"HTTP {status}: {quoted(self._without_key(str(words or error.response.text)))}"
        if status in _ABOUT_ONE_TEXT:
            return NoReplyError(f"the judge's server answered with {answer}")
        advice = {
            404: f". Does it have the model {self._model!r}? Most addresses end in /v1",
            429: ". Lower `concurrency`, or raise `retries`",
        }
        if error.response.is_redirect:
            return self._failure(f"redirects (HTTP {status}); give its new address as `url`")
        return self._failure(f"answered with {answer}{advice.get(status, '')}")

    def _failure(self, problem: str) -> ModelError:
        return ModelError(self._without_key(f"the judge at {self._url} {problem}"))

    def _without_key(self, words: str) -> str:
        # A shorter key is a local server's placeholder, and would match ordinary words.
        return words.replace(self._key, "[key]") if len(self._key) >= 8 else words


def _without_refused(parameters: dict[str, Any], error: openai.APIStatusError) -> dict[str, Any]:
    """Leave out what the error names or, if it names nothing, all but the limit on tokens."""
    said = error.response.text
    named = {name for name in parameters if name.removeprefix("top_") in said}
    # OpenAI's reasoning models refuse log-probabilities with a 403.
    if error.status_code not in _BAD_REQUEST and not (error.status_code == 403 and named):
        return parameters
    if "max_tokens" in named and "max_completion_tokens" in said:
        renamed = {"max_tokens": "max_completion_tokens"}
        return {renamed.get(name, name): value for name, value in parameters.items()}
    limits = {"max_tokens", "max_completion_tokens"}
    refused = (named - limits) or (parameters.keys() - limits)
    return {name: value for name, value in parameters.items() if name not in refused}
