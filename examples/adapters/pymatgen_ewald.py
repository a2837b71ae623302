"""pymatgen's Ewald sum. To judge it: fieldcheck run --backend pymatgen_ewald.py"""

from typing import Any

import numpy as np
from pymatgen.analysis.ewald import EwaldSummation
from pymatgen.core import Structure

import fieldcheck as fc

UNDERSTOOD = ["alpha", "cutoff", "kcut", "prefactor"]


@fc.backend("ewald", understands=UNDERSTOOD, exclusions=False, min_particles=1, max_particles=500)
def pymatgen(system: fc.System, params: dict[str, Any]) -> dict[str, Any]:
    # Its tolerances are absolute, so lengths must be like angstroms. A power of 2 rounds nothing.
    angstrom = 2.0 ** round(np.log2(params["cutoff"] / 8))
    cell, charges = system.cell / angstrom, system.charges
    fractions = np.linalg.solve(system.cell.T, system.positions.T).T
    sites = Structure(cell, ["H"] * len(charges), fractions, site_properties={"charge": charges})
    ewald = EwaldSummation(
        sites,
        real_space_cut=params["cutoff"] / angstrom,
        recip_space_cut=params["kcut"] * angstrom,
        eta=(params["alpha"] * angstrom) ** 2,
        compute_forces=True,
    )
    # Its energies by site leave out the background of a charged cell, which its total has.
    background = -ewald.CONV_FACT * np.pi * charges * charges.sum() / (2 * sites.volume * ewald.eta)
    electronvolt = params["prefactor"] / angstrom / ewald.CONV_FACT
    return {
        "forces": ewald.forces * electronvolt / angstrom,
        "energy": ewald.total_energy * electronvolt,
        "energies": (ewald.total_energy_matrix.sum(axis=0) + background) * electronvolt,
    }
