"""One particle at the centre, or very far away, makes gala's SCF coefficients NaN.

At the centre cos(theta) is 0 / 0. Far away r^l overflows before it is divided by (1 + r)^(2 l + 1).
The acceleration then stays finite, but is wrong: the added particle has a mass of only 1e-30, so it
must change nothing.
"""

import numpy as np
from gala.potential.scf import SCFPotential, compute_coeffs_discrete

others = np.random.default_rng(1).normal(size=(40, 3))
for name, place, lmax in (("centre", 0, 4), ("far", 1e10, 32)):
    for mass, positions in (("without", others), ("with", np.vstack([others, [place] * 3]))):
        masses = np.where(np.arange(len(positions)) < 40, 1 / 40, 1e-30)
        cosines, sines = compute_coeffs_discrete(positions, masses, nmax=0, lmax=lmax, r_s=1)
        field = SCFPotential(m=1, r_s=1, Snlm=cosines, Tnlm=sines)
        pull = field.acceleration(others[0]).value.ravel()
        print(
            f"{name}, {mass}: {np.isnan(cosines).sum()} coefficients are NaN; acceleration {pull}"
        )
