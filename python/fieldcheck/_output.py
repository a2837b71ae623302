"""What a solver can compute, and the object that holds it."""

from collections.abc import Iterable
from copy import deepcopy
from typing import TYPE_CHECKING, Any

from fieldcheck._errors import InputError, Unsupported
from fieldcheck._native import CData, lib, text

BITS = {
    "forces": lib.FC_OUT_FORCES,
    "energy": lib.FC_OUT_ENERGY,
    "virial": lib.FC_OUT_VIRIAL,
    "energies": lib.FC_OUT_ENERGIES,
    "potential": lib.FC_OUT_POTENTIAL,
    "torques": lib.FC_OUT_TORQUES,
    "virials": lib.FC_OUT_VIRIALS,
    "terms": lib.FC_OUT_TERMS,
    "pair_energies": lib.FC_OUT_PAIR_TOTALS,
    "pair_virials": lib.FC_OUT_PAIR_TOTALS,
}
#: The outputs that are doubles in every precision, and that points in space do not have.
TOTALS = frozenset({"energy", "virial", "terms", "pair_energies", "pair_virials"})


def checked_names(outputs: str | Iterable[str], method: CData) -> tuple[str, ...]:
    names = (outputs,) if isinstance(outputs, str) else tuple(outputs)
    for name in names:
        if name not in BITS:
            raise InputError(f"outputs holds {name!r}, but takes: {', '.join(BITS)}")
        if not method.outputs & BITS[name]:
            raise Unsupported(f"outputs holds {name!r}, which {text(method.name)} does not give")
    return names


def shape_of(name: str, rows: int, types: int, terms: int) -> tuple[int, ...]:
    return {
        "forces": (rows, 3),
        "energy": (),
        "virial": (3, 3),
        "energies": (rows,),
        "potential": (rows,),
        "torques": (rows, 3),
        "virials": (6, rows),
        "terms": (terms,),
        "pair_energies": (types, types),
        "pair_virials": (types, types, 3, 3),
    }[name]


class Output:
    """The results of one call, as arrays of the positions' library on their device.

    It has only the outputs that were asked for. With NumPy, `energy` is a float.
    """

    #: (N, 3)
    forces: Any
    energy: Any
    #: (3, 3): -dE/d(strain)
    virial: Any
    #: (N,): each particle's share of the energy
    energies: Any
    #: (N,)
    potential: Any
    #: (N, 3)
    torques: Any
    #: (6, N): each particle's xx, xy, xz, yy, yz and zz
    virials: Any
    #: The energy's terms, by name.
    terms: dict[str, Any]
    #: (types, types) and (types, types, 3, 3). The entries with I <= J sum to the totals.
    pair_energies: Any
    pair_virials: Any
    #: The method's parameters, with those that it chose and its defaults.
    parameters: dict[str, Any]

    if not TYPE_CHECKING:  # or a misspelt name would pass for an attribute

        def __getattr__(self, name: str) -> Any:
            held = vars(self)
            if name in ("energy", "virial") and "_totals" in held:  # the virial, then the energy
                totals = held["_totals"]
                held[name] = totals[9] if name == "energy" else totals.as_strided((3, 3), (3, 1))
                return held[name]
            if name == "parameters" and "_parameters" in held:  # the solver's own, until asked for
                held[name] = deepcopy(held["_parameters"])
                return held[name]
            advice = "; name it in `outputs`" if name in BITS else ""
            raise AttributeError(f"this output has no {name}{advice}")

    def __repr__(self) -> str:
        return f"<fieldcheck.Output with {', '.join(name for name in BITS if hasattr(self, name))}>"
