"""From a document to its grid."""

from collections import Counter
from collections.abc import Iterable, Sequence, Set
from dataclasses import dataclass, field, replace

from coherence_eval.base.arrays import IntArray
from coherence_eval.base.errors import PluginError
from coherence_eval.data.annotations import Entity, Mention, span_faults
from coherence_eval.data.documents import Document
from coherence_eval.data.grid import Grid
from coherence_eval.data.layers import NAMED_ENTITIES, TAGS, Layer
from coherence_eval.interfaces.blame import blamed, failure
from coherence_eval.interfaces.grid_parts import Extractor, RoleScheme
from coherence_eval.models.rows import SENTENCES, Rows
from coherence_eval.models.shared_entities import SharedEntities

Cells = dict[int, frozenset[str]]


@dataclass(frozen=True)
class GridMaker:
    """`needs` holds the layers that the grid's reader asks for. Cells also get the `more_roles`."""

    extractor: Extractor
    roles: RoleScheme
    needs: Set[Layer] = frozenset()
    rows: Layer = SENTENCES
    more_roles: tuple[RoleScheme, ...] = ()
    shared: SharedEntities | None = field(default=None, compare=False, repr=False)

    @property
    def schemes(self) -> tuple[RoleScheme, ...]:
        return (self.roles, *self.more_roles)

    def make(self, document: Document) -> Grid:
        return self._make(document, self._rows(document))

    def make_for(self, document: Document, orders: IntArray) -> tuple[Grid, IntArray]:
        """Return the grid, and the order of its rows in each order of the sentences."""
        rows = self._rows(document)
        return self._make(document, rows), rows.orders(orders) if rows else orders

    def row_texts(self, document: Document) -> list[str]:
        rows = self._rows(document)
        return rows.texts() if rows else [each.text for each in document.sentences]

    def entities(self, document: Document) -> list[Entity]:
        extract = self.shared.extract if self.shared else self.extractor.extract
        with blamed(self.extractor, document):
            # Columns go by name, as first-mention order would leak the answer.
            return sorted(extract(document), key=lambda entity: entity.name)

    def _rows(self, document: Document) -> Rows | None:
        return None if self.rows == SENTENCES else Rows(document, self.rows)

    def _make(self, document: Document, rows: Rows | None) -> Grid:
        if document.grid:
            with blamed(self.extractor, document):
                return self.extractor.trim(document.grid)
        entities = self.entities(document)
        with blamed(self.extractor, document):
            mentions = [mention for entity in entities for mention in entity.mentions]
            try:
                grid = self._fill(document, entities, mentions, rows)
            except (PluginError, IndexError):
                self._check(mentions, document)  # The fault may show only in the next component.
                raise
            if len(grid.rows) and not 0 <= grid.rows.min() <= grid.rows.max() < grid.height:
                self._check(mentions, document)
            if TAGS.name in self.needs:
                grid = replace(
                    grid,
                    proper=tuple(_is_proper(each, document) for each in entities),
                    words=tuple(_words(each, document) for each in entities),
                )
            if NAMED_ENTITIES.name in self.needs:
                grid = replace(grid, types=tuple(_type(each, document) for each in entities))
        return grid

    def _check(self, mentions: Iterable[Mention], document: Document) -> None:
        for fault in span_faults(mentions, document._lengths):
            raise failure(self.extractor, document, fault)

    def _fill(
        self, document: Document, entities: list[Entity], mentions: list[Mention], rows: Rows | None
    ) -> Grid:
        places = [rows.of_words[m.sentence][m.head] if rows else m.sentence for m in mentions]
        sizes = [len(entity.mentions) for entity in entities]
        columns: list[Cells] = []
        for scheme in self.schemes:
            with blamed(scheme, document):
                own = _columns(scheme, scheme.assign(document, mentions), places, sizes)
                columns = list(map(_joined, columns, own)) if columns else own
        with blamed(self.roles, document):
            height = rows.height if rows else len(document)
            return Grid.from_columns(height, [each.name for each in entities], sizes, columns)


def _columns(
    scheme: RoleScheme, assigned: Iterable[frozenset[str]], places: list[int], sizes: Sequence[int]
) -> list[Cells]:
    roles, columns, start = iter(assigned), [], 0
    for size in sizes:
        cells: Cells = {}
        for row in places[start : start + size]:
            cells[row] = scheme.merge(cells[row], next(roles)) if row in cells else next(roles)
        columns.append(cells)
        start += size
    return columns


def _joined(first: Cells, second: Cells) -> Cells:
    return {row: roles | second[row] for row, roles in first.items()}


def _at_heads(entity: Entity, document: Document, column: str) -> Iterable[str]:
    return (getattr(document.sentences[m.sentence], column)[m.head] for m in entity.mentions)


def _is_proper(entity: Entity, document: Document) -> bool:
    return "PROPN" in _at_heads(entity, document, "tags")


def _words(entity: Entity, document: Document) -> tuple[str, ...]:
    words: set[str] = set()
    pronouns: set[str] = set()
    for row, _, _, head in entity.mentions:
        sentence = document.sentences[row]
        is_pronoun = sentence.tags and sentence.tags[head] == "PRON"
        (pronouns if is_pronoun else words).add(sentence.words[head])
    return tuple(sorted(words or pronouns))


def _type(entity: Entity, document: Document) -> str:
    """Return the commonest type. A draw goes by the alphabet, not by the stored order."""
    counts = Counter(filter(None, _at_heads(entity, document, "types")))
    return min(counts, key=lambda name: (-counts[name], name), default="")
