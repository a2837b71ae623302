"""How the caller's arrays reach a solver, and its results the caller: on the host, from the host
to a GPU and back, or on a GPU where they lie."""

import ctypes
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fieldcheck._arrays import ArrayLike, check_shape, on_host, reals
from fieldcheck._errors import InputError
from fieldcheck._libraries import Library, device_of, library_of
from fieldcheck._native import CData, call, ffi, lib

_DLPACK_CUDA = 2

# A prototype of our own, since those of ctypes.pythonapi are shared with every other package.
_capsule_pointer = ctypes.PYFUNCTYPE(ctypes.c_size_t, ctypes.py_object, ctypes.c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)


class Field(NamedTuple):
    """An array of fc_input or fc_output, and the argument that fills it."""

    name: str
    address: CData  # uintptr_t *, into the struct
    stride: CData  # int *, or NULL
    columns: int  # 0 for one number a particle
    widest_stride: int

    def shape(self, rows: int | None) -> tuple[int | None, ...]:
        return (rows, self.columns) if self.columns else (rows,)


def field_of(
    struct: CData, name: str, columns: int = 0, stride: str = "", widest_stride: int = 0
) -> Field:
    return Field(
        name,
        ffi.cast("uintptr_t *", ffi.addressof(struct, name)),
        ffi.addressof(struct, stride) if stride else ffi.NULL,
        columns,
        widest_stride or columns or 1,
    )


def _address(array: NDArray[Any]) -> int:
    return int(ffi.cast("uintptr_t", ffi.from_buffer(array)))


def _where(device: int | None) -> str:
    return "the host" if device is None else f"GPU {device}"


class Memory:
    """For the CPU's methods. What `read` and `share` return must outlive the call."""

    #: The CUDA device that computes, and its stream.
    device: int | None = None
    stream = 0
    #: Whether a call returns only once its results are there.
    waits = True

    def __init__(self, library: Library, real: str = "float64") -> None:
        self.library = library
        self.real = real
        self._shared: dict[str, tuple[NDArray[Any], object, int]] = {}

    def _check_device(self, name: str, value: ArrayLike, wanted: int | None) -> None:
        if (device := device_of(value)) != wanted:
            raise InputError(f"{name} is on {_where(device)}, but positions on {_where(wanted)}")

    def _send(self, array: NDArray[Any]) -> tuple[object, int]:
        """A checked array of the host, where the method can read it, and its address there."""
        return array, _address(array)

    def read(self, field: Field, value: ArrayLike, rows: int | None) -> tuple[object, int]:
        """Points the field to the caller's values. Returns their owner and number of rows."""
        if type(value) is not np.ndarray:
            self._check_device(field.name, value, None)
        array = reals(field.name, value, field.shape(rows))
        owner, field.address[0] = self._send(array)
        return owner, len(array)

    def share(self, field: Field, array: NDArray[Any]) -> None:
        """Points the field to an array of our own, which is sent only once."""
        shared = self._shared.get(field.name)
        if shared is None or shared[0] is not array:
            shared = self._shared[field.name] = (array, *self._send(array))
        field.address[0] = shared[2]
        if field.stride:
            field.stride[0] = 0

    def empty(self, shape: tuple[int, ...], dtype: str) -> tuple[Any, int]:
        """Room for an output, and its address."""
        array = np.empty(shape, dtype)
        return array, _address(array)

    def deliver(self, room: Any) -> Any:
        """What `empty` gave, as the caller's kind of array. Needed only if the call `waits`."""
        return self.library.from_host(room)

    def write_into(self, field: Field, out: ArrayLike, rows: int) -> bool:
        """Checks `out`. True if the field now points to it, and False if it must be copied to."""
        self._check_out(out, rows, None)
        return False

    def _check_out(self, out: ArrayLike, rows: int, device: int | None) -> None:
        self._check_device("out", out, device)
        if library_of(out) is not self.library or not hasattr(out, "shape"):
            raise TypeError(f"out must be an array of the positions' library, not {type(out)}")
        if self.library.must_wait:
            raise TypeError("out cannot be used with JAX, whose arrays never change")
        check_shape("out", tuple(out.shape), (rows, 3))
        if "float" not in str(out.dtype):
            raise TypeError(f"out must hold floating-point numbers, not {out.dtype}")
        if getattr(out, "requires_grad", False):
            raise InputError("out requires grad, so it cannot be overwritten")
        if isinstance(out, np.ndarray) and not out.flags.writeable:
            raise InputError("out is read-only")


