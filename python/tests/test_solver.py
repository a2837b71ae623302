"""One `Solver` over many calls, on the host."""

import copy
import os
import pickle
import signal
import threading
import time
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
import pytest

import fieldcheck as fc
from backends import python
from examples_of_methods import P3M, PAIRS, arguments_for, relative_error, salt
from fieldcheck._engine import Engine
from systems import DATA

# The same sums, perhaps in another order.
ROUNDING = 1e-12


def test_it_follows_new_particles_counts_and_cells() -> None:
    with fc.Solver("p3m", **P3M) as solver:
        for count, cell in ((50, 6), (400, 6), (20, (6, 7, 8)), (401, 6)):
            system = salt(count, seed=count) | {"cell": cell}
            fresh = fc.compute("p3m", **system, **P3M)
            out = solver.compute(**system)
            assert relative_error(out.forces, fresh.forces) < ROUNDING
            assert relative_error(out.virial, fresh.virial) < ROUNDING


def test_it_keeps_the_system_and_sees_changes_in_place() -> None:
    system = salt() | {"cell": np.full(3, 6.0), "exclusions": [(0, 1)]}
    solver = fc.Solver("p3m", **system, **P3M)
    first = solver(system["positions"])
    system["charges"] *= 2
    assert solver(system["positions"]).energy == pytest.approx(4 * first.energy, rel=ROUNDING)
    system["cell"] += 1
    fresh = fc.compute("p3m", **system, **P3M)
    out = solver(system["positions"], cell=system["cell"])
    assert out.energy == pytest.approx(fresh.energy, rel=ROUNDING)
    assert not np.shares_memory(out.forces, first.forces)


def test_a_choice_outlasts_a_small_change_of_the_cell_but_not_a_large_one() -> None:
    system = salt()
    solver = fc.Solver("p3m", **system, accuracy=1e-5)
    chosen = solver.parameters
    assert solver(1.01 * system["positions"], cell=6.06).parameters == chosen
    larger = system | {"positions": 3 * system["positions"], "cell": 18}
    exact = fc.compute("ewald", **larger)
    assert relative_error(solver(**larger).forces, exact.forces) < 1e-5


def test_a_choice_can_be_pinned() -> None:
    system = salt()
    solver = fc.Solver("p3m", **system, accuracy=1e-5)
    chosen = solver.parameters
    solver.update(**chosen | {"accuracy": None})
    del chosen["accuracy"]
    for factor in (1, 3):
        assert solver(factor * system["positions"], cell=6 * factor).parameters == chosen


def test_update_moves_a_ramp() -> None:
    system = arguments_for("pair-mesh")
    system["pairs"] = [PAIRS[0] | {"ramp": {"to": 9, "steps": 10}}]
    solver = fc.Solver("pair-mesh", **system)
    start = solver(system["positions"]).energy
    for step, factor in ((5, 2), (10, 3)):
        solver.update(step=step)
        assert solver(system["positions"]).energy == pytest.approx(factor * start, rel=ROUNDING)


def test_types_keep_their_meaning_when_they_come_in_another_order() -> None:
    positions = salt(4)["positions"]
    solver = fc.Solver("pair-direct", positions, types=list("AABB"), cell=6, pairs=PAIRS)
    for types in (list("BBAA"), list("CBAA")):
        fresh = fc.compute("pair-direct", positions, types=types, cell=6, pairs=PAIRS)
        assert solver(positions, types=types).energy == pytest.approx(fresh.energy, rel=ROUNDING)


def test_frames_bring_their_own_systems() -> None:
    solver = fc.Solver("ewald")
    for name in ("ewald_sheared", "madelung_nacl", "ewald_net_charge"):
        frame = fc.read(DATA / "coulomb" / f"{name}.xyz")
        assert solver(frame).energy == pytest.approx(frame.energy, rel=1e-10)  # the files' trust


def test_out_is_overwritten_or_added_to() -> None:
    system = salt()
    solver = fc.Solver("p3m", **system, **P3M)
    forces, out = solver(system["positions"]).forces, np.ones((200, 4))[:, :3]
    assert solver(system["positions"], out=out).forces is out
    solver(system["positions"], out=out, accumulate=True)
    assert relative_error(out, 2 * forces) < ROUNDING
    for bad in (np.ones((199, 3)), np.ones((200, 3), int), np.broadcast_to(1.0, (200, 3)), [[]]):
        with pytest.raises((TypeError, ValueError), match=r"^out "):
            solver(system["positions"], out=bad)


