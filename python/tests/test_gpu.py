"""The GPU's methods, on device arrays of PyTorch, CuPy and JAX and on arrays of the host."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pytest

import fieldcheck as fc
from examples_of_methods import P3M, arguments_for, relative_error, salt
from fieldcheck._arrays import on_host
from fieldcheck._libraries import device_of

METHODS = ["p3m", "ewald", "nbody", "scf", "pair-mesh", "external"]
PER_PARTICLE = ("positions", "charges", "masses", "types", "orientations")
# A thousand roundings. The C tests hold the kernels closer; a wrong layout is off by order 1.
LIMIT = {"float32": 1000 * 2.0**-23, "float64": 1000 * 2.0**-52}
# About a second of an H100's clock.
SLEEP_CYCLES = 2 * 10**9


@pytest.fixture(params=["torch", "cupy", "jax"])
def put(request: pytest.FixtureRequest, gpu_library: Callable[[str], Any]) -> Any:
    """Copies a NumPy array to the GPU."""
    module = gpu_library(request.param)
    if request.param == "torch":
        return lambda array: module.tensor(array, device="cuda")
    return module.asarray if request.param == "cupy" else module.numpy.asarray


@pytest.fixture
def torch(gpu_library: Callable[[str], Any]) -> Any:
    return gpu_library("torch")


def on_gpu(system: dict[str, Any], put: Any, dtype: str = "float64") -> dict[str, Any]:
    return {
        name: put(value if name == "types" else value.astype(dtype))
        if name in PER_PARTICLE
        else value
        for name, value in system.items()
    }


def error(values: Any, exact: Any) -> float:
    return relative_error(on_host("values", values), on_host("exact", exact))


def expect_the_twins(out: fc.Output, twin: fc.Output, limit: float) -> None:
    for name in ("forces", "energy", "virial", "energies", "potential", "torques"):
        if hasattr(twin, name):
            assert error(getattr(out, name), getattr(twin, name)) < limit, name


@pytest.mark.parametrize("dtype", LIMIT)
@pytest.mark.parametrize("method", METHODS)
def test_device_arrays_give_the_twins_answer(put: Any, method: str, dtype: str) -> None:
    system = on_gpu(arguments_for(method), put, dtype)
    out, positions = fc.compute(method, **system), system["positions"]
    assert type(out.forces) is type(out.energy) is type(positions)
    assert device_of(out.forces) == device_of(out.energy) == device_of(positions) is not None
    assert out.forces.dtype == positions.dtype or method == "ewald"  # which has only double
    limit = LIMIT[on_host("positions", positions).dtype.name]  # JAX makes float32 of both
    expect_the_twins(out, fc.compute(method, **arguments_for(method)), limit)


@pytest.mark.usefixtures("gpu")
@pytest.mark.parametrize(
    ("method", "precision"),
    [*((method, "double") for method in METHODS), ("p3m", "single"), ("p3m", "mixed")],
)
def test_host_arrays_go_there_and_back(method: str, precision: str) -> None:
    system = arguments_for(method)
    out = fc.compute(method, **system, backend="gpu", precision=precision)
    assert out.forces.dtype == (np.float32 if precision == "single" else np.float64)
    limit = LIMIT["float64" if precision == "double" else "float32"]
    expect_the_twins(out, fc.compute(method, **system), limit)


def test_accuracy_is_delivered_as_the_system_grows(put: Any) -> None:
    with fc.Solver("p3m", accuracy=1e-4) as solver:
        for count, cell in ((200, 6), (210, 6.05), (900, 7)):
            system = salt(count) | {"cell": cell}
            out = solver(**on_gpu(system, put, "float32"))
            assert out.parameters["for_gpu"]
            assert error(out.forces, fc.compute("ewald", **system).forces) < 1e-4


def test_names_of_types_targets_and_points_reach_the_device(put: Any) -> None:
    pairs = arguments_for("pair-mesh")
    named = on_gpu(pairs, put) | {"types": ["A", "B"] * 100, "type_names": None}
    twin = fc.compute("pair-mesh", **pairs)
    assert error(fc.compute("pair-mesh", **named).forces, twin.forces) < LIMIT["float32"]
    bodies, points = arguments_for("nbody"), salt(300, seed=2)["positions"]
    for host, device in [
        ({"targets": [5, 2]}, {"targets": put(np.array([5, 2]))}),
        ({"target_positions": points}, {"target_positions": put(points)}),
    ]:
        out = fc.compute("nbody", **on_gpu(bodies, put), **device)
        expect_the_twins(out, fc.compute("nbody", **bodies, **host), LIMIT["float32"])


def test_other_layouts_and_types_are_converted_on_the_device(put: Any) -> None:
    system = salt()
    twin = fc.compute("p3m", **system, **P3M)
    transposed = put(system["positions"].T.astype(np.float32).copy()).T
    out = fc.compute("p3m", transposed, charges=put(system["charges"].astype(int)), cell=6, **P3M)
    assert error(out.forces, twin.forces) < LIMIT["float32"]


def test_a_mistake_is_named(put: Any) -> None:
    system = on_gpu(salt(), put) | P3M
    spoilt = salt()["positions"]
    spoilt[3, 1] = np.nan
    for change, message in [
        ({"positions": put(spoilt)}, r"positions\[3, 1\] is nan"),
        ({"positions": put(np.ones((200, 2)))}, r"positions has shape \(200, 2\)"),
        ({"positions": put(np.ones((200, 3), complex))}, "positions must hold real"),
        ({"charges": put(np.ones(199))}, r"charges has shape \(199,\)"),
        ({"charges": np.ones(200)}, "charges is on the host, but positions on GPU 0"),
        ({"positions": salt()["positions"]}, "charges is on GPU 0, but positions on the host"),
        ({"backend": "cpu"}, "positions is on GPU 0, but backend is 'cpu'"),
        ({"exclusions": put(np.array([[0, 200]]))}, r"exclusions\[0\]"),
    ]:
        with pytest.raises((TypeError, ValueError), match=message):
            fc.compute("p3m", **system | change)


def test_bad_values_on_the_device_are_reported_by_the_next_check(put: Any) -> None:
    system = arguments_for("pair-mesh")
    solver = fc.Solver("pair-mesh", **on_gpu(system, put))
    system["types"][7] = 2
    with pytest.raises(ValueError, match=r"types\[7\] is 2, outside 0..1"), solver:
        solver(put(system["positions"]), types=put(system["types"]))


def test_a_fault_in_an_earlier_call_is_not_lost(torch: Any) -> None:
    system = on_gpu(salt(), lambda array: torch.tensor(array).cuda())
    solver = fc.Solver("p3m", **system, **P3M)
    solver(system["positions"] * torch.nan)
    solver(system["positions"])
    with pytest.raises(ValueError, match=r"has a position.* not finite"):
        solver.check()
    solver.check()


def test_a_loop_notices_whatever_changes_between_its_calls(torch: Any) -> None:
    """Each change is followed by calls that repeat its layout with other arrays."""
    solver = fc.Solver("p3m", cell=6, **P3M)

    def tensor(array: np.ndarray) -> Any:
        return torch.tensor(array).cuda()

    def padded(array: np.ndarray) -> Any:
        return tensor(np.stack([array, array], -1))[..., 0]

    kept: dict[str, Any] = {"cell": 6} | P3M
    for count, put, change in [
        (200, tensor, {}),
        (200, padded, {}),
        (200, lambda array: tensor(array).float(), {}),
        (150, tensor, {}),
        (150, tensor, {"cell": 7}),
        (150, tensor, {"exclusions": [(0, 1)]}),
        (150, tensor, {"alpha": 1.1}),
    ]:
        solver.update(**change)
        kept |= change
        systems = [salt(count, seed) for seed in range(4)]
        for seed, system in enumerate(systems):
            system["charges"] *= 1 + seed
        outs = [solver(put(each["positions"]), charges=put(each["charges"])) for each in systems]
        for system, out in zip(systems, outs, strict=True):
            twin = fc.compute("p3m", **system | kept, outputs=("forces", "energy", "virial"))
            expect_the_twins(out, twin, LIMIT[str(out.forces.dtype).removeprefix("torch.")])
    positions = tensor(systems[0]["positions"])
    assert not hasattr(solver(positions, outputs="forces"), "energy")
    assert solver(positions.clone().requires_grad_()).energy.requires_grad
    for _ in range(2):
        solver(positions)
    with pytest.raises(ValueError, match="charges is on the host"):
        solver(positions, charges=torch.ones(150, dtype=torch.float64))
    for _ in range(2):
        solver(positions, charges=tensor(systems[0]["charges"]))
    solver.close()
    with pytest.raises(ValueError, match="closed"):
        solver(positions)


def test_rows_of_four_are_used_where_they_lie(torch: Any) -> None:
    system = salt()
    xyzq = torch.tensor(np.column_stack([system["positions"], system["charges"]])).float().cuda()
    total = torch.ones_like(xyzq)
    solver = fc.Solver("p3m", xyzq[:, :3], charges=xyzq[:, 3], cell=6, outputs="forces", **P3M)
    for _ in range(2):
        solver(xyzq[:, :3], out=torch.ones_like(xyzq)[:, :3], accumulate=True)
    allocations = torch.cuda.memory_stats()["allocation.all.allocated"]
    solver(xyzq[:, :3], out=total[:, :3], accumulate=True)
    assert torch.cuda.memory_stats()["allocation.all.allocated"] == allocations
    assert error(total[:, :3] - 1, fc.compute("p3m", **system, **P3M).forces) < LIMIT["float32"]
    assert (total[:, 3] == 1).all()
    doubles = torch.zeros(200, 3, dtype=torch.float64, device="cuda")
    solver(xyzq[:, :3], out=doubles)
    assert error(doubles, total[:, :3] - 1) < LIMIT["float32"]


@pytest.mark.parametrize("name", ["torch", "cupy"])
def test_a_call_follows_the_callers_stream_and_does_not_wait(
    name: str, torch: Any, gpu_library: Callable[[str], Any]
) -> None:
    """The positions arrive late on a side stream, so work on any other would see the old ones."""
    old, new = (torch.tensor(salt(seed=seed)["positions"]).cuda() for seed in (1, 2))
    charges, stream = torch.tensor(salt()["charges"]).cuda(), torch.cuda.Stream()
    view, scope = (lambda tensor: tensor), torch.cuda.stream(stream)
    if name == "cupy":
        cupy = gpu_library("cupy")
        view, scope = cupy.from_dlpack, cupy.cuda.Stream.from_external(stream)
    positions = view(old)
    solver = fc.Solver("p3m", positions, charges=view(charges), cell=6, **P3M)
    for _ in range(2):
        solver(positions)
    torch.cuda.synchronize()
    with scope:
        solver(positions)
        with torch.cuda.stream(stream):
            torch.cuda._sleep(SLEEP_CYCLES)
            old.copy_(new)
        out = solver(positions)
        strained = solver(positions, cell=6.1)
    assert not stream.query()
    stream.synchronize()
    for result, cell in ((out, 6), (strained, 6.1)):
        twin = fc.compute("p3m", **salt(seed=2) | {"cell": cell}, **P3M)
        assert error(result.forces, twin.forces) < LIMIT["float64"]


def test_a_call_is_captured_as_a_graph(torch: Any) -> None:
    system = on_gpu(salt(), lambda array: torch.tensor(array).cuda())
    solver, stream = fc.Solver("p3m", **system, **P3M), torch.cuda.Stream()
    with torch.cuda.graph(torch.cuda.CUDAGraph(), stream=stream):
        doubled = 2 * system["positions"]
        with pytest.raises(ValueError, match="call it once on the capturing stream"):
            solver(doubled)
    with torch.cuda.stream(stream):
        for _ in range(2):
            solver(system["positions"])
    with torch.cuda.graph(graph := torch.cuda.CUDAGraph(), stream=stream):
        out = solver(system["positions"])
    system["positions"].copy_(torch.tensor(salt(seed=2)["positions"]))
    graph.replay()
    assert error(out.forces, fc.compute("p3m", **salt(seed=2), **P3M).forces) < LIMIT["float64"]


def test_the_energy_has_its_gradient_on_the_device(torch: Any) -> None:
    system = on_gpu(salt(), lambda array: torch.tensor(array).cuda(), "float32")
    system["positions"].requires_grad_()
    out = fc.compute("p3m", **system, **P3M)
    (3 * out.energy).backward()
    assert error(system["positions"].grad, -3 * out.forces) < LIMIT["float32"]


def test_one_solver_moves_between_the_host_and_the_device(put: Any) -> None:
    solver, twin = fc.Solver("p3m", **P3M), fc.compute("p3m", **salt(), **P3M)
    for system in (on_gpu(salt(), put), salt(), on_gpu(salt(), put, "float32")):
        assert error(solver(**system).forces, twin.forces) < LIMIT["float32"]


def test_the_padding_follows_a_slab_that_spreads(put: Any) -> None:
    system = salt(40) | {"pbc": (True, True, False)}
    given = on_gpu(system, put)
    solver = fc.Solver("p3m", **given, accuracy=1e-4)
    for _ in range(3):  # after which PyTorch's calls would take the short way
        solver(given["positions"])
    system["positions"] = system["positions"] * [1, 1, 2.5]
    forces = solver(put(system["positions"])).forces
    assert error(forces, fc.compute("ewald", **system).forces) < 1e-4
