"""Turning an exception inside a plugin into an error that says whose it is, and on which text."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib.metadata import entry_points
from traceback import extract_tb

from coherence_eval.base.errors import CohEvalError, PluginError
from coherence_eval.data.documents import Document
from coherence_eval.interfaces.component import Component
from coherence_eval.interfaces.hooks import GROUP

Documents = Document | Sequence[Document]


@contextmanager
def blamed(component: Component, documents: Documents = ()) -> Iterator[None]:
    """Guard a call of a component: any exception becomes a `PluginError` that names it."""
    try:
        yield
    except (CohEvalError, BrokenPipeError):
        raise
    except (Exception, SystemExit) as error:
        steps = extract_tb(error.__traceback__)
        own_file = getattr(sys.modules.get(type(component).__module__), "__file__", None)
        step = next((each for each in reversed(steps) if each.filename == own_file), steps[-1])
        problem = f"{type(error).__name__}: {error} ({step.filename}, line {step.lineno})"
        raise failure(component, documents, problem) from error


def failure(component: Component, documents: Documents, problem: str) -> PluginError:
    who = f"{called(component)} of the package {_package(component)}"
    return PluginError(f"{who} failed{_on(documents)}: {problem}")


def called(component: Component) -> str:
    noun = "role scheme" if component.kind == "roles" else component.kind
    return f"the {noun} {component.name!r}"


def _package(component: Component) -> str:
    top = type(component).__module__.partition(".")[0]
    points = (each for each in entry_points(group=GROUP) if each.module.partition(".")[0] == top)
    return next((each.dist.name for each in points if each.dist), top)


def _on(documents: Documents) -> str:
    own = [documents] if isinstance(documents, Document) else documents
    if len(own) > 1:
        return f" on one of the documents from {own[0].id} to {own[-1].id}"
    return f" on the document {own[0].id}" if own else ""
