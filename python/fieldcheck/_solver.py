"""The solvers of all four families, for one call or for many. See docs/python.md."""

import sys
import threading
from collections.abc import Iterable, Sequence
from copy import copy, deepcopy
from types import TracebackType
from typing import Any

import numpy as np

from fieldcheck._arrays import ArrayLike, on_host
from fieldcheck._binding import Binding
from fieldcheck._choice import Choice
from fieldcheck._engine import Engine
from fieldcheck._errors import Error, InputError
from fieldcheck._frame import Frame
from fieldcheck._interrupt import interruptible
from fieldcheck._kept import KeptSystem
from fieldcheck._libraries import NUMPY, Torch, library_of
from fieldcheck._memory import DeviceMemory, Memory
from fieldcheck._native import call, check, ffi, lib, text
from fieldcheck._output import BITS, TOTALS, Output, checked_names
from fieldcheck._params import until_null
from fieldcheck._particles import Particles, is_atoms, particles_of
from fieldcheck._repeat import Repeat


def _is_whole(system: object) -> bool:
    return isinstance(system, Frame) or is_atoms(system)


class Solver:
    """A method with its plans and buffers, for many calls.

    The arguments are those of `compute`. All that describe the system are kept, the caller's arrays
    of charges and masses by reference, so a call needs only the positions. With `positions` the
    solver is set up at once, and otherwise in its first call. `capacity` reserves room for that
    many particles, and `outputs` defaults to the forces, the energy and the virial.

    Threads that share a solver take turns.
    """

    def __init__(
        self,
        method: str,
        positions: ArrayLike = None,
        *,
        charges: ArrayLike = None,
        masses: ArrayLike = None,
        types: ArrayLike = None,
        type_names: Sequence[str] | None = None,
        orientations: ArrayLike = None,
        cell: ArrayLike = None,
        origin: ArrayLike = None,
        pbc: ArrayLike = None,
        exclusions: ArrayLike = None,
        outputs: str | Iterable[str] | None = None,
        backend: str | None = None,
        device: int | None = None,
        precision: str | None = None,
        capacity: int = 0,
        **parameters: Any,
    ) -> None:
        self._engine = engine = Engine(method, backend, device, precision, capacity)
        self._options = {
            "backend": backend,
            "device": device,
            "precision": precision,
            "capacity": capacity,
        }
        self._choice = Choice(engine.twin, engine.gpu)
        self._choice.change(parameters)
        self._terms = [text(term) for term in until_null(engine.twin.terms)]
        self._outputs = None if outputs is None else checked_names(outputs, engine.twin)
        self._usual_outputs: tuple[str, ...] = ("forces", "energy", "virial")
        self._system = KeptSystem(engine.twin.inputs, type_names)
        self._system.take(charges, masses, types, orientations, cell, origin, pbc, exclusions)
        self._binding = Binding(len(self._terms))
        self._err = ffi.new("fc_error *")
        self._lock = threading.Lock()
        self._is_closed = False

        # What the library's solver was last set up for.
        self._memory = Memory(NUMPY)
        self._place: object = None
        self._count = 0
        self._is_stale = True
        self._positions: ArrayLike = None
        self._repeat: Repeat | None = None
        self._last_kind: object = None
        if positions is not None:
            if _is_whole(positions):
                named = charges, masses, types, orientations, cell, origin, pbc, exclusions
                positions = self._system.take_whole(positions, named)
            self._take(positions, None, None)

    def compute(
        self,
        positions: ArrayLike,
        *,
        charges: ArrayLike = None,
        masses: ArrayLike = None,
        types: ArrayLike = None,
        orientations: ArrayLike = None,
        cell: ArrayLike = None,
        origin: ArrayLike = None,
        pbc: ArrayLike = None,
        exclusions: ArrayLike = None,
        targets: ArrayLike = None,
        target_positions: ArrayLike = None,
        outputs: str | Iterable[str] | None = None,
        out: ArrayLike = None,
        accumulate: bool = False,
    ) -> Output:
        """Evaluates the forces. What describes the system replaces what was kept.

        The forces are written to `out` if it is given, or with `accumulate` added to it. On device
        arrays of PyTorch and CuPy the call only enqueues work, and `check` reports bad values.
        """
        with self._lock:
            system = self._system
            system.take(charges, masses, types, orientations, cell, origin, pbc, exclusions)
            names = self._outputs if outputs is None else checked_names(outputs, self._engine.twin)
            arrays = {"positions": positions, **system.arrays}
            if out is not None:
                arrays["forces"] = out
            has_targets = targets is not None or target_positions is not None
            kind = system.revision, names, accumulate, has_targets or bool(system.tracked)
            if self._repeat and kind == self._last_kind:
                output = self._repeat(arrays, self._choice.values)
                if output is not None:
                    self._positions = positions
                    return output

            self._refuse_if_closed()
            self._repeat = None
            if _is_whole(positions):
                named = charges, masses, types, orientations, cell, origin, pbc, exclusions
                positions = system.take_whole(positions, named)
            results = self._compute(positions, targets, target_positions, names, out, accumulate)
            if kind == self._last_kind and not (has_targets or system.tracked):
                self._repeat = self._repeat_of(arrays, results)
            self._last_kind = kind
            output = Output()
            output.__dict__.update(results, _parameters=self._choice.values)
            return output

    __call__ = compute

    def update(
        self,
        *,
        charges: ArrayLike = None,
        masses: ArrayLike = None,
        types: ArrayLike = None,
        orientations: ArrayLike = None,
        cell: ArrayLike = None,
        origin: ArrayLike = None,
        pbc: ArrayLike = None,
        exclusions: ArrayLike = None,
        **parameters: Any,
    ) -> None:
        """Replaces kept arguments and parameters for the next call. None removes a parameter."""
        with self._lock:
            self._refuse_if_closed()
            if parameters:
                self._choice.change(parameters)
                self._is_stale, self._repeat = True, None
            self._system.take(charges, masses, types, orientations, cell, origin, pbc, exclusions)

    def check(self) -> None:
        """Waits for the GPU, and raises for bad values in any call since the last check."""
        with self._lock:
            self._refuse_if_closed()
            self._check()

    @property
    def parameters(self) -> dict[str, Any]:
        """Those in use, with the chosen ones and the defaults once there has been a system."""
        return deepcopy(self._choice.values)

    def close(self) -> None:
        """Frees the solver's memory now. Results stay valid."""
        with self._lock:
            self._is_closed, self._repeat = True, None
            self._engine.release()
            self._memory, self._positions = Memory(NUMPY), None

    def __getstate__(self) -> tuple[str, dict[str, Any], KeptSystem]:
        """The arguments alone. A copy makes its own plans and choices in its first call."""
        with self._lock:
            self._refuse_if_closed()
            keywords = self._options | self._choice.given | {"outputs": self._outputs}
            return self._engine.name, keywords, copy(self._system)

    def __setstate__(self, state: tuple[str, dict[str, Any], KeptSystem]) -> None:
        method, keywords, system = state
        Solver.__init__(self, method, **keywords)
        self._system = system

    def __enter__(self) -> "Solver":
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: object, trace: TracebackType | None
    ) -> None:
        try:
            if kind is None and not self._is_closed:
                self.check()
        finally:
            self.close()

    def _refuse_if_closed(self) -> None:
        if self._is_closed:
            raise InputError("the solver is closed")

    def _compute(
        self,
        positions: ArrayLike,
        targets: ArrayLike,
        points: ArrayLike,
        names: tuple[str, ...] | None,
        out: ArrayLike,
        accumulate: bool,
    ) -> dict[str, Any]:
        tracked = self._system.tracked
        needs_gradient = (tracked or getattr(positions, "requires_grad", False)) and (
            isinstance(library_of(positions), Torch) and sys.modules["torch"].is_grad_enabled()
        )
        if out is None and accumulate:
            raise InputError("accumulate needs out, to which it adds")
        if out is not None and needs_gradient:
            raise InputError("out cannot be used with arguments that require grad")
        if names is None:
            names = self._usual_outputs
            if points is not None:
                names = tuple(name for name in names if name not in TOTALS)
        if (out is not None or needs_gradient) and "forces" not in names:
            names = ("forces", *names)

        self._take(positions, targets, points)
        results = self._evaluate(names, out, accumulate)
        if needs_gradient:
            from fieldcheck._autograd import tied

            results = tied(results, positions, tracked)
        if "terms" in results:
            results["terms"] = dict(zip(self._terms, results["terms"], strict=True))
        return results

    def _repeat_of(self, arrays: dict[str, Any], results: dict[str, Any]) -> Repeat | None:
        """For a call that gave plain tensors, and in which the GPU used the arrays as they lay."""
        memory, binding = self._memory, self._binding
        library = memory.library
        if (
            not (isinstance(memory, DeviceMemory) and isinstance(library, Torch))
            or "terms" in results
            or self._choice.watches(would_wait=True)
        ):
            return None
        for name, tensor in arrays.items():
            if tensor.requires_grad or binding.address_of(name)[0] != tensor.data_ptr():
                return None
        return Repeat(binding, memory, library, self._engine.solver[0], arrays, results)

    def _take(self, positions: ArrayLike, targets: ArrayLike, points: ArrayLike) -> None:
        """Binds the inputs, and brings the library's solver up to date with them."""
        library, system = library_of(positions), self._system
        place = library.place(positions)
        if place != self._place or library is not self._memory.library or self._positions is None:
            self._memory = self._engine.memory_for(library, place)
            self._place, self._is_stale = place, True
        count = self._binding.read(self._memory, system, positions, targets, points)
        self._positions = positions
        is_outgrown = self._binding.rows > self._engine.capacity
        if self._is_stale or system.is_changed or count != self._count or is_outgrown:
            self._interruptibly(self._set_up, count)
        if not self._choice_suits(count):
            self._choice.forget()
            self._is_stale = True
            self._interruptibly(self._set_up, count)

    def _choice_suits(self, count: int) -> bool:
        choice, memory, system = self._choice, self._memory, self._system
        if not choice.suits_exclusions(system, count):
            return False
        # Without charges, the library refuses the call.
        if not choice.watches(would_wait=not memory.waits) or "charges" not in system.arrays:
            return True
        arrays = [self._positions, system.arrays["charges"]]
        if not isinstance(memory, DeviceMemory):
            arrays = [np.asarray(on_host("positions", array), float) for array in arrays]
        else:
            try:
                memory.library.refuse_capture()
            except InputError:
                raise InputError(
                    "a graph cannot choose parameters again as the charges move or appear: pin "
                    "them, or give slab a number that leaves room, before it is captured"
                ) from None
            arrays = [array.detach() if hasattr(array, "detach") else array for array in arrays]
        return choice.suits(arrays[0], arrays[1], system.box)

    def _set_up(self, count: int) -> None:
        engine, memory, system = self._engine, self._memory, self._system
        system.check_box(engine.name)
        on_gpu = memory.device is not None
        if not self._choice.still_holds(on_gpu, count, system.box):
            self._is_stale = True
            self._choice.make(on_gpu, count, system, self._frame)
        room = max(count, self._binding.rows)
        if self._is_stale or system.is_changed or room > engine.capacity:
            setup, _names = system.setup(self._choice.params.struct)
            engine.set_up(setup, memory, room)
        self._is_stale, system.is_changed, self._count = False, False, count

    def _frame(self) -> Particles:
        """The last call's arrays on the host. The checks there name a bad value's argument."""
        return particles_of(self._positions, **self._system.arguments())

    def _interruptibly(self, function: Any, *arguments: object) -> Any:
        try:
            return interruptible(function, *arguments)
        except (Error, TypeError):
            raise
        except BaseException:  # Ctrl-C may have left a table or a choice half made
            self._engine.release()
            self._choice.forget()
            self._is_stale = True
            raise

    def _evaluate(self, names: tuple[str, ...], out: ArrayLike, accumulate: bool) -> dict[str, Any]:
        memory, binding, err = self._memory, self._binding, self._err
        results = binding.make_room(memory, names, len(self._system.type_names), out, accumulate)
        arguments = self._engine.solver[0], binding.input, binding.output, err
        if memory.device is None:
            check(self._interruptibly(lib.fc_solver_compute, *arguments), err)
        elif status := lib.fc_solver_compute(*arguments):
            check(status, err)
        if memory.waits:
            if memory.device is not None:
                self._check()
            results = {name: memory.deliver(room) for name, room in results.items()}
        if out is not None:
            if "forces" in results:
                out[...] = out + results["forces"] if accumulate else results["forces"]
            results["forces"] = out
        return results

    def _check(self) -> None:
        if not self._engine.solver[0]:
            return
        try:
            call(lib.fc_solver_check, self._engine.solver[0])
        except InputError as fault:
            try:
                self._frame()
            except InputError as named:
                raise named from fault
            raise


