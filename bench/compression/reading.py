"""Measures how the time and memory to read each kind of file grow with ten times the texels."""

import argparse
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import nibabel
import nrrd
import numpy as np
import OpenEXR
from numpy.typing import NDArray

sys.path.append(str(Path(__file__).parents[2] / "tests/cli"))
from texture_files import dds, ktx2

WIDTH = 2048


def write_radiance(path: Path, values: NDArray[Any]) -> None:
    """A texel takes 12 bytes once it is read, so the file has a third of the rows."""
    codes = values[: len(values) // 3].view("u1") | 128
    header = f"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y {len(codes)} +X {WIDTH}\n"
    path.write_bytes(header.encode() + codes.tobytes())


# Each writes an image of as many bytes as the array has.
WRITERS: dict[str, Callable[[Path, NDArray[Any]], object]] = {
    "dds": lambda path, a: path.write_bytes(dds(98, WIDTH, 4 * len(a), [a[None]])),
    "ktx2": lambda path, a: path.write_bytes(ktx2(145, WIDTH, 4 * len(a), [a], scheme=2)),
    "exr": lambda path, a: OpenEXR.File({}, {"Y": a}).write(str(path)),
    "hdr": write_radiance,
    "nii": lambda path, a: nibabel.save(nibabel.Nifti1Image(a.T, None), path),
    "nii.gz": lambda path, a: nibabel.save(nibabel.Nifti1Image(a.T, None), path),
    "nrrd": lambda path, a: nrrd.write(str(path), a, index_order="C", compression_level=1),
    "npz": np.savez_compressed,
}


def cost(textune: str, file: Path) -> tuple[float, int]:
    """The seconds and peak bytes of a command that reads the file and samples it once."""
    at, peak = file.with_name("at.csv"), file.with_name("peak")
    at.write_text("x,y\n1,1\n")
    command = [textune, "sample", "warp", "--data", str(file), "--at", str(at), "--via", "ideal"]
    start = time.perf_counter()
    subprocess.run(["time", "-f", "%M", "-o", str(peak), *command], capture_output=True, check=True)
    return time.perf_counter() - start, 1024 * int(peak.read_text())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--textune", default="build/bin/textune")
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    large = np.random.default_rng(0).integers(0, 64, (12000, WIDTH)).astype("f4")
    for kind, write in WRITERS.items():
        with tempfile.TemporaryDirectory() as folder:
            files = [Path(folder, f"{size}.{kind}") for size in ("small", "large")]
            write(files[0], large[: len(large) // 10])
            write(files[1], large)
            rounds = [[cost(options.textune, f) for f in files] for _ in range(options.rounds)]
        (small_s, _), (large_s, peak_bytes) = map(min, zip(*rounds, strict=True))
        print(
            f"{kind}: {small_s:.3f} s and {large_s:.3f} s, {large_s / small_s:.1f}x; "
            f"the peak is {peak_bytes / large.nbytes:.2f}x the image",
            flush=True,
        )


if __name__ == "__main__":
    main()
