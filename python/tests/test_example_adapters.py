"""The adapters for NumPy, pymatgen and gala, and the faults that the manual says they show."""

import runpy
from pathlib import Path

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


@pytest.mark.parametrize(
    ("file", "shown"),
    [("gala_z_axis.py", "nan"), ("gala_lost_coefficients.py", "with: 14 coefficients are NaN")],
)
def test_galas_reproducers_show_their_faults(file: str, shown: str, tmp_path: Path) -> None:
    pytest.importorskip("gala")
    assert shown in python(tmp_path, ADAPTERS / "reproducers" / file).stdout
