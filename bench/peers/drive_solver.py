"""Our own Solver, called from PyTorch as torch-pme is."""

import numpy as np
import torch

import fieldcheck as fc
from measurement import Measurement, Task, Timed
from torch_loop import seconds_of

HOW = "a whole call of Solver, with its sorts and its search, in a loop of PyTorch"


def prepare(task: Task) -> Timed:
    system, device = task.system, "cuda" if task.on_gpu else "cpu"
    positions, charges = (
        torch.tensor(values, dtype=torch.float32, device=device)
        for values in (system.positions, system.weights)
    )
    excluded = np.array(list(system.molecule.scales), int).reshape(-1, 2)
    solver = fc.Solver(
        "p3m",
        positions,
        charges=charges,
        cell=system.box,
        exclusions=np.add.outer(system.starts, excluded).reshape(-1, 2),
        outputs=("forces", "energy"),  # which its peer also computes
        part=task.method["part"],
        **task.settings,
    )
    return lambda: Measurement(
        "fieldcheck from PyTorch",
        "single" if task.on_gpu else "double",
        task.settings,
        seconds_of(lambda: solver(positions), task.on_gpu),
        HOW,
        positions.double().cpu().numpy(),
        solver(positions).forces.double().cpu().numpy(),
    )
