"""gala's SCF acceleration is NaN on the z axis, and its terms lose their digits near it.

It takes sin(theta) as sqrt(1 - cos(theta)^2), and divides by that.
"""

import numpy as np
from gala.potential.scf import SCFPotential


def one_term(degree: int) -> SCFPotential:
    cosines = np.zeros((1, 2, 2))
    cosines[0, degree, degree] = 1
    return SCFPotential(m=1, r_s=1, Snlm=cosines, Tnlm=0 * cosines)


print("A Hernquist sphere pulls with (0, 0, -0.25):")
print("   ", one_term(0).acceleration([0, 0, 1.0]).value.ravel())

print(f"The dipole's potential is x / (1 + r)^3 times {np.sqrt(1.5):.9f}:")
for x in (1e-3, 1e-5, 1e-7, 1e-8):
    potential = one_term(1).energy([x, 0, 1.0]).value[0]
    print(f"    at x = {x:g}: {potential / x * (1 + np.hypot(x, 1)) ** 3:.9f}")
