"""--backend FILE.py."""

import json
import subprocess
from pathlib import Path

import pytest

from backends import CASE, PREAMBLE, program, python, results, write
from fieldcheck._native import PROGRAM

RIGHT = PREAMBLE + "mine = fc.backend('nbody')(gravity)\n"
RUN = ("run", "small.yaml", "--backend", "mine.py")


@pytest.fixture
def folder(tmp_path: Path) -> Path:
    write(tmp_path / "small.yaml", CASE)
    return tmp_path


def test_a_crash_a_hang_or_an_exit_costs_one_job(folder: Path) -> None:
    write(folder / "small.yaml", CASE + "sweep: {G: [100, 200, 300, 400, 500, 1]}")
    script = """
@fc.backend("nbody")
def mine(system, params):
    {100: os.abort, 200: lambda: time.sleep(99), 300: sys.exit, 400: input, 500: lambda: 1 / 0}.get(
        params["G"], int)()
    return gravity(system, params)
"""
    write(folder / "mine.py", PREAMBLE + script)
    *errors, last = results(folder, *RUN, "--timeout", 5)
    reasons = ["signal 6", "no result after 5 s", "SystemExit", "EOFError", "mine.py:8: ZeroDiv"]
    for result, reason in zip(errors, reasons, strict=True):
        assert result["status"] == "error"
        assert reason in result["message"]
    assert last["status"] == "pass"


@pytest.mark.parametrize("command", ["run", "bench", "eval", "list"])
def test_what_the_script_prints_stays_out_of_the_json(command: str, folder: Path) -> None:
    script = """
import atexit, ctypes
def chatter():
    print("noise"), print("noise", file=sys.__stdout__), os.write(1, b"noise")
    ctypes.CDLL(None).puts(b"noise")
chatter()
atexit.register(chatter)
mine = fc.backend("nbody")(lambda *given: chatter() or gravity(*given))
"""
    write(folder / "mine.py", PREAMBLE + script)
    done = program(folder, command, *RUN[1:], "--json")
    assert done.returncode == 0, done.stderr[-500:]
    assert json.loads(done.stdout)
    assert "noise" in done.stderr


@pytest.mark.parametrize(
    ("script", "message"),
    [
        (None, "mine.py: No such file"),
        ("x = 1", "mine.py: it has no function with a decorator"),
        ("def (", "SyntaxError"),
        ("\nimport absent", "mine.py:2: ModuleNotFoundError: No module named 'absent'"),
        ("raise SystemExit(0)", "mine.py:1: SystemExit"),
        (PREAMBLE + "fc.backend('p3m', ordre=5)", "'ordre'; did you mean 'order'"),
        (RIGHT + "other = fc.backend('nbody')(print)", "gravity and print are both for nbody"),
    ],
)
def test_a_bad_file_is_bad_input(script: str | None, message: str, folder: Path) -> None:
    if script:
        write(folder / "mine.py", script)
    done = program(folder, *RUN)
    assert done.returncode == 2
    assert message in done.stderr.splitlines()[-1]


def test_a_file_may_serve_several_methods_and_is_not_main(folder: Path) -> None:
    script = """
@fc.backend("scf")
def other(system, params):
    raise fc.Unsupported("not yet")
assert __name__ != "__main__"
"""
    write(folder / "mine.py", RIGHT + script)
    found = results(folder, "run", "--backend", "mine.py", "--random", 6)
    assert {(r["backend"], r["method"]["name"], r["status"]) for r in found} == {
        ("mine", "nbody", "pass"),
        ("mine", "scf", "skip"),
    }


def test_resume_notices_an_edit_to_the_file_or_to_a_module_beside_it(folder: Path) -> None:
    (folder / "code").mkdir()
    script = write(folder / "code" / "mine.py", RIGHT + "import helper")
    helper = write(folder / "code" / "helper.py", "")

    def kept() -> bool:
        done = program(folder, "run", "small.yaml", "--backend", script, "-o", "out", "--resume")
        assert done.returncode == 0, done.stderr
        return "1 results are kept" in done.stderr

    assert [kept(), kept()] == [False, True]
    for edited in (script, helper):
        write(edited, edited.read_text() + "\n# edited")
        assert not kept()


def test_a_replay_line_can_be_pasted(folder: Path) -> None:
    wrong = "mine = fc.backend('nbody')(lambda system, params: {'forces': system.positions})"
    write(folder / "my kernel.py", PREAMBLE + wrong)
    (result,) = results(folder, "run", "--backend", "my kernel.py", "--random", 1)
    for line in (result["replay"], result["shrunk"]["replay"]):
        done = subprocess.run(line, shell=True, cwd=folder, capture_output=True, text=True)
        assert "0 passed, 1 failed" in done.stdout, done.stderr


@pytest.mark.parametrize(
    "key", ["backends: [mine.py]", "backend: mine.py", "plugin: mine.py", "method: {name: mine.py}"]
)
def test_a_case_cannot_name_a_script(key: str, folder: Path) -> None:
    write(folder / "mine.py", "open('ran', 'w')")
    write(folder / "right.py", RIGHT)
    write(folder / "small.yaml", (CASE.splitlines()[0] + "\n" if "name" in key else CASE) + key)
    for arguments in (["small.yaml"], ["small.yaml", "--backend", "right.py"], ["mine.py"]):
        assert program(folder, "run", *arguments).returncode == 2
    assert not (folder / "ran").exists()


def test_the_c_program_says_what_to_type(folder: Path) -> None:
    done = subprocess.run([PROGRAM, *RUN], cwd=folder, capture_output=True, text=True)
    assert done.returncode == 2
    assert "python3 -m fieldcheck run --backend mine.py small.yaml" in done.stderr


def test_the_command_starts_without_numpy(folder: Path) -> None:
    done = python(folder, "-X", "importtime", "-m", "fieldcheck", "--version")
    assert done.stdout.startswith("fieldcheck ")
    assert "fieldcheck" in done.stderr
    assert "numpy" not in done.stderr
