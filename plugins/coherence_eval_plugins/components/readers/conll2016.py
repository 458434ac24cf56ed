"""The `conll2016` reader."""

import json
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from sys import intern
from typing import Any

from pydantic import BaseModel, ConfigDict, Field, NonNegativeInt, ValidationError

from coherence_eval import CorpusError, Document, InputPath, Log, Sentence
from coherence_eval_plugins.formats.alignment import Alignment, Offsets
from coherence_eval_plugins.formats.files import FileReader, split_in_name, visible_files
from coherence_eval_plugins.formats.relations import RawRelation, parse_type, tidy_relations
from coherence_eval_plugins.formats.text_files import BYTE_ORDER_MARK, fault, read_lines, read_text
from coherence_eval_plugins.formats.treebank import unescape, universal_chinese_tags, universal_tags

# The names of 2016, and those of 2015.
_RELATIONS_FOR = {"parses.json": "relations.json", "pdtb-parses.json": "pdtb-data.json"}
_POSITION = re.compile(r".*-(\d+)'*", re.DOTALL)
_HAN = re.compile("[\u3400-\u9fff]")
# The Chinese senses are a flat list. Expansion, Temporal and EntRel are spelled as in the PDTB.
_CHINESE_SENSES = {
    "Alternative": "Expansion.Alternative",
    "Causation": "Contingency.Cause",
    "Conditional": "Contingency.Condition",
    "Conjunction": "Expansion.Conjunction",
    "Contrast": "Comparison.Contrast",
    "Progression": "Expansion.Conjunction",
    "Purpose": "Contingency.Purpose",
}


class _Json(BaseModel):
    model_config = ConfigDict(defer_build=True)


class _Word(_Json):
    CharacterOffsetBegin: NonNegativeInt
    CharacterOffsetEnd: NonNegativeInt
    PartOfSpeech: str = ""


class _Sentence(_Json):
    words: list[tuple[str, _Word]] = Field(min_length=1)
    dependencies: list[tuple[str, str, str]] = []


class _Parses(_Json):
    sentences: list[_Sentence]


class _Argument(_Json):
    CharacterSpanList: list[tuple[NonNegativeInt, NonNegativeInt]] = []
    TokenList: list[NonNegativeInt | tuple[int, int, NonNegativeInt, int, int]] = []


class _Relation(_Json):
    DocID: str
    Type: str
    Sense: list[str]
    Arg1: _Argument
    Arg2: _Argument
    Connective: _Argument | None = None


class Conll2016Reader(FileReader):
    """The CoNLL-2015 and 2016 shared tasks on shallow discourse parsing, and parsers' output.

    A folder whose name ends in train, dev or test gives its documents that split. The Chinese
    data's tags become universal ones, and its ten senses the nearest ones of the PDTB.
    """

    name = "conll2016"
    provides = frozenset({"tags", "dependencies", "relations"})

    path: InputPath = Field(
        description="The folder with relations.json and parses.json, or one above several."
    )
    language: str | None = Field(
        default=None,
        description="The texts' language. Default: 'zh' for texts in Chinese characters.",
    )

    def read(self, log: Log) -> Iterator[Document]:
        found = visible_files(self.path, "*parses.json")
        files = [file for file in found if file.name in _RELATIONS_FOR]
        if not files:
            raise CorpusError(f"{self.path} has no parses.json; give the folder that holds it")
        for file in files:
            yield from self._read_folder(file, file.with_name(_RELATIONS_FOR[file.name]), log)

    def _read_folder(self, parses_file: Path, file: Path, log: Log) -> Iterator[Document]:
        parses = self._parses(parses_file)
        rows_of: dict[str, list[tuple[int, _Relation]]] = {name: [] for name in parses}
        for number, relation in self._relations(file):
            if relation.DocID not in parses:
                raise fault(file, number, f"{parses_file.name} has no document {relation.DocID!r}")
            rows_of[relation.DocID].append((number, relation))
        raw_files = {each.name: each for each in visible_files(file.with_name("raw"))}
        for name in sorted(parses):
            try:
                parsed = _Parses.model_validate(parses.pop(name)).sentences
                chinese = _is_chinese(parsed)
                sentences = tuple(_sentence(each, chinese) for each in parsed)
            except ValueError as error:
                raise CorpusError(f"{parses_file}, document {name}: {_cause(error)}") from None
            words = [word for sentence in parsed for _, word in sentence.words]
            offsets = [(word.CharacterOffsetBegin, word.CharacterOffsetEnd) for word in words]
            length = max((end for _, end in offsets), default=0)
            if name in raw_files:
                length = len(read_text(raw_files[name], self.encoding))
            alignment = Alignment(sentences, [a for a, _ in offsets], [b for _, b in offsets])
            rows = [_raw(row, offsets, length, file, number) for number, row in rows_of[name]]
            yield Document(
                name,
                sentences,
                relations=tidy_relations(rows, alignment, log),
                split=split_in_name(file.parent.name),
                language=self.language or ("zh" if chinese else None),
            )

    def _parses(self, file: Path) -> dict[str, Any]:
        try:
            parses = json.loads(read_text(file, self.encoding).removeprefix(BYTE_ORDER_MARK))
        except json.JSONDecodeError as error:
            raise fault(file, error.lineno, f"not valid JSON: {error.msg}") from None
        if not isinstance(parses, dict):
            raise fault(file, 1, "expected one object, with a key for each document")
        return parses

    def _relations(self, file: Path) -> Iterator[tuple[int, _Relation]]:
        for number, line in enumerate(read_lines(file, self.encoding), 1):
            try:
                if line.strip():
                    yield number, _Relation.model_validate_json(line)
            except ValidationError as error:
                raise fault(file, number, _cause(error)) from None


