"""GROMACS's smooth PME, which has order 4 on a GPU."""

import math
import re
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

import kernel_log
from measurement import Array, Measurement, System, Task, call

COULOMB_CONSTANT = 138.93545764438198
CUTOFF = 0.2
STEPS = 60

# The masses are so large that nothing moves.
TOPOLOGY = """[ defaults ]
1 1
[ atomtypes ]
X 1e12 0 A 0 0
[ moleculetype ]
PAIR 0
[ atoms ]
1 X 1 PAIR P 1 1
2 X 1 PAIR N 2 -1
[ system ]
charges
[ molecules ]
PAIR {pairs}
"""

RUN = """integrator = md
dt = 1e-6
nsteps = {steps}
nstxout = {steps}
nstfout = {steps}
nstcalcenergy = {steps}
nstenergy = 0
nstlog = 0
comm-mode = none
nstlist = {steps}
verlet-buffer-tolerance = -1
rlist = {cutoff}
rcoulomb = {cutoff}
rvdw = {cutoff}
coulombtype = PME
ewald-rtol = {tolerance:.17g}
pme-order = 4
fourier-nx = {mesh}
fourier-ny = {mesh}
fourier-nz = {mesh}
"""


def write_system(system: System, folder: Path) -> None:
    """The charges alternate, as those of `generate: uniform` do."""
    (folder / "topol.top").write_text(TOPOLOGY.format(pairs=len(system.weights) // 2))
    with (folder / "conf.g96").open("w") as file:
        file.write("TITLE\ncharges\nEND\nPOSITIONRED\n")
        np.savetxt(file, system.positions, fmt="%15.9f", delimiter="")
        file.write(f"END\nBOX\n{3 * f'{system.side:15.9f}'}\nEND\n")


def prepare(task: Task, mesh: int) -> Path:
    folder = task.scratch / f"mesh-{mesh}"
    folder.mkdir()
    tolerance = math.erfc(task.method["alpha"] * CUTOFF)
    (folder / "grompp.mdp").write_text(
        RUN.format(steps=STEPS, cutoff=CUTOFF, tolerance=tolerance, mesh=mesh)
    )
    call(["gmx", "grompp", "-c", "../conf.g96", "-p", "../topol.top", "-maxwarn", "3"], folder)
    return folder


def read_first_frame(path: Path, count: int) -> tuple[Array, Array]:
    """A .trr frame is big-endian: 84 bytes of header, the box, the positions and the forces."""
    vectors = np.fromfile(path, dtype=">f4", count=6 * count, offset=84 + 36)
    positions, forces = vectors.astype(np.float64).reshape(2, count, 3)
    return positions, forces / COULOMB_CONSTANT


def run_on_gpu(task: Task, folder: Path) -> list[float]:
    places = ["-nb", "gpu", "-pme", "gpu", "-pmefft", "gpu", "-update", "gpu"]
    call(
        ["gmx", "mdrun", "-ntmpi", "1", "-notunepme", "-noconfout", *places],
        folder,
        kernel_log.environment(task.kernel_clock, folder),
    )
    return kernel_log.evaluation_seconds(folder, "spline_and_spread", "gather")


def run_on_cpu(folder: Path) -> list[float]:
    seconds = []
    for _ in range(3):
        call(["gmx", "mdrun", "-ntmpi", "1", "-notunepme", "-noconfout", "-nb", "cpu"], folder)
        row = re.findall(r"^ PME mesh .*", (folder / "md.log").read_text(), re.MULTILINE)[0].split()
        seconds.append(float(row[5]) / int(row[4]))
    return seconds


def measure(task: Task, meshes: Sequence[int]) -> Iterator[Measurement]:
    version = re.findall(r"GROMACS version: +([\d.]+)", call(["gmx", "--version"]))[0]
    write_system(task.system, task.scratch)
    with ThreadPoolExecutor() as pool:
        folders = list(pool.map(lambda mesh: prepare(task, mesh), meshes))
    for mesh, folder in zip(meshes, folders, strict=True):
        seconds = run_on_gpu(task, folder) if task.on_gpu else run_on_cpu(folder)
        yield Measurement(
            f"GROMACS {version}",
            "single",
            {"mesh": [mesh] * 3, "order": 4, "diff": "ad", "influence": "spme"},
            seconds,
            "the sum of its PME kernels, by CUPTI" if task.on_gpu else "its own PME mesh timer",
            *read_first_frame(folder / "traj.trr", len(task.system.weights)),
        )
