"""Taking the marks of footnotes and citations out of a paragraph."""

import re

from coherence_eval_plugins.formats.texts.traced import Traced

_RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹"
_SHIELD = "\ufdd0"  # Unicode keeps it for a program's own use.
_RAISE = str.maketrans("0123456789", _RAISED)
_NUMBERS = r"[1-9]\d{0,2}(?:\ ?[,;\u2013-]\ ?\d{1,3}){0,20}"
_BRACKETED = rf"""\[(?:\ ?{_NUMBERS}\ ?|\^[^]\s]{{1,40}}|(?:note|nb|n|cite:)\ ?\d{{1,3}}
    |[a-z ]{{1,20}}\ needed|[{_RAISED},]{{1,9}}|edit|wh(?:o|en|ich)\?)\]"""
_NOT_A_VALUE = "".join(
    rf"(?<!{word}\ )" for word in "= : array interval list range sequence vector".split()
)
_MARK = re.compile(
    rf"""\ ?(?:
        (?<!\b[A-Za-z]){_NOT_A_VALUE}{_BRACKETED}  # but not x[1] or x = [1, 2]
        | (?<=[.,;!?]){_BRACKETED} | (?<=\b[aI]){_BRACKETED}(?=\ [a-z])
        | (?:(?<=[.,;!?"”])|(?<=\d\]))\[[a-z]\](?![a-z])
        | 【\d[^】]{{0,60}}】
        # Raised digits, but not those of m² or 10⁶.
        | (?:(?<=[.,;:!?"”’\]])|(?<=[^\W\d]{{3}})|(?<=\b\d{{4}})|(?<=[^\W\d]{{2}}\)))
          [{_RAISED}]{{1,3}}(?:[,˒⁻][{_RAISED}]{{1,3}})*(?![\w{_RAISED}])
        | (?<=[.,!?"”])[†‡]{{1,3}}
    )""",  # noqa: RUF001
    re.VERBOSE,
)
# A mark that lost its height when the text was copied, as in "It fell.4 The town left."
_FLATTENED = re.compile(
    r"""(?<=[.!?"”])(?:
        (?:(?<=[a-z]{3}[.!?])|(?<=\b(?:it|is|me|us|up|on|in|so|go|do|be)[.!?])|(?<=\)\.)
          |(?<=[a-z][.!?]["”]))
        (?<!\b[Ff]ig\.)(?<!\b[Vv]ol\.)(?<!\b[Aa]rt\.)(?<!\b[Ss]ec\.)
        [1-9]\d?(?:[,\u2013-]\d\d?){0,9}(?=\ ["“(]?[A-Z]|$)
        | (?<=\ (?:1\d|20)\d\d\.)[1-9]\d?(?=\ ["“]?(?:[AI]\ |[A-Z][a-z])|$)
        | (?<=[a-z)]{2}\.)(?<![Nn]o\.|ig\.|pp\.|ol\.|ec\.|ch\.|rt\.)\ [1-9]\d?
          (?=\ (?:An?|As|At|But|Even|For|However,|In|It|The|These|They|This|Yet)\ [a-z])
    )""",
    re.VERBOSE,
)
_HINT = re.compile(rf"[\[【†‡{_RAISED}]")


def raised(text: str) -> str:
    """Write a number of a format that raises it in superscript digits."""
    return text.translate(_RAISE) if re.fullmatch(r"[\d,]+", text) else text


def shielded(code: Traced) -> Traced:
    """Keep the brackets of code within a sentence from being taken for marks."""
    return Traced(code.text.replace("[", _SHIELD), code.places)


def unshielded(text: Traced) -> Traced:
    return Traced(text.text.replace(_SHIELD, "["), text.places)


def without_footnote_marks(text: Traced) -> Traced:
    if _HINT.search(text.text):
        text = text.sub(_MARK, "").strip()
    text = unshielded(text)
    return text.sub(_FLATTENED, "") if re.search(r'[.!?"”] ?\d', text.text) else text