def compute(
    method: str,
    positions: ArrayLike,
    *,
    charges: ArrayLike = None,
    masses: ArrayLike = None,
    types: ArrayLike = None,
    type_names: Sequence[str] | None = None,
    orientations: ArrayLike = None,
    cell: ArrayLike = None,
    origin: ArrayLike = None,
    pbc: ArrayLike = None,
    exclusions: ArrayLike = None,
    targets: ArrayLike = None,
    target_positions: ArrayLike = None,
    outputs: str | Iterable[str] | None = None,
    backend: str | None = None,
    device: int | None = None,
    precision: str | None = None,
    **parameters: Any,
) -> Output:
    """Evaluates one system by one method, and waits for the result. For a loop, use `Solver`.

    Args:
        method: "p3m", "ewald", "nbody", "scf", "pair-mesh", "pair-direct" or "external".
        positions: (N, 3), or ASE's Atoms or a Frame, which supply the arguments left out.
        charges, masses: (N,), on the positions' device.
        types: (N,) names, or numbers that index `type_names` or else are their own names.
        orientations: (N, 4) quaternions, the scalar first.
        cell: a cube's side, three sides, or three vectors as rows.
        origin: the cell's corner.
        pbc: one flag or three; by default, true if there is a cell.
        exclusions: rows (i, j), or (i, j, scale) where that share of the interaction remains.
        targets, target_positions: evaluate only these particles, or these points.
        outputs: names of `Output`'s attributes. By default all that the method gives, except for
            the virials of particles and the totals of pairs of types.
        backend: "cpu" or "gpu"; by default, where the positions lie.
        device: the number of the GPU to which arrays of the host are copied.
        precision: "double", "single" or "mixed". A GPU takes single for float32 device arrays.
        parameters: as in a case file; `fieldcheck list` shows them. `accuracy` chooses those that
            are left out, and `units`, such as "metal", sets the Coulomb `prefactor`.
    """
    solver = Solver(
        method,
        type_names=type_names,
        outputs=outputs,
        backend=backend,
        device=device,
        precision=precision,
        **parameters,
    )
    solver._usual_outputs = tuple(
        name
        for name, bit in BITS.items()
        if solver._engine.twin.outputs & bit & ~(lib.FC_OUT_VIRIALS | lib.FC_OUT_PAIR_TOTALS)
    )
    with solver:
        return solver.compute(
            positions,
            charges=charges,
            masses=masses,
            types=types,
            orientations=orientations,
            cell=cell,
            origin=origin,
            pbc=pbc,
            exclusions=exclusions,
            targets=targets,
            target_positions=target_positions,
        )
