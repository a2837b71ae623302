"""What every driver is given, and what it returns."""

import os
import statistics
import subprocess
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Json = dict[str, Any]


class PeerError(Exception):
    """A program that is missing, or that failed."""


@dataclass
class System:
    """Particles in a cubic box from the origin, or in open space if `side` is 0."""

    positions: Array
    weights: Array  # charges, or masses
    side: float


@dataclass
class Task:
    system: System
    method: Json  # as in our own result
    scratch: Path
    kernel_clock: Path
    on_gpu: bool


@dataclass
class Measurement:
    code: str  # with its version
    precision: str
    settings: Json  # that differ from the task's method
    seconds: Sequence[float]  # of one evaluation, for each repeat
    how: str  # what was timed
    positions: Array  # as the code held them
    forces: Array  # with a Coulomb constant, or G, of 1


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
