"""@backend: what the function is given, what it may return, and what it may declare."""

import itertools
from pathlib import Path
from typing import Any

import numpy as np
import pytest

import fieldcheck as fc
from backends import CASE, Outputs, gravity, job_of, spoilt

EVERY_VARIATION = CASE + "properties: [all, variations]\n"
OUTPUTS = ["forces", "potential", "energies", "energy", "virial"]
CHARGES = "system: {generate: uniform, n: 20, box: [4, 5, 6], min_distance: 0.5%s}\n"


def given_to(method: str, folder: Path, case: str, **keywords: Any) -> tuple[fc.System, Outputs]:
    """The arguments of the function's first call."""
    calls = []

    @fc.backend(method, **keywords)
    def listener(system: fc.System, params: dict[str, Any]) -> None:
        calls.append((system, params))
        raise fc.Unsupported("only listening")

    result = job_of(listener, folder, case).run()
    assert (result.status, result.message) == ("skip", "only listening")
    return calls[0]


def test_a_right_function_passes_every_way_of_calling_it(tmp_path: Path) -> None:
    result = job_of(fc.backend("nbody")(gravity), tmp_path, EVERY_VARIATION).run()
    assert result.status == "pass", result.text
    passed = {check.name for check in result.checks if check.passed}
    for way in ["accumulate", "targets", "repeated targets", "force_stride 4", "strided inputs"]:
        assert f"with {way}" in passed


def test_a_function_gets_another_basis_only_if_it_asks(tmp_path: Path) -> None:
    case = "system: {generate: plummer, n: 30}\nmethod: {name: scf, nmax: 1, lmax: 1, basis: %s}\n"
    assert "basis" not in given_to("scf", tmp_path, case % "hernquist")[1]
    with pytest.raises(fc.InputError, match="does not read `basis`"):
        job_of(fc.backend("scf")(gravity), tmp_path, case % "clutton-brock")
    params = given_to("scf", tmp_path, case % "clutton-brock", basis="clutton-brock")[1]
    assert params["basis"] == "clutton-brock"


@pytest.mark.parametrize("name", OUTPUTS)
def test_each_output_is_judged(name: str, tmp_path: Path) -> None:
    wrong = spoilt(lambda out: {**out, name: out[name] * (1 + 1e-8)})
    assert job_of(wrong, tmp_path).run().status == "fail"


def test_an_output_that_is_left_out_is_skipped_and_the_next_job_may_have_it(tmp_path: Path) -> None:
    virial = None
    job = job_of(spoilt(lambda out: {"forces": out["forces"], "virial": virial}), tmp_path)
    result = job.run()
    assert result.status == "pass"
    assert [check.passed for check in result.checks if "virial" in check.name] == [None]
    virial = np.ones((3, 3))
    assert job.run().status == "fail"


@pytest.mark.parametrize("last_call", [1, 5, 40])
def test_an_output_that_disappears_is_no_pass(last_call: int, tmp_path: Path) -> None:
    calls = itertools.count(1)
    fading = spoilt(lambda out: out if next(calls) <= last_call else {"forces": out["forces"]})
    result = job_of(fading, tmp_path, EVERY_VARIATION).run()
    assert result.status in ("fail", "error")
    assert "earlier in this job" in result.text


def test_the_function_may_ruin_its_arguments(tmp_path: Path) -> None:
    @fc.backend("nbody")
    def vandal(system: fc.System, params: dict[str, Any]) -> Outputs:
        outputs = gravity(system, params)
        system.positions[:] = system.masses[:] = system.cell[:] = np.nan
        params.clear()
        return outputs

    job_of(vandal, tmp_path).check()


