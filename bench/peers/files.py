"""The files in which systems pass between fieldcheck and these scripts."""

import re
from pathlib import Path

import numpy as np

from measurement import Array, Molecule, System


def read_xyz(path: Path, molecule: Molecule) -> System:
    """As `fieldcheck eval` writes it: the positions first, and then the charges or masses."""
    with path.open() as file:
        file.readline()
        cell = re.search(r'Lattice="([^"]+)', file.readline())
        columns = np.loadtxt(file, usecols=(1, 2, 3, 4))
    box = [float(side) for side in cell[1].split()[::4]] if cell else []
    return System(columns[:, :3], columns[:, 3], box, molecule)


def write_xyz(system: System, forces: Array, path: Path) -> None:
    cell = 'Lattice="{} 0 0 0 {} 0 0 0 {}" '.format(*system.box) if system.box else ""
    weight = "charge" if system.box else "mass"
    np.savetxt(
        path,
        np.column_stack([system.positions, system.weights, forces]),
        fmt="X" + 7 * " %.17g",
        header=f"{len(forces)}\n{cell}Properties=species:S:1:pos:R:3:{weight}:R:1:forces:R:3",
        comments="",
    )


def write_lammps_data(system: System, path: Path) -> None:
    ids = 1 + np.arange(len(system.weights))
    bonds = np.add.outer(system.starts, system.molecule.bonds).reshape(-1, 2) + 1
    with path.open("w") as file:
        file.write(f"charges\n\n{len(ids)} atoms\n{len(bonds)} bonds\n1 atom types\n1 bond types\n")
        for side, axis in zip(system.box, "xyz", strict=True):
            file.write(f"0 {side} {axis}lo {axis}hi\n")
        file.write("\nAtoms # full\n\n")
        atoms = np.column_stack([ids, system.weights, system.positions])
        np.savetxt(file, atoms, fmt="%d 1 1" + 4 * " %.17g")
        if len(bonds):
            file.write("\nBonds\n\n")
            np.savetxt(file, np.column_stack([1 + np.arange(len(bonds)), bonds]), fmt="%d 1 %d %d")
