"""What a solver needs from each library of arrays. None is imported until its array arrives."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import cache, partial
from importlib import import_module
from typing import Any

from numpy.typing import NDArray

from fieldcheck._arrays import ArrayLike
from fieldcheck._errors import InputError

# What DLPack's `stream` is for CUDA's default stream, and for "do not synchronise".
_DEFAULT_STREAM, _NO_SYNCHRONISATION = 1, -1


class Library:
    """NumPy, which also stands in for lists. Types of numbers go by their names, as "float32"."""

    #: Whether the library has no stream to share, so that a call must wait for its results.
    must_wait = False

    def place(self, array: ArrayLike) -> tuple[Any, ...] | None:
        """None on the host. Otherwise the CUDA device, the caller's stream and the array's type."""
        return None

    def from_host(self, array: NDArray[Any]) -> Any:
        """A result of the CPU, as this library's array."""
        return array if array.ndim else float(array)

    # The rest is for arrays on a device.

    def export(self, array: ArrayLike) -> object:
        """A DLPack capsule, whose data is ready for work on the caller's stream."""
        raise NotImplementedError

    def convert(self, array: ArrayLike, dtype: str, device: int) -> ArrayLike:
        """A packed copy on the device, of this library's array or of NumPy's."""
        raise NotImplementedError

    def empty(self, shape: tuple[int, ...], dtype: str, device: int) -> tuple[Any, int]:
        """A new array and its address."""
        raise NotImplementedError

    def address(self, array: Any) -> int:
        """That of an array from `convert`, once its values are there for the caller's stream."""
        raise NotImplementedError

    def finish(self, array: Any) -> Any:
        """An array from `empty`, as the caller gets it after a wait."""
        return array

    def hold_stream(self, device: int) -> object:
        """Whatever keeps the caller's stream alive."""
        return None

    def refuse_capture(self) -> None:
        """Raises if a graph is being captured, which an allocation would spoil."""


_CAPTURING = (
    "the solver must be set up before a graph is captured: call it once on the capturing stream"
)


class Torch(Library):
    def __init__(self) -> None:
        self._torch = torch = import_module("torch")
        # Tensor.__dlpack__ and current_stream() each cost more than all else in a call.
        self._to_dlpack = import_module("torch.utils.dlpack").to_dlpack
        self.stream = getattr(torch._C, "_cuda_getCurrentRawStream", self._public_stream)

    def _public_stream(self, device: int) -> Any:
        return self._torch.cuda.current_stream(device).cuda_stream

    def place(self, array: ArrayLike) -> tuple[Any, ...] | None:
        if array.is_cuda:
            device = array.get_device()
            return device, self.stream(device), array.dtype
        return None

    def from_host(self, array: NDArray[Any]) -> Any:
        return self._torch.from_numpy(array)

    def export(self, array: ArrayLike) -> object:
        return self._to_dlpack(array)

    def convert(self, array: ArrayLike, dtype: str, device: int) -> ArrayLike:
        source = self._torch.as_tensor(array).detach()
        return self.empty(tuple(source.shape), dtype, device)[0].copy_(source)

    def empty(self, shape: tuple[int, ...], dtype: str, device: int) -> tuple[Any, int]:
        array = self._torch.empty(shape, dtype=getattr(self._torch, dtype), device=f"cuda:{device}")
        return array, array.data_ptr()

    def maker_of(self, model: Any) -> Callable[[], Any]:
        """The fastest way to packed tensors like this one. It holds only one number of memory."""
        return partial(self._torch.empty_like, model.new_empty(()).expand(model.shape))

    def address(self, array: Any) -> int:
        return int(array.data_ptr())

    def refuse_capture(self) -> None:
        if self._torch.cuda.is_current_stream_capturing():
            raise InputError(_CAPTURING)


