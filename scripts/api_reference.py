"""Print docs/reference.md, from the public names' own docstrings. `make reference` runs it."""

import dataclasses
import inspect
import re
from collections.abc import Iterator
from typing import Any

import coherence_eval

# Each public name goes to the first section that has the start of its module's name.
SECTIONS = {
    "Running, training and scoring": ("api", "scoring", "data.text_score", "data.assessment"),
    "Documents": ("data.documents", "data.annotations", "data.written", "data.characters"),
    "Layers": ("data.layers",),
    "Grids and features": ("data.grid", "data.features", "data.training"),
    "Components": ("interfaces", "conformance", "base.current", "base.log"),
    "The evaluation kit": ("evaluation", "data.metrics"),
    "Results": ("data.results", "data.exhibits"),
    "Errors": ("base.errors",),
    "Helpers for plugins": ("",),
}


def is_ours(value: Any) -> bool:
    is_defined = inspect.isclass(value) or inspect.isfunction(value)
    return is_defined and value.__module__.startswith("coherence_eval.")


def own_docstring(value: Any) -> str:
    """A dataclass or a named tuple without one gets its signature for a docstring."""
    text = inspect.cleandoc(value.__doc__ or "")
    is_made_up = text.startswith(f"{getattr(value, '__name__', '')}(")
    return "" if is_made_up else re.sub(r"(?<!\n)\n(?![\n ])", " ", text)


def short(annotation: Any) -> str:
    text = annotation if isinstance(annotation, str) else inspect.formatannotation(annotation)
    text = re.sub(r"numpy\.ndarray\[.*?numpy\.(int|float)64\]\]", r"\1Array", text)
    text = re.sub(r"ForwardRef\('(.*?)'\)", r"\1", text.replace("floatArray", "FloatArray"))
    text = re.sub(r"(?:\w+\.)+(?=\w)|~", "", text.replace("intArray", "IntArray"))
    return re.sub(r"Annotated\[(\w+), .*?\)\]", r"\1", text)


def signature(name: str, function: Any) -> str:
    own = inspect.signature(function)
    parameters = [
        each.replace(annotation=each.empty)
        for each in own.parameters.values()
        if each.name not in ("self", "cls")
    ]
    returns = "" if own.return_annotation is None else f" -> {short(own.return_annotation)}"
    return f"`{name}{inspect.Signature(parameters)}{returns}`"


def fields(kind: type) -> Iterator[str]:
    if hasattr(kind, "model_fields"):
        types = {name: each.annotation for name, each in kind.model_fields.items()}
    elif dataclasses.is_dataclass(kind):
        types = {each.name: each.type for each in dataclasses.fields(kind)}
    else:
        types = kind.__annotations__ if issubclass(kind, tuple) else {}
    return (f"- `{name}: {short(own)}`" for name, own in types.items() if name[0] != "_")


def members(kind: type) -> Iterator[str]:
    for name, member in list(vars(kind).items()):
        function = getattr(member, "__func__", member)
        if name.startswith(("_", "model_")):
            continue
        if isinstance(member, property):
            yield f"- `{name}` {own_docstring(member)}".rstrip()
        elif inspect.isfunction(function):
            text = own_docstring(function).replace("\n\n", " ")
            yield f"- {signature(name, function)} {text}".rstrip()


def entry(name: str, value: Any) -> Iterator[str]:
    yield f"### {name}\n"
    if inspect.isfunction(value):
        yield signature(name, value) + "\n"
    if text := own_docstring(value):
        yield text + "\n"
    if inspect.isclass(value) and (listed := [*fields(value), *members(value)]):
        yield "\n".join(listed) + "\n"


def lines() -> Iterator[str]:
    yield "# Python reference\n"
    yield (
        "Each of these names is imported from `coherence_eval`, and will keep working in later "
        "releases. `make reference` writes this page from the code.\n"
    )
    public = {name: getattr(coherence_eval, name) for name in coherence_eval.__all__}
    left = {name: value for name, value in public.items() if is_ours(value)}
    for title, modules in SECTIONS.items():
        yield f"## {title}\n"
        starts = tuple(f"coherence_eval.{each}" for each in modules)
        for name in sorted(name for name in left if left[name].__module__.startswith(starts)):
            yield from entry(name, left.pop(name))
    yield "## Types and constants\n"
    yield ", ".join(f"`{name}`" for name, value in public.items() if not is_ours(value)) + "."


if __name__ == "__main__":
    print("\n".join(lines()))