def _cause(error: ValueError) -> str:
    if not isinstance(error, ValidationError):
        return str(error)
    first = error.errors()[0]
    return f"{'.'.join(map(str, first['loc']))}: {first['msg']}".removeprefix(": ")


def _is_chinese(parsed: Sequence[_Sentence]) -> bool:
    words = [form for sentence in parsed for form, _ in sentence.words]
    return 3 * sum(bool(_HAN.search(form)) for form in words) > len(words)


def _sentence(parsed: _Sentence, chinese: bool) -> Sentence:
    words = tuple(intern(unescape(form)) for form, _ in parsed.words)
    facts = [word for _, word in parsed.words]
    # Collapsed dependencies leave out punctuation and prepositions, and a failed parse all words.
    heads, labels = [-1] * len(words), ["dep"] * len(words)
    for label, head, dependent in reversed(parsed.dependencies):
        place = _position(dependent, 1, len(words))
        heads[place], labels[place] = _position(head, 0, len(words)), intern(label)
    starts = [word.CharacterOffsetBegin for word in facts[1:]]
    spaces = [word.CharacterOffsetEnd < start for word, start in zip(facts, starts, strict=False)]
    tags = [word.PartOfSpeech for word in facts]
    return Sentence(
        words,
        spaces=(*spaces, True),
        tags=universal_chinese_tags(tags) if chinese else universal_tags(words, tags, labels),
        heads=tuple(heads),
        labels=tuple(labels),
    )


def _position(token: str, lowest: int, highest: int) -> int:
    match = _POSITION.fullmatch(token)
    if not match or not lowest <= int(match[1]) <= highest:
        raise ValueError(f"the dependency on {token!r} names no word of its sentence")
    return int(match[1]) - 1


def _raw(
    row: _Relation, words: Sequence[tuple[int, int]], length: int, file: Path, number: int
) -> RawRelation:
    try:
        return RawRelation(
            place=f"{file.name}:{number}",
            type=parse_type(row.Type),
            senses=[_CHINESE_SENSES.get(sense, sense) for sense in row.Sense],
            arg1=_offsets(row.Arg1, words, length),
            arg2=_offsets(row.Arg2, words, length),
            connective=_offsets(row.Connective, words, length) if row.Connective else (),
        )
    except ValueError as error:
        raise fault(file, number, str(error)) from None


def _offsets(argument: _Argument, words: Sequence[tuple[int, int]], length: int) -> Offsets:
    for start, end in argument.CharacterSpanList:
        if not start <= end <= length:
            raise ValueError(f"the span {start}..{end} lies outside the text's {length} characters")
    if argument.CharacterSpanList:
        return tuple(argument.CharacterSpanList)
    # A parser's output has only the words' numbers. Neighbours join into one piece.
    numbers = sorted({each if isinstance(each, int) else each[2] for each in argument.TokenList})
    if numbers and numbers[-1] >= len(words):
        raise ValueError(f"token {numbers[-1]} lies outside the text's {len(words)} tokens")
    firsts = [n for i, n in enumerate(numbers) if i == 0 or numbers[i - 1] != n - 1]
    lasts = [n for i, n in enumerate(numbers, 1) if i == len(numbers) or numbers[i] != n + 1]
    return tuple((words[a][0], words[b][1]) for a, b in zip(firsts, lasts, strict=True))