class CuPy(Library):
    def __init__(self) -> None:
        self._cupy = import_module("cupy")

    def place(self, array: ArrayLike) -> tuple[Any, ...] | None:
        device = array.device.id
        return device, self._cupy.cuda.get_current_stream(device).ptr, array.dtype

    def export(self, array: ArrayLike) -> object:
        return array.__dlpack__(stream=_NO_SYNCHRONISATION)

    def convert(self, array: ArrayLike, dtype: str, device: int) -> ArrayLike:
        with self._cupy.cuda.Device(device):
            return self._cupy.array(array, dtype, order="C")

    def empty(self, shape: tuple[int, ...], dtype: str, device: int) -> tuple[Any, int]:
        with self._cupy.cuda.Device(device):
            array = self._cupy.empty(shape, dtype)
        return array, array.data.ptr

    def address(self, array: Any) -> int:
        return int(array.data.ptr)

    def hold_stream(self, device: int) -> object:
        return self._cupy.cuda.get_current_stream(device)

    def refuse_capture(self) -> None:
        if self._cupy.cuda.get_current_stream().is_capturing():
            raise InputError(_CAPTURING)


class Jax(Library):
    """JAX keeps its streams to itself, so its arrays are used on CUDA's default stream."""

    must_wait = True

    def __init__(self) -> None:
        self._jax = import_module("jax")

    def _doubles(self) -> AbstractContextManager[object]:
        """Without this, JAX makes an array of floats when asked for doubles."""
        home = self._jax if hasattr(self._jax, "enable_x64") else import_module("jax.experimental")
        scope: AbstractContextManager[object] = home.enable_x64(True)
        return scope

    def _device(self, number: int) -> Any:
        devices = self._jax.local_devices(backend="gpu")
        return next(device for device in devices if device.local_hardware_id == number)

    def place(self, array: ArrayLike) -> tuple[Any, ...] | None:
        if isinstance(array, self._jax.core.Tracer):
            return None  # which the host then refuses, by its name
        device, *others = array.devices()
        if others or device.platform != "gpu":
            return None
        return device.local_hardware_id, 0, array.dtype

    def from_host(self, array: NDArray[Any]) -> Any:
        return self._jax.device_put(array, self._jax.local_devices(backend="cpu")[0])

    def export(self, array: ArrayLike) -> object:
        return array.block_until_ready().__dlpack__(stream=_DEFAULT_STREAM)

    def convert(self, array: ArrayLike, dtype: str, device: int) -> ArrayLike:
        with self._doubles():
            return self._jax.device_put(array, self._device(device)).astype(dtype)

    def empty(self, shape: tuple[int, ...], dtype: str, device: int) -> tuple[Any, int]:
        with self._doubles():
            array = self._jax.numpy.zeros(shape, dtype, device=self._device(device))
        return array, self.address(array)

    def address(self, array: Any) -> int:
        return int(array.block_until_ready().unsafe_buffer_pointer())

    def finish(self, array: Any) -> Any:
        return array.astype(self._jax.dtypes.canonicalize_dtype(array.dtype))


NUMPY = Library()
_BY_PACKAGE = {"torch": Torch, "cupy": CuPy, "jax": Jax, "jaxlib": Jax}
_BY_TYPE: dict[type, Library] = {}


@cache
def _only(kind: type[Library]) -> Library:
    return kind()


def library_of(array: ArrayLike) -> Library:
    array_type = type(array)
    if array_type not in _BY_TYPE:
        packages = (base.__module__.partition(".")[0] for base in array_type.__mro__)
        kind = next((_BY_PACKAGE[name] for name in packages if name in _BY_PACKAGE), None)
        _BY_TYPE[array_type] = _only(kind) if kind and hasattr(array_type, "__dlpack__") else NUMPY
    return _BY_TYPE[array_type]


def device_of(array: ArrayLike) -> int | None:
    """The CUDA device that holds the array, or None for the host."""
    place = library_of(array).place(array)
    return None if place is None else place[0]
