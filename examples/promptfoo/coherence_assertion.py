"""A promptfoo assertion that passes an output whose coherence is at least `config.least`."""

import coherence_eval


def get_assert(output, context):
    config = context["config"]
    result = coherence_eval.score(output, model=config["model"])
    if result.score is None:
        return {"pass": False, "score": 0, "reason": result.reason}
    passed = result.score >= config["least"]
    return {
        "pass": passed,
        "score": float(passed),
        "reason": " ".join(
            [f"Coherence {result.score:.2f}.", *(f.message for f in result.findings)]
        ),
        "namedScores": {"coherence": result.score, **result.aspects},
    }
