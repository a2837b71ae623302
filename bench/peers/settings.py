"""For each case and peer, the settings to time."""

from collections.abc import Sequence

from measurement import Json

DEFAULTS: Json = {}


def pme(cutoff: float, alpha: float, *mesh: int) -> Json:
    return {"cutoff": cutoff, "alpha": alpha, "mesh": list(mesh)}


def mesh_part(*sides: int) -> list[Json]:
    """At the cases' alpha, with a cutoff that no pair is within."""
    return [pme(0.2, 0.8, side, side, side) for side in sides]


def torch_pme(scheme: str, mesh: int, order: int, alpha: float, **cutoff: float) -> list[Json]:
    """Its meshes are powers of two. It runs both eagerly and under TorchScript."""
    settings = {"scheme": scheme, "mesh": mesh, "order": order, "alpha": alpha, **cutoff}
    return [settings | {"script": script} for script in (False, True)]


SETTINGS: dict[str, dict[str, Sequence[Json]]] = {
    # The whole force. Each mesh has the best alpha, and the shortest cutoff that then meets a
    # relative error of 4.3e-4.
    "whole-water": {
        "gromacs": [
            DEFAULTS,
            pme(1.065, 2.63, 108, 128, 128),
            pme(0.955, 2.94, 120, 144, 144),
            pme(0.9, 3.13, 128, 160, 160),
            pme(0.83, 3.42, 144, 180, 180),
            pme(0.775, 3.67, 160, 192, 192),
            pme(0.745, 3.82, 168, 200, 200),
            pme(0.7, 4.07, 180, 216, 216),
            pme(0.655, 4.38, 200, 240, 240),
            pme(0.625, 4.6, 216, 256, 256),
        ],
        "openmm": [
            DEFAULTS,
            pme(0.88, 3.2, 108, 128, 128),
            pme(0.8, 3.52, 120, 144, 144),
            pme(0.745, 3.78, 128, 160, 160),
            pme(0.65, 4.37, 160, 192, 192),
        ],
    },
    "whole-water-small": {
        "gromacs": [
            DEFAULTS,
            pme(1.135, 2.47, 40, 40, 40),
            pme(0.955, 2.94, 48, 48, 48),
            pme(0.86, 3.29, 56, 56, 56),
            pme(0.775, 3.67, 64, 64, 64),
            pme(0.7, 4.07, 72, 72, 72),
        ],
        "openmm": [
            DEFAULTS,
            pme(0.94, 3.01, 40, 40, 40),
            pme(0.8, 3.52, 48, 48, 48),
            pme(0.71, 3.97, 56, 56, 56),
            pme(0.645, 4.39, 64, 64, 64),
        ],
    },
    "whole-protein": {
        "gromacs": [
            DEFAULTS,
            pme(1.145, 2.46, 96, 96, 108),
            pme(1.03, 2.75, 112, 108, 120),
            pme(0.945, 3.01, 128, 128, 128),
            pme(0.88, 3.24, 144, 128, 144),
            pme(0.805, 3.55, 160, 144, 160),
            pme(0.79, 3.62, 160, 160, 160),
            pme(0.725, 3.95, 180, 168, 180),
        ],
        "openmm": [
            DEFAULTS,
            pme(0.935, 3.03, 96, 96, 108),
            pme(0.835, 3.38, 112, 108, 120),
            pme(0.77, 3.68, 128, 128, 128),
            pme(0.71, 4.01, 144, 144, 144),
        ],
    },
    # The coarsest settings that meet the errors at which codes are compared, and the next whose
    # transforms may be faster.
    "p3m-front": {"openmm": mesh_part(144, 160, 192, 200), "gromacs": mesh_part(160, 168, 300)},
    "p3m-launch": {"gromacs": mesh_part(48)},
    # Tuned like the whole force above, for each mesh and order.
    "torch-water": {
        "solver": [pme(0.78, 3.65, 64, 64, 64) | {"order": 4, "diff": "ad", "influence": "spme"}],
        "torchpme": [
            *torch_pme("p3m", 64, 4, 3.7, cutoff=0.775),
            *torch_pme("p3m", 128, 3, 3.9, cutoff=0.752),
            *torch_pme("p3m", 64, 5, 4.4, cutoff=0.644),
            *torch_pme("p3m", 128, 4, 5.5, cutoff=0.522),
            *torch_pme("p3m", 128, 5, 7, cutoff=0.419),
            *torch_pme("pme", 128, 5, 4.8, cutoff=0.597),
        ],
    },
    # For each mesh, the least order that meets 1e-2, and 1e-3.
    "torch-mesh": {
        "solver": [
            {"mesh": mesh, "order": order, "diff": "ad", "alpha": 0.8}
            for mesh, order in ((128, 5), (160, 6))
        ],
        "torchpme": [
            *torch_pme("p3m", 128, 5, 0.8),
            *torch_pme("p3m", 256, 4, 0.8),
            *torch_pme("p3m", 256, 5, 0.8),
            *torch_pme("p3m", 512, 3, 0.8),
            *torch_pme("p3m", 512, 4, 0.8),
        ],
    },
    "p3m-one-core": {
        "lammps": (
            {"mesh": 64, "diff": "ik", "alpha": 0.72, "cutoff": 4.85},
            {"mesh": 72, "diff": "ik", "alpha": 0.807, "cutoff": 4.32},
            {"mesh": 80, "diff": "ik", "alpha": 0.89, "cutoff": 3.93},
            {"mesh": 100, "diff": "ik", "alpha": 1.1, "cutoff": 3.19},
            {"mesh": 108, "diff": "ik", "alpha": 1.18, "cutoff": 2.98},
            {"mesh": 80, "diff": "ad", "alpha": 0.76, "cutoff": 4.58},
            {"mesh": 100, "diff": "ad", "alpha": 0.945, "cutoff": 3.7},
            {"mesh": 120, "diff": "ad", "alpha": 1.125, "cutoff": 3.12},
        ),
    },
    "ewald-one-core": {
        "lammps": (
            {"kmax": 10, "alpha": 0.29, "cutoff": 11.7},
            {"kmax": 12, "alpha": 0.345, "cutoff": 9.85},
            {"kmax": 14, "alpha": 0.4, "cutoff": 8.5},
            {"kmax": 16, "alpha": 0.455, "cutoff": 7.5},
        ),
    },
    "scf-one-core": {"galpy": ({},)},
}
