"""A weak generator's continuations of sound passages: fluent in form, and muddled in sense."""

import json
from collections.abc import Sequence
from pathlib import Path

from coherence_eval import write_whole
from coherence_eval_plugins.components.scorers.language_model import DEFAULT_MODEL
from coherence_eval_plugins.engines.neural.pretrained import load_network
from probe_training.corpora import sentences
from probe_training.lessons import Lesson, Version

_EVERY, _PROMPT_SENTENCES, _NEW_TOKENS, _BATCH = 10, 2, 44, 40


def add_continuations(lessons: Sequence[Lesson], path: Path) -> None:
    """Give every tenth lesson one more version. `path` keeps what was generated."""
    chosen = lessons[::_EVERY]
    prompts = [" ".join(each.sentences[:_PROMPT_SENTENCES]) for each in chosen]
    kept = json.loads(path.read_bytes()) if path.exists() else {}
    if missing := sorted(set(prompts) - kept.keys(), key=lambda each: (len(each), each)):
        kept |= dict(zip(missing, _continued(missing), strict=True))
        write_whole(path, json.dumps(kept))
    for lesson, prompt in zip(chosen, prompts, strict=True):
        if new := kept[prompt]:
            opening = lesson.sentences[:_PROMPT_SENTENCES]
            lesson.versions.append(Version([*opening, *new], ["muddle"] * len(new)))


def _continued(prompts: Sequence[str]) -> list[list[str]]:
    import torch

    tokenizer, network, _ = load_network("CausalLM", DEFAULT_MODEL)
    tokenizer.pad_token, tokenizer.padding_side = tokenizer.eos_token, "left"
    torch.manual_seed(0)
    found = []
    for start in range(0, len(prompts), _BATCH):
        inputs = tokenizer(prompts[start : start + _BATCH], return_tensors="pt", padding=True)
        tokens = network.generate(
            **inputs,
            do_sample=True,
            top_k=50,
            max_new_tokens=_NEW_TOKENS,
            pad_token_id=tokenizer.eos_token_id,
        )
        texts = tokenizer.batch_decode(tokens[:, -_NEW_TOKENS:], skip_special_tokens=True)
        # The last sentence is cut off where the tokens ran out.
        found += [sentences(text)[:-1] for text in texts]
    return found
