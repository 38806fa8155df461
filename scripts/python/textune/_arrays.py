"""What differs between array libraries: where an array lies, its stream, and how to make one."""

import sys
from typing import Any

import numpy as np
from numpy.typing import NDArray

from textune._program import ArgumentTypeError, InputError

# DLPack's numbers for the kinds of memory, and for CUDA's legacy default stream.
_HOST_KINDS = (1, 3)
CUDA_KIND = 2
_MANAGED_KIND = 13
DEFAULT_STREAM = 1


def device_of(array: Any) -> str:
    """The id of the device whose memory holds the array, or "" for the host's."""
    if type(array) is np.ndarray or not hasattr(array, "__dlpack_device__"):
        return ""
    kind, index = array.__dlpack_device__()
    if kind in _HOST_KINDS:
        return ""
    return (
        f"cuda:{index}" if kind in (CUDA_KIND, _MANAGED_KIND) else f"DLPack device {kind}:{index}"
    )


def library_of(array: Any) -> Any:
    """PyTorch or CuPy if the array is one of theirs, and otherwise None."""
    for name, type_name in (("torch", "Tensor"), ("cupy", "ndarray")):
        library = sys.modules.get(name)
        if library is not None and isinstance(array, getattr(library, type_name)):
            return library
    return None


def current_stream(library: Any, array: Any) -> Any:
    if library.__name__ == "torch":
        return library.cuda.current_stream(array.device)
    with array.device:
        return library.cuda.get_current_stream()


def stream_number(stream: Any) -> int:
    """The stream as both DLPack and the driver take it."""
    number = getattr(stream, "cuda_stream", getattr(stream, "ptr", stream))
    if hasattr(stream, "__cuda_stream__"):
        number = stream.__cuda_stream__()[1]
    if not isinstance(number, int) or number < 0:
        raise ArgumentTypeError(f"stream: {stream!r} is no stream; give one, or its handle")
    return number or DEFAULT_STREAM


def new_like(library: Any, array: Any, shape: list[int], dtype: str) -> Any:
    """An empty array of the library's, on the device of `array`."""
    if library.__name__ == "torch":
        return array.new_empty(shape, dtype=getattr(library, dtype))
    with array.device:
        return library.empty(shape, dtype)


def on_host(name: str, array: Any) -> NDArray[Any]:
    """A view of an array in the host's memory."""
    try:
        if hasattr(array, "__dlpack__") and not hasattr(array, "__array__"):
            return np.from_dlpack(array)
        return np.asarray(array)
    except (BufferError, RuntimeError, TypeError, ValueError) as error:
        raise ArgumentTypeError(f"{name}: NumPy can't view it: {error}") from error


def copied_to_host(array: Any) -> NDArray[Any]:
    library = library_of(array)
    if library is not None:
        array = array.detach().cpu() if library.__name__ == "torch" else array.get()
    return on_host("data", array)


def dense(array: NDArray[Any]) -> NDArray[Any]:
    """The array in C order, aligned and in the host's byte order. It is a copy only if need be."""
    flags = array.flags
    if flags.c_contiguous and flags.aligned and array.dtype.isnative:
        return array
    return np.array(array, array.dtype.newbyteorder("="), order="C")


def numbers_of(name: str, value: Any) -> NDArray[Any]:
    numbers = on_host(name, value)
    if numbers.dtype.kind not in "biuf":
        raise ArgumentTypeError(f"{name}: {type(value).__name__} holds no real numbers; give some")
    return numbers


def exactly_as(name: str, value: Any, dtype: str) -> NDArray[Any]:
    """A list of numbers in the given type. An integer type must hold every one of them."""
    numbers = numbers_of(name, value)
    with np.errstate(invalid="ignore"):
        converted = numbers.astype(dtype)
    if converted.dtype.kind != "f" and not np.array_equal(converted, numbers):
        raise InputError(f"{name}: {dtype} can't hold all of its numbers; correct them")
    return converted
