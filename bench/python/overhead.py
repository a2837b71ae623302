"""Times a loop through Solver beside the same loop in C, and watches memory over many calls."""

import argparse
import ctypes
import os
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np

import fieldcheck as fc
from fieldcheck._native import PACKAGE, ffi

HERE = Path(__file__).resolve().parent
ROUNDS, ROUND_SECONDS, MEMORY_CALLS = 21, 0.02, 100_000


def compile_loop(folder: Path) -> Any:
    library, loop = PACKAGE / "lib" / "libfieldcheck-python.so", folder / "loop.so"
    compiler = [*os.environ.get("CC", "cc").split(), "-O2", "-shared", "-fPIC"]
    sources = [f"-I{HERE.parent.parent / 'include'}", str(HERE / "loop.c"), str(library)]
    subprocess.run([*compiler, *sources, "-o", loop], check=True)
    repeat = ctypes.CDLL(str(loop)).fc_repeat
    repeat.argtypes = [ctypes.c_long, *[ctypes.c_void_p] * 3]
    return repeat


def overhead(repeat: Any, solver: fc.Solver, positions: Any, **arguments: Any) -> list[float]:
    """Median seconds a call: in C, in Python, and their difference in neighbouring rounds."""
    solver(positions, **arguments)
    structs = solver._engine.solver[0], solver._binding.input, solver._binding.output
    addresses = [int(ffi.cast("uintptr_t", struct)) for struct in structs]
    outputs = [solver(positions, **arguments)]

    def in_python(calls: int) -> None:
        for _ in range(calls):
            outputs[0] = solver(positions, **arguments)

    def in_c(calls: int) -> None:
        """On the same solver, and on the arrays of the last call, which `outputs` keeps."""
        if repeat(calls, *addresses):
            raise RuntimeError("the loop in C failed")

    def mean(loop: Callable[[int], None], calls: int) -> float:
        start = time.perf_counter()
        loop(calls)
        solver.check()  # which waits for the GPU
        return (time.perf_counter() - start) / calls

    calls = 1 + int(ROUND_SECONDS / mean(in_python, 20))
    rounds = [(mean(in_c, calls), mean(in_python, calls)) for _ in range(ROUNDS)]
    columns = [*zip(*rounds, strict=True), [python - c for c, python in rounds]]
    return [statistics.median(column) for column in columns]


def bytes_in_use(torch: Any) -> list[int]:
    """The resident memory of this process, and all that is taken on the GPU."""
    pages = int(Path("/proc/self/statm").read_text().split()[1])
    free, total = torch.cuda.mem_get_info() if torch else (0, 0)
    return [pages * os.sysconf("SC_PAGE_SIZE"), total - free]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--gpu", action="store_true", help="on PyTorch's tensors, not NumPy's")
    torch = import_module("torch") if parser.parse_args().gpu else None

    def system(count: int) -> tuple[Any, Any, float]:
        side = count ** (1 / 3)
        arrays = [
            np.random.default_rng(1).uniform(0, side, (count, 3)),
            np.resize([1.0, -1], count),
        ]
        if torch:
            arrays = [torch.tensor(array, dtype=torch.float32, device="cuda") for array in arrays]
        return arrays[0], arrays[1], side

    with tempfile.TemporaryDirectory() as folder:
        repeat = compile_loop(Path(folder))
    print("| method | N | call | C, µs | Python, µs | more, µs |\n|---|---|---|---|---|---|")
    # The smallest systems show the overhead in full, since the GPU then waits for the host.
    sizes = [("nbody", 64), ("p3m", 2**10), ("p3m", 2**15), ("p3m", 2**20)]
    for method, count in sizes if torch else [("nbody", 2), ("p3m", 16)]:
        positions, weights, side = system(count)
        name, settings = "masses", dict[str, Any](pbc=False)
        if method == "p3m":
            mesh = max(4, 16 * round(1.3 * side / 16))
            name, settings = "charges", {"cell": side, "mesh": mesh, "order": 5, "diff": "ad"}
            settings |= {"alpha": 0.8, "part": "reciprocal"}
        calls = {
            "forces, energy and virial": (None, {}),
            f"the same, passing the {name}": (None, {name: weights}),
            "the same, passing the cell": (None, {"cell": np.full(3, side)}),
            "forces and energy": (("forces", "energy"), {}),
            "forces": ("forces", {}),
            "forces into `out`": ("forces", {"out": positions * 0}),
        }
        for call, (outputs, arguments) in calls.items():
            solver = fc.Solver(method, positions, outputs=outputs, **{name: weights}, **settings)
            times = [f"{1e6 * t:.1f}" for t in overhead(repeat, solver, positions, **arguments)]
            print(f"| `{method}` | {count} | {call} | {' | '.join(times)} |", flush=True)

    positions, charges, side = system(2**10 if torch else 16)
    solver = fc.Solver("p3m", cell=side, mesh=8, order=3, alpha=0.8, cutoff=1.2)
    used = []
    for calls_made in (1000, MEMORY_CALLS):
        for _ in range(calls_made):
            solver(positions + 0, charges=charges)
        solver.check()
        used.append(bytes_in_use(torch))
    host, device = np.subtract(used[1], used[0])
    print(f"\nOver {MEMORY_CALLS} calls the host's memory grew by {host} bytes", end="")
    print(f", and the GPU's by {device}." if torch else ".")


if __name__ == "__main__":
    main()
