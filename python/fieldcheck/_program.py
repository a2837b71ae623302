"""Runs the C program within this interpreter, so that its back end can be a script."""

import os
import signal
import sys
from collections.abc import Sequence
from pathlib import Path

from fieldcheck import _backend_script
from fieldcheck._backend import begin_job
from fieldcheck._backend_calls import set_message
from fieldcheck._errors import Error
from fieldcheck._native import ROOT, CData, ffi, lib

_kept: list[object] = []


def _c_text(string: str | Path) -> CData:
    _kept.append(ffi.new("char[]", os.fsencode(string)))
    return _kept[-1]


def _c_texts(strings: Sequence[str]) -> CData:
    _kept.append(ffi.new("char *[]", [*map(_c_text, strings), ffi.NULL]))
    return _kept[-1]


@ffi.callback(dict(ffi.typeof("fc_interpreter").fields)["load"].type, error=lib.FC_ERR_SYSTEM)  # type: ignore[untyped-decorator]
def _load(path: CData, plugin: CData, digest: CData, err: CData) -> int:
    script = Path(os.fsdecode(ffi.string(path)))
    folder = Path.cwd()
    try:
        _kept.append(loaded := _backend_script.load(script))
    except Error as error:
        set_message(err, str(error))
        return int(lib.FC_ERR_INPUT)
    finally:
        os.chdir(folder)  # the command line's paths start here
    plugin[0] = loaded.struct
    digest[0] = _c_text(_backend_script.digest_of_loaded_code(script))
    return int(lib.FC_OK)


def run(typed: Sequence[str], arguments: Sequence[str]) -> int:
    """Returns the exit status. `typed` is the words that came before the arguments."""
    # The program handles Ctrl-C itself, and Python would only take note of it.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    # Standard output is the program's alone, up to the functions that run at exit.
    sys.stdout = sys.stderr
    interpreter = ffi.new(
        "fc_interpreter *",
        {
            "program": _c_text(sys.executable),
            "typed": _c_texts(typed),
            "root": _c_text(ROOT),
            "load": _load,
            "begin_job": begin_job,
        },
    )
    argv = [typed[0], *arguments]
    status: int = lib.fc_bridge_run_program(interpreter, len(argv), _c_texts(argv))
    os.dup2(2, 1)
    return status
