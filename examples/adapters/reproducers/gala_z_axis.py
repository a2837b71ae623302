"""gala's SCF acceleration is NaN on the z axis, and within about 1e-8 radians of it.

One spherical term is a Hernquist sphere, whose acceleration at r = 1 is 1/4 towards the centre. The
dipole's pull across the axis is smooth, so it must keep its value as the axis comes near.
"""

import numpy as np
from gala.potential.scf import SCFPotential

cosines = np.zeros((1, 2, 2))
cosines[0, 0, 0] = 1
sphere = SCFPotential(m=1, r_s=1, Snlm=cosines, Tnlm=0 * cosines)
print("sphere, on the axis:", sphere.acceleration([0, 0, 1.0]).value.ravel())

cosines[0, 1, 1] = 1
lopsided = SCFPotential(m=1, r_s=1, Snlm=cosines, Tnlm=0 * cosines)
for x in (1e-6, 1e-7, 1e-8):
    print(f"dipole, at x = {x:g}:", lopsided.acceleration([x, 0, 1.0]).value.ravel())
