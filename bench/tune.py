#!/usr/bin/env python3
"""Times `fieldcheck tune` at 1e-5, on water and on a few charges in a huge box.

It prints the time and the peak memory of each search, and exits with 1 if one misses the accuracy.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

WATER = Path(__file__).resolve().parents[1] / "cases/data/water/spce.xyz"
SYSTEMS = {
    "water, 10,800 atoms": f"file: {WATER}, units: gromacs, molecule_size: 3, replicate: [1, 2, 2]",
    "water, 97,200 atoms": f"file: {WATER}, units: gromacs, molecule_size: 3, replicate: [3, 3, 4]",
    "60 charges, box 1000": "generate: uniform, n: 60, box: 1000",
}
CODES = {"fieldcheck": [], "lammps": [], "gromacs": ["--set", "cutoff=1"]}


def measure(name: str, words: list[str]) -> bool:
    start = time.monotonic()
    with subprocess.Popen(words, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    print(
        f"{name:34} {time.monotonic() - start:7.1f} {usage.ru_utime + usage.ru_stime:7.1f}"
        f" {usage.ru_maxrss / 1024:7.0f}{'  FAILED' if status else ''}",
        flush=True,
    )
    return status == 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", default="build/fieldcheck")
    parser.add_argument("--backend", choices=["cpu", "gpu"], default="cpu")
    options = parser.parse_args()
    print(f"{'frame, for':34} {'wall s':>7} {'CPU s':>7} {'MB':>7}")
    passed = True
    with tempfile.TemporaryDirectory() as folder:
        case = Path(folder, "case.yaml")
        tune = [options.program, "tune", str(case), "--accuracy=1e-5", "--backend", options.backend]
        for name, system in SYSTEMS.items():
            case.write_text(f"system: {{{system}}}\nmethod: {{name: p3m}}\n")
            for code, flags in CODES.items():
                cutoff = flags if "water" in name else ["--free-cutoff"]
                passed &= measure(f"{name}, {code}", [*tune, "--for", code, *cutoff])
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
