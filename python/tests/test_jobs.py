"""fc.jobs, alone and under pytest."""

import itertools
import os
import signal
import threading
import time
import traceback
import unittest
from pathlib import Path
from typing import Any

import numpy as np
import pytest

import fieldcheck as fc
from backends import CASE, PREAMBLE, Outputs, gravity, job_of, python, results, spoilt, write

right = fc.backend("nbody", max_particles=200)(gravity)


def scaled(factor: float) -> fc.Backend:
    return spoilt(lambda out: {"forces": factor * out["forces"]})


@pytest.mark.parametrize("job", fc.jobs(right, name="nbody-calls", random=3), ids=str)
def test_the_manuals_way(job: fc.Job) -> None:
    job.check()


@pytest.mark.parametrize("method", ["p3m", "ewald", "scf", "pair-mesh", "pair-direct", "external"])
def test_listing_calls_no_function_and_names_each_job_once(method: str) -> None:
    calls = []
    names = list(
        map(str, fc.jobs(fc.backend(method)(lambda *_: calls.append(1)), random=2, seed=7))
    )
    assert len(set(names)) == len(names) > 10
    assert names[-2:] == ["random-7", "random-8"]
    assert not calls


def test_a_job_has_the_result_that_the_command_gives(tmp_path: Path) -> None:
    write(tmp_path / "mine.py", PREAMBLE + "mine = fc.backend('nbody')(gravity)")
    flags = ["--random", 2, "--seed", 5, "--set", "G=3"]
    stored = results(tmp_path, "run", "--backend", "mine.py", *flags)
    jobs = fc.jobs(fc.backend("nbody")(gravity), cases=[], random=2, seed=5, set={"G": 3})
    for job, theirs in zip(jobs, stored, strict=True):
        result = job.run()
        assert result.params["G"] == 3
        assert result.implementation_error == theirs["implementation_error"]["relative"]
        assert [(c.name, c.passed) for c in result.checks] == [
            (c["name"], c["pass"]) for c in theirs["checks"]
        ]


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"name": "no-such-case"}, "no-such-case"),
        ({"name": "salt-melt"}, "accepts none of these cases"),
        ({"cases": []}, "no case"),
        ({"cases": "missing.yaml"}, "missing.yaml"),
        ({"set": {"softenning": 1}}, "softenning"),
        ({"random": -1}, "random is -1"),
        ({"known_failures": "missing.txt"}, "missing.txt"),
    ],
)
def test_a_list_that_would_test_nothing_is_an_error(keywords: Any, message: str) -> None:
    with pytest.raises(fc.Error, match=message):
        fc.jobs(right, **keywords)


def test_a_failure_is_an_assertion_with_the_commands_words(tmp_path: Path) -> None:
    job = job_of(scaled(1.01), tmp_path)
    assert job.run().implementation_error == pytest.approx(0.01, rel=1e-9)  # but for rounding
    with pytest.raises(AssertionError, match=r"FAIL small, .*\n  rms force vs twin: 0.01, limit"):
        job.check()


def test_a_job_that_is_only_measured_is_skipped(tmp_path: Path) -> None:
    own = fc.backend("new", family="gravity", understands=["G", "softening"])(gravity)
    job = job_of(own, tmp_path)
    assert job.run().status == "measured"
    with pytest.raises(unittest.SkipTest, match="measured"):
        job.check()


@pytest.mark.parametrize("bad_call", [1, 30])
def test_an_exception_comes_out_with_its_traceback(bad_call: int, tmp_path: Path) -> None:
    calls = itertools.count(1)

    def divide(out: Outputs) -> Outputs:
        return out if next(calls) < bad_call else {"forces": 1 / 0}

    with pytest.raises(ZeroDivisionError) as caught:
        job_of(spoilt(divide), tmp_path).check()
    assert traceback.extract_tb(caught.tb)[-1].name == "divide"


