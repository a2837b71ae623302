"""torch-pme's P3M has a wrong influence function in a cell that is not orthogonal.

It divides by the window's transform at k_x |a| / N, where the window has k . a / N. The two agree
only if a lies along x, b along y and c along z. Rock salt is summed in its cubic and its primitive
cell; the Madelung constant is 1.7475646.
"""

import itertools

import torch
import torchpme

torch.set_default_dtype(torch.float64)
NO_PAIRS = torch.zeros(0, 2, dtype=torch.int64), torch.zeros(0)
SMEARING = 0.18  # so narrow that the real part is below 1e-6


def madelung(cell: torch.Tensor, positions: torch.Tensor, spacing: float) -> float:
    charges = (-1.0) ** positions.sum(dim=1, keepdim=True)
    potential = torchpme.CoulombPotential(smearing=SMEARING)
    calculator = torchpme.P3MCalculator(potential, spacing, interpolation_nodes=5)
    energy = (charges * calculator(charges, cell, positions, *NO_PAIRS)).sum()
    return float(-2 * energy / len(charges))


corners = torch.tensor(list(itertools.product((0.0, 1.0), repeat=3)))
for spacing in (0.2, 0.1, 0.05):
    cubic = madelung(2 * torch.eye(3), corners, spacing)
    primitive = madelung(1 - torch.eye(3), corners[[0, 7]], spacing)
    print(f"mesh_spacing {spacing}: cubic {cubic:.6f}, primitive {primitive:.6f}")


def shear_stress(kind: type, *arguments: float) -> float:
    """-dE/d(strain xy) of four charges in a cube."""
    positions = torch.tensor([[0, 0, 0], [0.7, 0.8, 0], [1.2, 0.3, 0.9], [0.3, 1.3, 1.1]])
    charges, strain = torch.tensor([[1.0], [-1], [1], [-1]]), torch.eye(3, requires_grad=True)
    calculator = kind(torchpme.CoulombPotential(smearing=SMEARING), *arguments)
    energy = (charges * calculator(charges, 2 * strain, positions @ strain, *NO_PAIRS)).sum()
    return float(torch.autograd.grad(-energy, strain)[0][0, 1])


# The slope of the same error spoils the shear stress, even in a cube.
ewald = shear_stress(torchpme.EwaldCalculator, 0.1)
print(f"shear stress: Ewald {ewald:.6f}, P3M {shear_stress(torchpme.P3MCalculator, 0.2, 5):.6f}")
