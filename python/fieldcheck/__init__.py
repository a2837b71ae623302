"""Long-range force kernels, their exact sums, and a judge for yours. See docs/python.md."""

from importlib import import_module
from typing import TYPE_CHECKING

from fieldcheck._errors import DeviceError as DeviceError
from fieldcheck._errors import Error as Error
from fieldcheck._errors import InputError as InputError
from fieldcheck._errors import NoDevice as NoDevice
from fieldcheck._errors import Unsupported as Unsupported

# These are imported when they are first used, so that the command starts without NumPy.
_MODULE_OF = {
    "Backend": "_backend",
    "backend": "_backend",
    "Interval": "_backend_keywords",
    "Parameter": "_backend_keywords",
    "System": "_backend_system",
    "Explanation": "_findings",
    "Frame": "_frame",
    "RunSettings": "_frame",
    "JobCheck": "_job_result",
    "JobResult": "_job_result",
    "Job": "_jobs",
    "Jobs": "_jobs",
    "jobs": "_jobs",
    "__version__": "_native",
    "Output": "_output",
    "frames": "_read",
    "read": "_read",
    "Solver": "_solver",
    "compute": "_solver",
    "Setting": "_tune",
    "Tuning": "_tune",
    "tune": "_tune",
    "Verification": "_verify",
    "verify": "_verify",
}

if TYPE_CHECKING:
    from fieldcheck._backend import Backend as Backend
    from fieldcheck._backend import backend as backend
    from fieldcheck._backend_keywords import Interval as Interval
    from fieldcheck._backend_keywords import Parameter as Parameter
    from fieldcheck._backend_system import System as System
    from fieldcheck._findings import Explanation as Explanation
    from fieldcheck._frame import Frame as Frame
    from fieldcheck._frame import RunSettings as RunSettings
    from fieldcheck._job_result import JobCheck as JobCheck
    from fieldcheck._job_result import JobResult as JobResult
    from fieldcheck._jobs import Job as Job
    from fieldcheck._jobs import Jobs as Jobs
    from fieldcheck._jobs import jobs as jobs
    from fieldcheck._native import __version__ as __version__
    from fieldcheck._output import Output as Output
    from fieldcheck._read import frames as frames
    from fieldcheck._read import read as read
    from fieldcheck._solver import Solver as Solver
    from fieldcheck._solver import compute as compute
    from fieldcheck._tune import Setting as Setting
    from fieldcheck._tune import Tuning as Tuning
    from fieldcheck._tune import tune as tune
    from fieldcheck._verify import Verification as Verification
    from fieldcheck._verify import verify as verify
else:

    def __getattr__(name: str) -> object:
        if name not in _MODULE_OF:
            raise AttributeError(f"module 'fieldcheck' has no attribute {name!r}")
        globals()[name] = getattr(import_module(f"fieldcheck.{_MODULE_OF[name]}"), name)
        return globals()[name]

    def __dir__() -> list[str]:
        return sorted({*globals(), *_MODULE_OF})
