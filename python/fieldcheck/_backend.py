"""@backend: a function as a back end. See docs/python-backends.md."""

import functools
import inspect
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, Literal, get_args

from fieldcheck._backend_calls import CALLBACKS, Caller, Function
from fieldcheck._backend_keywords import Memory, Parameter, accepted, index_of, own_spec, unknown
from fieldcheck._backend_system import System
from fieldcheck._backend_values import specs_by_name
from fieldcheck._errors import InputError
from fieldcheck._native import CData, call, ffi, lib

# These two are in the order of fc_cell_shape and fc_precision.
Cells = Literal["any", "upright", "reduced", "orthogonal", "cubic"]
Precision = Literal["double", "single", "mixed"]

# Few codes have these, so a function is taken to read them only if it says so.
_ON_REQUEST = frozenset({"basis", "softening_kernel", "softening_by_type"})


class Backend:
    """A function that @backend has declared. Calling it calls the function."""

    def __init__(
        self,
        function: Function,
        method: str,
        name: str | None,
        helpers: dict[str, Function],
        fields: dict[str, Any],
        memory: Memory,
    ) -> None:
        functools.update_wrapper(self, function, updated=())
        self.function = function
        self.method = method
        self.declared_name = name
        self.name: str = name or getattr(function, "__name__", "python").strip("<>")
        self._helpers, self._fields, self._memory = helpers, fields, memory

    def __call__(self, system: System, params: dict[str, Any]) -> Any:
        return self.function(system, params)

    def __repr__(self) -> str:
        return f"<back end {self.name} for {self.method}>"

    def layers(self) -> list["Backend"]:
        """Stacked decorators declare one function for several methods."""
        inner = self.function.layers() if isinstance(self.function, Backend) else []
        return [self, *inner]

    def describe(self, memory: Memory) -> tuple[CData, Caller]:
        """A new fc_method *, which needs this object, `memory` and the caller to stay alive."""
        caller = Caller(self.layers()[-1].function, self._helpers, self._fields["outputs"])
        callbacks = {
            key: CALLBACKS[key] for key in ("create", "compute", "destroy", *self._helpers)
        }
        fields = {**self._fields, **callbacks, "outputs": caller.offered_outputs}
        return memory.struct("fc_method", owner=caller.handle, **fields), caller


class Plugin:
    """The fc_plugin of some back ends, with all that it points to."""

    def __init__(self, backends: Iterable[Backend], name: str) -> None:
        self._backends, self._memory = list(backends), Memory()
        described = [backend.describe(self._memory) for backend in self._backends]
        self.callers = [caller for _, caller in described]
        self.struct = self._memory.struct(
            "fc_plugin",
            interface_version=lib.FC_PLUGIN_INTERFACE,
            name=self._memory.text(name),
            methods=self._memory.pointers("fc_method", [method for method, _ in described]),
        )


@ffi.callback("void(fc_method *)")  # type: ignore[untyped-decorator]
def begin_job(method: CData) -> None:
    ffi.from_handle(method.owner).begin_job(method)


