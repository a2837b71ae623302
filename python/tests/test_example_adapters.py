"""The adapters in examples/, and the faults that the manual says they show."""

import runpy
from pathlib import Path

import numpy as np
import pytest

import fieldcheck as fc
from backends import job_of, python
from fieldcheck._native import ROOT

ADAPTERS = ROOT / "examples" / "adapters"


def adapter(file: str, package: str, function: str) -> fc.Backend:
    pytest.importorskip(package)
    return runpy.run_path(str(ADAPTERS / file))[function]


def test_each_adapter_is_under_40_lines() -> None:
    lengths = [len(file.read_text().splitlines()) for file in ADAPTERS.glob("*.py")]
    assert lengths
    assert max(lengths) < 40


def test_the_direct_sum_passes() -> None:
    jobs = fc.jobs(adapter("direct_sum.py", "numpy", "direct_sum"), name="nbody-calls", random=3)
    assert [job.run().status for job in jobs] == ["pass"] * 4


def test_pymatgen_passes() -> None:
    pymatgen = adapter("pymatgen_ewald.py", "pymatgen", "pymatgen")
    jobs = fc.jobs(pymatgen, name=["ewald-crystals", "16-background-ewald"])
    assert {job.run().status for job in jobs} == {"pass"}


@pytest.mark.filterwarnings("ignore:invalid value encountered")
def test_gala_passes_except_on_the_z_axis(tmp_path: Path) -> None:
    gala = adapter("gala_scf.py", "gala", "gala")
    case = "system: {generate: triaxial, n: 30}\nmethod: {name: scf, nmax: 2, lmax: 2}\n"
    result = job_of(gala, tmp_path, case + "properties: [all, variations]").run()
    assert result.implementation_error < 1e-11  # the limit for rounding
    failed = {check.name for check in result.checks if check.passed is False}
    assert "with particles on the axes" in failed
    assert all("axes" in name or "centre" in name for name in failed), failed


@pytest.fixture
def openmm() -> fc.Backend:
    return adapter("openmm_pme.py", "openmm", "pme")


def coarse_mesh_case(tmp_path: Path, tilt: float) -> str:
    """Mesh forces in which the Nyquist planes count."""
    rng = np.random.default_rng(2)
    rows = [f"A {x} {y} {z} {(-1) ** i}" for i, (x, y, z) in enumerate(rng.uniform(0, 8, (20, 3)))]
    header = f'Lattice="8 0 0 {tilt} 8 0 0 {-tilt} 8" Properties=species:S:1:pos:R:3:charge:R:1'
    (tmp_path / "charges.xyz").write_text("\n".join(["20", header, *rows, ""]))
    return (
        "system: {file: charges.xyz}\nproperties: [axes, mirror, gradient]\n"
        "method: {name: p3m, part: reciprocal, mesh: 10, alpha: 0.8}\n"
    )


def test_openmm_may_choose_the_sign_of_a_nyquist_index(openmm: fc.Backend, tmp_path: Path) -> None:
    result = job_of(openmm, tmp_path, coarse_mesh_case(tmp_path, 3)).run()
    assert result.passed, result.text
    assert result.implementation_error > 1e-5  # far above rounding


@pytest.mark.parametrize(("tilt", "error"), [(0, 1e-9), (3, 1e-2)])
def test_that_choice_excuses_no_other_error(
    openmm: fc.Backend, tmp_path: Path, tilt: float, error: float
) -> None:
    @fc.backend("p3m", order=5, diff="ad", influence="spme", cells="reduced", mesh=10)
    def spoilt(system, params):
        return {"forces": (1 + error) * openmm(system, params)["forces"]}

    result = job_of(spoilt, tmp_path, coarse_mesh_case(tmp_path, tilt)).run()
    assert "rms force vs twin" in {check.name for check in result.checks if check.passed is False}


def test_openmm_may_mend_its_vanishing_moduli(openmm: fc.Backend) -> None:
    (job,) = fc.jobs(openmm, name="21-long-box")
    result = job.run()
    assert result.passed, result.text
    assert result.implementation_error > 1e-6


def test_random_cases_suit_openmm(openmm: fc.Backend) -> None:
    results = [job.run() for job in fc.jobs(openmm, cases=[], random=8)]
    assert {result.status for result in results} == {"pass", "fail"}
    for result in results:  # what it gets wrong lies in the real part
        reciprocal = [c for c in result.checks if c.name.startswith("reciprocal part")]
        assert all(check.passed is not False for check in reciprocal), result.text


def test_torch_pme_is_right_only_in_an_orthogonal_cell(tmp_path: Path) -> None:
    torch_pme = adapter("torch_pme.py", "torchpme", "p3m")
    for tilt in (0, 3):
        case = coarse_mesh_case(tmp_path, tilt).replace("mesh: 10", "mesh: 16, order: 4")
        checks = job_of(torch_pme, tmp_path, case).run().checks
        assert [c.passed for c in checks if c.name == "rms force vs twin"] == [tilt == 0]


@pytest.mark.parametrize(
    ("package", "file", "shown"),
    [
        ("gala", "gala_z_axis.py", "nan"),
        ("gala", "gala_lost_coefficients.py", "with: 14 coefficients are NaN"),
        ("openmm", "openmm_pairs.py", "at x = -1e-16: 0\nin a sheared cell: 0\n"),
        ("torchpme", "torch_pme_sheared_cell.py", "primitive 1.7336"),
        ("torchpme", "torch_pme_tiny_lengths.py", "1e-13: 0.91"),
    ],
)
def test_a_reproducer_shows_its_fault(package: str, file: str, shown: str, tmp_path: Path) -> None:
    pytest.importorskip(package)
    assert shown in python(tmp_path, ADAPTERS / "reproducers" / file).stdout
