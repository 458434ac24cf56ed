"""Role schemes: what fills a cell."""

from coherence_eval_plugins.components.roles.discourse import Discourse
from coherence_eval_plugins.components.roles.grammatical import Grammatical
from coherence_eval_plugins.components.roles.mention_form import MentionForm
from coherence_eval_plugins.components.roles.rst import Rst

COMPONENTS: list[type] = [Discourse, Grammatical, MentionForm, Rst]
