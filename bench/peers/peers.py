"""Times fieldcheck and other programs on the same particles. See docs/benchmarks.md."""

import argparse
import json
import os
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import molecules
from measurement import Json, Measurement, Molecule, PeerError, System, Task, describe_time
from referee import Referee
from settings import SETTINGS
from turns import take_turns

CASES = Path(__file__).resolve().parent / "cases"

HOW_FROM_SCRATCH = "a whole call, with its sorts, its search and the gaps between its kernels"
HOW_LIST_KEPT = (
    "the mean of whole calls on atoms in motion, with the checks and rebuilds of the list and the "
    "gaps between kernels"
)


def plan(referee: Referee, ours: Json, system: System, kernel_clock: Path) -> list[Task]:
    on_gpu = ours["backend"] == "gpu"
    return [
        Task(
            peer,
            settings,
            system,
            ours["method"],
            referee.scratch / f"{peer}-{number}",
            kernel_clock,
            on_gpu,
        )
        for peer, choices in SETTINGS[referee.case.stem].items()
        for number, settings in enumerate(choices)
    ]


def judge(referee: Referee, ours: Json, task: Task, outcome: Measurement | str) -> Json:
    """A result in the format of our own, so that `plot` and `compare` take it."""
    shared = ("case", "about", "n", "figures", "threads")
    result: Json = {key: ours[key] for key in shared if key in ours}
    result["point"] = task.settings
    result["method"] = {key: task.method[key] for key in ("name", "part") if key in task.method}
    if isinstance(outcome, str):
        print(f"{ours['case']}: {task.peer}: {outcome}", file=sys.stderr)
        return result | {"backend": task.peer, "status": "error", "message": outcome}
    error = referee.peer_error(ours, task, outcome)
    return result | {
        "method": result["method"] | outcome.method,
        "backend": outcome.code,
        "precision": outcome.precision,
        "status": "measured",
        "force_error" if task.system.box else "implementation_error": error,
        "checks": [],
        "time": describe_time(outcome.seconds) | {"how": outcome.how},
    }


def judge_ours(referee: Referee, ours: Json, point: int, molecule: Molecule) -> Json:
    """Of the whole force on molecules: says what was timed, and has `verify` measure the error."""
    if not molecule.bonds or "time" not in ours:
        return ours
    how = HOW_LIST_KEPT if "motion" in ours else HOW_FROM_SCRATCH
    error = referee.own_error(ours, point, molecule)
    return ours | {"force_error": error, "time": ours["time"] | {"how": how}}


def run_case(referee: Referee, kernel_clock: Path) -> Json:
    case = referee.case.stem
    print(f"{case}: fieldcheck", file=sys.stderr)
    molecule = molecules.provide(case, referee.scratch)
    document = referee.bench()
    ours = document["results"][0]
    if "time" not in ours:
        print(f"{case}: {ours['status']}: {ours['message']}", file=sys.stderr)
        return document
    print(f"{case}: {', '.join(SETTINGS[case])}", file=sys.stderr)
    tasks = plan(referee, ours, referee.system(ours, molecule), kernel_clock)
    outcomes = take_turns(tasks)
    print(f"{case}: verify", file=sys.stderr)
    with ProcessPoolExecutor() as pool:  # only now, when nothing is being timed
        judged = [
            pool.submit(judge_ours, referee, result, point, molecule)
            for point, result in enumerate(document["results"])
        ] + [
            pool.submit(judge, referee, ours, task, outcome)
            for task, outcome in zip(tasks, outcomes, strict=True)
        ]
        return document | {"results": [result.result() for result in judged]}


def save(document: Json, path: Path) -> None:
    draft = path.with_name(f".{path.name}.{os.getpid()}.tmp")
    draft.write_text(json.dumps(document, indent=1) + "\n")
    draft.replace(path)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", metavar="CASE", help=f"of {', '.join(SETTINGS)}")
    parser.add_argument("--program", type=Path, default=Path("build/fieldcheck"))
    parser.add_argument("--kernel-clock", type=Path, default=Path("build/kernel_clock.so"))
    parser.add_argument("--backend", choices=("cpu", "gpu"), help="in place of each case's own")
    parser.add_argument("--require-gpu", action="store_true", help="fail without one, not skip")
    parser.add_argument("--out", type=Path, required=True, help="a folder, for a file per case")
    options = parser.parse_args()
    for case in set(options.cases) - set(SETTINGS):
        parser.error(f"unknown case '{case}'")
    options.out.mkdir(parents=True, exist_ok=True)
    flags = [f"--backend={options.backend}"] if options.backend else []
    flags += ["--require-gpu"] if options.require_gpu else []
    failed = False
    for case in options.cases or SETTINGS:
        with tempfile.TemporaryDirectory() as scratch:
            path = CASES / f"{case}.yaml"
            referee = Referee(options.program.resolve(), path, Path(scratch), flags)
            try:
                document = run_case(referee, options.kernel_clock.resolve())
            except PeerError as error:
                print(f"{case}: {error}", file=sys.stderr)
                failed = True
                continue
        save(document, options.out / f"{case}.json")
        failed |= any(result["status"] in ("fail", "error") for result in document["results"])
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
