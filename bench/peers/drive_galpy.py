"""galpy's SCF on one core: coefficients in NumPy, and forces in C."""

import time

import galpy
import numpy as np
from galpy.orbit import Orbit
from galpy.potential import SCFPotential, scf_compute_coeffs_nbody

from measurement import Array, Measurement, Task, Timed

ROUNDS = 5


def accelerations(potential: SCFPotential, positions: Array) -> tuple[Array, float]:
    """Its C forces are reached through orbits: one leapfrog step from rest gives v = a dt."""
    x, y, z = positions.T
    rest, step = np.zeros_like(x), 2.0**-20
    orbits = Orbit(np.column_stack([np.hypot(x, y), rest, rest, z, rest, np.arctan2(y, x)]))
    start = time.perf_counter()
    orbits.integrate(
        np.array([0, step]), potential, method="leapfrog_c", dt=step, progressbar=False, numcores=1
    )
    seconds = time.perf_counter() - start
    return np.column_stack([orbits.vx(step), orbits.vy(step), orbits.vz(step)]) / step, seconds


def measure(task: Task) -> Measurement:
    system = task.system
    counts = task.method["nmax"] + 1, task.method["lmax"] + 1
    seconds = []
    for _ in range(ROUNDS):
        start = time.perf_counter()
        cosines, sines = scf_compute_coeffs_nbody(system.positions.T, *counts, system.weights)
        expanding = time.perf_counter() - start
        pulls, evaluating = accelerations(SCFPotential(Acos=cosines, Asin=sines), system.positions)
        seconds.append(expanding + evaluating)
    return Measurement(
        f"galpy {galpy.__version__}",
        "double",
        {key: task.method[key] for key in ("nmax", "lmax")},
        seconds,
        "coefficients and forces, without the potential",
        system.positions,
        system.weights[:, None] * pulls,
    )


def prepare(task: Task) -> Timed:
    return lambda: measure(task)
