"""Pastes every setting of tune's shortlists into a code, and lists what is wrong with each."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from simulation import Json, RefusedError, Run, Settings, Simulation

# The lines give four digits or more.
PRINTED = 1e-3
# Single precision moves a force by about 1e-6 of the rms when pairs are summed in another order.
# A Lennard-Jones cutoff that is 1% shorter moves it by 5e-5 in water.
ROUNDING = 1e-5


@dataclass
class Outcome:
    """Of one shortlist."""

    target: float
    errors: list[float]  # in the real code
    first: Settings
    faults: list[str]


def error_of(verdict: Json) -> float:
    return float(verdict["force_error"]["relative"])


def differ(used: Settings, listed: Settings) -> bool:
    return not (
        (used.mesh, used.order) == (listed.mesh, listed.order)
        and math.isclose(used.cutoff, listed.cutoff, rel_tol=PRINTED)
        and math.isclose(used.alpha, listed.alpha, rel_tol=PRINTED)
    )


def faults_of(result: Json, run: Run, verdict: Json, own: Run, target: float) -> Iterator[str]:
    if result["status"] != "pass":
        yield "tune itself says that it misses the target"
    if differ(run.used, Settings.of(result)):
        yield f"the code used {run.used!r}, and not {Settings.of(result)!r}"
    if verdict["status"] != "pass" or not error_of(verdict) <= target:
        yield f"verify says {verdict['status']}, at an error of {error_of(verdict):.4e}"
    change = np.linalg.norm(run.other_forces - own.other_forces) / np.linalg.norm(own.other_forces)
    if not change <= ROUNDING:
        yield f"the Lennard-Jones forces changed by {change:.1e}"


def paste(simulation: Simulation, shortlist: list[Json], own: Run, target: float) -> Outcome:
    outcome = Outcome(target, [], Settings.of(shortlist[0]), [])
    for result in shortlist:
        try:
            run = simulation.run(result["settings"])
            # The user's own settings are their own target, and err differently in the last digits.
            limit = target if differ(run.used, own.used) else target * (1 + PRINTED)
            verdict = simulation.verify(limit)
            outcome.errors.append(error_of(verdict))
            faults = list(faults_of(result, run, verdict, own, limit))
        except RefusedError as refusal:
            faults = [str(refusal)]
        outcome.faults += [f"{fault}\n{result['settings']}" for fault in faults]
    return outcome


def dearer_than_default(simulation: Simulation, default: Settings) -> Iterator[str]:
    first = Settings.of(simulation.tune(None, default.cutoff)[0])
    if simulation.mesh_cost(first) > simulation.mesh_cost(default):
        yield f"{first} costs more than the default, {default}"


def check(simulation: Simulation, accuracy: float | None) -> tuple[Settings, Outcome]:
    """Also returns the user's own settings. Without an accuracy, their error is the target."""
    own = simulation.run("")
    if accuracy:
        return own.used, paste(simulation, simulation.tune(accuracy, None), own, accuracy)

    target = error_of(simulation.verify(0.1))
    shortlist = simulation.tune(None, None)
    dearer = list(dearer_than_default(simulation, own.used)) if simulation.has_defaults else []
    outcome = paste(simulation, shortlist, own, target)
    outcome.faults += dearer
    return own.used, outcome