def test_lists_and_tensors_that_need_gradients_are_taken(tmp_path: Path) -> None:
    job_of(spoilt(lambda out: {key: out[key].tolist() for key in out}), tmp_path).check()
    torch = pytest.importorskip("torch")
    tensors = spoilt(lambda out: {key: torch.tensor(out[key], requires_grad=True) for key in out})
    job_of(tensors, tmp_path).check()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda out: out["forces"], "must return a dict .* not ndarray"),
        (lambda out: None, "must return a dict .* not NoneType"),
        (lambda out: {"energy": 1}, 'returned no "forces"'),
        (lambda out: {**out, "stress": 0}, "'stress', which is none of: forces, energy"),
        (lambda out: {"forces": out["forces"].T}, r"shape \(3, 30\), but must have \(30, 3\)"),
        (lambda out: {"forces": 0.0}, r"shape \(\), but must have \(30, 3\)"),
        (lambda out: {**out, "virial": np.zeros(6)}, r'"virial" has shape \(6,\)'),
        (lambda out: {**out, "energy": 1j}, '"energy" must hold real numbers'),
        (lambda out: {"forces": [[1, 2, 3], [4]]}, '"forces" is not an array'),
    ],
)
def test_a_bad_return_is_named(change: Any, message: str, tmp_path: Path) -> None:
    # Even where the case would take a refusal.
    job = job_of(spoilt(change), tmp_path, CASE + "may_refuse: true\n")
    assert job.run().status == "error"
    with pytest.raises(fc.InputError, match=message):
        job.check()


def test_single_precision_has_float_arrays_and_its_own_limit(tmp_path: Path) -> None:
    system, _ = given_to("nbody", tmp_path, CASE, precision="single")
    assert system.positions.dtype == system.masses.dtype == np.float32

    def rounded(out: Outputs) -> Outputs:
        return {"forces": out["forces"].astype(np.float32)}

    assert job_of(spoilt(rounded), tmp_path).run().status == "fail"
    job_of(spoilt(rounded, precision="single"), tmp_path).check()


def test_an_error_floor_widens_the_limit(tmp_path: Path) -> None:
    def blunt(out: Outputs) -> Outputs:
        return {"forces": out["forces"] * (1 + 1e-8)}

    assert job_of(spoilt(blunt), tmp_path).run().status == "fail"
    job_of(spoilt(blunt, error_floor=1e-7), tmp_path).check()


def test_the_system_and_the_parameters_are_plain_values(tmp_path: Path) -> None:
    case = CHARGES % ", exclusions: [[3, 1], [2, 5, 0.5]]"
    case += "method: {name: p3m, mesh: 8, order: 5, alpha: 1, cutoff: 2}"
    system, params = given_to("p3m", tmp_path, case)
    assert system.positions.shape == (20, 3)
    assert system.charges.shape == (20,)
    assert system.masses is None
    assert (system.cell == np.diag([4, 5, 6])).all()
    assert system.pbc == (True, True, True)
    assert system.exclusions == [(1, 3, 0), (2, 5, 0.5)]
    wanted = {"mesh": [8, 8, 8], "order": 5, "alpha": 1.0, "diff": "ik", "prefactor": 1.0}
    assert repr({key: params[key] for key in wanted}) == repr(wanted)
    assert set(
        given_to("p3m", tmp_path, case, understands=["mesh", "alpha", "cutoff"], order=5)[1]
    ) == {"mesh", "alpha", "cutoff", "order"}


def test_nested_parameters_are_lists_and_dicts_with_their_defaults(tmp_path: Path) -> None:
    case = CHARGES % ", types: 1"
    case += """method:
      name: external
      fields:
        - {style: constant, params: {A: {Fy: 2}}}
        - {style: periodic, params: {A: {A: 1, i: 2, w: 0.1, p: 3}}}
    """
    system, params = given_to("external", tmp_path, case)
    assert system.type_names == ("A",)
    assert repr(params["fields"]) == repr(
        [
            {"style": "constant", "params": {"A": {"Fx": 0.0, "Fy": 2.0, "Fz": 0.0}}},
            {"style": "periodic", "params": {"A": {"A": 1.0, "i": 2, "w": 0.1, "p": 3}}},
        ]
    )


def test_the_decorated_function_is_still_a_function() -> None:
    @fc.backend("p3m")
    @fc.backend("ewald")
    def mine(system: Any, params: Any) -> Any:
        """Mine."""
        return system, params

    assert mine(1, params=2) == (1, 2)
    assert (mine.__name__, mine.__doc__) == ("mine", "Mine.")
    methods = {job.run().details["method"]["name"] for job in fc.jobs(mine, cases=[], random=30)}
    assert methods == {"p3m", "ewald"}


