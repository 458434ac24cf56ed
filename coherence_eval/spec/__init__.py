"""The run spec: read, checked as a whole, and resolved into components."""

from coherence_eval.spec.load import Spec, SpecSource, load_spec

__all__ = ["Spec", "SpecSource", "load_spec"]
