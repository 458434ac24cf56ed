"""The sense hierarchies of PDTB-2 and PDTB-3, and the spellings that corpora use for them."""

from functools import cache

CLASSES = {"Temporal": "Temp", "Contingency": "Cont", "Comparison": "Comp", "Expansion": "Exp"}
OWN_TYPES = ("EntRel", "NoRel", "Hypophora")


def _either_argument(role: str) -> list[str]:
    return [f"Arg1-as-{role}", f"Arg2-as-{role}"]


_PDTB3 = {
    "Temporal.Synchronous": [],
    "Temporal.Asynchronous": ["Precedence", "Succession"],
    "Contingency.Cause": ["Reason", "Result", "NegResult"],
    "Contingency.Cause+Belief": ["Reason+Belief", "Result+Belief"],
    "Contingency.Cause+SpeechAct": ["Reason+SpeechAct", "Result+SpeechAct"],
    "Contingency.Condition": _either_argument("cond"),
    "Contingency.Condition+SpeechAct": [],
    "Contingency.Negative-cause": ["NegResult"],
    "Contingency.Negative-condition": _either_argument("negcond"),
    "Contingency.Negative-condition+SpeechAct": [],
    "Contingency.Purpose": _either_argument("goal"),
    "Comparison.Concession": _either_argument("denier"),
    "Comparison.Concession+SpeechAct": ["Arg2-as-denier+SpeechAct"],
    "Comparison.Contrast": [],
    "Comparison.Similarity": [],
    "Expansion.Conjunction": [],
    "Expansion.Disjunction": [],
    "Expansion.Equivalence": [],
    "Expansion.Exception": _either_argument("excpt"),
    "Expansion.Instantiation": _either_argument("instance"),
    "Expansion.Level-of-detail": _either_argument("detail"),
    "Expansion.Manner": _either_argument("manner"),
    "Expansion.Substitution": _either_argument("subst"),
}
_PDTB2 = {
    "Temporal.Synchrony": [],
    "Contingency.Pragmatic cause": ["Justification"],
    "Contingency.Condition": [
        "Hypothetical",
        "General",
        "Factual present",
        "Factual past",
        "Unreal present",
        "Unreal past",
    ],
    "Contingency.Pragmatic condition": ["Relevance", "Implicit assertion"],
    "Comparison.Contrast": ["Juxtaposition", "Opposition"],
    "Comparison.Pragmatic contrast": [],
    "Comparison.Concession": ["Expectation", "Contra-expectation"],
    "Comparison.Pragmatic concession": [],
    "Expansion.List": [],
    "Expansion.Restatement": ["Specification", "Generalization", "Equivalence"],
    "Expansion.Alternative": ["Conjunctive", "Disjunctive", "Chosen alternative"],
}

SENSES = frozenset(
    [*CLASSES, *OWN_TYPES, *_PDTB3, *_PDTB2]
    + [f"{sense}.{kind}" for table in (_PDTB3, _PDTB2) for sense in table for kind in table[sense]]
)
_BY_LOWER_CASE = {sense.lower(): sense for sense in SENSES}
_GDTB_SPELLINGS = {"cmparison": "comparison", "-as-except": "-as-excpt"}


@cache
def known_part(label: str) -> tuple[str | None, bool]:
    """Return the longest known start of a sense, spelled properly, and whether that is all."""
    spelled = label.strip().lower()
    for variant, standard in _GDTB_SPELLINGS.items():
        spelled = spelled.replace(variant, standard)
    levels = spelled.split(".")
    for depth in range(len(levels), 0, -1):
        if sense := _BY_LOWER_CASE.get(".".join(levels[:depth])):
            return sense, depth == len(levels)
    return None, False
