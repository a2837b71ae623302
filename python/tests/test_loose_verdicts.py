"""A function that fieldcheck's own P3M computes, judged by conventions or with a fault in it."""

from pathlib import Path

import pytest

import fieldcheck as fc
from backends import job_of

READS = ["alpha", "cutoff", "mesh", "order", "part", "prefactor"]
FEW = "system: {generate: uniform, n: 4, box: 8, min_distance: 1}\n"
P3M = "method: {name: p3m, mesh: 32, order: 6, alpha: 0.8, cutoff: 3.9}\n"


def ours(system, params):
    place = {"cell": system.cell, "origin": system.origin, "exclusions": system.exclusions}
    out = fc.compute("p3m", system.positions, charges=system.charges, **place, **params)
    return {"forces": out.forces, "energy": out.energy, "virial": out.virial}


def failed(result):
    return {check.name for check in result.checks if check.passed is False}


@pytest.mark.parametrize("output", ["energy", "virial"])
@pytest.mark.parametrize("factor", [1, -1, 1.1])
def test_conventions_do_not_excuse_a_wrong_total(tmp_path: Path, output: str, factor: float):
    @fc.backend("p3m", understands=READS, conventions="its own")
    def mine(system, params):
        outputs = ours(system, params)
        return outputs | {output: factor * outputs[output]}

    result = job_of(mine, tmp_path, FEW + P3M).run()
    assert result.passed == (factor == 1), result.text
    assert (f"{output} beside the twin's" in failed(result)) == (factor != 1)


def test_a_scheme_of_its_own_may_keep_the_self_force(tmp_path: Path):
    @fc.backend("p3m", understands=READS, conventions="smooth PME", diff="ad")
    def mine(system, params):
        return ours(system, params | {"influence": "spme"})

    coarse = "method: {name: p3m, mesh: 24, order: 4, alpha: 0.8, cutoff: 3.9}\n"
    result = job_of(mine, tmp_path, FEW + coarse + "properties: all").run()
    assert result.passed, result.text


def test_an_exception_in_a_part_hides_no_failure_before_it(tmp_path: Path):
    def job_with(sign):
        @fc.backend("p3m", understands=READS)
        def mine(system, params):
            if params["part"] == "real":
                raise NotImplementedError
            return {"forces": sign * ours(system, params)["forces"]}

        return job_of(mine, tmp_path, FEW + P3M)

    assert job_with(1).run().status == "error"
    assert failed(job_with(-1).run()) >= {"rms force vs twin", "the rest of the job"}


def test_a_close_pair_that_is_no_longer_excluded_may_lose_its_digits(tmp_path: Path):
    @fc.backend("p3m", understands=READS)
    def mine(system, params):
        forces = ours(system, params)["forces"]
        # At a distance of 1e-8 in a cell of 10, rounding may change the force by this much.
        return {"forces": forces * (1 + 2e-7 * (abs(forces) > 1e14))}

    (tmp_path / "close.xyz").write_text(
        '3\nLattice="10 0 0 0 10 0 0 0 10" Properties=species:S:1:pos:R:3:charge:R:1\n'
        "A 3 4 5 1\nA 3.00000001 4 5 -0.5\nA 5 5 5 -0.5\n"
    )
    case = "system: {file: close.xyz, exclusions: [[0, 1]]}\nproperties: variations\n"
    checks = job_of(mine, tmp_path, case + P3M.replace("32", "8")).run().checks
    (check,) = (check for check in checks if check.name == "with no excluded pairs")
    assert check.passed
    assert check.value > 1e-7
