"""`tune`, `sweep` and `sample` for specs and arrays that are in memory."""

import hashlib
import io
import itertools
import json
import os
import shutil
import tempfile
import weakref
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from textune._program import InputError, StrPath, run
from textune._results import Results, load, with_whole_paths

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, NDArray

    Data = NDArray[Any] | StrPath

Spec = Mapping[str, Any] | StrPath

# Under these keys a spec names a file. Elsewhere an array stands for its numbers.
_FILE_KEYS = ("data", "expected", "map", "map_x", "map_y", "map_z", "projections", "coordinates")


def tune(
    spec: Spec,
    data: "Data | Sequence[Data] | None" = None,
    *,
    budget: str | int | None = None,
    device: str | None = None,
    output: StrPath | None = None,
    flags: Sequence[str] = (),
    progress: bool | None = None,
) -> Results:
    """Searches each problem's variants, within a `budget` such as "60s" or 200 evaluations.

    `spec` is a dictionary, a file, or the name of a suite or pattern. `data` is the image.
    `output` keeps the results file, and `flags` go to the command as they are. A progress bar shows
    in a terminal or a notebook, unless `progress` says otherwise.
    """
    limit = [] if budget is None else [f"--budget={budget}"]
    return _measure("tune", spec, data, device, output, [*limit, *flags], progress)


def sweep(
    spec: Spec,
    data: "Data | Sequence[Data] | None" = None,
    *,
    device: str | None = None,
    output: StrPath | None = None,
    flags: Sequence[str] = (),
    progress: bool | None = None,
) -> Results:
    """Measures each problem on a fixed list of variants. The arguments are those of `tune`."""
    return _measure("sweep", spec, data, device, output, flags, progress)


def sample(
    spec: Spec,
    at: "ArrayLike | Mapping[str, ArrayLike]",
    data: "Data | Sequence[Data] | None" = None,
    *,
    via: str = "ideal",
    device: str | None = None,
    flags: Sequence[str] = (),
) -> "NDArray[Any]":
    """What the spec's sampler returns at each coordinate, with no axis for a single channel.

    `at` has x, y and z along its last axis, and a flat array holds only x. It may also map the
    names of columns, such as "layer" and "lod", to arrays. `via` is "ideal", "nvidia", "global" or
    "texture".
    """
    import numpy as np  # Not at the top: the `textune` command imports this module too.

    if not isinstance(at, Mapping):
        places = np.asarray(at, np.float64)
        axes = np.moveaxis(places, -1, 0) if places.ndim > 1 else [places]
        if len(axes) > 3:
            raise InputError(f"at: has shape {places.shape}; put x, y and z along the last axis")
        at = dict(zip("xyz", axes, strict=False))
    columns = np.stack(np.broadcast_arrays(*at.values()), axis=-1)
    if columns.size == 0:
        raise InputError("at: holds no coordinates; give some")
    with tempfile.TemporaryDirectory(prefix="textune-") as scratch:
        path = Path(scratch, "at.csv")
        np.savetxt(
            path, columns.reshape(-1, len(at)), "%.17g", ",", header=",".join(at), comments=""
        )
        given, text = _ArrayFiles(Path(scratch)).arguments(spec, data, device)
        printed = run("sample", *given, "--at", path, f"--via={via}", *flags, stdin=text)
    values = np.loadtxt(io.StringIO(printed), delimiter=",", ndmin=2)
    return values.reshape(columns.shape[:-1] + (values.shape[1:] if values.shape[1] > 1 else ()))


def _measure(
    command: str,
    spec: Spec,
    data: object,
    device: str | None,
    output: StrPath | None,
    flags: Sequence[str],
    progress: bool | None,
) -> Results:
    scratch = _Scratch()
    path = Path(output or scratch.path / "results.json").absolute()
    # Results name their data files, so `rerun` and `compile` need the arrays for as long as them.
    given, text = _ArrayFiles(Path(f"{path}.arrays")).arguments(spec, data, device)
    run(command, *given, "-o", path, *flags, stdin=text, progress=progress)
    results = load(path)
    if output:
        return results
    results = Results(with_whole_paths(results))
    object.__setattr__(results, "_files", scratch)
    return results


class _Scratch:
    """A temporary folder that lasts as long as anything in this process refers to it."""

    def __init__(self) -> None:
        self.path = Path(tempfile.mkdtemp(prefix="textune-"))
        weakref.finalize(self, _remove_own_folder, self.path, os.getpid())


def _remove_own_folder(path: Path, owner: int) -> None:
    if os.getpid() == owner:
        shutil.rmtree(path, ignore_errors=True)


class _ArrayFiles:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._numbers = itertools.count()

    def arguments(self, spec: Spec, data: object, device: str | None) -> tuple[list[StrPath], str]:
        """The command's arguments for these, and its standard input."""
        parts = data if isinstance(data, list | tuple) else [] if data is None else [data]
        flags = [f"--data={self._encode(part, 'data')}" for part in parts]
        if device is not None:
            flags.append(f"--device={device}")
        if isinstance(spec, Mapping):
            return ["-", *flags], json.dumps(self._encode(spec, ""))
        return [spec, *flags], ""

    def _encode(self, value: object, key: str) -> object:
        """What stands for `value` under that key of a spec."""
        if value is None or isinstance(value, str | int | float):
            return value
        if isinstance(value, os.PathLike):
            return os.fspath(value)
        if isinstance(value, Mapping):
            return dict(self._encode_member(name, item, key) for name, item in value.items())
        if isinstance(value, list | tuple | range):
            return [self._encode(item, key) for item in value]
        if not hasattr(value, "__array__") and not hasattr(value, "__dlpack__"):
            raise TypeError(f"expected a NumPy array, a path or JSON data, not {type(value)}")
        from textune._arrays import copied_to_host

        array = copied_to_host(value)
        is_file = key.rpartition(".")[2] in _FILE_KEYS and array.dtype.kind != "U"
        return self._saved(array) if is_file else array.tolist()

    def _encode_member(self, name: str, value: object, key: str) -> tuple[str, object]:
        # A spec has a limit on its length, and a buffer may as well be filled from a file.
        if name == "values" and hasattr(value, "__array__") and len(getattr(value, "flat", ())) > 1:
            name = "data"
        return name, self._encode(value, key if name == "sweep" else name)

    def _saved(self, array: "NDArray[Any]") -> str:
        import numpy as np

        saved = io.BytesIO()
        np.save(saved, array, allow_pickle=False)
        # A folder for each array's contents, so that none replaces what earlier results name.
        folder = self._folder / hashlib.sha256(saved.getbuffer()).hexdigest()[:16]
        folder.mkdir(parents=True, exist_ok=True)
        path = folder / f"array{next(self._numbers)}.npy"
        path.write_bytes(saved.getbuffer())
        return str(path)
