"""Runs peers that get ready all at once, and are then timed one at a time."""

import importlib
import multiprocessing
from collections.abc import Sequence
from concurrent.futures import Future, ProcessPoolExecutor, wait
from contextlib import ExitStack

from measurement import Measurement, PeerError, Task, Timed

prepared: Timed  # in each task's own process


def prepare(task: Task) -> None:
    global prepared
    try:
        driver = importlib.import_module(f"drive_{task.peer}")
    except ImportError as error:
        raise PeerError(f"not installed ({error}); see bench/peers/install") from error
    task.scratch.mkdir()
    prepared = driver.prepare(task)


def measure() -> Measurement:
    return prepared()


def take_turn(process: ProcessPoolExecutor, ready: Future[None]) -> Measurement | str:
    try:
        ready.result()
        return process.submit(measure).result()
    except Exception as error:  # of whatever type the peer raises; the others go on
        return f"{type(error).__name__}: {error}"


def take_turns(tasks: Sequence[Task]) -> list[Measurement | str]:
    """Each task's measurement, or why it has none. Its process holds the GPU until all are done."""
    spawn = multiprocessing.get_context("spawn")
    with ExitStack() as stack:
        processes = [stack.enter_context(ProcessPoolExecutor(1, spawn)) for _ in tasks]
        ready = [own.submit(prepare, task) for own, task in zip(processes, tasks, strict=True)]
        wait(ready)
        return list(map(take_turn, processes, ready))
