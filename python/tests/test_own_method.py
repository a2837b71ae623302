"""A method with a new name, from Python."""

import json
from pathlib import Path
from typing import Any

import pytest

import fieldcheck as fc
from backends import CASE, PREAMBLE, gravity, job_of, program, results, write

# Its forces are too large by 10^-digits, which is therefore its relative error.
SCRIPT = """
import math

def choose(system, params):
    return {"digits": math.ceil(-math.log10(params.get("accuracy", 1) / 2))}

@fc.backend("blunt", family="gravity", choose=choose,
            parameters={"digits": fc.Parameter(type=int, min=1, max=15), "mood": ["calm", "wild"]})
def mine(system, params):
    print("noise"), os.write(1, b"noise")
    time.sleep(params["digits"] * 1e-3)
    return {"forces": gravity(system, params)["forces"] * (1 + 10.0 ** -params["digits"])}
"""


def off_by(error: float, **keywords: Any) -> fc.Backend:
    return fc.backend("blunt", family="gravity", **keywords)(
        lambda system, params: {"forces": gravity(system, params)["forces"] * (1 + error)}
    )


def share_of_rms_force(share: float) -> Any:
    def estimate(system: fc.System, params: dict[str, Any]) -> float:
        forces = gravity(system, params)["forces"]
        return share * ((forces**2).sum() / max(len(forces), 1)) ** 0.5

    return estimate


@pytest.mark.parametrize(
    ("limit", "keywords"),
    [
        (1e-4, {}),  # the usual accuracy
        (1e-7, {"error_floor": 1e-7}),
        (1e-2, {"parameters": {"accuracy": 1e-2}}),
        (1e-6, {"estimate": share_of_rms_force(1e-6)}),
    ],
)
def test_it_is_held_to_the_limit_that_it_states(
    limit: float, keywords: Any, tmp_path: Path
) -> None:
    assert job_of(off_by(limit / 3, **keywords), tmp_path).run().status == "pass"
    assert job_of(off_by(limit * 3, **keywords), tmp_path).run().status == "fail"


def test_plain_defaults_declare_parameters(tmp_path: Path) -> None:
    seen = []
    declared = {"levels": 3, "theta": 0.5, "smooth": True, "kind": ["near", "far"]}
    own = fc.backend("tree", family="gravity", parameters=declared)(
        lambda system, params: seen.append(params) or gravity(system, params)
    )
    job_of(own, tmp_path, set={"levels": 4}).check()
    assert repr([seen[0][key] for key in declared]) == "[4, 0.5, True, 'near']"


def test_its_exception_is_the_jobs_error(tmp_path: Path) -> None:
    own = fc.backend("tree", family="gravity")(lambda system, params: 1 / 0)
    job = job_of(own, tmp_path)
    assert job.run().status == "error"
    with pytest.raises(ZeroDivisionError):
        job.check()


def test_it_is_run_swept_and_tuned_by_the_command(tmp_path: Path) -> None:
    write(tmp_path / "mine.py", PREAMBLE + SCRIPT)
    write(tmp_path / "small.yaml", CASE)
    (result,) = results(tmp_path, "run", "small.yaml", "--backend", "mine.py")
    assert (result["status"], result["method"]["digits"]) == ("pass", 5)

    write(tmp_path / "sweep.yaml", CASE.replace("nbody", "blunt") + "sweep: {digits: [2, 3]}")
    swept = results(tmp_path, "bench", "sweep.yaml", "--backend", "mine.py")
    errors = [result["force_error"]["relative"] for result in swept]
    assert errors == pytest.approx([1e-2, 1e-3], rel=1e-9)  # but for rounding

    done = program(
        tmp_path, "tune", "small.yaml", "--backend", "mine.py", "--accuracy", 1.5e-3, "--json"
    )
    assert done.returncode == 0, done.stderr[-500:]
    # It chooses 4 digits. Which of those that are enough is fastest depends on the machine's load.
    assert min(r["method"]["digits"] for r in json.loads(done.stdout)["results"]) == 3
