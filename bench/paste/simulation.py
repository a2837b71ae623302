"""What the script needs of each code, and how it calls programs."""

import json
import math
import os
import resource
import subprocess
import sys
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar

from models import Array, Model

Json = dict[str, Any]

ONE_CORE = {"OMP_NUM_THREADS": "1", "OMPI_MCA_ess_singleton_isolated": "1", "GMX_MAXBACKUP": "-1"}


class RefusedError(Exception):
    """A program failed, or warned of its input."""


@dataclass(frozen=True)
class Settings:
    """Lengths are in the unit of the code's own input."""

    mesh: tuple[int, ...]
    order: int
    cutoff: float
    alpha: float

    @classmethod
    def of(cls, result: Json) -> "Settings":
        method = result["method"]
        return cls(tuple(method["mesh"]), method["order"], method["cutoff"], method["alpha"])

    def __str__(self) -> str:
        return f"{'x'.join(map(str, self.mesh))}, order {self.order}, cutoff {self.cutoff:.4g}"


@dataclass(frozen=True)
class Run:
    used: Settings  # as the code itself reports them
    other_forces: Array  # without charges, so Lennard-Jones's


class Simulation(ABC):
    """A user's input for one code, in a folder of its own. Empty `lines` leave it as it is."""

    name: ClassVar[str]
    has_defaults: ClassVar[bool] = True
    # To compare with those defaults, CPU nanoseconds as measured on one core: for each particle at
    # each order, and for each of nodes * log2(nodes).
    particle_cost: ClassVar[dict[int, float]]
    node_cost: ClassVar[float]

    def __init__(self, model: Model, folder: Path) -> None:
        self.model, self.folder = model, folder

    @staticmethod
    @abstractmethod
    def offers(model: Model) -> bool: ...

    @abstractmethod
    def run(self, lines: str) -> Run:
        """Computes the forces with `lines` in place of the user's own."""

    @abstractmethod
    def verify(self, tolerance: float) -> Json:
        """The verdict on the forces of the last run."""

    @abstractmethod
    def tune(self, accuracy: float | None, cutoff: float | None) -> list[Json]:
        """The shortlist for the last run. Without an accuracy, the target is that run's error."""

    @abstractmethod
    def own_ways(self) -> Iterator[tuple[str, str]]:
        """A label and the lines for each way to ask the code for less error, the cheapest first."""

    @abstractmethod
    def cpu_seconds(self, lines: str, steps: int) -> float:
        """Of a run of dynamics, its set-up included."""

    def mesh_cost(self, settings: Settings) -> float:
        nodes = math.prod(settings.mesh)
        spreading = len(self.model.atoms) * self.particle_cost[settings.order]
        return spreading + self.node_cost * nodes * math.log2(nodes)

    def call(self, *command: str, statuses: Sequence[int] = (0,)) -> str:
        """Returns its standard output."""
        done = subprocess.run(
            command, cwd=self.folder, env=os.environ | ONE_CORE, capture_output=True, text=True
        )
        if done.returncode not in statuses:
            said = (done.stdout + done.stderr)[-1500:]
            raise RefusedError(f"{' '.join(command)} ended with status {done.returncode}:\n{said}")
        return done.stdout

    def time(self, *command: str) -> float:
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        self.call(*command)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime

    def fieldcheck(self, *words: str) -> list[Json]:
        output = self.call(sys.executable, "-m", "fieldcheck", *words, "--json", statuses=(0, 1))
        return list(json.loads(output)["results"])


def tune_flags(accuracy: float | None, cutoff: float | None) -> list[str]:
    return (["--accuracy", str(accuracy)] if accuracy else []) + (
        ["--set", f"cutoff={cutoff}"] if cutoff else []
    )


def tightening(start: float) -> Iterator[float]:
    """Twelve steps a decade, over three decades."""
    return (float(f"{start * 10 ** (-step / 12):.2g}") for step in range(37))
