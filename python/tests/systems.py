"""Small systems, the files that hold them, and the command's view of those."""

import json
import subprocess
from pathlib import Path
from typing import Any

import numpy as np

from fieldcheck._native import PROGRAM, ROOT

DATA = ROOT / "cases" / "data"


def command(*arguments: object) -> str:
    """What the command prints."""
    done = subprocess.run([PROGRAM, *map(str, arguments)], capture_output=True, text=True)
    assert done.returncode in (0, 1), done.stderr
    return done.stdout


def command_results(*arguments: object) -> list[dict[str, Any]]:
    return json.loads(command(*arguments, "--json"))["results"]


def direct_gravity(positions: np.ndarray, masses: np.ndarray, softening: float = 0) -> np.ndarray:
    """The accelerations, with G = 1."""
    apart = positions[None] - positions[:, None]
    squares = (apart**2).sum(2) + softening**2
    np.fill_diagonal(squares, np.inf)
    return (masses[None, :, None] * apart / squares[:, :, None] ** 1.5).sum(1)


def plummer(count: int) -> tuple[np.ndarray, np.ndarray]:
    """Positions and masses."""
    random = np.random.default_rng(1)
    directions = random.normal(size=(count, 3))
    radii = (random.uniform(0, 0.99, count) ** (-2 / 3) - 1) ** -0.5
    positions = directions * (radii / np.linalg.norm(directions, axis=1))[:, None]
    return positions, np.full(count, 1 / count)


def chains(side: int = 3) -> dict[str, Any]:
    """Neutral chains of four charges, one at each site of a cubic grid with spacing 1."""
    random = np.random.default_rng(2)
    sites = np.indices((side,) * 3).reshape(3, -1).T
    steps = np.array([0.16, 0.05, 0.05]) + random.normal(0, 0.03, (len(sites), 4, 3))
    positions = (sites[:, None] + steps.cumsum(1)).reshape(-1, 3)
    return {
        "positions": positions,
        "charges": np.tile([0.4, -0.7, 0.5, -0.2], len(sites)),
        "cell": float(side),
        "bonds": np.array([(i, i + 1) for i in range(len(positions)) if i % 4 != 3]),
    }


def write_lammps(folder: Path, system: dict[str, Any], forces: np.ndarray) -> tuple[Path, Path]:
    """A dump with six digits and a data file, whose ids are ten times the rows, from 10."""
    positions, side, bonds = system["positions"], system["cell"], system["bonds"]
    rows = list(enumerate(zip(positions, system["charges"], forces, strict=True), 1))
    dump, data = folder / "run.dump", folder / "system.data"
    dump.write_text(
        f"ITEM: TIMESTEP\n70\nITEM: NUMBER OF ATOMS\n{len(rows)}\nITEM: BOX BOUNDS pp pp pp\n"
        + f"0 {side}\n" * 3
        + "ITEM: ATOMS id type x y z fx fy fz\n"
        + "".join(
            f"{10 * i} {1 + i % 2} {' '.join(f'{x:g}' for x in (*r, *f))}\n"
            for i, (r, _, f) in reversed(rows)
        )
    )
    data.write_text(
        f"chains\n\n{len(rows)} atoms\n{len(bonds)} bonds\n2 atom types\n1 bond types\n\n"
        + "".join(f"0 {side} {axis}lo {axis}hi\n" for axis in "xyz")
        + "\nPair Coeffs # lj/cut\n\n1 0.5 0.1\n2 2 0.1\n\nAtoms # full\n\n"
        + "".join(f"{10 * i} 1 {1 + i % 2} {q} {r[0]} {r[1]} {r[2]}\n" for i, (r, q, _) in rows)
        + "\nBonds\n\n"
        + "".join(f"{b} 1 {10 * i + 10} {10 * j + 10}\n" for b, (i, j) in enumerate(bonds, 1))
    )
    return dump, data
