"""`coh-eval new-plugin`."""

import keyword
import re
import shlex
import sys
from importlib.metadata import packages_distributions, version
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from coherence_eval.base.errors import PluginError, ResultsError
from coherence_eval.base.output import prepare_folder
from coherence_eval.catalog.catalog import LAYER, Catalog
from coherence_eval.cli.options import pass_catalog
from coherence_eval.cli.terminal import say
from coherence_eval.interfaces.grid_parts import RoleScheme
from coherence_eval.interfaces.hooks import INTERFACE
from coherence_eval.interfaces.kinds import KINDS
from coherence_eval.interfaces.sources import Annotator


@click.command()
@click.argument("folder", metavar="NAME", type=click.Path(path_type=Path))
@click.option(
    "--kind",
    type=click.Choice([*dict.fromkeys(base.kind for base in KINDS), LAYER]),
    default="extractor",
    show_default=True,
    help="The kind of component to start from. 'layer' gives a layer, its annotator and roles.",
)
@pass_catalog
def new_plugin(catalog: Catalog, folder: Path, kind: str) -> None:
    """Write the folder NAME: a package with a working component, its tests and a spec."""
    if folder.exists() or folder.is_symlink():
        raise PluginError(f"{folder} exists already, and is never overwritten; choose another name")
    _check_name(folder.name, kind, catalog)
    files = _render(folder.name, kind)
    prepare_folder(folder.parent)
    try:
        with TemporaryDirectory(dir=folder.parent, prefix=".writing-") as scratch:
            for name, content in files.items():
                Path(scratch, "draft", name).parent.mkdir(parents=True, exist_ok=True)
                Path(scratch, "draft", name).write_text(content, encoding="utf-8")
            Path(scratch, "draft").rename(folder)
    except OSError as error:
        raise ResultsError(f"cannot write {folder}: {error.strerror}") from error
    typed = shlex.quote(str(folder))
    say(f"Wrote {folder}. The {kind} is in {folder / next(iter(files))}. Next:\n")
    say(f"  pip install --editable {typed if folder.is_absolute() else './' + typed}")
    say(f"  pytest {typed}\n  coh-eval run {typed}/spec.toml")


def _render(name: str, kind: str) -> dict[str, str]:
    import jinja2

    module = _module(name)
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        undefined=jinja2.StrictUndefined,
        keep_trailing_newline=True,
        trim_blocks=True,
    )
    stem = module.title().replace("_", "")
    facts = {"name": name, "module": module, "kind": kind}
    facts |= {"stem": stem, "class_name": stem + kind.title()}
    facts |= {"interface": str(INTERFACE), "release": version("coh-eval")}
    sources = {
        f"src/{module}/__init__.py": f"{kind}.py",
        f"tests/test_{module}.py": "test.py",
        **{each: each for each in ("pyproject.toml", "README.md", "spec.toml")},
        **({"texts.txt": "texts.txt"} if kind == "reader" else {}),
    }
    return {
        path: templates.get_template(f"{own}.jinja").render(facts) for path, own in sources.items()
    }


def _module(name: str) -> str:
    return name.lower().replace("-", "_")


def _check_name(name: str, kind: str, catalog: Catalog) -> None:
    module = _module(name)
    if not re.fullmatch(r"[A-Za-z][A-Za-z0-9]*([-_][A-Za-z0-9]+)*", name) or keyword.iskeyword(
        module
    ):
        raise PluginError(f"{name!r} cannot name a package; use letters, digits and hyphens")
    if module in {
        *sys.stdlib_module_names,
        *packages_distributions(),
        "coh_eval",
        "coherence_eval",
    }:
        raise PluginError(f"a module is called {module} already; choose another name")
    kinds = (LAYER, Annotator.kind, RoleScheme.kind) if kind == LAYER else (kind,)
    for offer in (each for own in kinds for each in catalog.offers(own) if each.name == name):
        raise PluginError(
            f"{offer.package} offers the {offer.kind} {name!r} already; choose another name"
        )
