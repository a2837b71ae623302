"""Kernel times, from the logs that kernel_clock.c writes."""

from collections.abc import Iterable
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from measurement import PeerError


class Kernel(NamedTuple):
    start: int  # in nanoseconds
    end: int
    stream: str
    name: str


def environment(kernel_clock: Path, folder: Path) -> dict[str, str]:
    return {"CUDA_INJECTION64_PATH": str(kernel_clock), "KERNEL_LOG": str(folder / "kernels")}


def read_steps(folder: Path, integrator: str) -> list[list[Kernel]]:
    """The kernels between each one with `integrator` in its name and the next, by their start."""
    lines = [line for log in folder.glob("kernels.*") for line in log.read_text().splitlines()]
    rows = (line.split(maxsplit=3) for line in lines)
    kernels = sorted(Kernel(int(start), int(end), *rest) for start, end, *rest in rows)
    ends = [index for index, kernel in enumerate(kernels) if integrator in kernel.name]
    if len(ends) < 3:
        raise PeerError(f"CUPTI logged {len(ends)} kernels named {integrator}")
    return [kernels[last + 1 : end] for last, end in pairwise(ends)]


def on_stream_of(name: str, step: list[Kernel]) -> list[Kernel]:
    """Those on the stream of the kernel with `name` in its own."""
    stream = next(kernel.stream for kernel in step if name in kernel.name)
    return [kernel for kernel in step if kernel.stream == stream]


def busy_seconds(kernels: Iterable[Kernel]) -> float:
    """The time in which any of them runs: gaps do not count, and overlaps count once."""
    busy = done = 0
    for kernel in kernels:
        busy += max(0, kernel.end - max(kernel.start, done))
        done = max(done, kernel.end)
    return 1e-9 * busy
