"""The rankers that train a network: `pairwise` and `tree-pairwise`."""

from typing import Annotated, Any

from pydantic import Field

from coherence_eval import Arrays, Ranker, Ranking, Training
from coherence_eval_plugins.engines.convolution.columns import Columns
from coherence_eval_plugins.engines.convolution.schedule import Schedule
from coherence_eval_plugins.engines.tree_network.graphs import Graphs

_Epochs = Annotated[int, Field(ge=1, description="The most passes over the training pairs.")]
_Patience = Annotated[
    int, Field(ge=1, description="Stop after this many epochs without a better dev accuracy.")
]


class _NetworkRanker(Ranker):
    epochs: _Epochs = 25
    patience: _Patience = 10
    batch: int = Field(default=32, ge=1, description="The pairs in one step.")
    learning_rate: float = Field(
        default=0.001, gt=0, le=1e30, description="The step size of RMSprop."
    )
    dev_share: float = Field(
        default=0.1,
        ge=0,
        lt=1,
        description="Where the split has no dev side, the share of the training sources that is "
        "held out for early stopping.",
    )

    def save(self, ranking: Any) -> Arrays:
        arrays: Arrays = ranking.arrays()
        return arrays


class Pairwise(_NetworkRanker):
    """Trains the `cnn` featurizer's network: hinge loss on pairs, RMSprop and early stopping.

    It keeps the epoch with the best dev accuracy. A stopped training resumes from its last epoch.
    """

    name = "pairwise"
    takes = Columns

    def fit(self, training: Training[Columns]) -> Ranking[Columns]:
        from coherence_eval_plugins.engines.convolution.trainer import train

        return train(training, Schedule(**self.model_dump()))

    def load(self, arrays: Arrays) -> Ranking[Columns]:
        from coherence_eval_plugins.engines.convolution.ranking import NetworkRanking

        return NetworkRanking.from_arrays(arrays)


class TreePairwise(_NetworkRanker):
    """Trains the network of the scorer `tree-network`, in the way that `pairwise` trains a CNN."""

    name = "tree-pairwise"
    takes = Graphs
    suits_grids = False

    epochs: _Epochs = 20
    patience: _Patience = 5

    def fit(self, training: Training[Graphs]) -> Ranking[Graphs]:
        from coherence_eval_plugins.engines.tree_network.trainer import train

        return train(training, Schedule(**self.model_dump()))

    def load(self, arrays: Arrays) -> Ranking[Graphs]:
        from coherence_eval_plugins.engines.tree_network.ranking import TreeRanking

        return TreeRanking.from_arrays(arrays)
