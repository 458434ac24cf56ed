"""The commands that belong to built-in components."""

from coherence_eval_plugins.commands.encoder_training import train_encoder
from coherence_eval_plugins.commands.parse import parse
from coherence_eval_plugins.commands.parser_training import test_parser, train_parser

COMMANDS = (parse, test_parser, train_encoder, train_parser)
