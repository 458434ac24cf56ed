"""A plugin of coh-eval: the extractor `lexical-chains`."""

from pathlib import Path

from pydantic import Field

from coherence_eval import Document, Entity, Extractor, InputPath, Mention, PluginError, hookimpl
from lexical_chains.wordnet import FILES, load_nouns


class LexicalChains(Extractor):
    """Nouns that WordNet relates are one entity: "car" and "automobile", or "oak" and "tree".

    The usual greedy chaining reads from the top, and so would give the stored order away. Here the
    most frequent noun gathers its relatives first, which is the same in every order.
    """

    name = "lexical-chains"
    needs = frozenset({"tags"})
    made_for = "en"

    wordnet: InputPath = Field(
        default=Path("/usr/share/wordnet"), description="The folder of WordNet 3's database."
    )
    senses: int = Field(default=1, ge=1, description="A noun's commonest senses that count.")
    steps: int = Field(
        default=1,
        ge=0,
        le=3,
        description="The steps up to a class or a whole. 0 is synonyms alone.",
    )

    def check(self) -> None:
        for name in FILES:
            if not (self.wordnet / name).is_file():
                raise PluginError(
                    f"{self.wordnet} has no {name}; install WordNet, as with `apt install "
                    "wordnet-base`, or give its folder as the option `wordnet`"
                )

    def extract(self, document: Document) -> list[Entity]:
        nouns = load_nouns(self.wordnet)
        mentions: dict[str, list[Mention]] = {}
        common: set[str] = set()
        for row, sentence in enumerate(document.sentences):
            for place, tag in enumerate(sentence.tags or ()):
                if tag in ("NOUN", "PROPN"):
                    lemma = nouns.lemma(sentence.words[place])
                    mentions.setdefault(lemma, []).append(Mention(row, place, place + 1, place))
                    common.update([lemma] if tag == "NOUN" else [])
        # A name is no kind of anything: Mr Baker has nothing to do with bread.
        own = {each: set(nouns.senses(each)[: self.senses]) for each in common}
        reach = {each: self._with_all_above(senses) for each, senses in own.items()}

        def related(a: str, b: str) -> bool:
            return a in own and b in own and bool(own[a] & reach[b] or own[b] & reach[a])

        chains: dict[str, list[Mention]] = {}
        for lemma in sorted(mentions, key=lambda each: (-len(mentions[each]), each)):
            first = next((each for each in chains if related(each, lemma)), lemma)
            chains.setdefault(first, []).extend(mentions[lemma])
        return [Entity(name, tuple(sorted(found))) for name, found in chains.items()]

    def _with_all_above(self, senses: set[str]) -> set[str]:
        nouns = load_nouns(self.wordnet)
        for _ in range(self.steps):
            senses = senses | {above for sense in senses for above in nouns.above(sense)}
        return senses


@hookimpl
def coh_eval_components() -> list[type]:
    return [LexicalChains]


@hookimpl
def coh_eval_interface() -> int:
    return 1
