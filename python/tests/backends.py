"""Back ends for the tests, and the command that loads them from a file."""

import json
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

import fieldcheck as fc

Outputs = dict[str, Any]

CASE = "system: {generate: plummer, n: 30}\nmethod: {name: nbody, softening: 0.05}\n"

#: The start of a script, which can then declare back ends that call `gravity`.
PREAMBLE = f"""import os, sys, time
sys.path.append({str(Path(__file__).parent)!r})
import fieldcheck as fc
from backends import gravity
"""


def gravity(system: fc.System, params: dict[str, Any]) -> Outputs:
    """A right direct sum, with every output."""
    masses = system.masses
    apart = system.positions - system.positions[:, None]
    squares = (apart**2).sum(2) + params["softening"] ** 2
    inverse = np.where((masses != 0) & ~np.eye(len(apart), dtype=bool), squares, np.inf) ** -0.5
    pulls = params["G"] * (masses[:, None] * masses * inverse**3)[:, :, None] * apart
    potential = -params["G"] * inverse @ masses
    return {
        "forces": pulls.sum(1),
        "potential": potential,
        "energies": masses * potential / 2,
        "energy": masses @ potential / 2,
        "virial": -np.einsum("ija,ijb->ab", pulls, apart) / 2,
    }


def spoilt(change: Callable[[Outputs], Any], **keywords: Any) -> fc.Backend:
    """The direct sum, with `change` applied to what it returns."""
    return fc.backend("nbody", **keywords)(lambda system, params: change(gravity(system, params)))


def write(path: Path, text: str) -> Path:
    path.write_text(text)
    return path


def job_of(backend: fc.Backend, folder: Path, case: str = CASE, **keywords: Any) -> fc.Job:
    (job,) = fc.jobs(backend, cases=write(folder / "small.yaml", case), **keywords)
    return job


def python(folder: Path, *arguments: object) -> subprocess.CompletedProcess[str]:
    words = [sys.executable, *map(str, arguments)]
    return subprocess.run(words, capture_output=True, text=True, cwd=folder, timeout=120)


def program(folder: Path, *arguments: object) -> subprocess.CompletedProcess[str]:
    return python(folder, "-m", "fieldcheck", *arguments)


def results(folder: Path, *arguments: object) -> list[dict[str, Any]]:
    done = program(folder, *arguments, "--json")
    assert done.returncode in (0, 1), done.stderr
    return json.loads(done.stdout)["results"]
