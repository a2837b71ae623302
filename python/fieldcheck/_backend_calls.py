"""The functions of an fc_method that calls a Python function."""

import bdb
import copy
import threading
import traceback
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from fieldcheck._backend_outputs import ALL_OUTPUTS, OUTPUTS, BadReturn, checked, deliver
from fieldcheck._backend_system import Surroundings, System, surroundings_of, system_of
from fieldcheck._backend_values import specs_by_name, values_of
from fieldcheck._errors import Unsupported
from fieldcheck._native import CData, ffi, lib

Function = Callable[[System, dict[str, Any]], Any]

# A few cases let a back end refuse them with any message. These are never such a refusal.
_MISTAKES = (BadReturn, NameError, AttributeError, ImportError, SyntaxError)


class Caller:
    """Calls one function for the judge, and keeps what it raises: no exception can cross C."""

    def __init__(self, function: Function, offered_outputs: int) -> None:
        self.function = function
        self.offered_outputs = offered_outputs & ALL_OUTPUTS
        self.handle = ffi.new_handle(self)
        self.method: CData = None
        self.thread = 0
        self.knows_outputs = False
        #: By the message that the judge was given.
        self.raised: dict[str, Exception] = {}
        #: Such as KeyboardInterrupt. The function is not called again in this job.
        self.stop: BaseException | None = None

    def begin_job(self, method: CData) -> None:
        """`method` is the registry's descriptor, whose outputs the job's first call settles."""
        self.method, self.thread = method, threading.get_ident()
        self.knows_outputs, self.raised, self.stop = False, {}, None
        method.outputs = self.offered_outputs

    def end_job(self) -> list[tuple[str, Exception]]:
        """Hands over the job's exceptions, or raises the one that stopped it."""
        raised, stop = self.raised, self.stop
        self.raised, self.stop = {}, None
        if stop:
            raise stop
        return list(raised.items())

    def compute(self, solver: "_Solver", given: CData, out: CData) -> None:
        # PyTorch, JAX and NumPy keep settings for each thread, and Ctrl-C reaches only one.
        if threading.get_ident() != self.thread:
            raise Unsupported("a Python function is called only from the thread of its job")
        system = system_of(given, solver.around, self.method.inputs, solver.real)
        arrays = checked(self.function(system, copy.deepcopy(solver.params)), given.count)
        if not self.knows_outputs:
            self.method.outputs &= sum(OUTPUTS[name].bit for name in arrays)
            self.knows_outputs = True
        for name, output in OUTPUTS.items():
            if self.method.outputs & output.bit and name not in arrays:
                raise BadReturn(f'the function returned "{name}" earlier in this job, but not now')
        with np.errstate(all="ignore"):  # what is not finite is the judge's to report
            deliver(arrays, given, out, solver.real)

    def refuse(self, error: BaseException, err: CData) -> int:
        """Tells the judge of an exception, and returns the fc_status."""
        message = set_message(err, self._describe(error))
        if isinstance(error, Unsupported):
            return int(lib.FC_ERR_UNSUPPORTED)
        if not isinstance(error, Exception) or _ends_a_session(error):
            self.stop = error
            return int(lib.FC_ERR_DEVICE)  # the one status that always ends the job
        self.raised[message] = error
        return int(lib.FC_ERR_SYSTEM if isinstance(error, _MISTAKES) else lib.FC_ERR_INPUT)

    def _describe(self, error: BaseException) -> str:
        if isinstance(error, Unsupported | BadReturn):
            return str(error) or "the function does not support this case"
        return describe(error, getattr(getattr(self.function, "__code__", None), "co_filename", ""))


def _ends_a_session(error: Exception) -> bool:
    """Whether it comes from `quit` in pdb, which pytest turns into an exception of its own."""
    return isinstance(error, bdb.BdbQuit) or type(error).__module__ == "_pytest.outcomes"


def describe(error: BaseException, file: str) -> str:
    """One line, which starts with the last place in `file` that the exception passed."""
    frames = traceback.extract_tb(error.__traceback__)
    lines = [frame.lineno for frame in frames if frame.filename == file]
    place = f"{Path(file).name}:{lines[-1]}: " if lines else ""
    what = " ".join(str(error).split())
    return f"{place}{type(error).__name__}{': ' if what else ''}{what}"


def set_message(err: CData, message: str) -> str:
    """Fills an fc_error, which may be NULL, with what fits beside a prefix. Returns that."""
    message = message.encode(errors="replace")[:300].decode(errors="ignore")
    if err:
        err.message = message.encode()
    return message


@dataclass(eq=False)
class _Solver:
    caller: Caller
    around: Surroundings
    params: dict[str, Any]
    real: type[np.floating[Any]]


# C holds each solver by its handle, which must outlive it.
_handles: set[CData] = set()


def _create(setup: CData, state: CData, err: CData) -> int:
    caller: Caller = ffi.from_handle(setup.owner)
    try:
        around = surroundings_of(setup)
        specs = specs_by_name(caller.method.params)
        # Charges that are open along c are a slab, which has three dimensions.
        is_plane = (
            around.pbc == (True, True, False) and not caller.method.inputs & lib.FC_IN_CHARGES
        )
        real = np.float32 if setup.precision == lib.FC_SINGLE else np.float64
        solver = _Solver(caller, around, values_of(setup.params, specs, is_plane), real)
        state[0] = handle = ffi.new_handle(solver)
        _handles.add(handle)
    except BaseException as error:
        return caller.refuse(error, err)
    return int(lib.FC_OK)


def _compute(state: CData, given: CData, out: CData, err: CData) -> int:
    solver: _Solver = ffi.from_handle(state)
    caller = solver.caller
    if caller.stop:
        return caller.refuse(caller.stop, err)
    try:
        caller.compute(solver, given, out)
    except BaseException as error:
        return caller.refuse(error, err)
    return int(lib.FC_OK)


def _destroy(state: CData) -> None:
    _handles.discard(state)


_FIELDS = dict(ffi.typeof("fc_method").fields)
# The error is what C gets if Ctrl-C comes just outside a `try`.
CALLBACKS = {
    "create": ffi.callback(_FIELDS["create"].type, _create, error=lib.FC_ERR_DEVICE),
    "compute": ffi.callback(_FIELDS["compute"].type, _compute, error=lib.FC_ERR_DEVICE),
    "destroy": ffi.callback(_FIELDS["destroy"].type, _destroy),
}
