"""Times a function of PyTorch's tensors as a simulation's loop calls it."""

import time
from collections.abc import Callable

import torch

WARM_UP_CALLS, ROUNDS, ROUND_SECONDS = 5, 9, 0.03


def seconds_of(evaluate: Callable[[], object], on_gpu: bool) -> list[float]:
    """The mean time of a call in each round. The GPU is waited for only at a round's end."""

    def mean(calls: int) -> float:
        start = time.perf_counter()
        for _ in range(calls):
            evaluate()
        if on_gpu:
            torch.cuda.synchronize()
        return (time.perf_counter() - start) / calls

    mean(WARM_UP_CALLS)  # in which TorchScript also compiles
    calls = 3 + int(ROUND_SECONDS / mean(3))
    return [mean(calls) for _ in range(ROUNDS)]
