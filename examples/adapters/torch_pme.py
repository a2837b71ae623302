"""torch-pme's P3M, with forces by autograd: fieldcheck run --backend torch_pme.py"""

from typing import Any

import torch
import torchpme
import vesin

import fieldcheck as fc

READS = ["alpha", "cutoff", "prefactor"]
SCHEME: dict[str, Any] = {"diff": "ad", "influence": "plain", "keeps_self_force": True}
SCHEME |= {"order": range(2, 6), "mesh": [2**k for k in range(1, 12)], "one_spacing": True}
SCHEME |= {"part": ["total", "reciprocal"], "exclusions": False, "min_particles": 1}
SCHEME |= {"max_particles": 10**5}


@fc.backend("p3m", name="torch-pme", understands=READS, **SCHEME)
def p3m(system: fc.System, params: dict[str, Any]) -> dict[str, Any]:
    q, mesh = torch.tensor(system.charges)[:, None], torch.tensor(params["mesh"])
    start = torch.tensor(system.positions - system.origin, requires_grad=True)
    strain = torch.eye(3, dtype=torch.float64, requires_grad=True)
    positions, cell = start @ strain, torch.tensor(system.cell) @ strain
    spacing = 2.000001 * (cell.detach().norm(dim=1) / (mesh - 1)).max().item()
    if not torchpme.lib.get_ns_mesh(cell, spacing).equal(mesh):
        raise fc.Unsupported("no mesh_spacing gives this mesh")
    pairs, shifts = torch.zeros(0, 2, dtype=torch.int64), torch.zeros(0, 3)
    if params["part"] == "total":
        points, box = (x.detach().numpy() / params["cutoff"] for x in (start, cell))
        found = vesin.NeighborList(cutoff=1, full_list=False).compute(points, box, True, "PS")
        pairs, shifts = (torch.tensor(column.astype("int64")) for column in found)
    apart = positions[pairs[:, 1]] - positions[pairs[:, 0]] + shifts.double() @ cell
    potential = torchpme.CoulombPotential(smearing=0.5**0.5 / params["alpha"])
    calculator = torchpme.P3MCalculator(potential, spacing, params["order"]).double()
    shares = params["prefactor"] * q * calculator(q, cell, positions, pairs, apart.norm(dim=1))
    forces, virial = torch.autograd.grad(-shares.sum(), (start, strain))
    return {"forces": forces, "virial": virial, "energies": shares[:, 0], "energy": shares.sum()}
