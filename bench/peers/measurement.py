"""What every driver is given, and what it returns."""

import os
import statistics
import subprocess
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Json = dict[str, Any]
Pair = tuple[int, int]

COULOMB_CONSTANT = 138.93545764438198  # in the kJ/mol and nm of GROMACS and OpenMM


class PeerError(Exception):
    """A program that is missing, or that failed."""


@dataclass
class Molecule:
    """Consecutive particles whose charges and bonds repeat through a system."""

    size: int
    bonds: Sequence[Pair] = ()
    scales: Mapping[Pair, float] = field(default_factory=dict)  # what a pair keeps of its force

    @property
    def one_four_scale(self) -> float:
        """That of pairs three bonds apart. Closer ones keep nothing."""
        return max(self.scales.values(), default=0)


@dataclass
class System:
    """Particles in a rectangular box from the origin, or in open space if there is no box."""

    positions: Array
    weights: Array  # charges, or masses
    box: Sequence[float]
    molecule: Molecule

    @property
    def starts(self) -> range:
        """The first particle of each molecule."""
        return range(0, len(self.weights), self.molecule.size)


@dataclass
class Task:
    peer: str
    settings: Json  # if empty, it runs at its defaults
    system: System
    method: Json  # as in our own result
    scratch: Path
    kernel_clock: Path
    on_gpu: bool

    @property
    def is_mesh_part(self) -> bool:
        return self.method.get("part") == "reciprocal"


@dataclass
class Measurement:
    code: str  # with its version
    precision: str
    method: Json  # the parameters that it used
    seconds: Sequence[float]  # of one evaluation, for each repeat
    how: str  # what was timed
    positions: Array  # as the code held them
    forces: Array  # with a Coulomb constant, or G, of 1


# A driver's `prepare` takes a task, does what needs no quiet machine, and returns this.
Timed = Callable[[], Measurement]


def describe_time(seconds: Sequence[float]) -> Json:
    lower, _, upper = statistics.quantiles(seconds, method="inclusive")
    return {
        "median_s": statistics.median(seconds),
        "spread_s": upper - lower,
        "min_s": min(seconds),
        "repeats": len(seconds),
    }


def call(
    command: Sequence[str | Path],
    folder: Path | None = None,
    environment: Mapping[str, str] | None = None,
    worst_status: int = 0,
) -> str:
    """Runs a program, and returns its standard output."""
    try:
        done = subprocess.run(
            command,
            cwd=folder,
            env={**os.environ, **(environment or {})},
            capture_output=True,
            text=True,
            check=False,
        )
    except OSError as error:
        raise PeerError(f"cannot run {command[0]}: {error.strerror}") from error
    if not 0 <= done.returncode <= worst_status:
        said = (done.stdout + done.stderr)[-1500:]
        raise PeerError(f"{command[0]} ended with status {done.returncode}:\n{said}")
    return done.stdout
