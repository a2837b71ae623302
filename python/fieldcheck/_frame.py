"""One frame of a file, as NumPy arrays."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fieldcheck._arrays import Indices, Reals
from fieldcheck._sites import Sites


@dataclass(frozen=True)
class Provenance:
    """What `verify` needs to know of a frame's file, to judge and explain as the command does."""

    count: int
    #: Keys of a case's `system` with which the file was read.
    keys: dict[str, Any]
    #: Fields of fc_frame that hold no pointer, such as the digits.
    plain_fields: dict[str, Any]
    links: tuple[Indices, ...] = ()
    lennard_jones: Reals | None = None
    electric_charges: Reals | None = None
    #: Of each particle, if the forces are a difference of two files'.
    force_rounding: Reals | None = None
    holds_masses: bool = False


@dataclass(frozen=True)
class RunSettings:
    """The Ewald settings of a simulation, as its own input states them."""

    #: The program, as `tune`'s `code` names it.
    code: str
    #: Zeros if the run has no mesh, as with a plain Ewald sum.
    mesh: tuple[int, ...] = (0, 0, 0)
    order: int = 0
    alpha: float = 0
    cutoff: float = 0
    #: LAMMPS's `diff ad`.
    is_ad: bool = False
    #: GROMACS's P3M-AD.
    is_p3m_ad: bool = False
    #: The factor by which the code pads the cell for a slab; 0 without one.
    slab: float = 0
    dielectric: float = 1
    #: Of Lennard-Jones; 0 if it is unknown, or there is none.
    lj_cutoff: float = 0
    #: Where Lennard-Jones starts to be switched off; 0 if it is not.
    lj_switch: float = 0
    #: GROMACS's rlist, or 0 if it follows from a tolerance.
    list_cutoff: float = 0
    has_lj_mesh: bool = False
    is_double: bool = False
    #: LAMMPS's fix adapt may have scaled a part of the sum.
    is_adapted: bool = False
    #: Of LAMMPS's table of erfc; 0 if it is unknown, or there is none.
    table_bits: int = 0
    #: LAMMPS's, such as "pppm/tip4p".
    kspace_style: str = ""
    #: LAMMPS's pair_style line, before and after its Coulomb cutoff.
    before_cutoff: str = ""
    after_cutoff: str = ""


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Frame:
    """Particles, and the answers that their file holds. What the file lacks is None.

    `compute`, `verify` and `tune` take a frame in place of positions. It owns its arrays.
    """

    positions: Reals
    #: With `power` 6, the C of -C C / r^6.
    charges: Reals | None = None
    masses: Reals | None = None
    #: Indices into `type_names`.
    types: Indices | None = None
    type_names: tuple[str, ...] = ()
    #: Quaternions, the scalar first.
    orientations: Reals | None = None
    #: The file's names for the particles, which are sorted by them.
    ids: NDArray[np.int64] | NDArray[np.uint64] | None = None
    #: The vectors a, b and c as rows.
    cell: Reals | None = None
    origin: Reals
    pbc: NDArray[np.bool_]
    #: Rows of two particles, counted from 0.
    bonds: Indices | None = None
    #: Rows (i, j, scale): the pairs that the bonds or the header exclude, and the share they keep.
    exclusions: Reals | None = None
    #: Virtual sites, whose forces `verify` and `tune` spread over their parents.
    sites: Sites | None = None

    forces: Reals | None = None
    #: If the file gives these; `forces` is then their product with the masses.
    accelerations: Reals | None = None
    energy: float | None = None
    virial: Reals | None = None
    energies: Reals | None = None
    potential: Reals | None = None
    torques: Reals | None = None
    #: Rows of xx, xy, xz, yy, yz and zz.
    virials: Reals | None = None

    path: str
    #: Its place in the file, counted from 0, and the simulation's own count.
    index: int = 0
    step: int | None = None
    units: str | None = None
    power: int = 1
    run: RunSettings | None = None
    #: The header's other keys, as text.
    header: dict[str, str] = field(default_factory=dict)
    #: What the reader assumed, such as the share of their force that bonded pairs keep.
    notes: tuple[str, ...]
    _provenance: Provenance = field(repr=False)

    def __len__(self) -> int:
        return len(self.positions)

    def __repr__(self) -> str:
        held = ", ".join(
            name
            for name in (
                "charges",
                "masses",
                "types",
                "cell",
                "bonds",
                "exclusions",
                "sites",
                "forces",
            )
            if getattr(self, name) is not None
        )
        return (
            f"<Frame {self.index} of {self.path}: {len(self)} particles with {held or 'no more'}>"
        )
