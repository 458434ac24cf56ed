"""The `cohesentia` reader."""

import json
from collections.abc import Iterator
from dataclasses import replace

from pydantic import Field

from coherence_eval import CorpusError, Document, InputPath, Log
from coherence_eval_plugins.formats.files import split_in_name, visible_files
from coherence_eval_plugins.formats.prose import ProseReader
from coherence_eval_plugins.formats.text_files import BYTE_ORDER_MARK, read_text


class CohesentiaReader(ProseReader):
    """CoheSentia's rated stories: one JSON object, with a story under each id."""

    name = "cohesentia"

    path: InputPath = Field(description="A JSON file, or a folder of them.")

    def read(self, log: Log) -> Iterator[Document]:
        several = self.path.is_dir()
        for file in visible_files(self.path) if several else [self.path]:
            if several and file.suffix.lower() != ".json":
                continue
            try:
                stories = json.loads(read_text(file, self.encoding).removeprefix(BYTE_ORDER_MARK))
            except (ValueError, RecursionError) as error:
                raise CorpusError(f"{file} is not JSON: {error}") from None
            if not isinstance(stories, dict):
                raise CorpusError(f"{file} should hold one object, with a story under each id")
            for key, story in stories.items():
                if not isinstance(story, dict) or not isinstance(story.get("Text"), str):
                    raise CorpusError(f"{file}: the story {key[:40]!r} has no `Text`")
                name, text = f"{file.stem}:{key}" if several else key, story.pop("Text").strip()
                first, _, rest = text.partition("\n")
                if rest and first.strip() == str(story.get("Title")).strip():
                    log.skip("title", "it is repeated above the story", name)
                    text = rest
                document = self.document(name, text, log)
                yield replace(document, fields=story, split=split_in_name(file.stem))
