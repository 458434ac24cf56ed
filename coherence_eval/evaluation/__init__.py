"""The kit that tasks are made from: orders, folds, intervals and paired tests."""

from coherence_eval.data.matchup import Matchup
from coherence_eval.data.metrics import Metric
from coherence_eval.evaluation.bootstrap import Bootstrap, Estimate
from coherence_eval.evaluation.orders import count_shuffles, draw_orders
from coherence_eval.evaluation.paired import Difference, paired_test
from coherence_eval.evaluation.seeding import seeded_order
from coherence_eval.evaluation.splits import Split, cross_validation, has_own_splits, held_out
from coherence_eval.evaluation.tally import Tally, verdicts

__all__ = [
    "Bootstrap",
    "Difference",
    "Estimate",
    "Matchup",
    "Metric",
    "Split",
    "Tally",
    "count_shuffles",
    "cross_validation",
    "draw_orders",
    "has_own_splits",
    "held_out",
    "paired_test",
    "seeded_order",
    "verdicts",
]
