"""Readers: files to documents."""

from coherence_eval_plugins.components.readers.barzilay_lapata import BarzilayLapataReader
from coherence_eval_plugins.components.readers.cohesentia import CohesentiaReader
from coherence_eval_plugins.components.readers.conll2012 import Conll2012Reader
from coherence_eval_plugins.components.readers.conll2016 import Conll2016Reader
from coherence_eval_plugins.components.readers.conllu import ConlluReader
from coherence_eval_plugins.components.readers.grids import GridsReader
from coherence_eval_plugins.components.readers.gum import GumReader
from coherence_eval_plugins.components.readers.pdtb2 import Pdtb2Reader
from coherence_eval_plugins.components.readers.pdtb3 import Pdtb3Reader
from coherence_eval_plugins.components.readers.rst import RstReader
from coherence_eval_plugins.components.readers.table import TableReader
from coherence_eval_plugins.components.readers.text import TextReader

COMPONENTS: list[type] = [
    BarzilayLapataReader,
    CohesentiaReader,
    Conll2012Reader,
    Conll2016Reader,
    ConlluReader,
    GridsReader,
    GumReader,
    Pdtb2Reader,
    Pdtb3Reader,
    RstReader,
    TableReader,
    TextReader,
]
