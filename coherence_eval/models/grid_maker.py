"""From a document to its grid."""

from collections import Counter
from collections.abc import Iterable, Set
from dataclasses import dataclass, field, replace

from coherence_eval.data.annotations import Entity
from coherence_eval.data.documents import Document, Layer
from coherence_eval.data.grid import Grid
from coherence_eval.interfaces.grid_parts import Extractor, RoleScheme
from coherence_eval.models.shared_entities import SharedEntities


@dataclass(frozen=True)
class GridMaker:
    """`needs` holds the layers that the grid's reader asks for."""

    extractor: Extractor
    roles: RoleScheme
    needs: Set[Layer] = frozenset()
    shared: SharedEntities | None = field(default=None, compare=False)

    def make(self, document: Document) -> Grid:
        if document.grid:
            return self.extractor.trim(document.grid)
        extract = self.shared.extract if self.shared else self.extractor.extract
        # Columns go by name, as first-mention order would leak the answer.
        entities = sorted(extract(document), key=lambda entity: entity.name)
        grid = _fill(document, entities, self.roles)
        if "tags" in self.needs:
            grid = replace(grid, proper=tuple(_is_proper(each, document) for each in entities))
        if "named-entities" in self.needs:
            grid = replace(grid, types=tuple(_type(each, document) for each in entities))
        return grid


def _fill(document: Document, entities: list[Entity], scheme: RoleScheme) -> Grid:
    mentions = [mention for entity in entities for mention in entity.mentions]
    roles = iter(scheme.assign(document, mentions))
    columns = []
    for entity in entities:
        cells: dict[int, frozenset[str]] = {}
        for mention in entity.mentions:
            row = mention.sentence
            cells[row] = scheme.merge(cells[row], next(roles)) if row in cells else next(roles)
        columns.append(cells)
    return Grid.from_columns(
        len(document),
        [entity.name for entity in entities],
        [len(entity.mentions) for entity in entities],
        columns,
    )


def _at_heads(entity: Entity, document: Document, column: str) -> Iterable[str]:
    return (getattr(document.sentences[m.sentence], column)[m.head] for m in entity.mentions)


def _is_proper(entity: Entity, document: Document) -> bool:
    return "PROPN" in _at_heads(entity, document, "tags")


def _type(entity: Entity, document: Document) -> str:
    """Return the commonest type. A draw goes by the alphabet, not by the stored order."""
    counts = Counter(filter(None, _at_heads(entity, document, "types")))
    return min(counts, key=lambda name: (-counts[name], name), default="")
