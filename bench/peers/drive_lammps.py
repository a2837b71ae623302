"""LAMMPS's pppm and ewald, on one core."""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from measurement import Json, Measurement, Task, call

ORDER, ROUNDS = 7, 5

# Nothing moves, so the neighbour list has no skin and is built once, outside the time. With these
# tables its erfc is both faster and more exact than its polynomial.
SCRIPT = """units lj
atom_style charge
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


def write_system(task: Task) -> None:
    system, count = task.system, len(task.system.weights)
    bounds = "".join(f"0 {system.side!r} {axis}lo {axis}hi\n" for axis in "xyz")
    rows = np.column_stack([np.arange(1, count + 1), system.weights, system.positions])
    with (task.scratch / "system.data").open("w") as file:
        file.write(f"charges\n\n{count} atoms\n1 atom types\n{bounds}\nAtoms\n\n")
        np.savetxt(file, rows, fmt="%d 1 %.17g %.17g %.17g %.17g")


def kspace_lines(settings: Json) -> str:
    alpha = f"kspace_modify gewald {settings['alpha']}"
    if "mesh" not in settings:
        return f"kspace_style ewald 1e-5\n{alpha} kmax/ewald {3 * f'{settings["kmax"]} '}"
    mesh = 3 * f"{settings['mesh']} "
    return f"kspace_style pppm 1e-5\n{alpha} mesh {mesh}order {ORDER} diff {settings['diff']}"


def measure(task: Task, choices: Sequence[Json]) -> Iterator[Measurement]:
    write_system(task)
    for settings in choices:
        script = SCRIPT.format(cutoff=settings["cutoff"], kspace=kspace_lines(settings))
        (task.scratch / "in.run").write_text(script + ROUNDS * "run 2 pre no post no\n")
        log = call(
            ["lmp", "-in", "in.run", "-log", "none"],
            task.scratch,
            {"OMP_NUM_THREADS": "1", "OMPI_MCA_ess_singleton_isolated": "1"},
        )
        rows = np.loadtxt(task.scratch / "forces.dump", skiprows=9)
        loops = re.findall(r"Loop time of (\S+) on 1 procs for 2 steps", log)
        yield Measurement(
            "LAMMPS " + re.findall(r"LAMMPS \((\d+ \w+ \d+)", log)[0],
            "double",
            settings | ({"order": ORDER} if "mesh" in settings else {}),
            [float(seconds) / 2 for seconds in loops],
            "a step, with the neighbour list already built",
            rows[:, 1:4],
            rows[:, 4:7],
        )
