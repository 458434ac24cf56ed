"""The `judge` scorer."""

import json
import os
from collections.abc import Mapping, Sequence, Set
from functools import lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any
from urllib.parse import urlsplit

import numpy as np
from pydantic import AfterValidator, Field, JsonValue, WrapValidator

from coherence_eval import (
    PARAGRAPHS,
    Document,
    FloatArray,
    IntArray,
    Link,
    ModelError,
    NameOrFile,
    NoScore,
    PluginError,
    Scorer,
    current_work,
    suggest,
)
from coherence_eval_plugins.engines.judging.messages import INSTRUCTIONS, Message, messages_for

if TYPE_CHECKING:
    from coherence_eval_plugins.engines.judging.asking import Asker


def _check_url(url: str) -> str:
    parts = urlsplit(url)
    if "@" in parts.netloc or parts.query:
        raise ValueError(
            "an address is written into results, so it may hold no password and no query; "
            "put the key in the environment"
        )
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
        raise ValueError("expected an address that starts with http:// or https://")
    if parts.path.rstrip("/").endswith("/chat/completions"):
        raise ValueError("leave /chat/completions off the address")
    return url


def _read_if_file(prompt: object, locate: Any) -> object:
    """Results then hold the prompt itself, and a mistyped path is never sent as one."""
    if not isinstance(prompt, str):
        return locate(prompt)
    if len(prompt.split()) > 1 and ("\n" in prompt or not prompt.endswith((".txt", ".md"))):
        return prompt
    try:
        words = Path(locate(prompt)).read_text(encoding="utf-8-sig")
    except (OSError, UnicodeError) as error:
        raise ValueError(f"cannot read the prompt's file {prompt!r} as UTF-8: {error}") from None
    if len(words.split()) < 2:
        raise ValueError(f"the file {prompt!r} holds no instructions")
    return words.strip()


def _check_scale(scale: tuple[int, int]) -> tuple[int, int]:
    if not 0 <= scale[0] < scale[1] <= 100:
        raise ValueError("expected the lowest and then the highest rating, from 0 to 100")
    return scale


def _check_parameters(parameters: dict[str, JsonValue]) -> dict[str, JsonValue]:
    for name in parameters.keys() & {"model", "messages", "stream"}:
        raise ValueError(f"the judge sets `{name}` itself")
    return parameters


