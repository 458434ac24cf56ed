# `echo` returns the prompt as it is. Put your own provider and prompts in its place.
providers: [echo]
prompts: ["{{text}}"]

defaultTest:
  assert:
    - type: python
      value: file://coherence_assertion.py
      config: { model: lm-probe, least: -2 }

tests:
  - vars:
      text: >-
        The town's old bridge closed on Monday. Engineers had found cracks in two of its piers.
        Until they are mended, drivers must go round by the coast road.
