"""Keywords on their way to the loader of cases, and what the library says in return."""

import json
import os
import warnings
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, TypeAlias

from fieldcheck._arrays import on_host
from fieldcheck._errors import Error, InputError
from fieldcheck._interrupt import interruptible
from fieldcheck._native import CData, call, ffi, text
from fieldcheck._wording import reword

PathLike: TypeAlias = str | os.PathLike[str]


def readable(name: str, path: PathLike) -> str:
    """The path as text, or the OSError that opening it would raise."""
    if not isinstance(path, str | os.PathLike):
        raise TypeError(f"{name} must be a path, not {type(path).__name__}")
    # A pipe is not opened to try it, since its writer would take that for the reader.
    if not Path(path).is_fifo():
        Path(path).open("rb").close()
    return os.fsdecode(path)


def _as_json(name: str, value: object) -> str:
    def plain(item: object) -> object:
        if isinstance(item, Mapping):
            return dict(item)
        array = on_host(name, item)
        if array.dtype.kind not in "biufU":
            raise TypeError(f"{name} must hold numbers or words, not {type(item).__name__}")
        return array.tolist()

    try:
        return json.dumps(value, default=plain, allow_nan=False, ensure_ascii=False)
    except ValueError as error:
        raise InputError(f"{name} is {value!r}: {error}") from None


def _as_map(keys: Mapping[str, object]) -> str:
    members = (f'"{key}": {_as_json(key, value)}' for key, value in keys.items())
    return "{" + ", ".join(members) + "}"


def without_none(**keywords: Any) -> dict[str, Any]:
    return {name: value for name, value in keywords.items() if value is not None}


class Borrowed:
    """Keeps alive what a struct points to."""

    def __init__(self) -> None:
        self._held: list[CData] = []

    def keep(self, data: CData) -> CData:
        self._held.append(data)
        return data

    def string(self, value: str | None) -> CData:
        return ffi.NULL if value is None else self.keep(ffi.new("char[]", os.fsencode(value)))

    def strings(self, values: list[str]) -> CData:
        """A list that ends with NULL."""
        return self.keep(ffi.new("char *[]", [*map(self.string, values), ffi.NULL]))


def subject_of(
    borrowed: Borrowed,
    path: str,
    system: Mapping[str, object],
    method: str | None,
    params: Mapping[str, object],
    case: PathLike | None = None,
    **files: PathLike,
) -> dict[str, CData]:
    """The fields of an fc_bridge_subject. `files` are its other paths, such as `topology`."""
    overrides = [f"{name}={_as_json(name, value)}" for name, value in params.items()]
    return {
        "path": borrowed.string(path),
        "system": borrowed.string(_as_map(system)),
        "method": borrowed.string(_as_map(without_none(name=method))),
        "overrides": borrowed.strings(overrides),
        "force_case": borrowed.string(None if case is None else readable("case", case)),
        **{name: borrowed.string(readable(name, file)) for name, file in files.items()},
    }


def call_reworded(function: Callable[..., int], *arguments: object, of_arrays: bool) -> None:
    """An interruptible call, whose refusal names keywords rather than flags."""
    try:
        interruptible(call, function, *arguments)
    except Error as error:
        raise type(error)(reword(str(error), of_arrays)) from None


def lines_of(string: CData, of_arrays: bool) -> tuple[str, ...]:
    return tuple(reword(text(string), of_arrays).splitlines()) if string else ()


def warn(messages: tuple[str, ...], stacklevel: int) -> None:
    for message in messages:
        warnings.warn(message, stacklevel=stacklevel + 1)
