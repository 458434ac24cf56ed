"""The `cohesentia` reader."""

import json
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from pydantic import Field

from coherence_eval import CorpusError, Document, InputPath, Log
from coherence_eval_plugins.formats.files import split_in_name, visible_files
from coherence_eval_plugins.formats.prose import ProseReader
from coherence_eval_plugins.formats.text_files import BYTE_ORDER_MARK, read_text


class CohesentiaReader(ProseReader):
    """CoheSentia's rated stories: one JSON object, with a story under each id.

    TrainData.json and TestData.json give their stories those splits.
    """

    name = "cohesentia"

    path: InputPath = Field(description="A JSON file, a folder of them, or the makers' repository.")
    own_sentences: bool = Field(
        default=True,
        description="Where a story has IncrementalData.sentences, which its raters saw, use those.",
    )

    def read(self, log: Log) -> Iterator[Document]:
        several = self.path.is_dir()
        for file in self._files(log) if several else [self.path]:
            split = split_in_name(file.stem.lower().removesuffix("data").rstrip("-_ "))
            for key, story in self._stories(file).items():
                if not isinstance(story, dict) or not isinstance(story.get("Text"), str):
                    raise CorpusError(f"{file}: the story {key[:40]!r} has no `Text`")
                document = self._story(f"{file.stem}:{key}" if several else key, story, log)
                fields = {name: value for name, value in story.items() if name != "Text"}
                yield replace(document, fields=fields, split=split)

    def _files(self, log: Log) -> Iterator[Path]:
        # The top of the repository holds JSON files of settings.
        folder = self.path / "data" if (self.path / "data").is_dir() else self.path
        for file in visible_files(folder, "*.json"):
            if file.stem.lower() == "readme":
                log.skip("file", "it describes the data", file.name)
            else:
                yield file

    def _stories(self, file: Path) -> dict[str, Any]:
        try:
            stories = json.loads(read_text(file, self.encoding).removeprefix(BYTE_ORDER_MARK))
        except (ValueError, RecursionError) as error:
            raise CorpusError(f"{file} is not JSON: {error}") from None
        if not isinstance(stories, dict):
            raise CorpusError(f"{file} should hold one object, with a story under each id")
        return stories

    def _story(self, name: str, story: dict[str, Any], log: Log) -> Document:
        given = _given_sentences(name, story) if self.own_sentences else []
        first, *rest = given or [story["Text"]]
        line, _, after = first.strip().partition("\n")
        if (after or rest) and line.strip() == str(story.get("Title")).strip():
            log.skip("title", "it is repeated above the story", name)
            first = after
        if not given:
            return self.document(name, first.strip(), log)
        lines = "\n".join(" ".join(each.split()) for each in [first, *rest])
        return self.model_copy(update={"sentences": "lines"}).document(name, lines.strip(), log)


def _given_sentences(name: str, story: dict[str, Any]) -> list[str]:
    incremental = story.get("IncrementalData")
    given = (incremental.get("sentences") if isinstance(incremental, dict) else None) or []
    if not isinstance(given, list) or not all(isinstance(each, str) for each in given):
        raise CorpusError(
            f"the story {name}: IncrementalData.sentences should be a list of strings; "
            "set own_sentences = false to split its `Text` instead"
        )
    return [each for each in given if each.strip()]