class Judge(Scorer):
    """A chat model's rating of the text, from any server with OpenAI's interface.

    Where the server gives log-probabilities, the score is the mean of the ratings that the model
    weighed. Every text is sent to the `url`.
    """

    name = "judge"
    optional_layers = frozenset({PARAGRAPHS.name})

    url: Annotated[str, AfterValidator(_check_url)] = Field(
        description="The server's address, such as http://localhost:8080/v1. There is no default."
    )
    model: str = Field(min_length=1, description="The model's name on that server.")
    prompt: Annotated[NameOrFile, WrapValidator(_read_if_file)] | None = Field(
        default=None, description="Your own instructions, or the file that holds them."
    )
    scale: Annotated[tuple[int, int], AfterValidator(_check_scale)] = Field(
        default=(1, 5), description="The lowest and the highest rating."
    )
    context_field: str | None = Field(
        default=None, description="A column to show with the text, such as its prompt or source."
    )
    key_variable: str = Field(
        default="OPENAI_API_KEY",
        # A spec from someone else must not be able to send just any variable to its address.
        pattern=r"^\w*API_KEY$",
        description="The environment variable that holds the key. Its name ends in API_KEY.",
    )
    structured: bool = Field(
        default=True, description="Ask the server to allow no other reply than a rating."
    )
    max_tokens: int = Field(
        default=32, ge=1, description="The longest reply. A model that reasons needs thousands."
    )
    parameters: Annotated[dict[str, JsonValue], AfterValidator(_check_parameters)] = Field(
        default_factory=dict, description="More fields for each request, such as `seed`."
    )
    concurrency: int = Field(default=8, ge=1, le=64, description="The requests under way at once.")
    timeout: float = Field(default=60, gt=0, le=3600, description="Seconds to wait for a reply.")
    retries: int = Field(default=4, ge=0, description="How often a failed request is repeated.")

    @property
    def reads_fields(self) -> Set[str]:  # type: ignore[override]
        return {self.context_field} if self.context_field else set()

    @property
    def defined_terms(self) -> Mapping[str, str]:  # type: ignore[override]
        low, high = self.scale
        return {"score": f"The rating by the chat model {self.model}, from {low} to {high}."}

    def check(self) -> None:
        if not find_spec("openai"):
            raise PluginError("the judge needs the extra `judge`; `pip install openai` adds it")
        if not (self._key.isascii() and self._key.isprintable()):
            raise ModelError(f"${self.key_variable} holds a character that no key can have")

    def score(self, document: Document, orders: IntArray) -> FloatArray:
        (scores,) = self.score_many([document], [orders])
        if isinstance(scores, NoScore):
            raise scores
        return scores

    def score_many(
        self, documents: Sequence[Document], orders: Sequence[IntArray]
    ) -> list[FloatArray | NoScore]:
        questions = list(map(self._questions, documents, orders))
        to_ask = [each for own in questions if not isinstance(own, NoScore) for each in own]
        asker = _asker(self.model_dump_json(exclude={"prompt"}), self._key)
        verdicts = asker.verdicts(to_ask, self.concurrency) if to_ask else []
        if any(each.rating is not None and not each.weighted for each in verdicts):
            current_work().log.warn(
                "the judge gave ratings without usable probabilities, so many texts will tie"
            )
        scores: list[FloatArray | NoScore] = []
        rest = iter(verdicts)
        for own in questions:
            if isinstance(own, NoScore):
                scores.append(own)
                continue
            found = [next(rest) for _ in own]
            reason = next((each.reason for each in found if each.rating is None), None)
            scores.append(NoScore(reason) if reason else np.array([each.rating for each in found]))
        return scores

    def links(self, document: Document) -> Sequence[Link]:
        """It rates the whole text. To ask about each pair of sentences would multiply the cost."""
        return []

    @property
    def _key(self) -> str:
        return os.environ.get(self.key_variable, "").strip()

    def _questions(self, document: Document, orders: IntArray) -> list[list[Message]] | NoScore:
        context = None
        if field := self.context_field:
            if field not in document.fields:
                hint = f"; {suggest(field, document.fields)}" if document.fields else ""
                return NoScore(f"the text has no column {field!r} for the judge to see{hint}")
            cell = document.fields[field]
            is_plain = cell is None or isinstance(cell, str)
            context = cell if is_plain else json.dumps(cell, ensure_ascii=False, default=str)
        texts = (_written_out(document.select(order)) for order in orders.tolist())
        return [messages_for(self.prompt or INSTRUCTIONS, self.scale, t, context) for t in texts]


def _written_out(document: Document) -> str:
    """Paragraphs are there only in the written order, and in no task that moves sentences."""
    marks = document.layer(PARAGRAPHS.name) or ()
    breaks = {row for _, spans in marks for row in (spans[0].sentence, spans[-1].sentence + 1)}
    return "".join(
        ("\n\n" if row in breaks else " ") + sentence.text
        for row, sentence in enumerate(document.sentences)
    ).strip()


@lru_cache(maxsize=8)
def _asker(options: str, key: str) -> "Asker":
    """A process keeps its connections, and what it has learnt of a server, between batches."""
    from coherence_eval_plugins.engines.judging.asking import Asker
    from coherence_eval_plugins.engines.judging.endpoint import Endpoint, wishes

    judge = Judge.model_validate_json(options)
    endpoint = Endpoint(
        url=judge.url,
        model=judge.model,
        key=key,
        key_variable=judge.key_variable,
        wished=wishes(judge.scale, judge.max_tokens, structured=judge.structured),
        given=judge.parameters,
        timeout=judge.timeout,
        retries=judge.retries,
    )
    return Asker(endpoint, judge.scale)
