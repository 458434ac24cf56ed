"""A scorer for Inspect."""

from math import nan
from threading import Lock
from typing import Any

from anyio import to_thread
from inspect_ai.scorer import Score, Scorer, Target, mean, scorer, stderr
from inspect_ai.solver import TaskState

from coherence_eval.data.text_score import TextScore
from coherence_eval.integrations.summary import summarise
from coherence_eval.scoring.loading import load_model
from coherence_eval.scoring.texts import score

__all__ = ["coherence"]


@scorer(metrics=[mean(), stderr()])  # type: ignore[untyped-decorator]
def coherence(model: str = "default", overrides: dict[str, Any] | None = None) -> Scorer:
    """Score each sample's answer. One that has no score is left out of the mean, and counted."""
    loaded = load_model(model, overrides)
    one_at_a_time = Lock()

    def score_text(text: str) -> TextScore:
        with one_at_a_time:
            return score(text, model=loaded)

    async def score_answer(state: TaskState, target: Target) -> Score:
        answer = state.output.completion
        result = await to_thread.run_sync(score_text, answer)  # Other samples go on meanwhile.
        return Score(
            value=nan if result.score is None else result.score,
            answer=answer,
            explanation=summarise(result),
            metadata=result.model_dump(exclude={"id", "links"}),
        )

    return score_answer