class StagedMemory(Memory):
    """For a GPU's methods on arrays of the host, which are copied there and back in each call."""

    device: int

    def __init__(self, library: Library, real: str, device: int) -> None:
        super().__init__(library, real)
        self.device = device

    def _allocate(self, array: NDArray[Any]) -> CData:
        device, d_memory = self.device, ffi.new("void **")
        call(lib.fc_bridge_device_alloc, device, max(array.nbytes, 1), d_memory)
        return ffi.gc(d_memory[0], lambda owned: lib.fc_bridge_device_free(device, owned))

    def _send(self, array: NDArray[Any]) -> tuple[object, int]:
        if array.dtype.kind == "f":
            array = array.astype(self.real, copy=False)
        d_array = self._allocate(array)
        call(lib.fc_bridge_device_copy, self.device, d_array, ffi.from_buffer(array), array.nbytes)
        return d_array, int(ffi.cast("uintptr_t", d_array))

    def empty(self, shape: tuple[int, ...], dtype: str) -> tuple[Any, int]:
        array = np.empty(shape, dtype)
        d_array = self._allocate(array)
        return (array, d_array), int(ffi.cast("uintptr_t", d_array))

    def deliver(self, room: Any) -> Any:
        array, d_array = room
        call(lib.fc_bridge_device_copy, self.device, ffi.from_buffer(array), d_array, array.nbytes)
        return self.library.from_host(array)


class DeviceMemory(Memory):
    """For a GPU's methods on arrays that lie there. Their library also allocates the results."""

    device: int

    def __init__(self, library: Library, real: str, device: int, stream: int) -> None:
        super().__init__(library, real)
        self.device, self.stream, self.waits = device, stream, library.must_wait
        self._stream_owner = library.hold_stream(device)
        self._accepted: dict[Field, CData] = {}

    def _dtype(self, field: Field) -> str:
        return "int32" if field.name == "types" else self.real

    def _describe(self, field: Field) -> CData:
        dtype = np.dtype(self._dtype(field))
        accepted = self._accepted[field] = ffi.new("fc_bridge_field *")
        accepted.device_type, accepted.device = _DLPACK_CUDA, self.device
        accepted.is_integer, accepted.bits = dtype.kind == "i", 8 * dtype.itemsize
        accepted.columns, accepted.widest_stride = field.columns, field.widest_stride
        accepted.address, accepted.stride = field.address, field.stride
        return accepted

    def _borrow(self, field: Field, value: ArrayLike) -> int:
        """The number of rows, or -1 if the field cannot take the array as it lies."""
        library = library_of(value)
        if library is not self.library:
            return -1
        try:
            capsule = library.export(value)
        except (BufferError, RuntimeError, TypeError):  # as for a sparse tensor, or JAX's tracer
            return -1
        accepted = self._accepted.get(field) or self._describe(field)
        rows: int = lib.fc_bridge_borrow(accepted, _capsule_pointer(capsule, b"dltensor"))
        return rows

    def read(self, field: Field, value: ArrayLike, rows: int | None) -> tuple[object, int]:
        found = self._borrow(field, value)
        if found < 0 or (rows is not None and found != rows):
            self._check(field, value, rows)
            value = self.library.convert(value, self._dtype(field), self.device)
            found = self._borrow(field, value)
            if found < 0:
                raise InputError(f"{field.name} cannot be read through DLPack")
        return value, found

    def _check(self, field: Field, value: ArrayLike, rows: int | None) -> None:
        name = field.name
        if library_of(value).place(value) is None:
            on_host(name, value)  # which explains a tracer
        self._check_device(name, value, self.device)
        if library_of(value) is not self.library:
            raise TypeError(f"{name} must be an array of the positions' library, not {type(value)}")
        if "sparse" in str(getattr(value, "layout", "")):
            raise TypeError(f"{name} must be dense, not {value.layout}")
        check_shape(name, tuple(value.shape), field.shape(rows))
        is_real, dtype = self._dtype(field) == self.real, str(value.dtype)
        if "int" not in dtype and not (is_real and "float" in dtype):
            kind = "real numbers" if is_real else "integers"
            raise TypeError(f"{name} must hold {kind}, not {dtype}")

    def _send(self, array: NDArray[Any]) -> tuple[object, int]:
        dtype = self.real if array.dtype.kind == "f" else "int32"
        sent = self.library.convert(array, dtype, self.device)
        return sent, self.library.address(sent)

    def empty(self, shape: tuple[int, ...], dtype: str) -> tuple[Any, int]:
        return self.library.empty(shape, dtype, self.device)

    def deliver(self, room: Any) -> Any:
        return self.library.finish(room)

    def write_into(self, field: Field, out: ArrayLike, rows: int) -> bool:
        may_write = not (self.waits or getattr(out, "requires_grad", False))
        if may_write and self._borrow(field, out) == rows:
            return True
        self._check_out(out, rows, self.device)
        return False
