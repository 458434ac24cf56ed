"""Tuning an encoder to tell, for each sentence, whether it was written to stand where it does."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

import numpy as np
import torch
from peft import LoraConfig, get_peft_model
from peft.helpers import disable_input_dtype_casting
from sklearn.linear_model import LogisticRegression
from torch.nn.functional import binary_cross_entropy_with_logits

from coherence_eval import Arrays, Checkpoint, Curriculum, Epoch, Seen, TrainingError, track
from coherence_eval_plugins.engines.neural.adapters import mark_of, save_adapter
from coherence_eval_plugins.engines.neural.encoding import as_row, load_encoder, step_logits
from coherence_eval_plugins.engines.neural.lessons import Lesson, lessons
from coherence_eval_plugins.engines.neural.pretrained import Precision, in_precision
from coherence_eval_plugins.engines.neural.schedule import Tuning
from coherence_eval_plugins.engines.neural.token_reader import padded, padded_width, tokenize
from coherence_eval_plugins.engines.neural.windows import Tokens, cut_steps

_STEPS_IN_A_ROUND = 50
_ROUNDS_IN_A_REPORT = 6
_WARM_UP_STEPS = 30
_DEV_BATCHES = 40
_HEAD_BATCHES, _HEAD_COST = 60, 0.002


class _Example(NamedTuple):
    row: Tokens
    fits: bool


class Tuner:
    def __init__(self, base: str, tuning: Tuning, device: str, precision: Precision) -> None:
        self._base, self._tuning, self._device = base, tuning, device
        self._halved = precision == "bfloat16"

    def tune(self, material: Curriculum, out: Path) -> Iterator[Epoch]:
        """Yield a report now and then. A stopped tuning resumes from its last round."""
        mark = self._set_up(material.seed)
        dev: list[list[_Example]] = []
        if material.dev:
            drawn = lessons(material.dev, material.perturbations, Random(material.seed))
            dev = self._batches(drawn, _DEV_BATCHES)
        settings = (mark, self._tuning, self._halved, material.seed)
        checkpoint = Checkpoint(
            material.checkpoints, Tuner, settings, material.documents, material.perturbations
        )
        rounds = range(self._resume(checkpoint.load()), -(-self._tuning.steps // _STEPS_IN_A_ROUND))
        if not rounds.start:
            self._fit_head(material)
        for number in track(rounds, "Tuning", len(rounds)):
            loss = self._round(number, material)
            checkpoint.save(self._state(number + 1))
            if (number + 1) % _ROUNDS_IN_A_REPORT == 0 or number == rounds[-1]:
                yield Epoch(loss, *self._judge(dev)) if dev else Epoch(loss, None, None)
        record = {
            "base": self._base,
            "base_mark": mark,
            "tuning": self._tuning.model_dump(),
            "perturbations": [{"name": each.name, **dict(each)} for each in material.perturbations],
            "documents": len(material.documents),
            "seed": material.seed,
        }
        save_adapter(self._network, out, record, Seen.of(material.documents))

    def _set_up(self, seed: int) -> int:
        torch.manual_seed(seed)
        self._tokenizer, network = load_encoder(self._base)
        mark = mark_of(network)
        config = LoraConfig(
            task_type="SEQ_CLS",
            r=self._tuning.rank,
            lora_alpha=2 * self._tuning.rank,
            target_modules=_upper_layers(network, self._tuning.frozen_share),
        )
        in_precision(network, self._device, "bfloat16" if self._halved else "float32")
        # Few examples are seen twice, so dropout would only cost time.
        self._network: Any = get_peft_model(network, config).eval()
        self._weights = [each for each in self._network.parameters() if each.requires_grad]
        for weight in self._weights:
            weight.data = weight.data.float()
        self._optimiser = torch.optim.AdamW(self._weights, weight_decay=0, fused=True)
        return mark

    def _fit_head(self, material: Curriculum) -> None:
        """Fit the head to the frozen network. A random one would undo what pretraining taught."""
        head = [each for each in self._network.modules() if getattr(each, "out_features", 0) == 1][
            -1
        ]
        drawn = lessons(material.documents, material.perturbations, Random(f"{material.seed} head"))
        batches = self._batches(drawn, min(_HEAD_BATCHES, self._tuning.steps))
        taken: list[torch.Tensor] = []
        with (
            head.register_forward_pre_hook(lambda _, given: taken.append(given[0])),
            torch.no_grad(),
        ):
            fits = torch.cat([self._verdicts(batch)[1] for batch in batches]).cpu().numpy()
        if len(set(fits)) == 2:
            features = torch.cat(taken).float().cpu().numpy()
            spread = features.std(axis=0) + 0.05
            fitted = LogisticRegression(C=_HEAD_COST, max_iter=1000).fit(features / spread, fits)
            head.weight.data.copy_(torch.tensor(fitted.coef_ / spread))
            head.bias.data.copy_(torch.tensor(fitted.intercept_))

    def _round(self, number: int, material: Curriculum) -> float:
        tuning, random = self._tuning, Random(f"{material.seed} {number}")
        steps = range(tuning.steps)[number * _STEPS_IN_A_ROUND :][:_STEPS_IN_A_ROUND]
        drawn = lessons(material.documents, material.perturbations, random)
        batches = self._batches(drawn, len(steps))
        random.shuffle(batches)
        total = 0.0
        for step, batch in zip(steps, batches, strict=True):
            # It warms up, falls slowly, and falls to nothing over the last fifth.
            done = step / tuning.steps
            pace = min((step + 1) / _WARM_UP_STEPS, 1 - done / 2, 3 * (1 - done))
            self._optimiser.param_groups[0]["lr"] = tuning.learning_rate * pace
            loss = binary_cross_entropy_with_logits(*self._verdicts(batch))
            if not loss.isfinite():
                raise TrainingError("the loss is no longer finite; lower `tuning.learning_rate`")
            self._optimiser.zero_grad()
            loss.backward()  # type: ignore[no-untyped-call]
            torch.nn.utils.clip_grad_norm_(self._weights, 1)
            self._optimiser.step()
            total += loss.item()
        return total / len(steps)

    def _batches(self, drawn: Iterable[Lesson], count: int) -> list[list[_Example]]:
        size = self._tuning.batch
        examples = (
            _Example(as_row(self._tokenizer, step), fits)
            for lesson in drawn
            for step in cut_steps(tokenize(self._tokenizer, lesson.sentences))
            if (fits := lesson.fits[step.sentence]) is not None
        )
        by_length = sorted(islice(examples, count * size), key=lambda example: len(example.row))
        return [by_length[start : start + size] for start in range(0, count * size, size)]

    def _verdicts(self, batch: Sequence[_Example]) -> tuple[torch.Tensor, torch.Tensor]:
        """Return the network's logits, and the true verdicts."""
        rows, fits = zip(*batch, strict=True)
        inputs = padded(
            rows, max(map(padded_width, rows)), self._tokenizer.pad_token_id, self._device
        )
        with (
            torch.autocast(torch.device(self._device).type, torch.bfloat16, enabled=self._halved),
            disable_input_dtype_casting(self._network),
        ):
            logits = step_logits(self._tokenizer, self._network, inputs)
        return logits[:, 0].float(), torch.tensor(fits, device=self._device).float()

    def _judge(self, batches: Sequence[Sequence[_Example]]) -> tuple[float, float]:
        with torch.no_grad():
            logits, fits = map(torch.cat, zip(*map(self._verdicts, batches), strict=True))
        right = (logits > 0) == fits.bool()
        return binary_cross_entropy_with_logits(logits, fits).item(), right.float().mean().item()

    def _state(self, rounds: int) -> Arrays:
        arrays = {"rounds": np.array(rounds)}
        for number, weight in enumerate(self._weights):
            own = {"weight": weight.detach(), **self._optimiser.state[weight]}
            arrays |= {f"{number}.{name}": tensor.cpu().numpy() for name, tensor in own.items()}
        return arrays

    def _resume(self, arrays: Arrays | None) -> int:
        """Return the rounds done."""
        if arrays is None:
            return 0
        tensors = {name: torch.tensor(each, device=self._device) for name, each in arrays.items()}
        for number, weight in enumerate(self._weights):
            weight.data.copy_(tensors[f"{number}.weight"])
            for name in ("step", "exp_avg", "exp_avg_sq"):
                self._optimiser.state[weight][name] = tensors[f"{number}.{name}"]
        return int(arrays["rounds"])


def _upper_layers(network: Any, frozen_share: float) -> list[str]:
    depths = {
        name: int(found[1])
        for name, module in network.named_modules()
        if isinstance(module, torch.nn.Linear) and (found := re.search(r"\.(\d+)\.", name))
    }
    frozen = int(frozen_share * (max(depths.values()) + 1))
    return [name for name, depth in depths.items() if depth >= frozen]
