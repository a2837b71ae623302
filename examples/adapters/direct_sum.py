"""A direct gravitational sum in NumPy. To judge it: fieldcheck run --backend direct_sum.py"""

from typing import Any

import numpy as np

import fieldcheck as fc


@fc.backend("nbody", understands=["G", "softening"], max_particles=3000)
def direct_sum(system: fc.System, params: dict[str, Any]) -> dict[str, Any]:
    apart = system.positions - system.positions[:, None]
    squared = (apart**2).sum(axis=2) + params["softening"] ** 2
    pulls = (system.masses != 0) & ~np.eye(len(apart), dtype=bool)
    inverse = np.where(pulls, squared, np.inf) ** -0.5
    field = params["G"] * np.einsum("ij,ijk->ik", system.masses * inverse**3, apart)
    potential = -params["G"] * inverse @ system.masses
    return {
        "forces": system.masses[:, None] * field,
        "potential": potential,
        "energy": system.masses @ potential / 2,
    }
