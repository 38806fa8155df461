"""One call's arguments, on their way to the compiled module and back."""

import operator
from typing import Any

import numpy as np

from textune import _arrays
from textune._program import ArgumentTypeError, InputError


def _with_levels(given: dict[str, Any], parameters: dict[str, tuple[str, str]]) -> dict[str, Any]:
    """An image that is a list holds slices if they have one shape, and otherwise mip levels."""
    spread = dict(given)
    for name, parts in given.items():
        is_image = name in parameters and parameters[name][0] == "image"
        if not is_image or not isinstance(parts, list | tuple):
            continue
        if len({tuple(getattr(part, "shape", ())) for part in parts}) > 1 or len(parts) == 1:
            spread.update({f"{name}[{i}]" if i else name: part for i, part in enumerate(parts)})
    return spread


class Call:
    """`like` is the array that new outputs resemble: one in device memory, or else the first."""

    def __init__(
        self,
        module: Any,
        runner: Any,
        device: str,
        parameters: dict[str, tuple[str, str]],
        given: dict[str, Any],
        like: Any = None,
    ) -> None:
        self.native = module.Call()
        self.like = like
        self._runner, self._device = runner, device
        self._written: dict[str, Any] = {}
        self._write_backs: list[tuple[Any, Any]] = []
        given = _with_levels(given, parameters)
        stream = None if "stream" in parameters else given.pop("stream", None)
        if "output_extent" in given and "output_extent" not in parameters:
            self._take_extent(given.pop("output_extent"))

        places = {name: _arrays.device_of(value) for name, value in given.items()}
        self._on_device = like is not None and _arrays.device_of(like) != ""
        for name, place in places.items():
            if place and place != device:
                raise InputError(
                    f"{name}: lies on {place}, but this runs on {device}; move it there or to the "
                    "host, or compile for its device"
                )
            if self.like is None or (place and not self._on_device):
                self.like, self._on_device = given[name], place != ""
        self._library = None if type(self.like) is np.ndarray else _arrays.library_of(self.like)
        self._choose_stream(stream)
        for name, value in given.items():
            # The module refuses an unknown name, and takes a mip level for an image.
            role, dtype = parameters.get(
                name, ("image" if hasattr(value, "shape") else "scalar", "")
            )
            self._add(name, value, places[name], role, dtype)

    def _take_extent(self, extent: Any) -> None:
        try:
            self.native.output_extent = [operator.index(side) for side in np.ravel(extent)]
        except TypeError:
            raise ArgumentTypeError("output_extent: give whole numbers, width first") from None

    def _choose_stream(self, stream: Any) -> None:
        if stream is None and self._on_device and self._library is not None:
            stream = _arrays.current_stream(self._library, self.like)
        self._stream = _arrays.DEFAULT_STREAM if stream is None else _arrays.stream_number(stream)
        if self._on_device:
            self.native.stream = self._stream
        # Nothing tells on which stream another library will read the output.
        self.native.waits = stream is None

    def _add(self, name: str, value: Any, place: str, role: str, dtype: str) -> None:
        if role == "scalar":
            if place:
                raise ArgumentTypeError(f"{name}: it is passed by value; give it from the host")
            numbers = [value] if type(value) is float else _arrays.numbers_of(name, value).ravel()
            self.native.add_scalar(name, [float(number) for number in numbers])
            return
        is_written = role in ("out", "inout")
        if is_written:
            self._written[name] = value
        if place:
            source = self._exported(name, value)
        elif is_written:
            source = self._writable(name, value)
        elif role == "in" and isinstance(value, list | tuple):
            source = _arrays.exactly_as(name, value, dtype)
        elif role == "map":
            source = _arrays.dense(_arrays.numbers_of(name, value).astype(dtype, copy=False))
        else:
            source = _arrays.dense(_arrays.on_host(name, value))
        self.native.add_array(name, source, place, is_written, role == "out")

    def _exported(self, name: str, array: Any) -> Any:
        """The array's library has our stream wait for whatever still writes the array."""
        try:
            return array.__dlpack__(stream=self._stream)
        except (BufferError, RuntimeError) as error:
            raise ArgumentTypeError(f"{name}: its library won't lend it: {error}") from error

    def _writable(self, name: str, value: Any) -> Any:
        array = _arrays.on_host(name, value)
        is_array = hasattr(value, "shape") or hasattr(value, "__dlpack__")
        if not is_array or not array.flags.writeable:
            raise ArgumentTypeError(f"{name}: it is written; give a writable array")
        dense = _arrays.dense(array)
        if dense is not array:
            self._write_backs.append((array, dense))
        return dense

    def add_outputs(self, binding: int) -> None:
        """Makes the outputs that the caller didn't give."""
        for name, dtype, shape in self._runner.outputs_of(self.native, binding):
            if name in self._written:
                continue
            if not self._on_device:
                array = np.empty(shape, dtype)
                self.native.add_array(name, array, "", True, True)
                self._written[name] = self._library.from_numpy(array) if self._library else array
                continue
            if self._library is not None:
                output = _arrays.new_like(self._library, self.like, shape, dtype)
            else:
                index = int(self._device.partition(":")[2])
                output = self._runner.new_output(
                    self.native, name, binding, _arrays.CUDA_KIND, index
                )
                self.native.waits = True
            self._add(name, output, self._device, "out", dtype)

    def results(self) -> dict[str, Any]:
        for array, dense in self._write_backs:
            array[...] = dense
        return self._written
