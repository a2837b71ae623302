"""Times a step with tune's settings, and with the code's own way to the same true error."""

from dataclasses import dataclass

from acceptance import error_of
from simulation import RefusedError, Settings, Simulation

ACCURACY, ROUNDS = 1e-5, 3
# Two runs differ by about this much CPU time, which leaves the set-up out.
FEW_STEPS, SECONDS = 10, 3


@dataclass
class Way:
    label: str
    lines: str
    used: Settings
    error: float
    step_seconds: float = 0


def attempt(simulation: Simulation, label: str, lines: str) -> Way:
    used = simulation.run(lines).used
    return Way(label, lines, used, error_of(simulation.verify(ACCURACY)))


def time_steps(simulation: Simulation, ways: list[Way]) -> None:
    """The ways take turns, and the least time of each run counts."""
    few, more = (simulation.cpu_seconds(ways[0].lines, n * FEW_STEPS) for n in (1, 3))
    steps = max(2 * FEW_STEPS, round(SECONDS * 2 * FEW_STEPS / (more - few)))
    runs = [(way.lines, FEW_STEPS + extra) for way in ways for extra in (0, steps)]
    rounds = [[simulation.cpu_seconds(*run) for run in runs] for _ in range(ROUNDS)]
    least = list(map(min, zip(*rounds, strict=True)))
    for way, short, long in zip(ways, least[::2], least[1::2], strict=True):
        way.step_seconds = (long - short) / steps


def measure(simulation: Simulation) -> list[Way]:
    """The code's own way, then tune's first setting, then its cheapest if that is another."""
    simulation.run("")
    shortlist = simulation.tune(ACCURACY, None)
    first, cheapest = shortlist[0], min(shortlist, key=lambda result: result["cost_s"])
    tuned = [attempt(simulation, "`tune`", first["settings"])]
    if cheapest is not first:
        tuned.append(attempt(simulation, "`tune`, its cheapest", cheapest["settings"]))
    attempts = (attempt(simulation, *way) for way in simulation.own_ways())
    own = next((way for way in attempts if way.error <= ACCURACY), None)
    if not own or not all(way.error <= ACCURACY for way in tuned):
        raise RefusedError(f"{simulation.name} missed {ACCURACY}: tune {tuned}, by itself {own}")
    time_steps(simulation, [own, *tuned])
    return [own, *tuned]
