"""A picture that loads matplotlib only once it is drawn."""

from dataclasses import dataclass
from functools import cached_property

from coherence_eval.report.subjects import Form, Subject


@dataclass
class Picture:
    subject: Subject

    def render(self, form: Form) -> bytes:
        from coherence_eval.report.plots import render

        return render(self.subject, form)

    @cached_property
    def svg(self) -> str:
        text = self.render("svg").decode()
        return text[text.index("<svg") :]
