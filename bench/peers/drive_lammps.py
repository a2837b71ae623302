"""LAMMPS's pppm and ewald, on one core."""

import re

import numpy as np

from files import write_lammps_data
from measurement import Json, Measurement, Task, Timed, call

ORDER, ROUNDS = 7, 5

# Nothing moves, so the neighbour list has no skin and is built once, outside the time. With these
# tables its erfc is both faster and more exact than its polynomial.
SCRIPT = """units lj
atom_style full
read_data system.data
mass 1 1
pair_style coul/long {cutoff}
pair_coeff * *
pair_modify table 16 tabinner 0.5
neighbor 0 bin
neigh_modify once yes one 10000 page 1000000
{kspace}
thermo_style custom step
dump all all custom 1000 forces.dump id x y z fx fy fz
dump_modify all sort id format float %.17g
run 0
undump all
"""


def kspace_lines(settings: Json) -> str:
    alpha = f"kspace_modify gewald {settings['alpha']}"
    if "mesh" not in settings:
        kmax = 3 * f"{settings['kmax']} "
        return f"kspace_style ewald 1e-5\n{alpha} kmax/ewald {kmax}"
    mesh = 3 * f"{settings['mesh']} "
    return f"kspace_style pppm 1e-5\n{alpha} mesh {mesh}order {ORDER} diff {settings['diff']}"


def measure(task: Task) -> Measurement:
    log = call(
        ["lmp", "-in", "in.run", "-log", "none"],
        task.scratch,
        {"OMP_NUM_THREADS": "1", "OMPI_MCA_ess_singleton_isolated": "1"},
    )
    rows = np.loadtxt(task.scratch / "forces.dump", skiprows=9)
    loops = re.findall(r"Loop time of (\S+) on 1 procs for 2 steps", log)
    return Measurement(
        "LAMMPS " + re.findall(r"LAMMPS \((\d+ \w+ \d+)", log)[0],
        "double",
        task.settings | ({"order": ORDER} if "mesh" in task.settings else {}),
        [float(seconds) / 2 for seconds in loops],
        "a step, with the neighbour list already built",
        rows[:, 1:4],
        rows[:, 4:7],
    )


def prepare(task: Task) -> Timed:
    write_lammps_data(task.system, task.scratch / "system.data")
    script = SCRIPT.format(cutoff=task.settings["cutoff"], kspace=kspace_lines(task.settings))
    (task.scratch / "in.run").write_text(script + ROUNDS * "run 2 pre no post no\n")
    return lambda: measure(task)
