"""The `pdtb3` reader."""

import re
from collections.abc import Iterator
from pathlib import Path

from pydantic import Field

from coherence_eval import CorpusError, Document, InputPath, Log
from coherence_eval_plugins.components.readers.gum import genre_in_name
from coherence_eval_plugins.formats.files import MASKED, is_masked, visible_files
from coherence_eval_plugins.formats.pdtb3_format import parse_pdtb3
from coherence_eval_plugins.formats.raw_text import StandOffReader
from coherence_eval_plugins.formats.relations import tidy_relations
from coherence_eval_plugins.formats.text_files import read_text

_PART = re.compile(r"_(?:inter|intra)(?=(?:\.txt)?$)")
_TED_TALK = re.compile(r"(talk_\d+)_([a-z]{2})$")
_DEEPEST_LAYOUT = 3  # GUM keeps GDTB under rst/gdtb/pdtb.


class Pdtb3Reader(StandOffReader):
    """Files of the PDTB-3 annotator: the LDC's PDTB-3, GDTB and TED-MDB.

    Annotations lie under gold/ or ann/, and texts of the same names under raw/. They have no
    tags, so the spacy annotator adds those.
    """

    name = "pdtb3"
    provides = frozenset({"relations"})

    path: InputPath = Field(description="The folder with raw/ and gold/ or ann/, or one above it.")
    pdtb2_only: bool = Field(
        default=False,
        description="Keep only the relations taken over from PDTB-2, as Liu's baseline does.",
    )

    def read(self, log: Log) -> Iterator[Document]:
        any_document = any_relation = False
        for folder in self._annotation_folders():
            for document in self._read_folder(folder, folder.with_name("raw"), log):
                any_document = True
                any_relation |= bool(document.relations)
                yield document
        if self.pdtb2_only and any_document and not any_relation:
            raise CorpusError(
                f"no relation in {self.path} is marked as taken over from PDTB-2; "
                "`pdtb2_only` suits the LDC's PDTB-3 alone"
            )

    def _annotation_folders(self) -> list[Path]:
        found = sorted(
            folder
            for depth in range(_DEEPEST_LAYOUT + 1)
            for name in ("gold", "ann")
            for folder in self.path.glob("*/" * depth + name)
            if folder.is_dir()
        )
        if not found:
            raise CorpusError(
                f"{self.path} has no folder gold/ or ann/; give the folder that holds it as `path`"
            )
        return found

    def _read_folder(self, folder: Path, raw_folder: Path, log: Log) -> Iterator[Document]:
        parts_of: dict[Path, list[Path]] = {}
        for file in visible_files(folder):
            if file.suffix.lower() == ".xml":
                log.skip("file", "XML, not an annotation file", file.name)
            else:
                relative = file.relative_to(folder)
                parts_of.setdefault(_whole(relative), []).append(relative)
        for whole, parts in parts_of.items():
            if whole in parts:
                for part in (part for part in parts if part != whole):
                    log.skip("file", "superseded by the whole annotation file", part.name)
                parts = [whole]
            raw = self._find_raw(folder, raw_folder, whole, parts)
            name = whole.name.removesuffix(".txt")
            yield from self._read_document(name, raw, [folder / part for part in parts], log)
        for file in visible_files(raw_folder):
            if _whole(file.relative_to(raw_folder)) not in parts_of:
                log.skip("document", "a text with no annotation file", file.name)

    def _find_raw(self, folder: Path, raw_folder: Path, whole: Path, parts: list[Path]) -> Path:
        candidates = [raw_folder / name for name in dict.fromkeys([whole, *parts])]
        found = [file for file in candidates if file.is_file()]
        if not found:
            raise CorpusError(f"{folder / parts[0]} has no raw text: {candidates[0]} is missing")
        if len(found) > 1 and len({read_text(file, self.encoding) for file in found}) > 1:
            names = " and ".join(map(str, found))
            raise CorpusError(f"{names} differ, so their annotations cannot be merged")
        return found[0]

    def _read_document(
        self, name: str, raw: Path, annotations: list[Path], log: Log
    ) -> Iterator[Document]:
        talk = _TED_TALK.match(name)
        language = self.language or (talk[2] if talk else None)
        text = self.read_raw(raw, language)
        if is_masked(text.sentences):
            log.skip("document", MASKED, name)
            return
        rows = (
            row
            for file in annotations
            for row in parse_pdtb3(
                file, self.encoding, text.length, log, pdtb2_only=self.pdtb2_only
            )
        )
        yield Document(
            name,
            text.sentences,
            relations=tidy_relations(rows, text.alignment, log),
            # Translations of one talk must stay on one side of a split.
            source=talk[1] if talk else name,
            genre=genre_in_name(name) if name.startswith(("GUM_", "GENTLE_")) else None,
            language=language,
        )


def _whole(path: Path) -> Path:
    return path.with_name(_PART.sub("", path.name))
