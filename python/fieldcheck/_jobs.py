"""The jobs of `fieldcheck run`, one at a time and in this process. See docs/python-backends.md."""

import json
import os
import sys
import threading
import unittest
import warnings
import weakref
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from fieldcheck._backend import Backend, Plugin, begin_job
from fieldcheck._backend_keywords import Memory
from fieldcheck._errors import Error, InputError
from fieldcheck._interrupt import interruptible
from fieldcheck._job_result import JobResult, result_of
from fieldcheck._native import ROOT, CData, call, ffi, lib, text
from fieldcheck._wording import with_keywords

StrPath = str | os.PathLike[str]

# The limits of --random and --seed, so that a failure can be replayed.
_MOST_RANDOM, _LAST_SEED = 10**5, 10**11


class _Suite:
    """C's list of jobs, with the reference answers that they share."""

    def __init__(self, backend: Backend, selection: CData, memory: Memory) -> None:
        self._plugin, self._memory = Plugin(backend.layers(), backend.name), memory
        self._lock = threading.Lock()
        typed = memory.texts([sys.executable, "-m", "fieldcheck"])
        interpreter = memory.new("fc_interpreter *", {"typed": typed, "begin_job": begin_job})
        made = ffi.new("fc_bridge_jobs **")
        weakref.finalize(self, lambda: lib.fc_bridge_jobs_close(made[0]))
        try:
            interruptible(
                call, lib.fc_bridge_jobs_open, interpreter, self._plugin.struct, selection, made
            )
        except Error as error:
            raise type(error)(with_keywords(str(error))) from None
        self._jobs = made[0]
        count = lib.fc_bridge_job_count(self._jobs)
        self.names = [text(lib.fc_bridge_job_name(self._jobs, j)) for j in range(count)]
        self._yet_to_run = set(range(count))

    def run(self, index: int) -> JobResult:
        stored = ffi.new("const char **")
        with self._lock:
            try:
                interruptible(call, lib.fc_bridge_job_run, self._jobs, index, stored)
            finally:
                raised = [caller.end_job() for caller in self._plugin.callers]
            self._yet_to_run.discard(index)
            return result_of(json.loads(text(stored[0])), [e for some in raised for e in some])

    def summary(self) -> str:
        for index in sorted(self._yet_to_run):
            self.run(index)
        lines = ffi.new("const char **")
        with self._lock:
            call(lib.fc_bridge_jobs_summary, self._jobs, lines)
            return text(lines[0])


class Job:
    """One point of a case, on one back end in one precision."""

    def __init__(self, suite: _Suite, index: int) -> None:
        self._suite, self._index = suite, index
        #: Such as "salt-melt order=5". The file of known failures uses it too.
        self.name = suite.names[index]

    def __str__(self) -> str:
        return self.name

    def __repr__(self) -> str:
        return f"<job {self.name}>"

    def run(self) -> JobResult:
        """Evaluates and judges. An Exception in the back end's function is part of the result."""
        return self._suite.run(self._index)

    def check(self) -> None:
        """Runs the job as a test, and returns only if it passes.

        A failure raises AssertionError, or the function's own exception. A job that was not judged
        raises unittest.SkipTest, and so does a known failure, except that pytest gets an xfail.
        """
        __tracebackhide__ = True
        result = self.run()
        if result.known == "failure":
            if "PYTEST_CURRENT_TEST" in os.environ and "pytest" in sys.modules:
                sys.modules["pytest"].xfail(result.text)
            raise unittest.SkipTest(result.text)
        if result.status in ("skip", "measured"):
            raise unittest.SkipTest(f"{result.status}: {result.message}")
        if result.exception:
            if sys.version_info >= (3, 11):
                result.exception.add_note(result.text)
            raise result.exception
        if not result.passed:
            raise AssertionError(result.text)
        if result.known == "fixed":
            warnings.warn(result.text, stacklevel=2)


class Jobs(list[Job]):
    """The list that `jobs` returns."""

    def __init__(self, suite: _Suite) -> None:
        super().__init__(Job(suite, index) for index in range(len(suite.names)))
        self._suite = suite

    def summary(self) -> str:
        """What share of the jobs was judged, and what would raise it. It counts the cases that the
        back end does not accept, and first runs any job that has not run."""
        return self._suite.summary()


def _script_of(backend: Backend) -> str | None:
    """The file from which --backend would load this back end, if there is one."""
    names = getattr(backend.layers()[-1].function, "__globals__", {})
    is_there = any(value is backend for value in names.values())
    file = names.get("__file__")
    return str(Path(file).absolute()) if is_there and file and file.endswith(".py") else None


def _joined(words: str | Iterable[str] | None) -> str | None:
    return words if words is None or isinstance(words, str) else ",".join(words)


def _override(key: str, value: Any) -> str:
    if not isinstance(value, str):  # JSON is valid YAML
        value = json.dumps(value, separators=(", ", ": "), default=lambda array: array.tolist())
    return f"{key}={value}"


def jobs(
    backend: Backend,
    *,
    random: int = 0,
    seed: int = 1,
    cases: StrPath | Iterable[StrPath] | None = None,
    name: str | Iterable[str] | None = None,
    family: str | Iterable[str] | None = None,
    tag: str | Iterable[str] | None = None,
    set: Mapping[str, Any] | None = None,
    known_failures: StrPath | None = None,
) -> Jobs:
    """The jobs of the cases that the back end accepts, and then of `random` drawn cases.

    `cases` are files or folders in place of the bundled cases; with [] there are only drawn ones.
    The other keywords are the flags of `fieldcheck run`. The function is not called until a job
    runs.
    """
    if not isinstance(backend, Backend):
        raise TypeError(f"jobs takes a function with the decorator @backend, not {backend!r}")
    for keyword, number, most in (("random", random, _MOST_RANDOM), ("seed", seed, _LAST_SEED)):
        if not 0 <= number <= most or number % 1:
            raise InputError(f"{keyword} is {number}, which is no whole number in 0..{most}")
    cases = ROOT / "cases" if cases is None else cases
    # A test may change the folder before its job runs.
    paths = [
        str(Path(p).absolute())
        for p in ([cases] if isinstance(cases, str | os.PathLike) else cases)
    ]
    if not paths and (name is not None or tag is not None):
        raise InputError("name and tag choose among cases, and there are none")
    memory = Memory()
    selection = {
        "paths": memory.texts(paths),
        "names": memory.text(_joined(name)),
        "families": memory.text(_joined(family)),
        "tags": memory.text(_joined(tag)),
        "random": int(random),
        "seed": int(seed),
        "overrides": memory.texts(_override(*item) for item in (set or {}).items()),
        "known_failures": memory.text(
            None if known_failures is None else str(Path(known_failures))
        ),
        "script": memory.text(_script_of(backend)),
    }
    return Jobs(_Suite(backend, memory.new("fc_bridge_selection *", selection), memory))
