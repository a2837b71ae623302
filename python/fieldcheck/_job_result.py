"""What became of a job. See "Results" in docs/commands.md."""

import math
from dataclasses import dataclass, field
from typing import Any, Literal

Status = Literal["pass", "fail", "measured", "skip", "error"]


@dataclass(frozen=True)
class JobCheck:
    """One number held to one limit. A number that is not finite is NaN."""

    name: str
    kind: str
    value: float
    limit: float
    passed: bool | None  # None if it was skipped
    reason: str  # why it has this limit, or none


@dataclass(frozen=True)
class JobResult:
    """It is true only if the job passed.

    An error that was not measured is None, and one that is not finite is NaN.
    """

    status: Status
    message: str | None  # why it was skipped, only measured, or an error
    #: What the file of known failures says: it fails as listed, in a new way, or now passes.
    known: Literal["failure", "changed", "fixed"] | None
    force_error: float | None  # relative rms, against the exact answer
    implementation_error: float | None  # relative rms, against the twin
    #: The function's own, if that is why the job failed.
    exception: Exception | None
    params: dict[str, Any] = field(repr=False)
    checks: tuple[JobCheck, ...] = field(repr=False)
    #: What the command line prints of it.
    text: str = field(repr=False)
    #: Every key, as in results.json.
    details: dict[str, Any] = field(repr=False)

    @property
    def passed(self) -> bool:
        return self.status == "pass"

    def __bool__(self) -> bool:
        return self.passed

    def __str__(self) -> str:
        return self.text


def _number(stored: float | None) -> float:
    return math.nan if stored is None else stored


def _relative(error: dict[str, Any] | None) -> float | None:
    return None if error is None else _number(error["relative"])


def result_of(stored: dict[str, Any], raised: list[tuple[str, Exception]]) -> JobResult:
    """`raised` has the function's exceptions, each after the message that the judge got for it."""
    checks = tuple(
        JobCheck(
            c["name"], c["kind"], _number(c["value"]), _number(c["limit"]), c["pass"], c["reason"]
        )
        for c in stored["checks"]
    )
    # The judge accepts some exceptions, such as one for charges that are NaN.
    blamed = [check.reason for check in checks if check.passed is False]
    blamed += [stored["message"]] if stored["status"] == "error" else []
    causes = (error for said, error in raised if any(said in reason for reason in blamed))
    return JobResult(
        status=stored["status"],
        message=stored.get("message"),
        known=stored.get("known"),
        force_error=_relative(stored.get("force_error")),
        implementation_error=_relative(stored.get("implementation_error")),
        exception=next(causes, None),
        params={key: value for key, value in stored["method"].items() if key != "name"},
        checks=checks,
        text=stored.pop("text"),
        details=stored,
    )
