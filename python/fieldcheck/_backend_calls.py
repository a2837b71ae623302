"""The functions of an fc_method that calls a Python function."""

import bdb
import copy
import threading
import traceback
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from fieldcheck._backend_outputs import ALL_OUTPUTS, OUTPUTS, BadReturn, checked, deliver
from fieldcheck._backend_system import Surroundings, System, surroundings_of, system_of
from fieldcheck._backend_values import put_value, specs_by_name, values_of
from fieldcheck._errors import Unsupported
from fieldcheck._native import CData, ffi, lib

Function = Callable[[System, dict[str, Any]], Any]

# pytest then shows an exception as coming straight from the user's function.
__tracebackhide__ = True

# A few cases let a back end refuse them with any message. These are never such a refusal.
_MISTAKES = (BadReturn, NameError, AttributeError, ImportError, SyntaxError)


class Caller:
    """Calls one function for the judge, and keeps what it raises: no exception can cross C."""

    def __init__(
        self, function: Function, helpers: dict[str, Function], offered_outputs: int
    ) -> None:
        self.function, self.helpers = function, helpers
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
        arrays = checked(solver.ask(self.function, given), given.count)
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

    def ask(self, function: Function, given: CData) -> Any:
        """Calls one of the user's functions, on copies that it may change."""
        system = system_of(given, self.around, self.caller.method.inputs, self.real)
        return function(system, copy.deepcopy(self.params))


# C holds each solver by its handle, which must outlive it.
_handles: set[CData] = set()


def _solver_of(setup: CData) -> _Solver:
    caller: Caller = ffi.from_handle(setup.owner)
    around = surroundings_of(setup)
    # Charges that are open along c are a slab, which has three dimensions.
    is_plane = around.pbc == (True, True, False) and not caller.method.inputs & lib.FC_IN_CHARGES
    params = values_of(setup.params, specs_by_name(caller.method.params), is_plane)
    return _Solver(
        caller, around, params, np.float32 if setup.precision == lib.FC_SINGLE else np.float64
    )


def _create(setup: CData, state: CData) -> None:
    state[0] = handle = ffi.new_handle(_solver_of(setup))
    _handles.add(handle)


def _compute(state: CData, given: CData, out: CData) -> None:
    solver: _Solver = ffi.from_handle(state)
    solver.caller.compute(solver, given, out)


def _choose(setup: CData, given: CData, chosen: CData) -> None:
    solver = _solver_of(setup)
    choice = solver.ask(solver.caller.helpers["choose"], given)
    if not isinstance(choice, Mapping):
        raise BadReturn(f"choose must return a dict of parameters, not {type(choice).__name__}")
    specs = specs_by_name(solver.caller.method.params)
    for name, value in choice.items():
        if name not in specs:
            raise BadReturn(f"choose returned {name!r}, which is none of: {', '.join(specs)}")
        if name not in solver.params:  # what a case sets, or has by default, stays
            put_value(chosen, specs[name], value)


def _estimate(setup: CData, given: CData, estimate: CData) -> None:
    solver = _solver_of(setup)
    estimate.force_error = float(solver.ask(solver.caller.helpers["estimate"], given))
    estimate.kind, estimate.basis = lib.FC_ESTIMATE_EXPECTED, _OWN_ESTIMATE


_OWN_ESTIMATE = ffi.new("char[]", b"the back end's own")
_FIELDS = dict(ffi.typeof("fc_method").fields)


def _callback(field: str, function: Callable[..., None]) -> CData:
    """A function of fc_method, which takes a state or a setup first and an fc_error last."""

    def guarded(first: CData, *others: CData) -> int:
        *arguments, err = others
        is_state = field == "compute"
        caller: Caller = ffi.from_handle(first).caller if is_state else ffi.from_handle(first.owner)
        if caller.stop:
            return caller.refuse(caller.stop, err)
        try:
            function(first, *arguments)
        except BaseException as error:
            return caller.refuse(error, err)
        return int(lib.FC_OK)

    # The error is what C gets if Ctrl-C comes just outside the `try`.
    return ffi.callback(_FIELDS[field].type, guarded, error=lib.FC_ERR_DEVICE)


CALLBACKS = {
    "create": _callback("create", _create),
    "compute": _callback("compute", _compute),
    "choose": _callback("choose", _choose),
    "estimate": _callback("estimate", _estimate),
    # A function written in Python would take a pending KeyboardInterrupt as it began, and lose it.
    "destroy": ffi.callback(_FIELDS["destroy"].type, _handles.discard),
}
