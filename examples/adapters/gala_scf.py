"""gala's SCF expansion. To judge it: fieldcheck run --backend gala_scf.py"""

from typing import Any

from gala.potential.scf import SCFPotential, compute_coeffs_discrete

import fieldcheck as fc


@fc.backend("scf", min_particles=1, max_particles=20_000)
def gala(system: fc.System, params: dict[str, Any]) -> dict[str, Any]:
    positions, masses = system.positions - params["center"], system.masses
    cosines, sines = compute_coeffs_discrete(
        positions,
        masses,
        nmax=params["nmax"],
        lmax=0 if params["spherical"] else params["lmax"],
        r_s=params["scale"],
        skip_odd=params["even_l"],
        skip_m=params["axisymmetric"],
    )
    for terms in (cosines, sines):  # indexed by n, l and m
        terms[:, :, 1::2] *= not params["even_m"]
        terms[:, 1:2] *= not params["drop_dipole"]
    # Without units gala's G is 1, and the coefficients hold the masses.
    field = SCFPotential(m=params["G"], r_s=params["scale"], Snlm=cosines, Tnlm=sines)
    return {
        "forces": masses[:, None] * field.acceleration(positions.T).value.T,
        "potential": field.energy(positions.T).value,
    }
