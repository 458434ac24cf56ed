"""Putting many questions to one judge at once, and none of them twice."""

import json
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from hashlib import sha256

from coherence_eval import ModelError, current_work
from coherence_eval_plugins.engines.judging.endpoint import Endpoint, NoReplyError
from coherence_eval_plugins.engines.judging.messages import Message
from coherence_eval_plugins.engines.judging.replies import Usage, Verdict, verdict_of

_KEPT_FORMAT = "verdict 1"
_MOST_IN_VAIN = 16


class Asker:
    """It gives up on a judge that has rated none of its first texts, as each request may cost."""

    def __init__(self, endpoint: Endpoint, scale: tuple[int, int]) -> None:
        self._endpoint, self._scale = endpoint, scale
        self._has_rated, self._in_vain = False, 0

    def verdicts(self, questions: Sequence[Sequence[Message]], at_once: int) -> list[Verdict]:
        work, keys = current_work(), list(map(self._key, questions))
        known = {key: Verdict(*kept) for key in set(keys) if (kept := work.get(key)) is not None}
        if known:
            work.log.count("judge replies from the cache", len(known))
        rest = {key: own for key, own in zip(keys, questions, strict=True) if key not in known}
        pool = ThreadPoolExecutor(at_once)
        try:
            asked = {pool.submit(self._ask, key, own, work.set): key for key, own in rest.items()}
            for done in as_completed(asked):
                known[asked[done]], usage = done.result()
                work.log.count("judge requests")
                work.log.count("judge prompt tokens", usage.prompt_tokens or 0)
                work.log.count("judge completion tokens", usage.completion_tokens or 0)
        finally:
            pool.shutdown(cancel_futures=True)
        verdicts = [known[key] for key in keys]
        self._give_up_if_useless(verdicts)
        return verdicts

    def _key(self, question: Sequence[Message]) -> str:
        parts = [_KEPT_FORMAT, self._endpoint.identity, question]
        return sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()

    def _ask(
        self, key: str, question: Sequence[Message], keep: Callable[[str, Verdict], None]
    ) -> tuple[Verdict, Usage]:
        try:
            reply = self._endpoint.ask(question)
        except NoReplyError as error:
            return Verdict(None, str(error)), Usage()  # It is not kept, so a later run tries again.
        verdict = verdict_of(reply, self._scale)
        keep(key, verdict)
        return verdict, reply.usage or Usage()

    def _give_up_if_useless(self, verdicts: Sequence[Verdict]) -> None:
        self._has_rated |= any(each.rating is not None for each in verdicts)
        self._in_vain += len(verdicts)
        if not self._has_rated and self._in_vain >= _MOST_IN_VAIN:
            count, self._in_vain = self._in_vain, 0
            raise ModelError(
                f"the judge has rated none of {count} texts, so it is asked no more. For the last, "
                f"{verdicts[-1].reason}"
            )