def backend(
    method: str,
    /,
    *,
    name: str | None = None,
    understands: Iterable[str] | None = None,
    conventions: str | None = None,
    error_floor: float = 0,
    precision: Precision | Iterable[Precision] = "double",
    exclusions: bool = True,
    cells: Cells = "any",
    max_cutoff: float | None = None,
    min_particles: int = 0,
    max_particles: int | None = None,
    one_spacing: bool = False,
    neutral_only: bool = False,
    keeps_self_force: bool = False,
    family: str | None = None,
    parameters: Mapping[str, Parameter | float | str | Sequence[str]] | None = None,
    choose: Function | None = None,
    estimate: Function | None = None,
    **values: Any,
) -> Callable[[Function], Backend]:
    """Declares `function(system, params)` as a back end for one of fieldcheck's methods.

    The function returns a dict with "forces", and any of "energy", "virial", "energies",
    "potential" and "torques". It raises Unsupported to skip a job.

    Any other keyword is a parameter of the method, with the values that the function accepts: one,
    several, a range or an Interval. With `family`, the method is a new one with its own
    `parameters`. `choose` and `estimate` take the function's arguments, and return the parameters
    that are left open and the rms force error. docs/python-backends.md describes each keyword.
    """
    if not isinstance(method, str):
        raise TypeError('@backend needs the name of a method, as in @backend("p3m")')
    for keyword, words in {"name": name, "conventions": conventions, "family": family}.items():
        if not isinstance(words, str | None):
            raise TypeError(f"{keyword} must be text, not {words!r}")
    memory = Memory()
    offer = ffi.new("fc_bridge_offer *")
    call(lib.fc_bridge_offer_to, memory.text(method), memory.text(family), offer)
    specs = specs_by_name(offer.params)
    parameters = parameters or {}
    for keyword in values.keys() - specs.keys():
        keywords = [*list(inspect.signature(backend).parameters)[1:-1], *specs]
        raise TypeError(f'@backend("{method}"): {unknown("keyword", keyword, keywords)}')

    if understands is None:
        # A new method is held to an accuracy, unless it states its limit in another way.
        has_limit = offer.is_own and (error_floor or estimate or "accuracy" in parameters)
        left_out = _ON_REQUEST | ({"accuracy"} if has_limit else set())
        understands = [key for key in specs if key not in left_out]
    understood = [understands] if isinstance(understands, str) else list(understands)
    for parameter in understood:
        index_of(f"parameter of {method}", parameter, list(specs))
    for keyword, limit in {"max_cutoff": max_cutoff, "max_particles": max_particles}.items():
        if limit is not None and not limit > 0:  # C would take 0 for no limit
            raise InputError(f"{keyword} is {limit}, but must be positive")
    if min_particles < 0:
        raise InputError(f"min_particles is {min_particles}, but must not be negative")
    for key in parameters.keys() & specs.keys() - ({"accuracy"} if offer.is_own else set()):
        raise InputError(f"{key} is a parameter of {method} already: give it as a keyword")
    helpers = {key: f for key, f in {"choose": choose, "estimate": estimate}.items() if f}
    precisions = {precision} if isinstance(precision, str) else set(precision)
    unread = lib.FC_IN_TARGET_POSITIONS | (0 if exclusions else lib.FC_IN_EXCLUSIONS)
    own = [own_spec(memory, key, declared) for key, declared in parameters.items()]
    fields = {
        "name": memory.text(method),
        "family": memory.text(family),
        "precisions": sum(1 << index_of("precision", p, get_args(Precision)) for p in precisions),
        "inputs": offer.inputs & ~unread,
        "outputs": offer.outputs,
        "params": memory.pointers("fc_param_spec", own),
        "understands": memory.texts(dict.fromkeys([*understood, *values])),
        "conventions": memory.text(conventions),
        "error_floor": error_floor,
        "capabilities": memory.struct(
            "fc_capabilities",
            values=memory.pointers(
                "fc_accepted", [accepted(memory, specs[key], v) for key, v in values.items()]
            ),
            cells=index_of("kind of cells", cells, get_args(Cells)),
            max_cutoff=max_cutoff or 0,
            min_particles=int(min_particles),
            max_particles=int(max_particles or 0),
            one_spacing=one_spacing,
            neutral_only=neutral_only,
            keeps_self_force=keeps_self_force,
        ),
    }

    def declare(function: Function) -> Backend:
        if not callable(function):
            raise TypeError(f"@backend takes a function, not {type(function).__name__}")
        about = (inspect.getdoc(function) or "").partition("\n")[0] or None
        declared = Backend(
            function, method, name, helpers, {**fields, "about": memory.text(about)}, memory
        )
        plugin = Plugin(declared.layers(), declared.name)
        call(lib.fc_bridge_check_plugin, plugin.struct)
        return declared

    return declare
