"""Ctrl-C, as a real SIGINT to a child process."""

import signal
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

PRELUDE = """
import signal, threading, time
import numpy as np
import fieldcheck as fc
from systems import plummer

signal.signal(signal.SIGINT, signal.default_int_handler)  # a shell may have started us without it
positions, masses = plummer(1_000_000)
side = 100
salt = {
    "positions": np.random.default_rng(1).uniform(0, side, positions.shape),
    "charges": np.tile([1.0, -1.0], len(positions) // 2),
    "cell": side,
}

def ask_for_signal_after(cpu_seconds):
    # This thread can speak only if the call has released the GIL.
    def wait(until=time.process_time() + cpu_seconds):
        while time.process_time() < until:
            time.sleep(0.002)
        print("now", flush=True)

    threading.Thread(target=wait, daemon=True).start()

def direct_sum(count):
    stars = positions[:count]
    return fc.verify(stars, stars, masses=masses[:count], tolerance=0.1, all=True, backend="cpu")
"""


def run_interrupted(script: str) -> list[str]:
    """The words that the child prints after the signal."""
    child = subprocess.Popen(
        [
            sys.executable,
            "-c",
            f"import sys; sys.path.append({str(Path(__file__).parent)!r})\n"
            + PRELUDE
            + textwrap.dedent(script),
        ],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    with child:
        try:
            assert child.stdout.readline() == "now\n"
            child.send_signal(signal.SIGINT)
            # A guard against a hang: the calls that must be cut short would take many minutes.
            printed = child.communicate(timeout=120)[0]
        finally:
            child.kill()
    assert child.returncode == 0, printed
    return printed.split()


@pytest.mark.parametrize(
    "call",
    [
        "fc.compute('nbody', positions, masses=masses)",
        "fc.compute('ewald', **salt, alpha=0.05, cutoff=50, kcut=2)",
        "fc.Solver('p3m', **salt, accuracy=1e-11, cutoff=45)",
        "direct_sum(len(positions))",
        "fc.verify(forces=positions, **salt, all=True, backend='cpu')",
        "fc.tune(**salt, accuracy=1e-8, all=True, backend='cpu')",
    ],
)
def test_a_long_call_ends_and_leaves_the_interpreter_usable(call: str) -> None:
    script = f"""
        before = direct_sum(100).error
        ask_for_signal_after(0.7)
        try:
            {call}
        except KeyboardInterrupt:
            print("interrupted")
        time.sleep(0.3)  # OpenMP's threads spin for a while before they sleep
        start = time.process_time()
        time.sleep(0.3)
        print("idle" if time.process_time() - start < 0.15 else "busy")
        print(direct_sum(100).error == before)
    """
    assert run_interrupted(script) == ["interrupted", "idle", "True"]


@pytest.mark.parametrize(
    ("handler", "heard"), [("lambda *_: print('heard')", ["heard"]), ("signal.SIG_IGN", [])]
)
def test_a_program_with_its_own_handler_keeps_its_result(handler: str, heard: list[str]) -> None:
    script = f"""
        handler = {handler}
        signal.signal(signal.SIGINT, handler)
        expected = direct_sum(20_000).error
        ask_for_signal_after(0.1)
        error = direct_sum(20_000).error
        sys.stdin.read()  # which ends once the signal is sent
        print(error == expected, signal.getsignal(signal.SIGINT) is handler)
    """
    assert run_interrupted(script) == [*heard, "True", "True"]


def test_a_solver_goes_on_after_an_interrupted_call() -> None:
    script = """
        solver = fc.Solver("nbody", masses=masses)
        before = solver(positions, targets=[1, 2]).forces
        ask_for_signal_after(0.3)
        try:
            solver(positions)
        except KeyboardInterrupt:
            print(np.array_equal(solver(positions, targets=[1, 2]).forces, before))
    """
    assert run_interrupted(script) == ["True"]


def test_a_job_is_cut_short_within_its_exact_sum(tmp_path: Path) -> None:
    case = tmp_path / "large.yaml"
    case.write_text("system: {generate: plummer, n: 500000}\nmethod: {name: nbody}")
    script = f"""
        @fc.backend("nbody")
        def instant(system, params):
            return {{"forces": system.positions}}

        (job,) = fc.jobs(instant, cases=[{str(case)!r}])
        ask_for_signal_after(1)
        try:
            job.run()
        except KeyboardInterrupt:
            print("interrupted")
    """
    assert run_interrupted(script) == ["interrupted"]


def test_an_interrupt_that_is_swallowed_within_a_call_still_voids_it() -> None:
    script = """
        from fieldcheck._interrupt import interruptible

        def careless():
            try:
                ask_for_signal_after(0)
                time.sleep(100)
            except KeyboardInterrupt:
                return "result"

        try:
            print(interruptible(careless))
        except KeyboardInterrupt:
            print("interrupted", direct_sum(100).status)
    """
    assert run_interrupted(script) == ["interrupted", "fail"]


def test_a_call_on_another_thread_goes_on() -> None:
    script = """
        from concurrent.futures import ThreadPoolExecutor

        expected = direct_sum(20_000).error
        other = ThreadPoolExecutor().submit(direct_sum, 20_000)
        ask_for_signal_after(0.4)
        try:
            direct_sum(len(positions))
        except KeyboardInterrupt:
            print(other.result().error == expected)
    """
    assert run_interrupted(script) == ["True"]


def test_python_has_the_signal_back_after_a_call() -> None:
    script = """
        direct_sum(100)
        try:
            ask_for_signal_after(0)
            time.sleep(100)
        except KeyboardInterrupt:
            print(direct_sum(100).status)
    """
    assert run_interrupted(script) == ["fail"]
