"""The run spec: read, checked as a whole, and resolved into components."""

from coherence_eval.spec.load import SpecSource, load_spec
from coherence_eval.spec.spec import Spec

__all__ = ["Spec", "SpecSource", "load_spec"]
