"""Times fieldcheck and other programs on the same particles. See docs/benchmarks.md."""

import argparse
import importlib
import json
import os
import sys
import tempfile
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

from measurement import Json, Measurement, PeerError, Task
from referee import Referee

CASES = Path(__file__).resolve().parent / "cases"

# For each case and peer, the settings to time. They include the coarsest that meet the errors at
# which codes are compared, and the next whose transforms may be faster.
SETTINGS: dict[str, dict[str, Sequence[Any]]] = {
    "p3m-front": {"openmm": (144, 160, 192, 200), "gromacs": (160, 168, 300)},
    "p3m-launch": {"gromacs": (48,)},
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


def measure_peer(peer: str, task: Task, settings: Sequence[Any]) -> list[Measurement]:
    try:
        driver = importlib.import_module(f"drive_{peer}")
    except ImportError as error:
        raise PeerError(f"{peer} is not installed ({error}); see bench/peers/install") from error
    return list(driver.measure(task, settings))


def run_case(referee: Referee, kernel_clock: Path) -> Json:
    document = referee.bench()
    ours = document["results"][0]
    if ours["status"] not in ("pass", "fail", "measured"):
        print(f"{ours['case']}: {ours['status']}: {ours['message']}", file=sys.stderr)
        return document
    if ours["case"] == "p3m-launch" and ours["backend"] == "gpu":
        ours["time"]["kernels_s"] = referee.kernel_seconds(kernel_clock)
    system = referee.system(ours["point"])
    measurements = []
    for peer, settings in SETTINGS[referee.case.stem].items():
        print(f"{ours['case']}: {peer}", file=sys.stderr)
        scratch = referee.scratch / peer
        scratch.mkdir()
        task = Task(system, ours["method"], scratch, kernel_clock, ours["backend"] == "gpu")
        with ProcessPoolExecutor(1) as own_process:  # which lets go of the GPU when it ends
            measurements += own_process.submit(measure_peer, peer, task, settings).result()
    with ProcessPoolExecutor() as pool:  # only now, when nothing is being timed
        judged = [
            pool.submit(referee.result, system, ours, measurement, f"peer-{number}")
            for number, measurement in enumerate(measurements)
        ]
        document["results"] += [result.result() for result in judged]
    return document


def save(document: Json, path: Path) -> None:
    draft = path.with_name(f".{path.name}.{os.getpid()}.tmp")
    draft.write_text(json.dumps(document, indent=1) + "\n")
    draft.replace(path)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", metavar="CASE", help=f"of {', '.join(SETTINGS)}")
    parser.add_argument("--program", type=Path, default=Path("build/fieldcheck"))
    parser.add_argument("--kernel-clock", type=Path, default=Path("build/kernel_clock.so"))
    parser.add_argument("--backend", choices=("cpu", "gpu"), help="in place of each case's own")
    parser.add_argument("--out", type=Path, required=True, help="a folder, for a file per case")
    options = parser.parse_args()
    for case in set(options.cases) - set(SETTINGS):
        parser.error(f"unknown case '{case}'")
    options.out.mkdir(parents=True, exist_ok=True)
    failed = False
    for case in options.cases or SETTINGS:
        with tempfile.TemporaryDirectory() as scratch:
            path = CASES / f"{case}.yaml"
            referee = Referee(options.program.resolve(), path, Path(scratch), options.backend)
            try:
                document = run_case(referee, options.kernel_clock.resolve())
            except PeerError as error:
                print(f"{case}: {error}", file=sys.stderr)
                failed = True
                continue
        save(document, options.out / f"{case}.json")
        failed |= any(result["status"] in ("fail", "error") for result in document["results"])
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
