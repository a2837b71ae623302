"""Sums of kernel times, from the logs that kernel_clock.c writes."""

from pathlib import Path

from measurement import PeerError


def environment(kernel_clock: Path, folder: Path) -> dict[str, str]:
    return {"CUDA_INJECTION64_PATH": str(kernel_clock), "KERNEL_LOG": str(folder / "kernels")}


def evaluation_seconds(folder: Path, first: str, last: str) -> list[float]:
    """The kernel time of each run on one stream, from a name with `first` to one with `last`."""
    sums = []
    for log in folder.glob("kernels.*"):
        rows = [line.split(maxsplit=3) for line in log.read_text().splitlines()]
        running: dict[str, int] = {}
        for start, end, stream, name in sorted(rows, key=lambda row: int(row[0])):
            if first in name:
                running[stream] = 0
            if stream in running:
                running[stream] += int(end) - int(start)
                if last in name:
                    sums.append(1e-9 * running.pop(stream))
    if len(sums) < 2:
        raise PeerError(f"CUPTI logged no kernels from {first} to {last}")
    return sums
