"""Turning an exception inside a plugin into an error that says whose it is, and on which text."""

from collections.abc import Iterator
from contextlib import contextmanager
from traceback import walk_tb
from types import FrameType

from coherence_eval.base.errors import CohEvalError, PluginError
from coherence_eval.catalog.catalog import Catalog
from coherence_eval.data.documents import Document
from coherence_eval.interfaces.component import Component
from coherence_eval.interfaces.model import Model

_OUR_PACKAGE = "coh-eval"


@contextmanager
def blaming() -> Iterator[None]:
    """The traceback shows who was at work, so no call into a plugin needs a guard of its own."""
    try:
        yield
    except (CohEvalError, BrokenPipeError):
        raise
    except (Exception, SystemExit) as error:
        steps = list(walk_tb(error.__traceback__))[::-1]
        frames = [frame for frame, _ in steps]
        selves = [frame.f_locals.get("self") for frame in frames]
        at_work = [each for each in selves if isinstance(each, Component)]
        # What a plugin returns may fail only later, in the next part of its model.
        beside = [each for own in selves if isinstance(own, Model) for each in own.components]
        packages = {id(each): _package(each) for each in at_work + beside}
        outside = [each for each in at_work + beside if packages[id(each)] != _OUR_PACKAGE]
        if not (outside or at_work):
            raise
        culprit = (outside or at_work)[0]
        is_sure = any(each is culprit for each in at_work)
        frame, line = steps[selves.index(culprit) if is_sure else 0]
        noun = "role scheme" if culprit.kind == "roles" else culprit.kind
        raise PluginError(
            f"{'the' if is_sure else 'a model with the'} {noun} {culprit.name!r} of the package "
            f"{packages[id(culprit)]} failed{_on_what(frames)}: {type(error).__name__}: {error} "
            f"({frame.f_code.co_filename}, line {line})"
        ) from error


def _package(component: Component) -> str:
    offers = Catalog.installed().offers(component.kind)
    module = type(component).__module__
    return next((each.package for each in offers if each.name == component.name), module)


def _on_what(frames: list[FrameType]) -> str:
    """Name the document of the innermost call that has one, or else its batch."""
    for frame in frames:
        values = [frame.f_locals.get("document"), *frame.f_locals.values()]
        if own := next((each for each in values if isinstance(each, Document)), None):
            return f" on the document {own.id}"
        batch = frame.f_locals.get("documents")
        if isinstance(batch, list | tuple) and batch and isinstance(batch[0], Document):
            if len(batch) == 1:
                return f" on the document {batch[0].id}"
            return f" on one of the documents from {batch[0].id} to {batch[-1].id}"
    return ""
