"""The `cnn` featurizer."""

from collections.abc import Sequence
from importlib.metadata import version
from typing import Literal

from pydantic import Field

from coherence_eval import Featurizer, Grid, IntArray, Layer
from coherence_eval_plugins.engines.convolution.columns import (
    MOST_COMBINATIONS,
    Architecture,
    Columns,
    Tokens,
    lay_out,
    tokenize,
)
from coherence_eval_plugins.support.devices import check_device
from coherence_eval_plugins.support.entity_features import (
    EntityFeatures,
    describe_entities,
    layers_for,
)
from coherence_eval_plugins.support.word_vectors import SIZE


class Cnn(Featurizer):
    """A convolutional network down each column of the grid (Nguyen and Joty 2017; Liu 2024).

    Roles are embedded, filtered by a wide convolution with ReLU, max-pooled without overlap, and
    summed into a score. Its ranker, `pairwise`, has the options of the training.
    """

    name = "cnn"
    gives = Columns
    default_ranker = "pairwise"

    window: int = Field(default=6, ge=1, le=32, description="The sentences that a filter spans.")
    pool: int = Field(default=6, ge=1, le=32, description="The windows that one maximum spans.")
    filters: int = Field(default=150, ge=1, le=2048, description="The number of filters.")
    embedding: int = Field(default=100, ge=1, le=2048, description="The size of a role's vector.")
    dropout: float = Field(default=0.5, ge=0, lt=1, description="Dropout after the pooling.")
    cells: Literal["sum", "product"] = Field(
        default="sum",
        description="A cell with several roles: 'sum' adds their embeddings; 'product' is Liu's "
        f"Cartesian product of each column's cells, sampled down to {MOST_COMBINATIONS:,} columns.",
    )
    output: Literal["shared", "positional"] = Field(
        default="shared",
        description="'shared' gives all pools the same output weights. 'positional' is the "
        "published layer: the columns are joined end to end, the fullest first, and each pool has "
        "weights of its own.",
    )
    length: int = Field(
        default=14_000,
        ge=32,
        le=100_000,
        description="With 'positional' output, the cells of the joined columns that are read.",
    )
    role_counts: bool = Field(
        default=False, description="Join to each role how often it occurs in its column: 2, 3, 4+."
    )
    entity_features: EntityFeatures = ()
    entity_vectors: bool = Field(
        default=False,
        description="Join to each role an embedding of its entity, made from the shipped vectors "
        "of the entity's words, which must be English.",
    )
    vector_size: int = Field(
        default=8,
        ge=1,
        le=SIZE,
        description="With `entity_vectors`, how many numbers of a vector are read. The first ones "
        "say the most, and with many the network learns its training texts by heart.",
    )
    device: str = Field(default="cpu", description="Where to train, such as 'cuda' or 'cuda:1'.")

    @property
    def needs(self) -> frozenset[Layer]:  # type: ignore[override]
        return layers_for(self.entity_features) | ({"tags"} if self.entity_vectors else set())

    @property
    def made_for(self) -> str | None:  # type: ignore[override]
        return "en" if self.entity_vectors else None

    def check(self) -> None:
        check_device(self.device)

    def versions(self) -> dict[str, str]:
        return {"torch": version("torch")}

    def featurize(self, grid: Grid, orders: IntArray) -> Columns:
        columns = tokenize(grid, describe_entities(grid, self.entity_features), self.role_counts)
        architecture = Architecture(
            embedding=self.embedding,
            filters=self.filters,
            window=self.window,
            pool=self.pool,
            dropout=self.dropout,
            device=self.device,
            positions=self.length // self.pool if self.output == "positional" else 0,
            vector_size=self.vector_size if self.entity_vectors else 0,
        )
        multiply = self.cells == "product"
        return lay_out(columns, self._words(grid), orders, architecture, multiply=multiply)

    def _words(self, grid: Grid) -> Sequence[Tokens]:
        if not self.entity_vectors:
            return [()] * len(grid.entities)
        # A ready grid has no text, and names each entity by its word.
        return grid.words or [(name,) for name in grid.entities]
