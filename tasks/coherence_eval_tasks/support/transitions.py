"""Heatmaps of a model's transitions from one role to the next."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from coherence_eval import Features, Heatmap, Transition
from coherence_eval_tasks.support.shuffles import Entrant

Bigrams = dict[tuple[str, str], float]


def original_features(entrant: Entrant) -> list[Features] | None:
    """Return each document's features, or None unless they are the transitions of one grid."""
    found = [own for item in entrant.items if (own := entrant.model.features(item.encoded))]
    runs = (each.roles for own in found for each in own.transitions)
    is_single = sum(each.kind in ("featurizer", "scorer") for each in entrant.model.components) == 1
    if is_single and len(found) == len(entrant.items) and any(len(roles) > 1 for roles in runs):
        return found
    entrant.experiment.log.skip("model", "it has no transitions of its own to show", entrant.key)
    return None


def mean_probabilities(documents: Sequence[Features]) -> dict[str, float]:
    """Average the originals' features. A transition that none of them has is left out."""
    sums: dict[str, float] = defaultdict(float)
    for features in documents:
        for name, value in zip(features.names, features.values[0].tolist(), strict=True):
            if value:
                sums[name] += value
    return {name: total / len(documents) for name, total in sums.items()}


def bigrams(values: Mapping[str, float]) -> dict[str, Bigrams]:
    """Return the transitions of length 2, by their class of entity."""
    by_class: dict[str, Bigrams] = defaultdict(dict)
    for name in sorted(values):
        group, roles = Transition.named(name)
        if len(roles) == 2:
            by_class[group][roles[0], roles[1]] = values[name]
    return by_class


def roles_in(names: Iterable[str]) -> list[str]:
    found = {role for name in names for role in Transition.named(name).roles}
    return sorted(found, key=lambda role: (role == "nil", role))


def bigram_heatmaps(
    entrant: Entrant,
    title: str,
    values: Mapping[str, float],
    roles: list[str],
    **fields: object,
) -> Iterator[Heatmap]:
    for label, own in bigrams(values).items():
        yield Heatmap.model_validate(
            {
                "task": entrant.experiment.key,
                "model": entrant.key,
                "title": with_class(title, label),
                "row_label": "from",
                "column_label": "to",
                "rows": roles,
                "columns": roles,
                "values": [[own.get((first, second)) for second in roles] for first in roles],
                **fields,
            }
        )


def with_class(title: str, label: str) -> str:
    return f"{title} ({label} entities)" if label else title
