"""Calls fieldcheck: for its own times, for a case's particles, and for any code's error."""

import json
import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np

import kernel_log
from measurement import Json, Measurement, System, call, describe_time

CHECK_FAILED = 1


@dataclass
class Referee:
    program: Path
    case: Path
    scratch: Path
    backend: str | None

    def bench(self, environment: dict[str, str] | None = None) -> Json:
        command: list[str | Path] = [self.program, "bench", self.case, "--json"]
        command += ["--backend", self.backend] if self.backend else []
        document: Json = json.loads(call(command, None, environment, CHECK_FAILED))
        return document

    def kernel_seconds(self, kernel_clock: Path) -> float:
        """Our P3M as GROMACS is timed. CUPTI slows launches, so this is a run of its own."""
        self.bench(kernel_log.environment(kernel_clock, self.scratch))
        return float(np.median(kernel_log.evaluation_seconds(self.scratch, "count_k", "gather_")))

    def system(self, point: Json) -> System:
        path = self.scratch / "system.xyz"
        settings = [f"--set={key}={value}" for key, value in point.items()]
        call([self.program, "eval", self.case, *settings, "-o", path])
        with path.open() as file:
            file.readline()
            side = re.search(r'Lattice="(\S+)', file.readline())
            # The writer puts the positions first, and then the charges or masses.
            columns = np.loadtxt(file, usecols=(1, 2, 3, 4))
        return System(columns[:, :3], columns[:, 3], float(side[1]) if side else 0)

    def force_error(self, system: System, method: Json, peer: Measurement, name: str) -> Json:
        path = self.scratch / f"{name}.xyz"
        side, weight = system.side, "charge" if system.side else "mass"
        box = f'Lattice="{side} 0 0 0 {side} 0 0 0 {side}" ' if side else ""
        np.savetxt(
            path,
            np.column_stack([peer.positions, system.weights, peer.forces]),
            fmt="X" + 7 * " %.17g",
            header=f"{len(system.weights)}\n{box}"
            f"Properties=species:S:1:pos:R:3:{weight}:R:1:forces:R:3",
            comments="",
        )
        keys = ("part", "alpha") if side else ("nmax", "lmax")
        flags = [f"--set={key}={method[key]}" for key in keys]
        flags += ["--units=reduced"] if side else ["--method=scf"]
        # Only the figure is wanted, whatever the verdict.
        verdict = call([self.program, "verify", path, *flags, "--json"], worst_status=1)
        path.unlink()
        error: Json = json.loads(verdict)["results"][0]["force_error"]
        return error

    def result(self, system: System, ours: Json, peer: Measurement, name: str) -> Json:
        """In the format of our own results, so that `plot` and `compare` take it."""
        error = self.force_error(system, ours["method"], peer, name)
        shared = ("name", "part", "alpha", "nmax", "lmax")
        return {
            **{
                key: ours[key]
                for key in ("case", "about", "n", "figures", "threads")
                if key in ours
            },
            "point": peer.settings,
            "method": {key: ours["method"][key] for key in shared if key in ours["method"]}
            | peer.settings,
            "backend": peer.code,
            "precision": peer.precision,
            "status": "measured",
            "force_error" if system.side else "implementation_error": error,
            "checks": [],
            "time": describe_time(peer.seconds) | {"how": peer.how},
        }
