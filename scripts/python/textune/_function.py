"""A result's winner as a function that runs in this process."""

import functools
import importlib.machinery
import importlib.util
import sys
import warnings
import weakref
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from textune._program import ArgumentTypeError, Error, find_program


@functools.cache
def _native() -> Any:
    """The compiled module, which lies in the folder `lib` beside the program's folder."""
    folder = Path(find_program()).resolve().parent.parent / "lib"
    spec = importlib.machinery.PathFinder.find_spec("textune._native", [str(folder)])
    if spec is None or spec.loader is None:
        version = f"{sys.version_info.major}.{sys.version_info.minor}"
        raise Error(
            f"no module for Python {version} in {folder}; install textune with this Python's pip, "
            "or in a checkout run scripts/quickstart and use .venv/bin/python",
            3,
        )
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def _members(name: str, value: Any) -> Iterator[tuple[str, Any]]:
    """A struct's members by their whole paths, such as "view.origin"."""
    for key, member in value.items():
        if isinstance(member, Mapping):
            yield from _members(f"{name}.{key}", member)
        else:
            yield f"{name}.{key}", member


class Function:
    """Runs a tuned variant on arrays of any size. `Results.compile` makes one.

    `device` is the id of the device that it runs on. After a call, `case` is the id of the case
    that ran, and `fallback` says why plain global loads stood in for it, or is None.
    """

    def __init__(self, results_text: str, device: str, case: str, files: object) -> None:
        from textune._call import Call  # Not at the top, since it imports NumPy.

        self._runner = _native().Runner(results_text, device, case)
        self._new_call = functools.partial(Call, _native(), self._runner)
        self._files = files  # The results' own arrays last as long as this does.
        self._parameters = {name: (role, dtype) for name, role, dtype in self._runner.parameters()}
        self._positions = self._named("image", "map", "table", "in", "inout")
        self._written = self._named("out", "inout")
        self.device: str = self._runner.device()[0]
        self.case: str = self._runner.case_ids()[0]
        self.fallback: str | None = None
        for warning in self._runner.warnings():
            warnings.warn(warning, stacklevel=3)

    def _named(self, *roles: str) -> list[str]:
        return [name for name, (role, _) in self._parameters.items() if role in roles]

    def __call__(self, /, *arrays: Any, **arguments: Any) -> Any:
        """Updates the storage from the images, and launches. Returns the output, or a dictionary
        of them if the kernel has several.

        Inputs, tables and a kernel's arguments go by their names in the spec. `out` is an array to
        write, `output_extent` is (width, height, slices), and `stream` is a CUDA stream.
        """
        return self._run(0, self._by_name(self._positions, arrays, arguments))

    def bind(self, /, *images: Any, **named: Any) -> "Bound":
        """Copies the images, and returns a function of the other arguments that only launches."""
        return Bound(self, self._by_name(self._named("image"), images, named))

    def _by_name(
        self, positions: list[str], arrays: tuple[Any, ...], named: dict[str, Any]
    ) -> dict[str, Any]:
        if len(arrays) > len(positions):
            raise ArgumentTypeError(
                f"{len(arrays)} arrays are given without a name, but there are places only for "
                f"{', '.join(positions) or 'none'}"
            )
        given = dict(zip(positions, arrays, strict=False))
        for name, value in named.items():
            if name in given:
                raise ArgumentTypeError(f"{name}: it is given twice; give it once")
            if isinstance(value, dict):
                given.update(_members(name, value))
            elif name == "out" and name not in self._parameters and len(self._written) == 1:
                given[self._written[0]] = value
            elif value is not None:
                given[name] = value
        return given

    def _run(self, binding: int, given: dict[str, Any], like: Any = None) -> Any:
        call = self._new_call(self.device, self._parameters, given, like)
        call.add_outputs(binding)
        self.case, fallback = self._runner.run(call.native, binding)
        self.fallback = fallback or None
        results = call.results()
        return results[self._written[0]] if len(self._written) == 1 else results

    def __repr__(self) -> str:
        taken = [
            f"{name}: {dtype}" if role == "image" else f"{name}="
            for name, (role, dtype) in self._parameters.items()
        ]
        device = "{} ({})".format(*self._runner.device())
        return f"<textune.Function({', '.join(taken)}): {self.case} on {device}>"


class Bound:
    """A function whose images stay on the device until `update`. `Function.bind` makes one."""

    def __init__(self, function: Function, images: dict[str, Any]) -> None:
        self._function = function
        self._stream = None if "stream" in function._parameters else images.pop("stream", None)
        if not images:
            raise ArgumentTypeError("no image is given to bind; give one")
        self._binding = self._keep(images, 0)
        self._positions = [name for name in function._positions if name not in images]
        weakref.finalize(self, function._runner.release, self._binding).atexit = False

    def _keep(self, images: dict[str, Any], binding: int) -> int:
        function = self._function
        call = function._new_call(function.device, function._parameters, self._on_stream(images))
        kept: int = function._runner.keep(call.native, binding)
        self._images, self._like = images, call.like
        return kept

    def _on_stream(self, given: dict[str, Any]) -> dict[str, Any]:
        return given if self._stream is None else {"stream": self._stream, **given}

    def __call__(self, /, *arrays: Any, **arguments: Any) -> Any:
        """Launches on the kept texels. The arguments are the function's, without its images."""
        given = self._function._by_name(self._positions, arrays, arguments)
        return self._function._run(self._binding, self._on_stream(given), self._like)

    def update(self, /, *images: Any, **named: Any) -> None:
        """Takes the texels that the bound arrays hold now, or binds the images that are given."""
        given = self._function._by_name(list(self._images), images, named)
        self._keep({**self._images, **given}, self._binding)

    def __repr__(self) -> str:
        return f"<textune.Bound: {', '.join(self._images)} of {self._function!r}>"
