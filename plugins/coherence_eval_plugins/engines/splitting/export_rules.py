"""Print spaCy's rules for English words as JSON. It runs in a process of its own."""

import json
import sys

if __name__ == "__main__":
    sys.modules["torch"] = None  # type: ignore[assignment]  # spaCy would load it, for seconds.
    from spacy import util
    from spacy.lang.en import EnglishDefaults as English
    from spacy.symbols import ORTH

    finders = [
        util.compile_prefix_regex(English.prefixes or ()),
        util.compile_suffix_regex(English.suffixes or ()),
        util.compile_infix_regex(English.infixes or ()),
        English.url_match.__self__,  # type: ignore[union-attr]
    ]
    exceptions = English.tokenizer_exceptions.items()
    special = {text: [len(word[ORTH]) for word in words] for text, words in exceptions}
    print(json.dumps({"patterns": [each.pattern for each in finders], "special": special}))
