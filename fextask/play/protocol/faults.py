"""Check settings against a model, and turn pydantic's findings into sentences about the user's file."""

import json
import re
from collections.abc import Iterator, Mapping
from itertools import pairwise
from typing import Any, TypeVar, get_args

from pydantic import ValidationError

from fextask.errors import ProtocolError, near_match
from fextask.play.protocol.base import Section

_EXPECTED = {
    "int_type": "a whole number, without quotes or a unit",
    "float_type": "a number such as 0.5, without quotes",
    "bool_type": "true or false, without quotes",
    "string_type": 'text in "quotes"',
    "tuple_type": "a list in [square brackets]",
    "dict_type": "a table such as { key = value }",
    "model_type": "a table such as { key = value }",
}
_BOUNDS = {"ge": "at least", "gt": "more than", "le": "at most", "lt": "less than"}


M = TypeVar("M", bound=Section)


def validated(model: type[M], settings: Mapping[str, Any], source: str, written: Mapping[str, Any] | None = None) -> M:
    """`written` is the file as typed, if that differs, which shows what came from [defaults]."""
    try:
        return model.model_validate(settings)
    except ValidationError as error:
        raise ProtocolError(_explain(error, model, source, written or settings)) from error


def _explain(error: ValidationError, model: type[Section], source: str, written: Mapping[str, Any]) -> str:
    """One line for each fault."""
    faults = error.errors()
    lines = [
        f"{source}{_place(fault['loc'], written, model.item_nouns)}: {_sentence(fault, model)}"
        for fault in faults
        # A list whose only item is faulty is also reported as empty, which would mislead.
        if not (fault["type"] == "too_short" and len(fault["input"]) >= fault["ctx"]["min_length"])
    ]
    return "\n".join(dict.fromkeys(lines))


def _place(path: tuple[int | str, ...], written: Mapping[str, Any], item_nouns: Mapping[str, str]) -> str:
    """Such as ", block 2, condition 1" for pydantic's ("block", 1, "condition", 0, "trials")."""
    items = ""
    for key, index in pairwise(path):
        if isinstance(key, str) and key in item_nouns and isinstance(index, int):
            items += f", {item_nouns[key]} {index + 1}"
    if len(path) < 2 or not isinstance(path[1], int) or not isinstance(written.get(str(path[0])), list):
        return items
    section = written[str(path[0])][path[1]]
    if not isinstance(section, dict):
        return ""
    if len(path) > 2 and path[2] not in section and path[2] in written.get("defaults", {}):
        return ", [defaults]"
    return f", {path[0]} {path[1] + 1}{items}"


def _sentence(fault: Mapping[str, Any], model: type[Section]) -> str:
    keys = [part for part in fault["loc"] if isinstance(part, str)]
    key = keys[-1] if keys else ""
    kind, context = fault["type"], fault.get("ctx", {})
    value = json.dumps(fault["input"], default=str, ensure_ascii=False)[:60]
    if kind == "value_error":
        return str(context["error"])
    if kind == "extra_forbidden":
        return _unknown(keys, model)
    if kind == "missing":
        wanted = f"a [[{key}]] section" if key in ("block", "visit") else "it"
        return f'"{key}" is missing. Add {wanted}.'
    if keys == ["format"]:
        return f"format = {value} is not one that this version reads. Upgrade fextask, or set format = 1."
    if kind in ("literal_error", "enum"):
        choices = [word or number for word, number in re.findall(r"'([^']*)'|(\d+)", context["expected"])]
        if str(fault["input"]) in choices:
            return f"{key} cannot be {value}. Write the number without quotes."
        return f"{key} cannot be {value}. {near_match(str(fault['input']), choices)}"
    if kind in _EXPECTED:
        return f"{key} is {value}, but must be {_EXPECTED[kind]}."
    if bound := next((name for name in _BOUNDS if name in context), None):
        return f"{key} is {value}, but must be {_BOUNDS[bound]} {context[bound]:g}."
    if "min_length" in context:
        return f"{key} is too short. Give at least {context['min_length']}."
    if "max_length" in context:
        return f"{key} is too long. The limit is {context['max_length']}."
    return f"{key} is {value}: {fault['msg']}."


def _unknown(keys: list[str], model: type[Section]) -> str:
    *parents, key = keys
    for parent in parents:
        model = next(_sections(_fields(model)[parent]))
    known, noun = [*_fields(model), *model.keys_resolved_earlier], model.key_noun
    for name, annotation in _fields(model).items():
        if any(key in _fields(section) for section in _sections(annotation)):
            return f'unknown {noun} "{key}" here. It belongs inside "{name}".'
    return f'unknown {noun} "{key}". {near_match(key, known)}'


def _fields(model: type[Section]) -> dict[str, Any]:
    return {field.alias or name: field.annotation for name, field in model.model_fields.items()}


def _sections(annotation: Any) -> Iterator[type[Section]]:
    if isinstance(annotation, type) and issubclass(annotation, Section):
        yield annotation
    for argument in get_args(annotation):
        yield from _sections(argument)
