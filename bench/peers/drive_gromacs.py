"""GROMACS's smooth PME, which has order 4 on a GPU."""

import math
import re
from pathlib import Path

import numpy as np

import kernel_log
from measurement import COULOMB_CONSTANT, Array, Json, Measurement, System, Task, Timed, call

GPU_STEPS, CPU_STEPS = 200, 10
MDRUN = ["gmx", "mdrun", "-ntmpi", "1", "-notunepme", "-noconfout"]
# Beyond its defaults: on an H100, a table of the pair force and a graph of the step are faster.
TUNING = {"GMX_GPU_NB_TAB_EWALD": "1", "GMX_CUDA_GRAPH": "1"}

# The masses are so large that nothing moves. Lennard-Jones's coefficients are zero, and combine by
# the rule that costs its pair kernel least.
TOPOLOGY = """[ defaults ]
1 1 no 1 {scale}
[ atomtypes ]
X 1e12 0 A 0 0
[ moleculetype ]
M 0
[ atoms ]
{atoms}
[ bonds ]
[ exclusions ]
{exclusions}
[ pairs ]
{pairs}
[ system ]
charges
[ molecules ]
M {count}
"""

# The list has no buffer, and is built once.
RUN = """dt = 1e-6
nsteps = {steps}
nstxout = {steps}
nstfout = {steps}
nstcalcenergy = {steps}
nstlist = {steps}
nstenergy = 0
nstlog = 0
comm-mode = none
verlet-buffer-tolerance = -1
coulombtype = PME
"""

HOW_MESH = "the sum of its PME kernels, by CUPTI"
HOW_WHOLE = (
    "the time in which any force kernel of a step runs, by CUPTI, without the gaps between them. "
    "Its pair kernel also computes Lennard-Jones. Its list has no buffer, and the search for it, "
    "on the CPU, is left out"
)


def topology(system: System) -> str:
    charges, scales = system.weights[: system.molecule.size], system.molecule.scales
    return TOPOLOGY.format(
        atoms="\n".join(f"{i} X 1 M X {i} {charge}" for i, charge in enumerate(charges, 1)),
        exclusions="\n".join(f"{i + 1} {j + 1}" for i, j in scales),
        pairs="\n".join(f"{i + 1} {j + 1} 1 0 0" for (i, j), scale in scales.items() if scale),
        count=len(system.starts),
        scale=system.molecule.one_four_scale,
    )


def write_positions(system: System, path: Path) -> None:
    with path.open("w") as file:
        file.write("TITLE\ncharges\nEND\nPOSITIONRED\n")
        np.savetxt(file, system.positions, fmt="%15.9f", delimiter="")
        file.write(f"END\nBOX\n{''.join(f'{side:15.9f}' for side in system.box)}\nEND\n")


def pme_options(settings: Json) -> str:
    if not settings:
        return ""
    options = dict.fromkeys(("rlist", "rcoulomb", "rvdw"), settings["cutoff"])
    options["ewald-rtol"] = math.erfc(settings["alpha"] * settings["cutoff"])
    options |= zip(("fourier-nx", "fourier-ny", "fourier-nz"), settings["mesh"], strict=True)
    return "".join(f"{key} = {value}\n" for key, value in options.items())


def read_method(log: str) -> Json:
    def value(key: str) -> str:
        return str(re.findall(rf"^ +{key} += (\S+)", log, re.MULTILINE)[0])

    width = float(re.findall(r"Gaussian width \(1/beta\) of (\S+) nm", log)[0])
    return {
        "cutoff": float(value("rcoulomb")),
        "alpha": float(f"{1 / width:.5g}"),
        "mesh": [int(value(f"fourier-n{axis}")) for axis in "xyz"],
        "order": int(value("pme-order")),
        "diff": "ad",
        "influence": "spme",
    }


def read_first_frame(path: Path, count: int) -> tuple[Array, Array]:
    """A .trr frame is big-endian: 84 bytes of header, the box, the positions and the forces."""
    vectors = np.fromfile(path, dtype=">f4", count=6 * count, offset=84 + 36)
    positions, forces = vectors.astype(np.float64).reshape(2, count, 3)
    return positions, forces / COULOMB_CONSTANT


def time_on_gpu(task: Task) -> tuple[list[float], str]:
    places = ["-nb", "gpu", "-pme", "gpu", "-pmefft", "gpu", "-update", "gpu"]
    places += ["-bonded", "gpu"] if task.system.molecule.one_four_scale else []
    environment = kernel_log.environment(task.kernel_clock, task.scratch)
    how = HOW_MESH if task.is_mesh_part else HOW_WHOLE
    if task.settings and not task.is_mesh_part:
        environment |= TUNING
        how += f". It ran with {' and '.join(TUNING)}"
    call(MDRUN + places, task.scratch, environment)
    steps = kernel_log.read_steps(task.scratch, integrator="leapFrog")
    if task.is_mesh_part:
        steps = [kernel_log.on_stream_of("spline_and_spread", step) for step in steps]
    return [kernel_log.busy_seconds(step) for step in steps], how


def time_on_cpu(task: Task) -> tuple[list[float], str]:
    timers = ["PME mesh"] if task.is_mesh_part else ["PME mesh", "Force"]
    seconds = []
    for _ in range(3):
        call([*MDRUN, "-nb", "cpu"], task.scratch)
        log = (task.scratch / "md.log").read_text()
        rows = re.findall(rf"^ (?:{'|'.join(timers)}) +\d+ +\d+ +(\d+) +(\S+)", log, re.MULTILINE)
        seconds.append(sum(float(total) / int(calls) for calls, total in rows))
    return seconds, f"its own timers: {', '.join(timers)}"


def measure(task: Task) -> Measurement:
    seconds, how = time_on_gpu(task) if task.on_gpu else time_on_cpu(task)
    log = (task.scratch / "md.log").read_text()
    return Measurement(
        "GROMACS " + re.findall(r"GROMACS version: +([\d.]+)", log)[0],
        "single",
        read_method(log),
        seconds,
        how,
        *read_first_frame(task.scratch / "traj.trr", len(task.system.weights)),
    )


def prepare(task: Task) -> Timed:
    run = RUN.format(steps=GPU_STEPS if task.on_gpu else CPU_STEPS) + pme_options(task.settings)
    (task.scratch / "grompp.mdp").write_text(run)
    (task.scratch / "topol.top").write_text(topology(task.system))
    write_positions(task.system, task.scratch / "conf.g96")
    call(["gmx", "grompp", "-c", "conf.g96", "-maxwarn", "3"], task.scratch)
    return lambda: measure(task)