def test_it_works_after_a_refusal() -> None:
    system = salt()
    solver = fc.Solver("p3m", **system, **P3M, exclusions=[(0, 199)])
    before = solver(system["positions"]).energy
    with pytest.raises(ValueError, match="charges has shape"):
        solver(system["positions"][:10])
    with pytest.raises(ValueError, match=r"exclusions\[0\]"):
        solver(system["positions"][:10], charges=system["charges"][:10])
    with pytest.raises(ValueError, match="cell is flat"):
        solver(**system | {"cell": 0})
    with pytest.raises(ValueError, match="order"):
        solver.update(order=0)
    assert solver(**system).energy == pytest.approx(before, rel=ROUNDING)


def test_a_closed_solver_refuses() -> None:
    with fc.Solver("p3m", **salt(), **P3M) as solver:
        pass
    solver.close()
    with pytest.raises(ValueError, match="closed"):
        solver(**salt())


def test_threads_that_share_a_solver_get_their_own_results() -> None:
    systems = [salt(20 + 10 * number, seed=number) | {"cell": 6 + number} for number in range(8)]
    expected = [fc.compute("p3m", **system, **P3M).energy for system in systems]
    solver = fc.Solver("p3m", **P3M)
    with ThreadPoolExecutor(4) as pool:
        energies = list(pool.map(lambda system: solver(**system).energy, 4 * systems))
    assert energies == pytest.approx(4 * expected, rel=ROUNDING)


@pytest.mark.filterwarnings("error")
def test_another_thread_runs_during_a_call_and_can_interrupt_it() -> None:
    """The sum has 10^12 terms, and so would outlast the limit many times over."""
    positions = np.random.default_rng(1).random((10**6, 3))
    solver = fc.Solver("nbody", positions, masses=np.ones(10**6))
    start = time.monotonic()
    threading.Timer(0.5, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        solver(positions)
    assert time.monotonic() - start < 30
    assert solver([[0, 0, 0], [0, 0, 2]], masses=[1, 1]).energy == -0.5


def _resident_bytes() -> int:
    return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE")


def test_calls_leave_no_objects_behind() -> None:
    solver = fc.Solver("nbody", masses=[1, 1])
    tracemalloc.start()
    sizes = []
    for _ in range(2):
        for step in range(2000):
            solver([[0, 0, 0], [1, 1, step]], cell=step + 1, pbc=False)
        sizes.append(tracemalloc.get_traced_memory()[0])
    tracemalloc.stop()
    assert sizes[1] - sizes[0] < 2000 * 8  # under one pointer a call


def test_a_forgotten_solver_frees_its_mesh() -> None:
    system, mesh_bytes = salt(2), 8 * 64**3
    fc.Solver("p3m", **system, **P3M | {"mesh": 64})(system["positions"])
    before = _resident_bytes()
    for _ in range(20):
        fc.Solver("p3m", **system, **P3M | {"mesh": 64, "aliases": 0})(system["positions"])
    assert _resident_bytes() - before < 15 * mesh_bytes  # each solver has several


@pytest.mark.parametrize(
    "duplicate", [copy.copy, copy.deepcopy, lambda s: pickle.loads(pickle.dumps(s))]
)
@pytest.mark.parametrize("method", ["p3m", "pair-mesh", "external"])
def test_a_copy_has_the_arguments_and_a_life_of_its_own(method: str, duplicate: Any) -> None:
    system = arguments_for(method)
    solver = fc.Solver(method, **system, outputs="energy")
    energy = solver(system["positions"], cell=7).energy
    other = duplicate(solver)
    solver.update(charges=np.zeros(200), cell=8)
    solver.close()
    out = other(system["positions"])
    assert out.energy == pytest.approx(energy, rel=ROUNDING)
    assert not hasattr(out, "forces")


@pytest.mark.filterwarnings("error")
def test_an_engine_that_was_never_built_goes_quietly() -> None:
    Engine.__new__(Engine)


def test_the_parameters_that_are_handed_out_are_copies() -> None:
    system = arguments_for("pair-mesh")
    solver = fc.Solver("pair-mesh", **system)
    for parameters in (solver(system["positions"]).parameters, solver.parameters):
        parameters["order"] = parameters["pairs"][0]["amplitude"] = 1
    assert (solver.parameters["order"], solver.parameters["pairs"]) == (5, PAIRS)


FORKS = """
import multiprocessing, numpy as np, fieldcheck as fc
positions = np.random.default_rng(0).random((3000, 3))
def energy(_):
    return fc.compute("nbody", positions, masses=np.ones(3000)).energy
first = energy(0)
with multiprocessing.get_context("fork").Pool(1) as pool:
    assert abs(pool.apply_async(energy, [0]).get(20) / first - 1) < 1e-12
"""


def test_a_forked_child_can_compute(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setenv("OMP_NUM_THREADS", "2")
    done = python(tmp_path, "-c", FORKS)
    assert done.returncode == 0, done.stderr