@pytest.mark.parametrize(
    ("method", "keywords", "message"),
    [
        ("p3m", {"max_particle": 3}, "keyword 'max_particle'; did you mean 'max_particles'"),
        ("nbody", {"order": 5}, "unknown keyword 'order'"),
        ("pm3", {}, "method 'pm3'"),
        (gravity, {}, "needs the name of a method"),
        ("p3m", {"understands": ["alhpa"]}, "'alhpa'; did you mean 'alpha'"),
        ("p3m", {"cells": "square"}, "cells 'square'"),
        ("p3m", {"precision": "half"}, "precision 'half'"),
        ("p3m", {"diff": "AD"}, "diff 'AD'"),
        ("p3m", {"diff": 1}, "diff takes ik, ad"),
        ("p3m", {"order": 2.5}, "order takes whole numbers"),
        ("p3m", {"order": []}, "order accepts no value"),
        ("p3m", {"alpha": fc.Interval(2, 1)}, "alpha has no value from 2 to 1"),
        ("p3m", {"max_particles": 0}, "must be positive"),
        ("p3m", {"error_floor": 0.5}, "error_floor"),
        ("p3m", {"name": "gpu"}, "other than cpu and gpu"),
        ("p3m", {"parameters": {"order": 5}}, "order is a parameter of p3m already"),
        ("msm", {"family": "colomb"}, "family 'colomb'"),
        ("msm", {"family": "coulomb", "parameters": {"a": fc.Parameter(9, max=8)}}, "default 9"),
    ],
)
def test_a_bad_declaration_is_named(method: Any, keywords: Any, message: str) -> None:
    with pytest.raises((TypeError, fc.InputError), match=message):
        fc.backend(method, **keywords)(gravity)


def is_orthogonal(cell: np.ndarray) -> bool:
    return (cell == np.diag(cell.diagonal())).all()


def least_width(cell: np.ndarray) -> float:
    return 1 / np.linalg.norm(np.linalg.inv(cell), axis=0).max()


@pytest.mark.parametrize(
    ("keywords", "holds"),
    [
        ({"order": 4}, lambda s, p: p["order"] == 4),
        ({"order": range(2, 4)}, lambda s, p: p["order"] in (2, 3)),
        ({"mesh": [2**k for k in range(2, 6)]}, lambda s, p: set(p["mesh"]) <= {4, 8, 16, 32}),
        ({"diff": "ad"}, lambda s, p: p["diff"] == "ad"),
        ({"prefactor": fc.Interval(0.5, 1)}, lambda s, p: 0.5 <= p["prefactor"] <= 1),
        ({"cells": "orthogonal"}, lambda s, p: is_orthogonal(s.cell)),
        # The width is computed in another way here, and so may differ by rounding.
        (
            {"max_cutoff": 0.3},
            lambda s, p: "slab" in p or p["cutoff"] < 0.3001 * least_width(s.cell),
        ),
        ({"min_particles": 10, "max_particles": 20}, lambda s, p: 10 <= len(s.positions) <= 20),
        ({"neutral_only": True}, lambda s, p: p["power"] == 6 or abs(s.charges.sum()) < 1e-9),
        ({"exclusions": False}, lambda s, p: not s.exclusions),
    ],
)
def test_what_is_declared_steers_the_random_cases(keywords: Any, holds: Any) -> None:
    def seen(**declared: Any) -> list[bool]:
        found = []

        def listen(system: fc.System, params: dict[str, Any]) -> None:
            found.append(holds(system, params))
            raise fc.Unsupported

        fc.jobs(fc.backend("p3m", **declared)(listen), cases=[], random=20).summary()
        return found

    assert not all(seen())
    steered = seen(**keywords)
    assert all(steered)
    assert len(steered) >= 18


@pytest.mark.parametrize("method", ["p3m", "ewald", "scf", "pair-mesh", "pair-direct", "external"])
def test_our_own_method_passes_on_what_the_function_is_given(method: str) -> None:
    """Nothing of a system or of its parameters is lost on the way into Python."""
    extra = {"external": ["torques"], "scf": ["potential"]}.get(method, [])
    names = ["forces", "energy", "virial", "energies", *extra]

    @fc.backend(method)
    def again(system: fc.System, params: dict[str, Any]) -> Outputs:
        out = fc.compute(method, **vars(system), **params, outputs=names, backend="cpu")
        return {name: getattr(out, name) for name in names}

    results = [job.run() for job in fc.jobs(again, cases=[], random=2)]
    assert [result.text for result in results if result.status not in ("pass", "measured")] == []
    assert any(result.passed for result in results)
