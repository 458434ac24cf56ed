"""`registry.toml`: the corpora and models that can be had, and the published figures."""

import os
import tomllib
from importlib.resources import files
from pathlib import Path, PurePosixPath
from typing import Annotated, Any, Literal, Self

from platformdirs import user_data_path
from pydantic import AfterValidator, Field, StringConstraints, model_validator

from coherence_eval.base.errors import PluginError
from coherence_eval.base.records import Protocol, Record


def _stay_inside(name: str) -> str:
    path = PurePosixPath(name)
    if path.is_absolute() or ".." in path.parts or not path.parts or {"\\", ":"} & set(name):
        raise ValueError("must be a relative path that stays inside its folder")
    return name


RelativePath = Annotated[str, AfterValidator(_stay_inside)]
Sha256 = Annotated[str, StringConstraints(pattern="^[0-9a-f]{64}$")]


class Zip(Record):
    """The `member` to unpack. `password_in` is the file in which the makers give its password."""

    member: RelativePath
    password_in: RelativePath | None = None


class CorpusEntry(Record):
    """A corpus that ships in a `package`, downloads from a `url`, or is got by `steps`.

    A download brings `files`, each with its checksum, and those that have none, `unverified`.
    `folder` is what the reader reads, within the package or the download; it may be a file.
    """

    title: str
    licence: str
    citation: str
    reader: str | None = None
    options: dict[str, Any] = Field(default_factory=dict)
    package: str | None = None
    folder: str = ""
    url: str | None = None
    files: dict[RelativePath, Sha256] = Field(default_factory=dict)
    unverified: list[RelativePath] = Field(default_factory=list)
    unzip: dict[RelativePath, Zip] = Field(default_factory=dict)
    steps: list[str] = Field(default_factory=list)

    @model_validator(mode="after")
    def _unzip_what_is_fetched(self) -> Self:
        for name, how in self.unzip.items():
            if missing := {name, how.password_in} - {None, *self.files, *self.unverified}:
                raise ValueError(f"`unzip` names {missing.pop()}, which is not among the files")
        return self

    def home(self, name: str) -> Path:
        """Return the folder that a download fills."""
        return Path(os.environ.get("COH_EVAL_DATA") or user_data_path("coh-eval"), name)

    def location(self, name: str) -> Path:
        """Return where the corpus is, or would be once fetched."""
        if self.package:
            return Path(str(files(self.package)), self.folder)
        return self.home(name) / self.folder


class HubModel(Record):
    """A pretrained model of the Hugging Face hub. `files` holds shell patterns; None is all."""

    revision: str | None = None
    files: list[str] | None = None


class ModelEntry(Record):
    """A trained model that ships as a `file` of a `package`. It also answers to its `aliases`.

    Where the `extra` that it needs is missing, as one of its `imports` shows, an alias means the
    model `fallback` instead, as it does where a download fails. `formerly` is the model that an
    alias meant before, which serves the options that only it has. `hub` names the pretrained
    models that it reads.
    """

    title: str
    licence: str
    package: str
    file: RelativePath
    aliases: list[str] = Field(default_factory=list)
    extra: str | None = None
    imports: list[str] = Field(default_factory=list)
    fallback: str | None = None
    formerly: str | None = None
    hub: dict[str, HubModel] = Field(default_factory=dict)

    @property
    def location(self) -> Path:
        return Path(str(files(self.package)), self.file)


class Setup(Record):
    """What the papers ran on a corpus, so that a report can tell if a run did the same.

    `sources` is the least number of texts that counts as the whole corpus. `permutations` is what
    the tasks' option of that name must be, and `tested` is the `n` of each task's figures.
    """

    sources: int
    permutations: int | Literal["given"] | None = None
    tested: dict[str, int] = Field(default_factory=dict)


class Published(Record):
    """A figure from a paper, as a fraction. `model` and `options` give its model and task.

    `caveat` is a sentence on how the paper's model differs from ours. `setup` is by default
    the registry's for its corpus.
    """

    label: str
    source: str
    corpus: str
    task: str = "shuffle"
    metric: str = "accuracy"
    options: dict[str, Any] = Field(default_factory=dict)
    slice: dict[str, str] = Field(default_factory=dict)
    value: float
    protocol: Protocol | None = None
    model: dict[str, Any] | None = None
    caveat: str | None = None
    setup: Setup | None = None


class RegistryFile(Record):
    """`id_patterns` holds a shell pattern for the lower-cased ids of each published corpus."""

    schema_version: Literal[1] = 1
    id_patterns: dict[str, str] = Field(default_factory=dict)
    setups: dict[str, Setup] = Field(default_factory=dict)
    corpora: dict[RelativePath, CorpusEntry] = Field(default_factory=dict)
    models: dict[str, ModelEntry] = Field(default_factory=dict)
    published: list[Published] = Field(default_factory=list)

    @classmethod
    def load(cls, path: Path) -> Self:
        try:
            registry = cls.model_validate(tomllib.loads(path.read_text(encoding="utf-8-sig")))
        except (OSError, ValueError) as error:
            raise PluginError(f"cannot read the registry {path}: {error}") from error
        published = [
            each.model_copy(update={"setup": each.setup or registry.setups.get(each.corpus)})
            for each in registry.published
        ]
        return registry.model_copy(update={"published": published})
