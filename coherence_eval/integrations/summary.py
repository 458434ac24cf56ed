"""A text's score in a few lines, for tools that show a reason beside each number."""

from coherence_eval.data.text_score import TextScore


def summarise(result: TextScore) -> str:
    if result.score is None:
        return f"No score: {result.reason}."
    rank = "" if result.percentile is None else f", at percentile {result.percentile:.0f}"
    lines = [f"{result.model} gives {result.score:.2f}{rank}."]
    lines += [f"Warning: {each}" for each in result.warnings]
    lines += [f"Line {each.line}: {each.message}" for each in result.findings]
    return "\n".join(lines)
