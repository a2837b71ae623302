"""Turns an argument into an array on the host that C can read, or says what is wrong with it."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from fieldcheck._errors import InputError
from fieldcheck._native import CData, ffi

#: Nested lists, or an array of NumPy, PyTorch, CuPy or JAX.
ArrayLike: TypeAlias = Any
Reals: TypeAlias = NDArray[np.float64]
Indices: TypeAlias = NDArray[np.int32]
#: None stands for any length.
Shape: TypeAlias = tuple[int | None, ...]


def on_host(name: str, value: ArrayLike) -> NDArray[Any]:
    """The values as they are, copied from the device if they lie on one."""
    if type(value) is np.ndarray:
        return value
    try:
        if hasattr(value, "detach"):  # PyTorch, whose bfloat16 NumPy lacks
            value = value.detach().cpu()
            value = value.float() if "bfloat" in str(value.dtype) else value
        elif hasattr(value, "get") and hasattr(value, "__cuda_array_interface__"):  # CuPy
            value = value.get()
        return np.asarray(value)
    except (TypeError, ValueError, NotImplementedError) as error:
        raise InputError(f"{name} is not an array: {error}") from None


def check_shape(name: str, shape: tuple[int, ...], wanted: Shape) -> None:
    if shape == wanted:
        return
    if len(shape) != len(wanted) or any(
        w not in (None, s) for s, w in zip(shape, wanted, strict=True)
    ):
        expected = str(wanted).replace("None", "N")
        raise InputError(f"{name} has shape {shape}, but must have {expected}")


def reals(name: str, value: ArrayLike, shape: Shape) -> Reals:
    """Packed, finite doubles of that shape. An array that is one already is not copied."""
    array = on_host(name, value)
    if array.dtype.kind not in "fiu":
        raise TypeError(f"{name} must hold real numbers, not {array.dtype}")
    check_shape(name, array.shape, shape)
    if array.dtype != np.float64 or not (array.flags.c_contiguous and array.flags.aligned):
        array = np.array(array, np.float64, order="C")
    finite = np.isfinite(array)
    if not finite.all():
        place = np.argwhere(~finite)[0].tolist()
        raise InputError(f"{name}{place or ''} is {array[tuple(place)]}")
    return array


def indices(name: str, value: ArrayLike, shape: Shape, limit: int) -> Indices:
    """Packed 32-bit integers of that shape, from 0 to below `limit`."""
    array = on_host(name, value)
    if array.size and array.dtype.kind not in "iu":
        raise TypeError(f"{name} must hold integers, not {array.dtype}")
    check_shape(name, array.shape, shape)
    if array.size and (array.min() < 0 or array.max() >= limit):
        place = np.argwhere((array < 0) | (array >= limit))[0].tolist()
        raise InputError(f"{name}{place} is {array[tuple(place)]}, outside 0..{limit - 1}")
    return np.array(array, np.int32, order="C")


def pointer(array: NDArray[Any] | None, c_type: str = "double[]") -> CData:
    """The memory of a packed array, or NULL. A struct that stores it does not keep it alive."""
    return ffi.NULL if array is None else ffi.from_buffer(c_type, array)
