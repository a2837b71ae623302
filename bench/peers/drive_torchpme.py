"""torch-pme's P3M and PME, with the forces by automatic differentiation."""

import math
from collections.abc import Callable

import numpy as np
import torch
import torchpme
from numpy.typing import NDArray
from scipy.spatial import KDTree

from measurement import Measurement, Task, Timed
from torch_loop import seconds_of

HOW_MESH = "the energy and its gradient, in a loop of PyTorch"
HOW_WHOLE = (
    "the pairs' distances, the energy and its gradient, in a loop of PyTorch. "
    "The neighbour list is given, has no buffer, and is never rebuilt"
)

Pairs = NDArray[np.intp]


def listed_and_excluded(task: Task) -> tuple[Pairs, Pairs]:
    """The molecules here are so small that all pairs within one are excluded."""
    if task.is_mesh_part:
        return np.empty((0, 2), np.intp), np.empty((0, 2), np.intp)
    system = task.system
    tree = KDTree(system.positions % system.box, boxsize=system.box)
    pairs = tree.query_pairs(task.settings["cutoff"], output_type="ndarray")
    is_excluded = pairs[:, 0] // system.molecule.size == pairs[:, 1] // system.molecule.size
    return pairs[~is_excluded], pairs[is_excluded]


def calculator_for(task: Task, potential: torchpme.CoulombPotential) -> torch.nn.Module:
    """Its mesh is the power of two at or above 2 L / spacing + 1."""
    settings = task.settings
    spacing = 2 * task.system.box[0] / (0.75 * settings["mesh"] - 1)
    kind = torchpme.P3MCalculator if settings["scheme"] == "p3m" else torchpme.PMECalculator
    return kind(potential, mesh_spacing=spacing, interpolation_nodes=settings["order"])


def prepare(task: Task) -> Timed:
    device, settings = "cuda" if task.on_gpu else "cpu", task.settings
    positions, charges, sides = (
        torch.tensor(values, dtype=torch.float32, device=device)
        for values in (task.system.positions, task.system.weights[:, None], task.system.box)
    )
    cell = torch.diag(sides)
    potential = torchpme.CoulombPotential(smearing=1 / (math.sqrt(2) * settings["alpha"]))
    calculator = calculator_for(task, potential).to(device, torch.float32)
    if settings["script"]:
        calculator = torch.jit.script(calculator)
    listed, excluded = (torch.tensor(pairs, device=device) for pairs in listed_and_excluded(task))

    def distances_of(pairs: torch.Tensor) -> Callable[[], torch.Tensor]:
        first, second = pairs.T.contiguous()
        shifts = sides * torch.round((positions[second] - positions[first]) / sides)
        # The gradient of index_select adds atomically, and that of positions[...] sorts first.
        return lambda: torch.linalg.vector_norm(
            positions.index_select(0, second) - positions.index_select(0, first) - shifts, dim=1
        )

    listed_distances, excluded_distances = distances_of(listed), distances_of(excluded)
    excluded_products, no_distances = charges[excluded, 0].prod(1), charges[:0, 0]
    positions.requires_grad_()

    def forces() -> torch.Tensor:
        distances = no_distances if task.is_mesh_part else listed_distances()
        energy = (charges * calculator(charges, cell, positions, listed, distances)).sum()
        if len(excluded):  # It has no exclusions, so their share of the mesh is subtracted here.
            energy -= (excluded_products * potential.lr_from_dist(excluded_distances())).sum()
        return -torch.autograd.grad(energy, positions)[0]

    def measure() -> Measurement:
        seconds, result = seconds_of(forces, task.on_gpu), forces().double().cpu().numpy()
        torch.cuda.empty_cache()  # for the next peer
        return Measurement(
            f"torch-pme {torchpme.__version__}",
            "single",
            settings,
            seconds,
            HOW_MESH if task.is_mesh_part else HOW_WHOLE,
            positions.detach().double().cpu().numpy(),
            result,
        )

    return measure
