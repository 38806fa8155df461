"""The header and the function that run the winner of a kernel that was taken as written."""

import json
import os
import re
import shutil

import numpy as np
import pytest
from numpy.testing import assert_allclose
from resampling import case_id, noise, remapped
from sweeps import QUICK

import textune as api

VARIANTS = [
    {"storage": "global"},
    {"storage": "global", "layout": "morton", "narrow": "f16"},
    {"storage": "array"},
    {"storage": "array", "fetch": "point"},
]


def undistorted(photo, k=-0.3):
    sides = np.array(photo.shape[::-1])
    centred = (np.indices(photo.shape)[::-1].transpose(1, 2, 0) + 0.5) / sides - 0.5
    scale = 1 + k * (centred**2).sum(axis=-1, keepdims=True)
    return remapped(photo, (0.5 + scale * centred) * sides - 0.5)


@pytest.fixture
def headers(textune, write_spec, root, stand_in, tmp_path):
    """Sweeps the example's kernel, and emits one case after another."""

    def emit_each(language, header, variants=VARIANTS):
        shutil.copytree(root / "examples/as_written", tmp_path, dirs_exist_ok=True)
        spec = json.loads((tmp_path / f"{language}.json").read_text())
        spec |= {"max_error": 0.008, "variant": {"sweep": variants}}
        flags = ("--extent", "24x20", "-o", "out.json", *QUICK)
        textune("sweep", write_spec(spec), *flags, env=stand_in())
        for case in json.loads((tmp_path / "out.json").read_text())["cases"]:
            assert case["status"] == "ok", case["reason"]
            textune("emit", "out.json", "--case", case["id"], "-o", header)
            yield case

    return emit_each


def test_the_unchanged_kernel_reads_the_winner_beside_one_with_a_real_texture(
    headers, cuda_program, tmp_path
):
    for case in headers("cuda", "tuned.cuh"):
        apart = float(cuda_program(tmp_path / "main.cu")().stdout)
        assert (apart == 0) == (case["variant"]["fetch"] == "hardware"), case["id"]


def test_nvcc_gives_texture_instructions_to_the_other_kernel_alone(headers, run_program, tmp_path):
    nvcc = shutil.which("nvcc", path=f"{os.environ['PATH']}:/usr/local/cuda/bin")
    if nvcc is None:
        pytest.skip("nvcc is not installed")
    *_, last = headers("cuda", "tuned.cuh", VARIANTS[:1])
    assert last["variant"]["storage"] == "global"
    strict = ("-arch=sm_90", "-Werror", "all-warnings", "-Xcompiler", "-Wall,-Werror")
    run_program(nvcc, *strict, "main.cu", "-o", "main")
    run_program(nvcc, *strict, "-ptx", "main.cu")
    ptx = (tmp_path / "main.ptx").read_text()
    kernels = {text.split("(")[0]: text for text in ptx.split(".entry ")[1:]}
    assert {
        "untouched" in name: bool(re.search(r"\btex\.", text))
        for name, text in kernels.items()
        if "undistort" in name
    } == {True: True, False: False}


def test_an_opencl_header_holds_the_redirected_kernel(headers, run_program, root, tmp_path):
    photo = noise(48, 64)
    photo.tofile(tmp_path / "photo.raw")
    host = root / "tests/as_written/lens_host.cpp"
    for _ in headers("opencl", "tuned.h", VARIANTS[:2]):
        run_program("c++", "-Wall", "-Werror", "-I.", host, "-o", "host", "-lOpenCL")
        run_program(tmp_path / "host")
        out = np.fromfile(tmp_path / "out.raw", "f4").reshape(photo.shape)
        assert_allclose(out, undistorted(photo), atol=0.001)


def test_python_runs_the_kernel_at_other_sizes_and_with_other_scalars(root):
    flags = ["--extent", "24x20", "--set", "variant.storage=global", *QUICK]
    results = api.sweep(root / "examples/as_written/opencl.json", flags=flags)
    for storage in ("global", "array"):
        run = results.compile(case=case_id(results, storage=storage))
        photo = noise(37, 102)[:, ::2]
        assert_allclose(run(photo), undistorted(photo), atol=2e-5)
        assert_allclose(run(photo, k=0.2), undistorted(photo, 0.2), atol=2e-5)
    with pytest.raises(TypeError, match="kk"):
        run(photo, kk=1)


def test_a_size_that_a_kernel_has_no_bounds_check_for_is_refused(root, tmp_path):
    example = root / "examples/as_written"
    lines = (example / "lens.cl").read_text().splitlines(keepends=True)
    (tmp_path / "lens.cl").write_text("".join(line for line in lines if "return" not in line))
    spec = shutil.copy(example / "opencl.json", tmp_path)
    flags = ["--extent", "32x32", "--set", "variant.storage=global", *QUICK]
    run = api.sweep(spec, flags=flags).compile()
    with pytest.raises(ValueError, match="writes outside out; give it a bounds check"):
        run(noise(20, 40))
    assert_allclose(run(noise(16, 48)), undistorted(noise(16, 48)), atol=2e-5)
