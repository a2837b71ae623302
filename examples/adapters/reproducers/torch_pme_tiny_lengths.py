"""torch-pme's real part is wrong for distances below 1e-12, whatever the unit of length.

It clamps the distance in one of its two terms. In any unit, r times the real part is erfc(1).
"""

import torch
import torchpme

for unit in (1, 1e-11, 1e-13):
    distance = torch.tensor([unit], dtype=torch.float64)
    potential = torchpme.CoulombPotential(smearing=unit * 0.5**0.5)
    print(f"r = {unit:g}: {float(distance * potential.sr_from_dist(distance)):.6f}")
