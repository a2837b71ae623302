"""Turns what the keywords of @backend declare into the structs of include/fieldcheck.h."""

import builtins
import difflib
import os
import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any, Literal, get_args

from fieldcheck._backend_values import words
from fieldcheck._errors import InputError
from fieldcheck._native import CData, ffi, lib, text

Dimension = Literal["number", "length", "1/length", "position", "strength", "steps"]


@dataclass(frozen=True)
class Interval:
    """The numbers from `min` to `max`, both included."""

    min: float = -sys.float_info.max
    max: float = sys.float_info.max


@dataclass(frozen=True)
class Parameter:
    """A parameter of a back end's own. Its type is that of `default`, unless `type` is given."""

    default: float | str | None = None
    about: str = ""
    min: float = -sys.float_info.max
    max: float = sys.float_info.max
    #: With these it is a word, and the first is the default unless `default` is another.
    choices: Sequence[str] = ()
    type: builtins.type[float] | None = None
    per_axis: bool = False
    #: What it measures, and so how it changes with the units.
    dimension: Dimension = "number"


class Memory:
    """Allocates C's data, and keeps it: a struct does not keep alive what it points to."""

    def __init__(self) -> None:
        self._kept: list[CData] = []

    def new(self, c_type: str, value: object) -> CData:
        self._kept.append(ffi.new(c_type, value))
        return self._kept[-1]

    def struct(self, name: str, /, **fields: object) -> CData:
        return self.new(f"{name} *", {"size": ffi.sizeof(name), **fields})

    def text(self, string: str | None) -> CData:
        return ffi.NULL if string is None else self.new("char[]", os.fsencode(string))

    def texts(self, strings: Iterable[str]) -> CData:
        return self.pointers("char", map(self.text, strings))

    def pointers(self, c_type: str, items: Iterable[CData]) -> CData:
        return self.new(f"{c_type} *[]", [*items, ffi.NULL])


def unknown(what: str, word: object, known: Iterable[str]) -> str:
    """The message for a word that is not among the known ones."""
    known = list(known)
    near = difflib.get_close_matches(str(word), known, n=1)
    hint = f"; did you mean {near[0]!r}?" if near else f"; there are: {', '.join(known)}"
    return f"unknown {what} {word!r}{hint}"


def index_of(what: str, word: object, known: Sequence[str]) -> int:
    if word not in known:
        raise InputError(unknown(what, word, known))
    return known.index(word)


def _check_number(name: str, spec: CData, number: Any) -> None:
    if spec.type == lib.FC_PARAM_CHOICE or not isinstance(number, Real):
        takes = ", ".join(words(spec.choices)) if spec.type == lib.FC_PARAM_CHOICE else "numbers"
        raise InputError(f"{name} takes {takes}, not {number!r}")
    if spec.type != lib.FC_PARAM_REAL and number % 1:
        raise InputError(f"{name} takes whole numbers, not {number!r}")


def accepted(memory: Memory, spec: CData, values: Any) -> CData:
    """An fc_accepted *, from one value, several, or an Interval."""
    name = text(spec.name)
    struct = memory.struct("fc_accepted", name=spec.name)
    if spec.type == lib.FC_PARAM_NESTED:
        raise InputError(f"{name} is nested, and its values cannot be declared: raise Unsupported")
    if isinstance(values, range) and values.step == 1 and spec.type == lib.FC_PARAM_INTEGER:
        values = Interval(values.start, values.stop - 1)
    if isinstance(values, Interval) and values.min == values.max:  # 0..0 would mean any number
        values = values.min
    if isinstance(values, Interval):
        if spec.type == lib.FC_PARAM_CHOICE or not values.min < values.max:
            raise InputError(f"{name} has no value from {values.min} to {values.max}")
        struct.min, struct.max = values.min, values.max
        return struct

    values = [values] if isinstance(values, str) or not isinstance(values, Iterable) else [*values]
    if not values:
        raise InputError(f"{name} accepts no value")
    numbers = [value for value in values if not isinstance(value, str)]
    chosen = [value for value in values if isinstance(value, str)]
    for number in numbers:
        _check_number(name, spec, number)
    for word in chosen:
        index_of(name, word, words(spec.choices))
    if numbers:
        struct.count = len(numbers)
        struct.numbers = memory.new("double[]", [float(number) for number in numbers])
    if chosen:
        struct.words = memory.texts(chosen)
    return struct


def own_spec(memory: Memory, name: str, declared: Parameter | float | str | Sequence[str]) -> CData:
    """An fc_param_spec *. A plain value stands for a default, and a list of words for choices."""
    if isinstance(declared, str) or not isinstance(declared, Sequence | Parameter):
        declared = Parameter(declared)
    elif not isinstance(declared, Parameter):
        declared = Parameter(choices=declared)
    default = declared.default
    spec = memory.struct(
        "fc_param_spec",
        name=memory.text(name),
        about=memory.text(declared.about or "a parameter of the back end's own"),
        min=declared.min,
        max=declared.max,
        per_axis=declared.per_axis,
        dimension=index_of("dimension", declared.dimension, get_args(Dimension)),
    )
    if declared.choices or isinstance(default, str):
        choices = list(declared.choices or [str(default)])
        if not all(isinstance(choice, str) for choice in choices):
            raise InputError(f"{name}: choices are words; give numbers a default, a min and a max")
        if default is not None:
            choices.insert(0, choices.pop(index_of(name, default, choices)))
        spec.type, spec.choices = lib.FC_PARAM_CHOICE, memory.texts(choices)
        return spec

    kind = declared.type or (float if default is None else type(default))
    if not issubclass(kind, Real):
        raise InputError(f"{name} must be a number, a boolean or a word, not {kind.__name__}")
    if issubclass(kind, Integral):
        spec.type = lib.FC_PARAM_BOOLEAN if kind is bool else lib.FC_PARAM_INTEGER
    if default is not None:
        _check_number(name, spec, default)
        if not declared.min <= default <= declared.max:
            raise InputError(f"{name}: the default {default} is outside its min and max")
        spec.has_default, spec.default_number = True, default
    return spec
