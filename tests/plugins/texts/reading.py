from coherence_eval import Log, blocks
from coherence_eval_plugins.components.readers.text import TextReader
from tests.builders import write


def reading_of(text, **options):
    return TextReader(path="-", **options).reading("text", text, Log(quiet=True))


def file_reading(name, content, log=None):
    (reading,) = TextReader(path=write(name, content)).readings(log or Log(quiet=True))
    return reading


def texts_of(document):
    return [sentence.text for sentence in document.sentences]


def sentences_of(text, **options):
    return texts_of(reading_of(text, **options).or_raise().document)


def outline(document):
    return [(each.kind, each.level, len(each.sentences)) for each in blocks(document)]
