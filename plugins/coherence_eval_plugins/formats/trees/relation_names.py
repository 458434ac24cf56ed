"""The names of rhetorical relations, spelt so that the part before the hyphen is the class."""

import re
from functools import lru_cache

from coherence_eval_plugins.support.layers import MULTINUCLEAR

SAME_UNIT = "same-unit" + MULTINUCLEAR

_GUM = """
    adversative-antithesis adversative-concession adversative-contrast attribution-negative
    attribution-positive causal-cause causal-result context-background context-circumstance
    contingency-condition elaboration-additional elaboration-attribute evaluation-comment
    explanation-evidence explanation-justify explanation-motivation joint-disjunction joint-list
    joint-other joint-sequence mode-manner mode-means organization-heading organization-phatic
    organization-preparation purpose-attribute purpose-goal restatement-partial
    restatement-repetition same-unit topic-question topic-solutionhood
""".split()

# Carlson and Marcu's 18 classes, each as one word: `change` is their Topic-Change, `manner` their
# Manner-Means and `topic` their Topic-Comment. Mann and Thompson's names are sorted in among them.
_CLASSES = {
    "attribution": "attribution attribution-negative",
    "background": "background circumstance preparation",
    "cause": """cause result consequence cause-result volitional-cause volitional-result
        nonvolitional-cause nonvolitional-result non-volitional-cause non-volitional-result""",
    "change": "topic-shift topic-drift",
    "comparison": "comparison preference analogy proportion",
    "condition": "condition hypothetical contingency otherwise unless unconditional",
    "contrast": "contrast concession antithesis",
    "elaboration": """elaboration elaboration-additional elaboration-general-specific
        elaboration-part-whole elaboration-process-step elaboration-object-attribute
        elaboration-set-member example definition""",
    "enablement": "enablement purpose",
    "evaluation": "evaluation interpretation conclusion comment",
    "explanation": "explanation explanation-argumentative evidence reason justify motivation",
    "joint": "joint list disjunction conjunction",
    "manner": "manner means",
    "same": "same-unit",
    "summary": "summary restatement",
    "temporal": """temporal temporal-before temporal-after temporal-same-time sequence
        inverted-sequence""",
    "textual": "textual-organization",
    "topic": """topic-comment comment-topic problem-solution question-answer statement-response
        rhetorical-question solutionhood question""",
}
_SORTED = {
    fine: fine if fine.partition("-")[0] == own else f"{own}-{fine}"
    for own, names in _CLASSES.items()
    for fine in names.split()
} | {
    "manner-means": "manner-means",
    "textualorganization": "textual-organization",
    "topic-change": "change",
}
_KNOWN = {name: name for name in (*_GUM, *_SORTED.values())} | _SORTED

# The RST Discourse Treebank marks an embedded unit with -e, and with -n or -s the side that is
# named. rstWeb's list ends a multinuclear name in -mn.
_SUFFIXES = re.compile(r"(-(n|s|mn))?(-e)?$")


@lru_cache(maxsize=1024)
def known_name(written: str) -> str | None:
    """Return the layer's name for a relation as a file spells it, or None if it is unknown."""
    bare = written.removesuffix(MULTINUCLEAR)
    known = _KNOWN.get(_SUFFIXES.sub("", bare.lower(), count=1))
    return known and known + written[len(bare) :]
