"""The snippets of docs/integrations.md, run against the real libraries from the installed wheel."""

import os
import re
import runpy
import site
import subprocess
import sys
import venv
from pathlib import Path

import yaml

from tests.builders import ROOT

PAGE = ROOT / "docs" / "integrations.md"
TELEMETRY_OFF = {"DEEPEVAL_TELEMETRY_OPT_OUT": "1", "DEEPEVAL_DISABLE_DOTENV": "1"}

# A snippet that reaches for any host then fails, and names it.
NO_NETWORK = """
import os, sys
def _refuse(event, arguments):
    if event == "socket.getaddrinfo" or (event == "socket.connect" and type(arguments[1]) is tuple):
        os.write(2, f"it reached for the network: {arguments}".encode())
        os._exit(3)
sys.addaudithook(_refuse)
"""

CHECKS = {
    "spaCy": """
assert doc._.coherence.score == coherence_eval.score(doc.text).score
assert [s.label_ for s in doc.spans["coherence"]] == [f.kind for f in doc._.coherence.findings]
looped = nlp(doc.text + " Penguins dive for squid in the Southern Ocean." * 2)
assert any("Penguins" in span.text for span in looped.spans["coherence"])
again, short = nlp.pipe([doc.text, "One sentence."])
assert spacy.tokens.Doc(nlp.vocab).from_bytes(again.to_bytes())._.coherence == doc._.coherence
assert short._.coherence.score is None
nlp.to_disk("saved")
assert spacy.load("saved")(doc.text)._.coherence == doc._.coherence
""",
    "Inspect": """
from inspect_ai import eval
from inspect_ai.model import ModelOutput, ModelUsage
answer = "Bread hardens as its starch sets. That starch softens again in the oven."
# With their usage given, the mock model does not download a tokenizer to count it.
outputs = [ModelOutput.from_content("mockllm", each) for each in (answer, "The moon.")]
outputs = [each.model_copy(update={"usage": ModelUsage()}) for each in outputs]
(log,) = eval(explanations(), "mockllm/model", model_args={"custom_outputs": outputs})
(found,) = log.results.scores
assert found.metrics["mean"].value == coherence_eval.score(answer).score
assert (found.scored_samples, found.unscored_samples) == (1, 1)
""",
    "DeepEval": """
import deepeval, pytest
assert metric.score == coherence_eval.score(case.actual_output).score
with pytest.raises(AssertionError, match="Coherence"):
    assert_test(case, [CoherenceMetric(threshold=metric.score + 0.01)])
short = LLMTestCase(input="Why?", actual_output="Because.")
results = deepeval.evaluate([case, short], [metric]).test_results
assert {each.input: each.success for each in results} == {case.input: True, "Why?": False}
assert any("one sentence" in (each.metrics_data[0].error or "") for each in results)
""",
}


def call(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, check=False, **options)
    assert done.returncode == 0, done.stdout + done.stderr


def snippet_under(heading):
    section = PAGE.read_text(encoding="utf-8").split(f"\n## {heading}\n")[1]
    return re.search(r"```python\n(.*?)```", section, re.DOTALL)[1]


def test_each_integration_scores_a_text(tmp_path):
    """Inspect and DeepEval pin other versions than ours, so they get an environment on top."""
    environment = {name: own for name, own in os.environ.items() if name != "PYTHONPATH"}
    venv.create(folder := tmp_path / "environment")
    (packages,) = folder.glob("lib/*/site-packages")
    (packages / "ours.pth").write_text("\n".join(site.getsitepackages()))
    python = folder / "bin" / "python"
    install = [python, "-m", "pip", "install", "--quiet", "--no-compile"]
    call(sys.executable, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", "dist", ROOT)
    call(*install, "--no-deps", "--ignore-installed", *Path("dist").glob("*.whl"), env=environment)
    call(*install, "inspect-ai", "deepeval", env=environment)
    call(python, "-c", "import coherence_eval; coherence_eval.score('A b. C d.')", env=environment)

    environment |= TELEMETRY_OFF | {"HF_HUB_OFFLINE": "1"}
    environment |= dict.fromkeys(["DEEPEVAL_HOME", "XDG_DATA_HOME"], str(tmp_path))
    is_the_wheel = f"import coherence_eval; assert {str(packages)!r} in coherence_eval.__file__\n"
    for tool, check in CHECKS.items():
        script = tmp_path / f"with_{tool}.py"
        script.write_text(NO_NETWORK + snippet_under(tool) + is_the_wheel + check)
        call(python, script, env=environment)


def test_the_promptfoo_assertion():
    folder = ROOT / "examples" / "promptfoo"
    settings = yaml.safe_load((folder / "promptfooconfig.yaml").read_text())
    (assertion,) = settings["defaultTest"]["assert"]
    file = assertion["value"].removeprefix("file://")
    get_assert, context = runpy.run_path(folder / file)["get_assert"], dict(assertion)
    outputs = [
        settings["tests"][0]["vars"]["text"],
        "Owls hunt. He paid. Then blue. " * 3,
        "No.",
    ]
    assert [get_assert(each, context)["pass"] for each in outputs] == [True, False, False]
