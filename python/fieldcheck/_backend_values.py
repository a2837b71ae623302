"""The parameters that a back end's function is given, as plain Python values."""

from collections.abc import Iterator
from itertools import count, takewhile
from typing import Any

import numpy as np

from fieldcheck._backend_outputs import BadReturn
from fieldcheck._native import CData, lib, text


def entries(array: CData) -> Iterator[CData]:
    """Those of a list that ends with NULL, and may itself be NULL."""
    return takewhile(bool, (array[i] for i in count())) if array else iter(())


def words(array: CData) -> list[str]:
    return [text(word) for word in entries(array)]


def specs_by_name(specs: CData) -> dict[str, CData]:
    return {text(spec.name): spec for spec in entries(specs)}


def _number(spec: CData, number: float) -> float:
    if spec.type == lib.FC_PARAM_BOOLEAN:
        return bool(number)
    return int(number) if spec.type == lib.FC_PARAM_INTEGER else number


def _items(param: CData) -> list[CData]:
    return [param.items[i] for i in range(param.item_count)]


def _map(members: CData, param: CData, outer_words: set[str]) -> dict[str, Any]:
    """A member may exist only beside a word, such as a style, in this map or one around it."""
    given = {text(item.name): item for item in _items(param)}
    in_force = outer_words | {text(item.text) for item in given.values() if item.text}
    values = {}
    for name, spec in specs_by_name(members).items():
        if name in given:
            values[name] = _value(spec, given[name], in_force)
        elif spec.only_with and in_force.isdisjoint(words(spec.only_with)):
            continue
        elif spec.type == lib.FC_PARAM_CHOICE:
            values[name] = text(spec.choices[0])
        elif spec.has_default:
            values[name] = _number(spec, spec.default_number)
    return values


def _undeclared(param: CData) -> Any:
    """A nested value that only its method checks, such as the names of two types."""
    if param.text:
        return text(param.text)
    if param.item_count and param.items[0].name:
        return {text(item.name): _undeclared(item) for item in _items(param)}
    numbers = [int(x) if x.is_integer() else x for x in param.number[0 : param.count]]
    return numbers[0] if len(numbers) == 1 else [*numbers, *map(_undeclared, _items(param))]


def _single(spec: CData, param: CData, in_force: set[str]) -> Any:
    if spec.type == lib.FC_PARAM_NESTED:
        return _map(spec.members, param, in_force) if spec.members else _undeclared(param)
    if param.text:
        word = text(param.text)
        return word == "true" if spec.type == lib.FC_PARAM_BOOLEAN else word
    if spec.per_axis:
        return [_number(spec, param.number[a]) for a in range(param.count)]
    return _number(spec, (param.items[0] if param.item_count else param).number[0])


def _value(spec: CData, param: CData, in_force: set[str]) -> Any:
    if spec.by_type:
        return {text(item.name): _single(spec, item, in_force) for item in _items(param)}
    if spec.is_list:  # up to three numbers are packed, and anything else is items
        packed = [_number(spec, param.number[i]) for i in range(param.count)]
        return packed + [_single(spec, item, in_force) for item in _items(param)]
    return _single(spec, param, in_force)


def values_of(params: CData, specs: dict[str, CData], is_plane: bool) -> dict[str, Any]:
    """The values of an fc_params. One that is per axis gets three numbers, and along the normal of
    a plane there is one node."""
    values = {}
    for param in params.list[0 : params.count]:
        spec = specs[name := text(param.name)]
        values[name] = value = _value(spec, param, set())
        if spec.per_axis and isinstance(value, list):
            if len(value) == 1:
                value *= 2 if is_plane and spec.type == lib.FC_PARAM_INTEGER else 3
            value += [_number(spec, 1)] * (3 - len(value))
    return values


def put_value(params: CData, spec: CData, value: Any) -> None:
    """Sets a word, a number or three numbers in an fc_params, which borrows the spec's text."""
    if isinstance(value, str) and value in (choices := words(spec.choices)):
        lib.fc_params_set_text(params, spec.name, spec.choices[choices.index(value)])
        return
    numbers = np.asarray(value)
    if numbers.dtype.kind not in "fiub" or numbers.shape not in ((), (3,)):
        raise BadReturn(f"{value!r} is no value of {text(spec.name)}")
    put = lib.fc_params_set3 if numbers.shape else lib.fc_params_set
    put(params, spec.name, *numbers.astype(float).ravel().tolist())
