"""Tests that need a GPU skip without one, or fail with --require-gpu."""

import os
from collections.abc import Callable
from importlib import import_module
from typing import Any, NoReturn

import pytest

import fieldcheck as fc

# JAX would take most of the GPU's memory at once.
os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption(
        "--require-gpu", action="store_true", help="fail without a GPU, PyTorch, CuPy or JAX on it"
    )


def _lacking(config: pytest.Config, reason: str) -> NoReturn:
    (pytest.fail if config.getoption("require_gpu") else pytest.skip)(reason)


@pytest.fixture(scope="session")
def gpu(pytestconfig: pytest.Config) -> None:
    try:
        fc.compute("nbody", [[0, 0, 0]], masses=[1], backend="gpu")
    except fc.NoDevice as error:
        _lacking(pytestconfig, str(error))


@pytest.fixture(scope="session")
def gpu_library(pytestconfig: pytest.Config, gpu: None) -> Callable[[str], Any]:
    """Imports "torch", "cupy" or "jax", which must see the GPU."""
    sees_gpu = {
        "torch": lambda torch: torch.cuda.is_available(),
        "cupy": lambda cupy: cupy.is_available(),
        "jax": lambda jax: jax.default_backend() == "gpu",
    }

    def load(name: str) -> Any:
        try:
            module = import_module(name)
        except ImportError as error:
            _lacking(pytestconfig, str(error))
        if not sees_gpu[name](module):
            _lacking(pytestconfig, f"{name} sees no GPU")
        return module

    return load
