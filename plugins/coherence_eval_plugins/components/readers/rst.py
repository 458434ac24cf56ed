"""The `rst` reader."""

from collections.abc import Callable, Iterator
from pathlib import Path

from pydantic import Field

from coherence_eval import PARAGRAPHS, CorpusError, Document, InputPath, Log
from coherence_eval_plugins.components.readers.gum import genre_in_name
from coherence_eval_plugins.formats.files import (
    MASKED,
    FileReader,
    is_masked,
    name_of,
    split_in_name,
    visible_files,
)
from coherence_eval_plugins.formats.text_files import BYTE_ORDER_MARK, read_text
from coherence_eval_plugins.formats.trees.dis_format import parse_dis
from coherence_eval_plugins.formats.trees.rs3_format import parse_rs3
from coherence_eval_plugins.formats.trees.rsd_format import parse_rsd
from coherence_eval_plugins.formats.trees.tree_text import TreeFile, as_text, check_against
from coherence_eval_plugins.support.layers import CLAUSES, RST

_FORMATS: dict[str, Callable[[str, Path], TreeFile]] = {
    ".rs3": parse_rs3,
    ".rs4": parse_rs3,
    ".rsd": parse_rsd,
    ".dis": parse_dis,
}


class RstReader(FileReader):
    """Rhetorical trees in .rs3, .rs4, .rsd and .dis files, such as the RST Discourse Treebank's.

    Each file is a document. A folder whose name ends in train, training, dev or test gives its
    documents that split.
    """

    name = "rst"
    provides = frozenset(each.name for each in (CLAUSES, RST, PARAGRAPHS))

    path: InputPath = Field(description="A file, or a folder with trees at any depth.")
    language: str | None = Field(default=None, description="The texts' language, such as 'de'.")
    tokenised: bool | None = Field(
        default=None,
        description="Whether spaces already part all words and punctuation. Default: yes, in a "
        "file where most commas and stops stand alone.",
    )
    check_text: bool = Field(
        default=True,
        description="Check each tree against the text beside it, such as wsj_0600.out and "
        "wsj_0600.out.edus for wsj_0600.out.dis.",
    )

    def read(self, log: Log) -> Iterator[Document]:
        for name, file in self._files().items():
            tree = _FORMATS[file.suffix.lower()](self._text(file), file)
            if not tree.units:
                log.skip("file", "it holds no unit of a tree", file.name)
                continue
            if tree.warning:
                log.warn(tree.warning)
            for beside in _texts_beside(file) if self.check_text else ():
                check_against(tree, beside, self._text(beside))
            sentences, layers = as_text(tree, self.tokenised, self.language, log)
            if is_masked(sentences):
                log.skip("document", MASKED, name)
                continue
            yield Document(
                name,
                sentences,
                open_layers=layers,
                genre=genre_in_name(name) if name.startswith("GUM_") else None,
                split=split_in_name(*reversed(file.relative_to(self.path).parent.parts)),
                language=self.language,
            )

    def _files(self) -> dict[str, Path]:
        found = [self.path] if self.path.is_file() else visible_files(self.path)
        files: dict[str, Path] = {}
        for file in (each for each in found if each.suffix.lower() in _FORMATS):
            name = name_of(file.stem.removesuffix(".out"))
            if files.setdefault(name, file) != file:
                raise CorpusError(
                    f"{files[name]} and {file} are both trees of {name}; "
                    "give as `path` a folder that holds only one of them"
                )
        if not files:
            raise CorpusError(f"{self.path} has no tree: no name ends in {', '.join(_FORMATS)}")
        return files

    def _text(self, file: Path) -> str:
        return read_text(file, self.encoding).removeprefix(BYTE_ORDER_MARK)


def _texts_beside(tree: Path) -> list[Path]:
    names = (tree.with_suffix(each) for each in (".edus", ".out", ""))
    return [each for each in dict.fromkeys(names) if each.is_file()]
