"""A solver's parameters: those that were given, and those that the library chooses."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numpy as np

from fieldcheck._arrays import Reals
from fieldcheck._basis import Basis, Slab, slab_of
from fieldcheck._errors import InputError
from fieldcheck._kept import KeptSystem
from fieldcheck._native import CData, call, ffi, lib
from fieldcheck._params import Params, plain_copy, refuse_other_names, specs_of
from fieldcheck._particles import Particles

# Parameters that were chosen for an accuracy are kept within these changes of the system. A mesh's
# error goes as its spacing to the order, so at order 7 it grows by up to 15%.
_CELL_DRIFT, _COUNT_DRIFT = 0.02, 0.1
# A slab that has outgrown its padding once gets this much more than it needs, to grow into.
_SPARE_PADDING = 1.25
# Given parameters may miss their accuracy by this factor, since they may come from another frame.
_LENIENCE = 2


class Choice:
    def __init__(self, twin: CData, gpu: CData) -> None:
        #: The values in use, and until a system has been seen those that were given.
        self.values: dict[str, Any] = {}
        self.params = Params({})
        self._twin, self._gpu = twin, gpu
        self._known = specs_of(twin).keys()
        self._given: dict[str, Any] = {}
        # Whether a value depends on the system, as it may until the first choice shows otherwise.
        self._is_open = True
        self._made_for: tuple[bool, list[int], int, Reals] | None = None
        self._basis: Basis | None = None
        self._partners = 0
        self._slab_grows = False

    def change(self, changes: dict[str, Any]) -> None:
        """None removes a parameter. A refusal leaves the old ones."""
        refuse_other_names(changes)
        changes = self._with_prefactor(changes)
        given = {
            name: plain_copy(name, value)
            for name, value in (self._given | changes).items()
            if value is not None
        }
        Params(given).completed(self._gpu or self._twin)
        # New numbers for a complete set, as along a ramp, need no look at the particles.
        has_words = any(isinstance(value, str) for value in changes.values())
        self._is_open |= has_words or given.keys() != self._given.keys()
        self._is_open |= "accuracy" in given and bool(changes.keys() - {"step", "prefactor"})
        self._given, self.values = given, dict(given)
        self._made_for = self._basis = None

    @property
    def given(self) -> dict[str, Any]:
        return self._given

    def _with_prefactor(self, changes: dict[str, Any]) -> dict[str, Any]:
        changes = dict(changes)
        if (units := changes.pop("units", None)) is None:
            return changes
        if "prefactor" not in self._known or (self._given | changes).get("power") == 6:
            raise InputError("units sets the Coulomb constant, which this force does not have")
        if changes.get("prefactor") is not None:
            raise InputError("units sets the prefactor, so give only one of them")
        constant = ffi.new("double *")
        call(lib.fc_bridge_coulomb_constant, str(units).encode(), constant)
        return changes | {"prefactor": constant[0]}

    def forget(self) -> None:
        self._made_for, self._basis, self._is_open = None, None, True

    def still_holds(self, on_gpu: bool, count: int, box: CData) -> bool:
        if self._made_for is None:
            return False
        was_on_gpu, periodic, then_count, then_cell = self._made_for
        if (on_gpu, list(box.periodic)) != (was_on_gpu, periodic):
            self.forget()
            return False
        if not self._is_open:
            return True
        moved = ((_cell(box) - then_cell) ** 2).sum(1)
        cell_holds = (moved <= _CELL_DRIFT**2 * (then_cell**2).sum(1)).all()
        return bool(cell_holds) and abs(count - then_count) <= _COUNT_DRIFT * then_count

    def watches(self, would_wait: bool) -> bool:
        """Whether each call must show its arrays to `suits`.

        A wait for the device is worth it only where the error has no bound otherwise.
        """
        if self._basis is None:
            return False
        return not would_wait or self._pads_itself() or not self._basis.effective_count

    def suits(self, positions: Any, charges: Any, box: CData) -> bool:
        assert self._basis
        is_outgrown = self._basis.is_outgrown(positions, charges, self._slab(box))
        self._slab_grows |= is_outgrown
        return not (is_outgrown or self._basis.has_other_charges(charges))

    def suits_exclusions(self, system: KeptSystem, count: int) -> bool:
        """Accuracy is relative to the rms force, most of which may be that of bonded pairs."""
        if self._basis is None:
            return True
        change = abs(_partner_count(system, count) - self._partners)
        return change <= _COUNT_DRIFT * self._partners

    def _pads_itself(self) -> bool:
        return "slab" in self.values and self._given.get("slab", "auto") == "auto"

    def _slab(self, box: CData) -> Slab | None:
        factor = self.values.get("slab")
        return slab_of(_cell(box), factor) if factor else None

    def make(
        self, on_gpu: bool, count: int, system: KeptSystem, frame: Callable[[], Particles]
    ) -> None:
        """Completes the values. The twin does so for every back end, from a frame on the host."""
        shared = {name: value for name, value in self._given.items() if name in self._known}
        values = given = Params(shared).completed(self._twin)
        particles, spare_share = None, 0.0
        self._made_for = self._basis = None
        if self._is_open and self._twin.choose:
            asked = ({"for_gpu": on_gpu} if "for_gpu" in self._known else {}) | shared
            particles = frame()
            values = self._chosen(asked, system, particles)
            if "accuracy" in values and values.keys() <= given.keys() | {"slab", "for_gpu"}:
                self._check_accuracy(values, system, particles)
            # A given mesh or kmax spans the padded cell, and more padding would coarsen it.
            is_free = shared.get("slab", "auto") == "auto" and not shared.keys() & {"mesh", "kmax"}
            if self._slab_grows and is_free and "slab" in values:
                with suppress(InputError):  # as when the mesh would be too large
                    roomy = asked | {"slab": _SPARE_PADDING * values["slab"]}
                    values = self._chosen(roomy, system, particles)
                    spare_share = 1 - 1 / _SPARE_PADDING
        self._is_open = any(
            name != "for_gpu" and (name not in given or given[name] == "auto" != value)
            for name, value in values.items()
        )
        if on_gpu:  # As in a case file, the CPU ignores a GPU's launch settings.
            values |= {name: v for name, v in self._given.items() if name not in self._known}
        self.values, self.params = values, Params(values)
        self._made_for = on_gpu, list(system.box.periodic), count, _cell(system.box)
        is_coulomb = self._twin.inputs & lib.FC_IN_CHARGES
        if self._is_open and is_coulomb and particles and particles.charges is not None:
            slab = self._slab(system.box)
            spare = spare_share * slab.padded_height if slab else 0
            self._basis = Basis(particles.positions, particles.charges, slab, spare)
            self._partners = _partner_count(system, count)

    def _check_accuracy(
        self, values: dict[str, Any], system: KeptSystem, particles: Particles
    ) -> None:
        params, error = Params(values), ffi.new("double *")
        setup, _names = system.setup(params.struct)
        call(lib.fc_bridge_relative_error, self._twin, setup, particles.input(), error)
        if error[0] > _LENIENCE * values["accuracy"]:
            raise InputError(
                f"accuracy {values['accuracy']:g} is out of reach with the given parameters, whose "
                f"error may be {error[0]:.2g}: leave some of them out, or leave out accuracy"
            )

    def _chosen(
        self, asked: dict[str, Any], system: KeptSystem, particles: Particles
    ) -> dict[str, Any]:
        params, chosen = Params(asked), ffi.new("fc_params *")
        setup, _names = system.setup(params.struct)
        call(lib.fc_method_choose, self._twin, setup, particles.input(), chosen)
        return params.read(self._twin, chosen)


def _partner_count(system: KeptSystem, count: int) -> int:
    exclusions = system.exclusions(count)
    return int(exclusions.start[-1]) if exclusions else 0


def _cell(box: CData) -> Reals:
    return np.frombuffer(ffi.buffer(box.cell)).reshape(3, 3).copy()
