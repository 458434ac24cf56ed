"""Print spaCy's rules for English words as JSON. It runs in a process of its own."""

import json
import sys

if __name__ == "__main__":
    sys.modules["torch"] = None  # type: ignore[assignment]  # spaCy would load it, for seconds.
    from spacy.lang.en import English
    from spacy.symbols import ORTH

    tokenizer = English().tokenizer
    finders = ("prefix_search", "suffix_search", "infix_finditer", "url_match")
    special = {
        text: [len(word[ORTH]) for word in words]
        for text, words in tokenizer.rules.items()  # type: ignore[attr-defined]
    }
    patterns = [getattr(tokenizer, name).__self__.pattern for name in finders]
    print(json.dumps({"patterns": patterns, "special": special}))
