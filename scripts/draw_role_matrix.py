"""Draw docs/role-matrix.png: the entity grid and the role matrix of one short text."""

import textwrap
from pathlib import Path

from matplotlib.figure import Figure

from coherence_eval import Log
from coherence_eval.catalog.catalog import Catalog
from coherence_eval.running.strings import Strings
from coherence_eval.spec import load_spec
from coherence_eval_plugins.components.annotators.discourse_parser import DiscourseParser
from coherence_eval_plugins.components.annotators.spacy import SpacyAnnotator

TEXT = (
    "The council bought a ferry. But the ferry leaked. "
    "So the council sued the shipyard. Then the shipyard repaired the ferry."
)
ENTITIES = {"council": "council", "ferri": "ferry", "shipyard": "shipyard"}
MODELS = {"entity-grid": "The entity grid", "lin2011": "The Discourse Role Matrix"}


def main() -> None:
    catalog, log = Catalog.installed(), Log()
    document = Strings(catalog).reading("text", TEXT, log).document
    for annotator in (SpacyAnnotator(), DiscourseParser()):
        (document,) = annotator.annotate([document], log)
    spec = {"corpus": {"name": "sample"}, "models": {name: {"preset": name} for name in MODELS}}
    models = load_spec(spec, catalog, with_tasks=False).models

    figure = Figure(figsize=(9, 2.6))
    panels = figure.subplots(1, 3, width_ratios=(2.2, 2.4, 3.2), gridspec_kw={"wspace": 0.06})
    for row, sentence in enumerate(document.sentences):
        panels[0].text(0, row, textwrap.fill(sentence.text, 24), va="center")
    for panel, (name, title) in zip(panels[1:], MODELS.items(), strict=True):
        grid = models[name].grid(document)
        panel.text(1, -1.25, title, ha="center", weight="bold")
        for column, (stem, word) in enumerate(ENTITIES.items()):
            panel.text(column, -0.65, word, ha="center", style="italic")
            for row, roles in enumerate(grid.column(grid.entities.index(stem))):
                colour, ink = ("#d6e9f5", "black") if roles else ("#f4f4f4", "#6b6b6b")
                panel.barh(row, 0.96, 0.92, left=column - 0.48, color=colour)
                cell = "\n".join(roles) or "nil"
                panel.text(column, row, cell, ha="center", va="center", color=ink, size=9)
    for panel in panels:
        panel.set(
            ylim=(len(document) - 0.5, -1.5), xlim=(0, 1) if panel is panels[0] else (-0.5, 2.5)
        )
        panel.axis("off")
    figure.savefig(
        Path(__file__).parents[1] / "docs" / "role-matrix.png", dpi=110, bbox_inches="tight"
    )


if __name__ == "__main__":
    main()
