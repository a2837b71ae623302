"""A method's parameters, between Python's values and the library's fc_params."""

from collections.abc import Iterator, Mapping
from numbers import Real
from typing import Any

from fieldcheck._arrays import on_host
from fieldcheck._errors import InputError
from fieldcheck._native import CData, call, ffi, lib, text

# What other packages call our arguments. The library would look for these among the parameters.
_ARGUMENT_FOR = {
    "q": "charges",
    "charge": "charges",
    "m": "masses",
    "mass": "masses",
    "box": "cell",
    "lattice": "cell",
    "periodic": "pbc",
}


def refuse_other_names(keywords: Mapping[str, Any]) -> None:
    for name in sorted(keywords.keys() & _ARGUMENT_FOR.keys()):
        raise InputError(f"unknown keyword {name!r}; did you mean {_ARGUMENT_FOR[name]!r}?")


def until_null(pointers: CData) -> Iterator[CData]:
    """The entries of a list that ends with NULL, or that is NULL."""
    index = 0
    while pointers and pointers[index]:
        yield pointers[index]
        index += 1


def specs_of(method: CData) -> dict[str, CData]:
    return {text(spec.name): spec for spec in until_null(method.params)}


def plain_copy(name: str, value: Any) -> Any:
    """The value as numbers, words, lists and dicts, which the caller can no longer change."""
    if hasattr(value, "tolist"):
        value = on_host(name, value).tolist()
    if isinstance(value, Mapping):
        return {key: plain_copy(f"{name}[{key!r}]", item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain_copy(f"{name}[{index}]", item) for index, item in enumerate(value)]
    if not isinstance(value, Real | str):
        raise TypeError(f"{name} must be a number, a word, a list or a dict, not {value!r}")
    return value


class Params:
    """Owns an fc_params of plain values, and all that it points to."""

    def __init__(self, values: Mapping[str, Any]) -> None:
        if len(values) > lib.FC_MAX_PARAMS:
            raise InputError(f"{len(values)} parameters are more than any method has")
        self._values = values
        self._owned: list[CData] = []
        self.struct = ffi.new("fc_params *", {"size": ffi.sizeof("fc_params")})
        self.struct.count = len(values)
        for index, (name, value) in enumerate(values.items()):
            self.struct.list[index].name = self._string(name)
            self._fill(self.struct.list[index], value)

    def _own(self, c_type: str, contents: object) -> CData:
        self._owned.append(ffi.new(c_type, contents))
        return self._owned[-1]

    def _string(self, word: object) -> CData:
        return self._own("char[]", str(word).encode())

    def _fill(self, param: CData, value: Any) -> None:
        if isinstance(value, Real):
            value = [value]
        is_map = isinstance(value, dict)
        if isinstance(value, str):
            param.text = self._string(value)
        elif not is_map and len(value) <= 3 and all(isinstance(item, Real) for item in value):
            param.count = len(value)
            param.number = [float(number) for number in value]
        else:
            param.item_count = len(value)
            param.items = items = self._own("fc_param[]", len(value))
            for item, key in zip(items, value if is_map else range(len(value)), strict=True):
                item.name = self._string(key) if is_map else ffi.NULL
                self._fill(item, value[key])

    def completed(self, method: CData) -> dict[str, Any]:
        """These values, once the method has accepted them, and its defaults."""
        complete = ffi.new("fc_params *")
        call(lib.fc_bridge_complete_params, method, self.struct, complete)
        return self.read(method, complete)

    def read(self, method: CData, derived: CData) -> dict[str, Any]:
        """The values of an fc_params that the library has derived from these."""
        specs = specs_of(method)
        values = {}
        for param in derived.list[0 : derived.count]:
            name = text(param.name)
            # No method changes a nested parameter.
            is_nested = specs[name].type == lib.FC_PARAM_NESTED
            values[name] = self._values[name] if is_nested else _value_of(param, specs[name])
        return values


def _value_of(param: CData, spec: CData) -> Any:
    if param.text:
        return text(param.text)
    kind = {lib.FC_PARAM_INTEGER: int, lib.FC_PARAM_BOOLEAN: bool}.get(spec.type, float)
    numbers = tuple(kind(number) for number in param.number[0 : param.count])
    return numbers[0] if param.count == 1 else numbers
