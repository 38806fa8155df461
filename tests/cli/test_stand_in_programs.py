"""The stand-in takes CUDA files as people write them."""

import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any


def test_kernels_are_launched_however_they_are_written(
    root: Path, cuda_program: Callable[..., Any]
) -> None:
    program = cuda_program(root / "tests/stand_in/idioms.cu")
    expected = {
        "declared-first": "3",
        "deduced": "22",
        "into-the-padding": "error 700",
        "past-the-end": "error 700",
        "opted-in": "24",
        "not-opted-in": "error 1",
        "absent-lane": "error 719",
        "surface": "5",
        "surface-clamp": "5",
        "surface-zero": "0",
        "surface-trap": "error 700",
    }
    assert {name: program(name).stdout.strip() for name in expected} == expected


def test_nvidias_whole_programs_pass_their_own_checks(
    test_data: Path, tmp_path: Path, cuda_program: Callable[..., Any]
) -> None:
    kernels = test_data / "kernels"
    (tmp_path / "data").mkdir()
    for name in ("teapot512.pgm", "ref_rotated.pgm"):
        shutil.copy(test_data / "nvidia-outputs" / name, tmp_path / "data")
    rotate = cuda_program(kernels / "simpleTexture.cu", [kernels / "include"])
    assert "returned OK" in rotate().stdout
    cube = cuda_program(kernels / "simpleCubemapTexture.cu", [kernels / "include"])
    assert "Comparing kernel output" in cube(status=0).stdout
