"""`tune` and `sweep` for specs and arrays that are in memory."""

import hashlib
import io
import itertools
import json
import os
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from textune._program import StrPath, run
from textune._results import Results, load, with_whole_paths

if TYPE_CHECKING:
    from numpy.typing import NDArray

    Data = NDArray[Any] | StrPath

Spec = Mapping[str, Any] | StrPath


def tune(
    spec: Spec,
    data: "Data | Sequence[Data] | None" = None,
    *,
    budget: str | int | None = None,
    device: str | None = None,
    output: StrPath | None = None,
    flags: Sequence[str] = (),
) -> Results:
    """Searches each problem's variants, within a `budget` such as "60s" or 200 evaluations.

    `spec` is a dictionary, a file, or the name of a suite or pattern. `data` is the image.
    `output` keeps the results file, and `flags` go to the command as they are.
    """
    limit = [] if budget is None else [f"--budget={budget}"]
    return _measure("tune", spec, data, device, output, [*limit, *flags])


def sweep(
    spec: Spec,
    data: "Data | Sequence[Data] | None" = None,
    *,
    device: str | None = None,
    output: StrPath | None = None,
    flags: Sequence[str] = (),
) -> Results:
    """Measures each problem on a fixed list of variants. The arguments are those of `tune`."""
    return _measure("sweep", spec, data, device, output, list(flags))


def _measure(
    command: str,
    spec: Spec,
    data: object,
    device: str | None,
    output: StrPath | None,
    flags: list[str],
) -> Results:
    with tempfile.TemporaryDirectory(prefix="textune-") as scratch:
        path = Path(output or Path(scratch, "results.json")).absolute()
        # Results name their data files, so `rerun` needs the arrays for as long as the results.
        files = _ArrayFiles(Path(f"{path}.arrays"))
        for part in _data_parts(data):
            flags.append(f"--data={part if isinstance(part, str) else files.encode(part)}")
        if device is not None:
            flags.append(f"--device={device}")
        if isinstance(spec, Mapping):
            run(command, "-", "-o", path, *flags, stdin=json.dumps(spec, default=files.encode))
        else:
            run(command, spec, "-o", path, *flags)
        results = load(path)
        # Without `output`, the folder that the paths start from is about to go.
        return results if output else Results(with_whole_paths(results))


def _data_parts(data: object) -> Sequence[object]:
    if isinstance(data, list | tuple):
        return data
    return [] if data is None else [data]


class _ArrayFiles:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._numbers = itertools.count()

    def encode(self, value: object) -> object:
        """What stands for `value` in a spec: for an array, the path of a .npy file."""
        import numpy as np  # Not at the top: the `textune` command imports this module too.

        if isinstance(value, os.PathLike):
            return os.fspath(value)
        if isinstance(value, Mapping):
            return dict(value)
        if isinstance(value, np.generic):
            return value.item()
        if not hasattr(value, "__array__"):
            raise TypeError(f"expected a NumPy array, a path or JSON data, not {type(value)}")
        saved = io.BytesIO()
        np.save(saved, np.asarray(value), allow_pickle=False)
        # A folder for each array's contents, so that none replaces what earlier results name.
        folder = self._folder / hashlib.sha256(saved.getbuffer()).hexdigest()[:16]
        folder.mkdir(parents=True, exist_ok=True)
        path = folder / f"array{next(self._numbers)}.npy"
        path.write_bytes(saved.getbuffer())
        return str(path)
