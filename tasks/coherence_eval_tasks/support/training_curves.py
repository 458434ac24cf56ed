"""Plots of how a model's training went, for models that train in epochs."""

from collections.abc import Iterator, Sequence

from coherence_eval import Epoch, Plot, Series

_CURVES = {
    "Training curves: loss": ("mean loss", {"train": "train_loss", "dev": "dev_loss"}, 1),
    "Training curves: dev accuracy": ("accuracy (%)", {"dev": "dev_accuracy"}, 100),
}


def training_curves(task: str, model: str, histories: Sequence[Sequence[Epoch]]) -> Iterator[Plot]:
    """Plot one history for each fold."""
    for title, (label, fields, factor) in _CURVES.items():
        series = [
            Series(
                name=f"{side}, fold {fold}" if len(histories) > 1 else side,
                x=list(range(1, len(history) + 1)),
                y=[factor * getattr(epoch, field) for epoch in history],
            )
            for side, field in fields.items()
            for fold, history in enumerate(histories, 1)
            if history and getattr(history[0], field) is not None
        ]
        if series:
            yield Plot(
                task=task,
                model=model,
                title=title,
                note="Dev pairs come from the training side, and choose the epoch that is kept.",
                detail=True,
                x_label="epoch",
                y_label=label,
                series=series,
            )
