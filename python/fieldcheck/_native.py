"""Loads the C library. Every call through `lib` releases the GIL."""

import os
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import Any, TypeAlias

from fieldcheck import _errors

#: A pointer, struct or array of cffi's.
CData: TypeAlias = Any

# Not resolved: in a build folder this file is a link to the source.
PACKAGE = Path(__file__).absolute().parent
PROGRAM = PACKAGE / "bin" / "fieldcheck"
#: The folder that holds cases/ and plots/.
ROOT = PACKAGE / "share" / "fieldcheck"

# The build writes this module from include/fieldcheck.h and python/bridge/*.h.
ffi: Any = import_module("fieldcheck._declarations").ffi
try:
    lib: Any = ffi.dlopen(str(PACKAGE / "lib" / "libfieldcheck-python.so"))
except OSError as error:
    raise ImportError(
        f"{error}\nA wheel uses the libraries of the machine that built it. Install from the source"
        " here, or type:\n    sudo apt-get install libfftw3-dev libgsl-dev libyaml-dev"
        " libjansson-dev libhdf5-dev"
    ) from None

os.register_at_fork(after_in_child=lib.fc_bridge_after_fork)

_EXCEPTIONS: dict[int, type[_errors.Error]] = {
    lib.FC_ERR_INPUT: _errors.InputError,
    lib.FC_ERR_MEMORY: _errors.OutOfMemory,
    lib.FC_ERR_NO_DEVICE: _errors.NoDevice,
    lib.FC_ERR_DEVICE: _errors.DeviceError,
    lib.FC_ERR_UNSUPPORTED: _errors.Unsupported,
    lib.FC_ERR_SYSTEM: _errors.SystemRefused,
}


def text(string: CData) -> str:
    """A C string. A message may have been cut short within a character."""
    return str(ffi.string(string).decode(errors="replace"))


__version__ = text(lib.fc_bridge_version())


def check(status: int, err: CData) -> None:
    """Raises the exception for an fc_status, with the message of the fc_error."""
    if status:
        raise _EXCEPTIONS.get(status, _errors.Error)(text(err.message))


def call(function: Callable[..., int], *arguments: object) -> None:
    """Calls a function that returns an fc_status, and supplies its last argument, the fc_error."""
    err = ffi.new("fc_error *")
    check(function(*arguments, err), err)
