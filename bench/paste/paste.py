"""Pastes tune's lines into the real codes. See docs/pasting.md."""

import argparse
import sys
import tempfile
from pathlib import Path

import acceptance
import gain
import models
from in_gromacs import Gromacs
from in_hoomd import Hoomd
from in_lammps import Lammps
from in_openmm import OpenMM
from simulation import RefusedError, Simulation

CODES: dict[str, type[Simulation]] = {code.name: code for code in (Lammps, Gromacs, OpenMM, Hoomd)}
TARGETS = {"own": None, "1e-4": 1e-4, "1e-5": 1e-5}
GAIN_SIDE = 4.0  # nm


def parse() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    for flag, choices in (("--codes", CODES), ("--systems", models.MODELS), ("--targets", TARGETS)):
        parser.add_argument(flag, nargs="+", choices=choices, default=list(choices))
    parser.add_argument("--gain", action="store_true", help="time the codes on water instead")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="keep the runs' files there")
    return parser.parse_args()


def print_row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def print_header(*titles: str) -> None:
    print_row(*titles)
    print("|---" * len(titles) + "|")


def set_up(code: str, model: models.Model, folder: Path) -> Simulation:
    folder = folder / code
    folder.mkdir(parents=True)
    return CODES[code](model, folder)


def check_all(options: argparse.Namespace, folder: Path) -> list[str]:
    """Returns the faults."""
    faults = []
    print_header("system", "code", "own settings", "target", "first", "pasted", "largest error")
    for system in options.systems:
        model = models.MODELS[system]()
        for code in (code for code in options.codes if CODES[code].offers(model)):
            simulation = set_up(code, model, folder / system)
            for target in options.targets:
                place = f"{system} in {code} at {target}"
                try:
                    own, outcome = acceptance.check(simulation, TARGETS[target])
                except RefusedError as refusal:
                    faults.append(f"{place}: {refusal}")
                    continue
                faults += [f"{place}: {fault}" for fault in outcome.faults]
                errors = (len(outcome.errors), f"{max(outcome.errors, default=float('nan')):.2e}")
                print_row(system, code, own, f"{outcome.target:.2e}", outcome.first, *errors)
    return faults


def print_gains(codes: list[str], folder: Path) -> None:
    model = models.water(GAIN_SIDE)
    print(f"{len(model.atoms)} atoms of water\n")
    print_header("code", "asked by", "settings", "true error", "step", "gain")
    for code in codes:
        ways = gain.measure(set_up(code, model, folder))
        for way in ways:
            ratio = f"{ways[0].step_seconds / way.step_seconds:.2f}"
            step = f"{1e3 * way.step_seconds:.3g} ms"
            print_row(code, way.label, way.used, f"{way.error:.1e}", step, ratio)


def main() -> None:
    options = parse()
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.keep or Path(scratch)
        if options.gain:
            print_gains(options.codes, folder)
        elif faults := check_all(options, folder):
            sys.exit("\n" + "\n".join(faults))


if __name__ == "__main__":
    main()
