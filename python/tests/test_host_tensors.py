"""Arrays of PyTorch and JAX that lie on the host."""

from typing import Any

import numpy as np
import pytest

import fieldcheck as fc
from examples_of_methods import P3M, relative_error, salt

ROUNDING = 1e-12  # of the same sums


@pytest.fixture
def torch() -> Any:
    return pytest.importorskip("torch")


def test_tensors_give_tensors(torch: Any) -> None:
    system = salt()
    positions, out = torch.tensor(system["positions"]).float(), torch.zeros(200, 3)
    solver = fc.Solver("p3m", charges=system["charges"], cell=6 * torch.eye(3), **P3M)
    result, plain = solver(positions), fc.compute("p3m", **system, **P3M)
    assert isinstance(result.energy, torch.Tensor)
    assert relative_error(result.forces.numpy(), plain.forces) < ROUNDING
    solver(positions, out=out)
    assert torch.equal(out, result.forces.float())
    assert solver(positions.bfloat16()).forces.shape == (200, 3)


def test_the_energy_has_its_gradient(torch: Any) -> None:
    system = salt(6)
    solver = fc.Solver("ewald", **system)
    positions = torch.tensor(system["positions"], requires_grad=True)
    assert torch.autograd.gradcheck(lambda x: solver(x).energy ** 2, positions)
    with torch.no_grad():
        assert not solver(positions).energy.requires_grad


def test_any_other_gradient_is_refused_only_when_it_is_asked_for(torch: Any) -> None:
    system = {
        name: torch.tensor(np.asarray(value, float), requires_grad=True)
        for name, value in salt(6).items()
    }
    positions, out = system["positions"], fc.compute("ewald", **system)
    (slope,) = torch.autograd.grad(out.energy, positions, create_graph=True)
    assert torch.equal(slope, -out.forces)
    for of, by, name in [
        (out.energy, system["charges"], "charges"),
        (out.energy, system["cell"], "cell"),
        (out.virial.sum(), positions, "virial"),
        (slope.square().sum(), positions, "forces"),
    ]:
        with pytest.raises(fc.Unsupported, match=f"detach {name}"):
            torch.autograd.grad(of, by, retain_graph=True)


def test_tensors_without_plain_values_are_named(torch: Any) -> None:
    for charges in (torch.ones(200, device="meta"), torch.ones(200).to_sparse()):
        with pytest.raises(ValueError, match="charges"):
            fc.compute("p3m", **salt() | {"charges": charges}, **P3M)


def test_jax_arrays_give_jax_arrays_and_a_tracer_is_named() -> None:
    jax = pytest.importorskip("jax")
    system = salt()
    solver = fc.Solver("p3m", **system, **P3M)
    positions = jax.device_put(system["positions"], jax.devices("cpu")[0])
    forces = solver(positions).forces
    assert isinstance(forces, jax.Array)
    assert relative_error(forces, solver(system["positions"]).forces) < 2**-23  # JAX's float32
    with pytest.raises(ValueError, match="positions"):
        jax.jit(lambda x: solver(x).energy)(positions)
