"""Numbers, names and cautions as the page, the terminal and a notebook all put them."""

from collections.abc import Iterable, Sequence

from coherence_eval.data.metrics import Metric
from coherence_eval.data.results import CorpusSummary, Results, Row, Score

_SPELLINGS = {"f1": "F1", "spearman": "Spearman", "kendall": "Kendall", "kl": "KL"}


def as_words(name: str) -> str:
    """Spell the name of a metric or an option, such as `partial_spearman`, as words."""
    return " ".join(_SPELLINGS.get(word, word) for word in name.replace(".", "_").split("_"))


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def as_sentence(text: str) -> str:
    return capitalised(text) + "." * (not text.endswith("."))


def listed(words: Iterable[str]) -> str:
    *others, last = words
    return f"{', '.join(others)} and {last}" if others else last


def label(row: Row) -> str:
    parts = ", ".join(f"{as_words(key)} {value}" for key, value in row.slice.items())
    return f"{row.model} ({parts})" if parts else row.model


def axis_label(metric: Metric) -> str:
    return as_words(metric.name) + " (%)" * (metric.unit == "rate")


def figure(value: float | None, metric: Metric, sign: str = "") -> str:
    if value is None:
        return "n/a"
    if metric.unit == "rate":
        return _unsigned_zero(f"{100 * value:{sign}.1f}")
    whole = value == round(value) and metric.unit != "correlation"
    decimals = 0 if whole else 1 if abs(value) >= 10 else 3
    return _unsigned_zero(f"{value:{sign},.{decimals}f}")


def _unsigned_zero(text: str) -> str:
    return text if text.strip("+-0.") else text.lstrip("+-")


def size_of(corpus: CorpusSummary) -> str:
    pieces = f" from {corpus.sources:,} sources" if corpus.sources != corpus.documents else ""
    return f"{corpus.documents:,} documents{pieces}, {corpus.sentences:,} sentences"


def corpus_name(results: Results, key: str) -> str:
    """Call one of `[corpora]` by its key, and `[corpus]` by its name or else its reader."""
    if key != "corpus":
        return key
    table = results.spec.get("corpus", {})
    return str(table.get("name") or (table.get("reader") if "path" in table else "texts"))


def corpus_lines(results: Results) -> list[str]:
    corpora = results.corpora or {"corpus": results.data}
    return [f"{corpus_name(results, key)}: {size_of(own)}" for key, own in corpora.items()]


def leak_sentences(probes: Sequence[Score]) -> list[str]:
    """Say how far each gold layer gives the order away, and in which tasks if they differ."""
    tasks: dict[str, list[str]] = {}
    for probe in (each for each in probes if each.value is not None):
        sentence = (
            f"The control {probe.model} reads no word; from the corpus's "
            f"{probe.slice.get('layer', 'relations')} alone it wins "
            f"{100 * (probe.value or 0):.1f}% of {probe.n:,} shuffles"
        )
        tasks.setdefault(sentence, []).append(probe.task)
    several = len({probe.task for probe in probes}) > 1
    return [f"{each}{f' in {listed(own)}' * several}." for each, own in tasks.items()]


def cautions(results: Results) -> list[str]:
    """Return what a reader of the bare scores must also know."""
    protocols = [f"{protocol}: {note}." for protocol, note in results.protocols.items()]
    return [*protocols, *leak_sentences(results.leak_probe), *results.notes]
