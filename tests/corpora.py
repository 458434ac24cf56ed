"""A small sound corpus for each reader, and the options of the built-ins that need any."""

import json
import shutil

from tests.builders import SAMPLE, pdtb_row, write
from tests.plugins.readers import test_coreference, test_grids, test_pdtb2, test_rst

_TEXT = 'Rain fell. "But we walked", she said.\n\nIt was 3.5 km.'


def _gum():
    for file in SAMPLE.rglob("sample_news_bridge*"):
        write("corpus" / file.relative_to(SAMPLE), file.read_bytes())
    shutil.copy(SAMPLE / "splits.md", "corpus")
    return {"path": "corpus"}


def _conll2016():
    test_pdtb2.conll2016()
    return {"path": "task"}


def _files(files, path="corpus", **options):
    def make():
        for name, content in files.items():
            write(f"corpus/{name}", content)
        return {"path": path, **options}

    return make


_WSJ_TEXT = {"raw/09/wsj_0901": test_pdtb2.RAW}
READERS = {
    "barzilay-lapata": _files(
        {
            "test/a.perm-1": "a-1 Rain fell.\na-2 We left.\n",
            "test/a.perm-2": "a-2 We left.\na-1 Rain fell.\n",
        }
    ),
    "cohesentia": _files({"a.json": json.dumps({"1": {"Title": "Rain", "Text": _TEXT}})}),
    "conll2012": _files(
        {
            "a.conll": test_coreference.ONTONOTES,
            "b.conll": test_coreference.LITBANK.replace("tale", "other"),
        }
    ),
    "conll2016": _conll2016,
    "conllu": _files({"a.conllu": test_coreference.COREFUD}),
    "grids": _files(
        {
            "test/a.EGrid": test_grids.FERRY,
            "test/a.EGrid-1": "FERRY O - S\nHARBOUR - X X\n",
            "test/a.Feats": "FERRY 0 0 1 2\nHARBOUR 0 0 0 0\n",
        }
    ),
    "gum": _gum,
    "pdtb2": _files(_WSJ_TEXT | {"09/wsj_0901.pipe": test_pdtb2.pipe_row()}),
    "pdtb3": _files(_WSJ_TEXT | {"gold/09/wsj_0901": pdtb_row(arg1="9..18", arg2="24..31;40..47")}),
    "rst": _files({"a.rsd": test_rst.RSD, "b.rs3": test_rst.RS3, "c.dis": test_rst.TREEBANK}),
    "table": _files(
        {
            "a.jsonl": json.dumps({"id": 1, "text": _TEXT}),
            "b.csv": 'id,text\n2,"Rain, then. Sun."\n',
        },
        id_field="id",
    ),
    "text": _files({"a.txt": _TEXT}),
}
OPTIONS = READERS | {
    "bbn": _files({"WSJ.sent": test_coreference.SENT, "WSJ.pron": test_coreference.PRON}),
    "genre-transfer": lambda: {"folds": 2},
    "pairwise": lambda: {"epochs": 2},
}
