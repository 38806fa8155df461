"""Drivers, caches and compute modes that get in the way, and the set-up that suits a driver."""

import json
import os
import shutil

import pytest
from sweeps import QUICK

ONE_CASE = ["warp", "--extent", "33x17", "--set", 'variant={"storage": "global", "fetch": "load"}']


@pytest.fixture
def sweep(textune, tmp_path):
    def run(**env):
        done = textune("sweep", *ONE_CASE, "--device", "opencl:0", *QUICK, "-o", "r.json", env=env)
        (case,) = json.loads((tmp_path / "r.json").read_text())["cases"]
        assert case["status"] == "ok", case["reason"]
        return done.stderr

    return run


@pytest.mark.parametrize("damaged", ["*.so", "program.bc"])
def test_files_cut_short_in_pocls_cache_are_compiled_again(sweep, tmp_path, damaged):
    cache = tmp_path / "cache"
    sweep(TEXTUNE_CACHE_DIR=str(cache))
    files = list(cache.rglob(damaged))
    assert files
    for file in files:
        os.truncate(file, file.stat().st_size // 3)
    sweep(TEXTUNE_CACHE_DIR=str(cache))


@pytest.mark.parametrize("variable", ["TEXTUNE_CACHE_DIR", "POCL_CACHE_DIR"])
def test_a_cache_that_cannot_be_written_gives_way_to_another(sweep, tmp_path, variable):
    (tmp_path / "file").touch()
    said = sweep(**{variable: str(tmp_path / "file/cache"), "TMPDIR": str(tmp_path)})
    assert said.count("the cache of kernels can't be written") == 1
    assert "Not a directory" in said


@pytest.fixture
def broken_library(run_program, tmp_path):
    """Builds a library of that name which needs another one that is gone."""

    def build(name):
        (tmp_path / "empty.c").touch()
        run_program("cc", "-shared", "empty.c", "-o", "libgone.so")
        run_program("cc", "-shared", "empty.c", "-Wl,--no-as-needed", "-L.", "-lgone", "-o", name)
        (tmp_path / "libgone.so").unlink()
        return tmp_path / name

    return build


@pytest.mark.parametrize(
    "name", ["libcuda.so.1", "libvendor.so", "libOpenCL.so.1", "libvulkan.so.1"]
)
def test_a_driver_that_fails_to_load_is_not_called_missing(textune, tmp_path, broken_library, name):
    (tmp_path / "vendor.icd").write_text(f"{broken_library(name)}\n" * (name == "libvendor.so"))
    env = {"LD_LIBRARY_PATH": str(tmp_path), "OCL_ICD_VENDORS": str(tmp_path)}
    env["VK_ICD_FILENAMES"] = "/no/such/driver.json"
    notes = json.loads(textune("devices", "--json", env=env, status=3).stdout)["notes"]
    (note,) = [note for note in notes if name in note]
    assert "is installed but fails to load" in note
    assert "libgone.so" in note


@pytest.fixture
def shared_gpu(stand_in, tmp_path):
    (tmp_path / "users").mkdir()
    return lambda **settings: stand_in(users=tmp_path / "users", **settings)


@pytest.fixture
def paired(textune, build):
    base = ["--base-program", build / "bin/textune", "--no-strict", "--threshold", "1000%"]
    return lambda **options: textune("paired", *ONE_CASE, *base, "-o", "pair", **options)


def test_an_exclusive_gpu_serves_a_sweep_and_explains_itself_to_paired(textune, paired, shared_gpu):
    env = shared_gpu(compute_mode=3)
    textune("sweep", *ONE_CASE, "--device", "cuda:0", "--samples", 3, "-o", "r.json", env=env)
    refusal = paired(env=env, status=3).stderr
    assert "needs two contexts" in refusal
    assert "EXCLUSIVE_PROCESS" in refusal


def test_the_other_side_of_a_pair_is_no_tenant(paired, shared_gpu, tmp_path):
    paired(env=shared_gpu(tenants=os.getpid()))
    for side in ("base", "new"):
        (device,) = json.loads((tmp_path / f"pair/{side}.json").read_text())["devices"]
        (tenant,) = device["other_tenants"]
        assert f"(pid {os.getpid()})" in tenant


def test_early_535_drivers_list_their_processes_in_longer_records(
    textune, build, stand_in, tmp_path
):
    shutil.copy(build / "stand-in/libnvidia-ml-535.so", tmp_path / "libnvidia-ml.so.1")
    env = stand_in(tenants="4000001 4000002 4000003")
    env["LD_LIBRARY_PATH"] = f"{tmp_path}:{env['LD_LIBRARY_PATH']}"
    textune("sweep", *ONE_CASE, *QUICK, "-o", "r.json", env=env)
    results = json.loads((tmp_path / "r.json").read_text())
    assert results["devices"][0]["other_tenants"] == ["pid 4000001", "pid 4000002", "pid 4000003"]
    assert results["cases"][0]["sm_clock_mhz"] == 1000


@pytest.mark.parametrize(
    ("gpus", "needs_12"),
    [
        ("535.54.03, 8.6", True),
        ("575.57.08, 9.0", True),
        ("580.65.06, 9.0", False),
        ("580.65.06, 9.0\n580.65.06, 7.0", True),
        ("NVIDIA-SMI has failed", False),
    ],
)
def test_set_up_installs_the_nvrtc_that_the_driver_needs(
    run_program, root, tmp_path, gpus, needs_12
):
    programs = {
        "bin/nvidia-smi": f"echo '{gpus}'",
        "bin/dpkg-query": "echo install ok installed",
        ".venv/bin/python": 'echo "$@" >> pip.log',
    }
    for name, line in programs.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"#!/bin/sh\n{line}\n")
        (tmp_path / name).chmod(0o755)
    (tmp_path / "scripts").mkdir()
    script = shutil.copy(root / "scripts/setup", tmp_path / "scripts")
    run_program(script, env={"PATH": f"{tmp_path}/bin:{os.environ['PATH']}"})
    assert ("nvidia-cuda-nvrtc-cu12" in (tmp_path / "pip.log").read_text()) == needs_12
