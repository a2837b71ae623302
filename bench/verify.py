#!/usr/bin/env python3
"""Times `fieldcheck verify` on a million charges and a million stars, with three forces zeroed.

It prints the time, the peak memory and the particles found, and exits with 1 unless those are the
three. It needs only NumPy. The frames are kept in FOLDER, and a second run uses them again.
"""

import argparse
import json
import os
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np

SOFTENING = 0.01
ROTATIONS = 125


def lost_particles(count: int) -> list[int]:
    return sorted(np.random.default_rng(3).choice(count, 3, replace=False).tolist())


def write_charges(path: Path, count: int, program: str) -> None:
    """A LAMMPS dump with its default six digits, which cost a second exact sum for the floor."""
    side = round(count ** (1 / 3))
    case, frame = path.with_suffix(".yaml"), path.with_suffix(".xyz")
    case.write_text(
        f"system: {{generate: uniform, n: {count}, box: {side}, min_distance: 0.5}}\n"
        "method: {name: p3m, accuracy: 1e-4}\n"
    )
    subprocess.run([program, "eval", case, "-o", frame], check=True, stdout=subprocess.DEVNULL)
    with frame.open() as lines:
        next(lines)
        fields = next(lines).split("Properties=")[1].split()[0].split(":")
    widths = zip(fields[::3], fields[2::3], strict=True)
    names = [name for name, width in widths for _ in range(int(width))]
    wanted = [
        c for key in ("charge", "pos", "forces") for c, name in enumerate(names) if name == key
    ]
    rows = np.loadtxt(frame, skiprows=2, usecols=wanted)
    frame.unlink()
    rows[lost_particles(count), 4:] = 0
    header = (
        f"ITEM: TIMESTEP\n0\nITEM: NUMBER OF ATOMS\n{count}\nITEM: BOX BOUNDS pp pp pp\n"
        + f"0 {side}\n" * 3
        + "ITEM: ATOMS id q x y z fx fy fz"
    )
    np.savetxt(path, np.c_[np.arange(count), rows], "%d" + " %g" * 7, header=header, comments="")


def symmetries() -> np.ndarray:
    """The rotations about z, each with the mirrors in y and in z."""
    turns = [
        [[np.cos(angle), -np.sin(angle), 0], [np.sin(angle), np.cos(angle), 0], [0, 0, 1]]
        for angle in 2 * np.pi * np.arange(ROTATIONS) / ROTATIONS
    ]
    mirrors = [np.diag([1, y, z]) for y in (1, -1) for z in (1, -1)]
    return np.array([turn @ mirror for turn in np.array(turns) for mirror in mirrors])


def write_stars(path: Path, count: int, _program: str) -> None:
    """A Plummer sphere of 500 images of a few stars, so that NumPy can afford the direct sum."""
    group = symmetries()
    random = np.random.default_rng(1)
    directions = random.normal(size=(count // len(group), 3))
    radii = ((0.999 * random.random(len(directions))) ** (-2 / 3) - 1) ** -0.5
    seeds = directions * (radii / np.linalg.norm(directions, axis=1))[:, None]
    positions = np.einsum("gab,sb->gsa", group, seeds).reshape(-1, 3)
    columns = np.ascontiguousarray(positions.T)
    pulls = np.empty_like(seeds)
    for s, seed in enumerate(seeds):
        apart = columns - seed[:, None]
        square = np.einsum("an,an->n", apart, apart) + SOFTENING**2
        pulls[s] = apart @ (1 / (square * np.sqrt(square))) / count
    accelerations = np.einsum("gab,sb->gsa", group, pulls).reshape(-1, 3)
    accelerations[lost_particles(count)] = 0
    rows = np.c_[np.full(count, 1 / count), positions, accelerations]
    np.savetxt(path, rows, "%.9g", header="m x y z ax ay az")


def measure(name: str, words: list[str], count: int) -> bool:
    start = time.monotonic()
    with subprocess.Popen(words, stdout=subprocess.PIPE) as process:
        assert process.stdout
        output = process.stdout.read()
        usage = os.wait4(process.pid, 0)[2]
    seconds = time.monotonic() - start
    if not output:
        return False
    result = json.loads(output)["results"][0]
    found: list[int] = result.get("explanation", {}).get("ids", [])
    right = found == lost_particles(count)
    print(
        f"{name:8} {result['backend']:7} {seconds:7.1f} {usage.ru_utime + usage.ru_stime:7.1f}"
        f" {1024 * usage.ru_maxrss / count:14.0f}  {found}{'' if right else ' WRONG'}",
        flush=True,
    )
    return right


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    parser.add_argument("--program", default="build/fieldcheck")
    parser.add_argument("--backend", choices=["cpu", "gpu"])
    parser.add_argument("--count", type=int, default=1_000_000, help="a multiple of 500")
    options = parser.parse_args()
    if options.count <= 0 or options.count % len(symmetries()):
        parser.error("--count must be a positive multiple of 500")
    options.folder.mkdir(parents=True, exist_ok=True)
    backend = ["--backend", options.backend] if options.backend else []

    print(
        "frame    backend  wall s   CPU s bytes/particle  found, of", lost_particles(options.count)
    )
    passed = True
    for name, write, flags in (
        ("charges", write_charges, ["--units", "lj"]),
        ("stars", write_stars, ["--set", f"softening={SOFTENING}"]),
    ):
        path = options.folder / f"{name}-{options.count}.txt"
        if not path.exists():
            # In a process of its own, since a child's peak memory starts at its parent's.
            with ProcessPoolExecutor(1) as pool:
                pool.submit(
                    write, path.with_suffix(".part"), options.count, options.program
                ).result()
            path.with_suffix(".part").rename(path)
        words = [options.program, "verify", str(path), "--json", *flags, *backend]
        passed &= measure(name, words, options.count)
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
