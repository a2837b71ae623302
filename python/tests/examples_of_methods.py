"""A small system for each method, as the arguments of `compute`."""

from typing import Any

import numpy as np

MADELUNG_NACL = 1.747564594633182
P3M = {"mesh": 16, "order": 5, "alpha": 1.0, "cutoff": 2.5}
PAIRS = [
    {"types": ["A", "A"], "style": "gaussian", "amplitude": 3, "sigma": 1},
    {"types": ["A", "B"], "style": "gaussian", "amplitude": -2, "sigma": 0.8},
]
FIELDS = [
    {"style": "harmonic", "params": {"A": {"kx": 2, "ky": 1, "z0": 1, "kz": 3}}},
    {"style": "electric", "params": {"B": {"Ez": 1.5}}},
    {"style": "magnetic", "params": {"B": {"Bx": 1, "muz": 2}}},
]


def salt(count: int = 200, seed: int = 1) -> dict[str, Any]:
    """Random unit charges in a cube of side 6, at numbers that float32 holds exactly."""
    positions = np.random.default_rng(seed).uniform(0, 6, (count, 3))
    return {
        "positions": positions.astype(np.float32).astype(float),
        "charges": np.resize([1.0, -1.0], count),
        "cell": 6,
    }


def arguments_for(method: str) -> dict[str, Any]:
    charged = salt()
    positions, count = charged["positions"], len(charged["positions"])
    types = {"positions": positions, "types": np.arange(count) % 2, "type_names": ["A", "B"]}
    bodies = {"positions": positions, "masses": 1 + np.arange(count) % 4 / 4}
    exclusions = [(i, i + 1, 0.5 * (i % 4 == 0)) for i in range(0, count, 2)]
    turns = np.resize([0.5, 0.5, -0.5, 0.5, 1, 0, 0, 0, 0, 1, 0, 0], (count, 4))
    return {
        "p3m": charged | P3M | {"exclusions": exclusions},
        "ewald": charged | {"exclusions": exclusions, "alpha": 1.0, "cutoff": 2.5, "kcut": 6.0},
        "nbody": bodies | {"softening": 0.1},
        "scf": bodies | {"nmax": 4, "lmax": 3, "center": (3, 3, 3)},
        "pair-mesh": types | {"cell": 6, "pairs": PAIRS, "mesh": 24, "order": 5},
        "pair-direct": types | {"cell": 6, "pairs": PAIRS},
        "external": charged | types | {"orientations": turns, "fields": FIELDS},
    }[method]


def relative_error(values: Any, exact: Any) -> float:
    return float(np.linalg.norm(np.asarray(values) - exact) / np.linalg.norm(exact))
