"""A JSON Schema of the spec, with the options of every installed component."""

from typing import Any

from pydantic import BaseModel

from coherence_eval.catalog.catalog import CORPUS, PRESET, Catalog, Offer
from coherence_eval.spec.corpus_table import CorpusOptions
from coherence_eval.spec.load import Settings
from coherence_eval.spec.models import COMPONENT_KEYS

Schema = dict[str, Any]


def spec_schema(catalog: Catalog) -> Schema:
    """It serves an editor. `coh-eval check` also knows about files, layers and other keys."""
    definitions = {
        kind: _component(catalog.offers(kind)) for kind in (*COMPONENT_KEYS, "perturbation")
    }
    definitions["model"] = _table(
        {
            "preset": _names(catalog.offers(PRESET)),
            "combine": {
                "type": "array",
                "minItems": 2,
                "items": {"anyOf": [{"type": "string"}, _ref("model")]},
            },
            "sweep": {"type": ["object", "array"], "description": "Lists of values by dotted key."},
            **{kind: _ref(kind) for kind in COMPONENT_KEYS},
            "roles": {
                "if": {"type": "array"},
                "then": {"minItems": 1, "items": _ref("roles")},
                "else": _ref("roles"),
            },
            "rows": {"type": "string", "description": "'sentences', or a layer of marks."},
        }
    )
    definitions["corpus"] = _corpus(catalog)
    sections = {
        "corpus": _ref("corpus"),
        "corpora": {"type": "object", "additionalProperties": _ref("corpus")},
        "suite": {"type": "object", "description": "What `coh-eval bench` shows of it."},
        "annotators": _by_key(catalog.offers("annotator")),
        "models": {"type": "object", "additionalProperties": _ref("model")},
        "tasks": _by_key(catalog.offers("task")),
    }
    return {
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "A coh-eval spec",
        **_table(_options(Settings) | sections),
        "required": ["models"],
        "anyOf": [{"required": ["corpus"]}, {"required": ["corpora"]}],
        "definitions": definitions,
    }


def _ref(name: str) -> Schema:
    return {"$ref": f"#/definitions/{name}"}


def _table(properties: Schema) -> Schema:
    return {"type": "object", "properties": properties, "additionalProperties": False}


def _names(offers: list[Offer]) -> Schema:
    return {"enum": [each.name for each in offers]}


def _options(model: type[BaseModel]) -> Schema:
    schema = model.model_json_schema()

    def inlined(value: Any) -> Any:
        if isinstance(value, dict):
            shared = schema["$defs"][value["$ref"].rpartition("/")[2]] if "$ref" in value else {}
            return {key: inlined(each) for key, each in (shared | value).items() if key != "$ref"}
        return list(map(inlined, value)) if isinstance(value, list) else value

    options: Schema = inlined(schema.get("properties", {}))
    if "perturbations" in options:
        options["perturbations"]["items"] = _ref("perturbation")
    return options


def _own(offer: Offer, others: Schema) -> Schema:
    description = (offer.value.__doc__ or "").split("\n")[0]
    return {"description": description, **_table(others | _options(offer.value))}


def _by_name(offers: list[Offer], key: str, others: Schema) -> Schema:
    """Return a table whose options depend on what its `key` names."""
    return {
        "type": "object",
        "properties": {key: _names(offers), **others},
        "allOf": [
            {
                "if": {"properties": {key: {"const": each.name}}, "required": [key]},
                "then": _own(each, dict.fromkeys([key, *others], True)),
            }
            for each in offers
        ],
    }


def _component(offers: list[Offer]) -> Schema:
    return {"if": {"type": "string"}, "then": _names(offers), "else": _by_name(offers, "name", {})}


def _by_key(offers: list[Offer]) -> Schema:
    """Return a section whose keys name the components, unless a table has a `name`."""
    named = _by_name(offers, "name", {}) | {"required": ["name"]}
    return {
        "type": "object",
        "properties": {
            each.name: {"if": {"required": ["name"]}, "then": named, "else": _own(each, {})}
            for each in offers
        },
        "additionalProperties": named,
    }


def _corpus(catalog: Catalog) -> Schema:
    common = _options(CorpusOptions) | {"name": _names(catalog.offers(CORPUS))}
    common["genres"]["type"] = ["array", "string"]
    return _by_name(catalog.offers("reader"), "reader", common)
