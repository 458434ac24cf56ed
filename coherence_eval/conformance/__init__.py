"""The contract of each kind of component, as named checks that any test can run."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from coherence_eval.base.errors import ConformanceError
from coherence_eval.conformance import checks
from coherence_eval.conformance.material import sample_documents, with_needs
from coherence_eval.conformance.probes import Probe, probe_for
from coherence_eval.data.documents import Document
from coherence_eval.interfaces.component import Component

_CHECKS: dict[str, Callable[[Probe, Sequence[Document]], str | None]] = {
    "repeatable-output": checks.repeatable_output,
    "untouched-input": checks.untouched_input,
    "valid-spans": checks.valid_spans,
    "empty-documents": checks.empty_documents,
    "no-stored-order": checks.no_stored_order,
}


@dataclass(frozen=True)
class Check:
    """Calling it raises `ConformanceError` if the component fails. As text it is its name."""

    name: str
    _component: Component
    _documents: Sequence[Document] | None

    def __str__(self) -> str:
        return self.name

    def __call__(self) -> None:
        component = self._component
        about = f"the {component.kind} {component.name!r} fails the check {self.name}"
        component.check()
        probe = probe_for(component)
        documents = sample_documents(probe.catalog) if self._documents is None else self._documents
        try:
            problem = _CHECKS[self.name](probe, with_needs(component, documents, probe.catalog))
        except Exception as error:
            raise ConformanceError(f"{about}: {type(error).__name__}: {error}") from error
        if problem:
            raise ConformanceError(f"{about}: {problem}")


def conformance_checks(
    component: Component, documents: Sequence[Document] | None = None
) -> list[Check]:
    """Return the checks that apply to this kind of component, for `pytest.mark.parametrize`.

    They run on `documents`, or else on some of the `sample` corpus, with every built-in
    layer. Installed annotators add any other that the component needs.
    """
    probe = probe_for(component)
    return [Check(name, component, documents) for name in _CHECKS if not probe.is_exempt(name)]


def check_component(component: Component, documents: Sequence[Document] | None = None) -> None:
    """Run all of the component's checks. Raise one `ConformanceError` that has every failure."""
    failures = []
    for check in conformance_checks(component, documents):
        try:
            check()
        except ConformanceError as error:
            failures.append(error)
    if failures:
        raise ConformanceError("\n".join(map(str, failures))) from failures[0].__cause__