def test_refusing_nan_is_no_failure_and_is_not_blamed_for_one(tmp_path: Path) -> None:
    refused, spoil_afterwards = [], False

    @fc.backend("nbody")
    def careful(system: fc.System, params: dict[str, Any]) -> Outputs:
        if np.isnan(system.masses).any():
            refused.append(True)
            raise ValueError("a mass is NaN")
        factor = 2 if refused and spoil_afterwards else 1
        return {"forces": factor * gravity(system, params)["forces"]}

    job = job_of(careful, tmp_path, CASE + "properties: [variations]")
    job.check()
    assert refused
    refused, spoil_afterwards = [], True
    with pytest.raises(AssertionError, match="NaN in the call before"):
        job.check()


def test_the_function_stays_on_the_thread_of_its_job(tmp_path: Path) -> None:
    threads = set()
    watched = spoilt(lambda out: threads.add(threading.get_ident()) or out)
    result = job_of(watched, tmp_path, CASE + "properties: [variations]").run()
    assert threads == {threading.get_ident()}
    assert [c.passed for c in result.checks if "another thread" in c.name] == [None]


@pytest.mark.parametrize("last_call", [1, 30])
@pytest.mark.parametrize("by_signal", [False, True])
def test_ctrl_c_stops_at_once_and_spoils_nothing(
    last_call: int, by_signal: bool, tmp_path: Path
) -> None:
    calls = itertools.count(1)

    def interrupt(out: Outputs) -> Outputs:
        if next(calls) != last_call:
            return out
        if by_signal:
            os.kill(os.getpid(), signal.SIGINT)
            time.sleep(60)
        raise KeyboardInterrupt

    job = job_of(spoilt(interrupt), tmp_path)
    with pytest.raises(KeyboardInterrupt):
        job.run()
    assert next(calls) == last_call + 1
    job.check()


def test_pytest_shows_each_outcome_as_what_it_is(tmp_path: Path) -> None:
    write(tmp_path / "small.yaml", CASE + "sweep: {G: [1, 20, 300, 4000, 50000, 600000]}")
    write(tmp_path / "known.txt", "small G=50000\n    *\nsmall G=600000\n    *\n")
    test = """
import pytest

@fc.backend("nbody")
def mine(system, params):
    G = params["G"]
    if G == 20:
        raise fc.Unsupported("not this one")
    if G == 300:
        raise KeyError("oops")
    return {"forces": gravity(system, params)["forces"] * (2 if G in (4000, 50000) else 1)}

JOBS = fc.jobs(mine, cases="small.yaml", known_failures="known.txt")

@pytest.mark.parametrize("job", JOBS, ids=str)
def test_job(job):
    job.check()
"""
    write(tmp_path / "test_mine.py", PREAMBLE + test)
    shown = python(tmp_path, "-m", "pytest", "-v").stdout
    for g, outcome in enumerate(["PASSED", "SKIPPED", "FAILED", "FAILED", "XFAIL", "PASSED"], 1):
        assert f"test_job[small G={g * 10 ** (g - 1)}] {outcome}" in shown
    assert '>           raise KeyError("oops")' in shown
    assert "listed as a known failure, but now passes" in shown


def test_the_summary_counts_the_cases_that_were_left_out(tmp_path: Path) -> None:
    case = write(tmp_path / "small.yaml", CASE + "sweep: {system.n: [20, 30, 40, 5000]}")
    jobs = fc.jobs(right, cases=case)
    jobs[1].check()
    summary = jobs.summary()
    assert "Judged: 3 of the 4 jobs" in summary
    assert "25.0%" in summary


def test_a_result_is_true_only_if_the_job_passed(tmp_path: Path) -> None:
    assert [bool(job_of(scaled(factor), tmp_path).run()) for factor in (1, -1)] == [True, False]


@pytest.mark.parametrize(
    ("keywords", "message"),
    [({"name": "nbdy"}, "of `name`"), ({"family": "coulomb", "random": 1}, "that `family`")],
)
def test_a_refusal_names_the_keyword(keywords: dict[str, Any], message: str) -> None:
    with pytest.raises(fc.InputError, match=message):
        fc.jobs(right, **keywords)


def test_conventions_must_be_text() -> None:
    with pytest.raises(TypeError, match="conventions must be text"):
        fc.backend("p3m", conventions=True)
