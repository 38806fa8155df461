"""Finding devices, explaining those that can't be used, and what the back ends record."""

import json
import os
from collections import defaultdict

import pytest

SMALL = ["warp", "--extent", "33x17", "--processes", 1, "--samples", 4, "-o", "out.json"]
ONE_TEXTURE = [*SMALL, "--set", 'variant={"storage": "array", "fetch": "hardware"}']
NO_OPENCL = {"TEXTUNE_OPENCL": "/no/such/libOpenCL.so"}


def listing(textune, env, status=0):
    return json.loads(textune("devices", "--json", env=env, status=status).stdout)


def swept(textune, tmp_path, *flags, env):
    textune("sweep", *flags, env=env)
    return json.loads((tmp_path / "out.json").read_text())


def test_gpus_come_first_and_the_first_is_the_default(textune, stand_in):
    found = listing(textune, stand_in(gpus=2))
    first, second = found["devices"][:2]
    assert (first["id"], second["id"], found["default"]) == ("cuda:0", "cuda:1", "cuda:0")
    assert "stand-in" in first["name"]
    assert first["uuid"] != second["uuid"]
    assert first["limits"]["max_box"]["cube_array"] == [32768, 32768, 2046]


def test_a_cpu_is_listed_with_what_it_lacks_and_can_be_forbidden(textune, stand_in):
    env = stand_in(gpus=0)
    cpus = [device for device in listing(textune, env)["devices"] if device["kind"] == "cpu"]
    if not cpus:
        pytest.skip("no OpenCL CPU device")
    text = textune("devices", env=env).stdout
    assert "predict nothing about GPUs" in text
    assert "mipmaps: " in text
    forbidden = textune("check", "warp", "--device", cpus[0]["id"], "--require-gpu", status=3)
    assert "is a CPU" in forbidden.stderr


@pytest.mark.parametrize("hidden", [NO_OPENCL, {"OCL_ICD_VENDORS": "/no/such/folder"}])
def test_with_nothing_installed_it_says_what_to_install(textune, stand_in, hidden):
    env = {**stand_in(gpus=0), **hidden, "TEXTUNE_NVRTC": "/no/such/libnvrtc.so"}
    env["TEXTUNE_VULKAN"] = "/no/such/libvulkan.so.1"
    notes = "\n".join(listing(textune, {**env, "TEXTUNE_PYTHON": "/bin/false"}, 3)["notes"])
    for advice in ("pocl-opencl-icd", "/no/such/libnvrtc.so", "nvidia-cuda-nvrtc", "matplotlib"):
        assert advice in notes
    refused = textune("sweep", *SMALL, env=env, status=3).stderr
    assert "pocl-opencl-icd" in refused
    assert refused.count("\n") == 1


@pytest.mark.parametrize(
    ("settings", "advice"),
    [
        ({"arch": "sm_61"}, "pip install nvidia-cuda-nvrtc-cu12"),
        ({"driver": "12.4"}, "pip install nvidia-cuda-nvrtc-cu12"),
        ({"driver": "11.8"}, "driver 525 or newer"),
        ({"init_error": 803}, "reboot"),
        ({"init_error": 34}, "stub"),
        ({"compute_mode": 2}, "Prohibited"),
    ],
)
def test_an_unusable_gpu_is_explained(textune, stand_in, settings, advice):
    refused = textune("check", "warp", "--device", "cuda:0", env=stand_in(**settings), status=3)
    assert advice in refused.stderr


@pytest.mark.parametrize("settings", [{"arch": "sm_61"}, {"driver": "11.8"}, {"init_error": 803}])
def test_an_unusable_gpu_is_never_passed_over_in_silence(textune, stand_in, settings):
    warning = textune("check", "warp", env=stand_in(**settings)).stderr
    assert "warning" in warning
    assert "Using opencl:0 instead" in warning


@pytest.mark.parametrize(
    "settings",
    [
        {"arch": "sm_61", "driver": "12.0", "nvrtc": "12.0"},
        {"arch": "sm_70", "driver": "12.0", "nvrtc": "12.9"},
        {"arch": "sm_120", "driver": "13.0", "nvrtc": "12.0"},
    ],
    ids=["oldest", "cubin-from-a-later-minor-version", "ptx-for-a-later-gpu"],
)
def test_nvrtc_12_serves_old_and_new_cards(textune, stand_in, tmp_path, settings):
    results = swept(textune, tmp_path, *ONE_TEXTURE, env={**stand_in(**settings), **NO_OPENCL})
    assert results["devices"][0]["compiler"] == f"NVRTC {settings['nvrtc']}"
    assert [case["status"] for case in results["cases"]] == ["ok"]


@pytest.mark.parametrize("name", ["gpu", "cuda:", "cuda:-1", "cuda:0x", "cuda:99999999999", "0"])
def test_a_malformed_device_is_bad_input(textune, name):
    refusal = textune("check", "warp", "--device", name, status=2).stderr
    assert "cuda:0, opencl:0 or vulkan:0" in refusal


def test_a_missing_device_lists_those_there_are(textune, stand_in):
    refused = textune("check", "warp", "--device", "CUDA:1", env=stand_in(), status=3).stderr
    assert "no usable device cuda:1" in refused
    assert "Found cuda:0" in refused


def test_throttling_and_other_tenants_are_recorded(textune, stand_in, tmp_path):
    env = stand_in(throttle_every=1, tenants=os.getpid())
    results = swept(textune, tmp_path, *ONE_TEXTURE, env=env)
    (case,) = results["cases"]
    assert case["throttled_samples"] > 0
    assert case["samples_ms"]
    assert f"(pid {os.getpid()})" in results["devices"][0]["other_tenants"][0]


def test_the_cache_spares_the_compiler_and_survives_damage(textune, stand_in, tmp_path):
    env = {**stand_in(), "TEXTUNE_CACHE_DIR": str(tmp_path / "cache")}

    def sweep_and_list_entries():
        assert swept(textune, tmp_path, *ONE_TEXTURE, env=env)["cases"][0]["status"] == "ok"
        return {path: path.stat().st_ino for path in (tmp_path / "cache/entries").iterdir()}

    cold = sweep_and_list_entries()
    assert sweep_and_list_entries() == cold
    victim = max(cold, key=lambda path: path.stat().st_size)  # It is a compiled program.
    whole = victim.read_bytes()
    victim.write_bytes(whole[:-100] + bytes(100))
    sweep_and_list_entries()
    assert victim.read_bytes()[-100:] == whole[-100:]


def test_a_profiler_sees_each_phase_and_its_case(textune, build, stand_in, tmp_path):
    profiler = {"NVTX_INJECTION64_PATH": str(build / "stand-in/libnvtx-recorder.so")}
    env = {**stand_in(nvtx_log=tmp_path / "ranges"), **profiler}
    env["TEXTUNE_CACHE_DIR"] = str(tmp_path / "cache")
    (case,) = swept(textune, tmp_path, *ONE_TEXTURE, env=env)["cases"]
    depths, names = defaultdict(int), []
    for line in (tmp_path / "ranges").read_text().splitlines():
        process, event, *name = line.split(" ", 2)
        depths[process] += 1 if event == "push" else -1
        names += name
    assert set(depths.values()) == {0}
    assert {"compile", "set-up", "verify", "measure"} <= {name.split(":")[0] for name in names}
    assert f"verify: {case['id']}" in names
