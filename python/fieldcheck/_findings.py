"""The parts of what `verify` reports. docs/verify.md says what each number means."""

import math
from dataclasses import dataclass
from typing import Any, TypeAlias

Vector: TypeAlias = tuple[float, ...]
#: A part of a result, as the library stores it.
Stored: TypeAlias = dict[str, Any]


def number(stored: float | None) -> float:
    """JSON has null for a number that is not finite."""
    return math.nan if stored is None else float(stored)


def vector(stored: list[float | None]) -> Vector:
    return tuple(map(number, stored))


def _numbers(stored: Stored, *keys: str) -> dict[str, Any]:
    return {key: number(stored.get(key)) for key in keys}


@dataclass(frozen=True)
class ForceError:
    """The distance from the exact forces, in their units."""

    rms: float
    #: The rms error over the rms force.
    relative: float
    max: float
    #: How many particles it was estimated from, and its 95% interval; None if from all.
    sample: int | None
    interval: Vector | None

    @classmethod
    def of(cls, stored: Stored) -> "ForceError":
        return cls(
            **_numbers(stored, "rms", "relative", "max"),
            sample=stored.get("sample"),
            interval=vector(stored["interval"]) if "interval" in stored else None,
        )


@dataclass(frozen=True)
class FrameCheck:
    """One number, held to one limit. `limit` and `passed` are None if it was not judged."""

    name: str
    value: float
    limit: float | None
    passed: bool | None
    reason: str

    @classmethod
    def of(cls, stored: Stored) -> "FrameCheck":
        return cls(
            stored["name"],
            number(stored["value"]),
            stored["limit"],
            stored["pass"],
            stored["reason"],
        )


@dataclass(frozen=True)
class Explanation:
    """Why a frame failed."""

    #: One of the words in docs/verify.md, such as "factor" or "exclusions".
    cause: str
    text: str
    #: If it would pass without some particles: how many, and the ids of the first hundred.
    count: int | None
    ids: tuple[int, ...]

    @classmethod
    def of(cls, stored: Stored) -> "Explanation":
        ids = tuple(map(int, stored.get("ids", ())))
        return cls(stored["cause"], stored["text"], stored.get("count"), ids)


@dataclass(frozen=True)
class Floor:
    """The error that the digits of the forces, and those of the inputs, alone cause."""

    rms: float
    relative: float
    forces: float
    inputs: float

    @classmethod
    def of(cls, stored: Stored) -> "Floor":
        return cls(**_numbers(stored, "rms", "relative", "forces", "inputs"))


@dataclass(frozen=True)
class Prediction:
    """What the run's own settings should give: our P3M at those settings."""

    code: str
    #: As in `compute("p3m", ..., **params)`.
    params: dict[str, Any]
    #: The error that the settings alone cause, in the forces' units and over the rms force.
    rms: float
    relative: float
    #: The relative error that the code's arithmetic adds at any settings.
    code_floor: float
    #: The code's relative rms distance from the prediction, and its limit; None without forces.
    distance: float | None
    limit: float | None

    @classmethod
    def of(cls, stored: Stored) -> "Prediction":
        return cls(
            code=stored["code"],
            params={name: value for name, value in stored["method"].items() if name != "name"},
            **_numbers(stored, "rms", "relative", "code_floor"),
            distance=stored.get("distance"),
            limit=stored.get("limit"),
        )


@dataclass(frozen=True)
class ParticleError:
    #: The id in a frame that has ids, and otherwise the row.
    id: int
    type: str | None
    error: float
    #: The error over the particle's own force, or a typical one if that is larger.
    relative: float
    force: Vector
    exact: Vector

    @classmethod
    def of(cls, stored: Stored) -> "ParticleError":
        return cls(
            id=int(stored["id"]),
            type=stored.get("type"),
            **_numbers(stored, "error", "relative"),
            force=vector(stored["force"]),
            exact=vector(stored["exact"]),
        )


@dataclass(frozen=True)
class TypeErrors:
    #: Of all particles.
    share: float
    rms: float
    relative: float
    #: The rms of its particles' relative errors, which is what is checked.
    per_particle: float

    @classmethod
    def of(cls, stored: Stored) -> "TypeErrors":
        return cls(**_numbers(stored, "share", "rms", "relative", "per_particle"))
