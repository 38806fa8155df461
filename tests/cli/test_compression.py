"""Block compression and packed floats, on each back end and through to the user's program."""

import shutil

import numpy as np
import pytest
from sweeps import QUICK, read
from texture_files import BLOCKS, dds, random_blocks

import textune as api

FORMATS = [*BLOCKS, "rg11b10f", "rgb9e5"]
pytestmark = pytest.mark.usefixtures("in_own_folder")


@pytest.fixture
def sweep(textune, write_spec, tmp_path, stand_in, validating):
    def run(spec, backend):
        env = {"cuda": stand_in(), "vulkan": validating}.get(backend)
        flags = ["--device", f"{backend}:0", "-o", "out.json", *QUICK]
        done = textune("sweep", write_spec(spec), *flags, env=env)
        assert "Vulkan validation" not in done.stderr
        return read(tmp_path / "out.json")["cases"]

    return run


def ways_that_ran(cases):
    assert {case["status"] for case in cases} <= {"ok", "unsupported"}
    return {
        (case["problem"]["image"]["format"], case["variant"]["storage"], case["variant"]["packing"])
        for case in cases
        if case["status"] == "ok"
    }


@pytest.mark.parametrize("backend", ["opencl", "vulkan", "cuda"])
def test_every_format_runs_on_both_sides(sweep, backend):
    spec = {
        "image": {"extent": [21, 10], "format": {"sweep": FORMATS}},
        "pattern": "warp",
        "variant": {"storage": {"sweep": ["global", "array"]}, "packing": "given"},
    }
    ran = ways_that_ran(sweep(spec, backend))
    assert {name for name, storage, _ in ran if storage == "global"} == set(FORMATS)
    in_hardware = {"opencl": [], "cuda": BLOCKS, "vulkan": FORMATS}[backend]
    assert {name for name, storage, _ in ran if storage == "array"} >= set(in_hardware)


@pytest.mark.parametrize("backend", ["opencl", "vulkan", "cuda"])
def test_a_chain_down_to_one_texel_in_place_and_decoded(sweep, backend):
    spec = {
        "image": {"extent": [22, 13], "format": "bc3_srgb", "levels": "full"},
        "sampler": {"address": "wrap", "normalized": True},
        "pattern": "footprint",
    }
    ran = {way[1:] for way in ways_that_ran(sweep(spec, backend))}
    assert ran >= {("global", "given"), ("global", "decoded")}
    assert backend == "opencl" or ran >= {("mipmapped", "given"), ("mipmapped", "decoded")}


@pytest.mark.parametrize("name", ["bc6h", "bc6h_signed", "bc7"])
def test_lavapipe_decodes_any_block_to_the_same_bits(tmp_path, name):
    (tmp_path / "a.dds").write_bytes(
        dds(BLOCKS[name][1], 128, 128, [random_blocks(name, 128, 128)])
    )
    spec = {"data": "a.dds", "sampler": {"filter": "point"}}
    at = np.stack(np.indices((128, 128)), -1) + 0.5
    ideal, hardware = (
        api.sample(spec, at, via=via, device="vulkan:0") for via in ("ideal", "texture")
    )
    exact = (lambda v: np.round(v * 255)) if name == "bc7" else (lambda v: v.astype("f2"))
    np.testing.assert_array_equal(exact(hardware), exact(ideal))


def test_a_winner_runs_on_other_blocks_from_python_and_from_a_file(textune, tmp_path):
    spec = {
        "image": {"extent": [16, 16], "format": "bc1"},
        "sampler": {"filter": "point"},
        "pattern": {"name": "warp", "angle": 0, "shift": 0},
        "variant": {"storage": "global"},
    }
    results = api.sweep(spec, output="out.json", flags=QUICK)
    blocks = random_blocks("bc1", 22, 9)
    (tmp_path / "a.dds").write_bytes(dds(71, 22, 9, [blocks]))
    at = np.stack(np.indices((9, 22))[::-1], -1) + 0.5
    ideal = api.sample({"data": "a.dds", "sampler": spec["sampler"]}, at)
    np.testing.assert_allclose(results.compile()(blocks[0])[:9, :22], ideal, atol=1e-6)
    textune("apply", "out.json", "--data", "a.dds", "-o", "out.npy")
    np.testing.assert_allclose(np.load("out.npy"), ideal, atol=1e-6)


@pytest.mark.parametrize(
    ("setting", "cause"),
    [
        ("image.type=1d", "no API has a 1d image"),
        ("output.format=bc7", "can only be read"),
        ("image.format=astc_4x4", "use bc1 to bc7"),
    ],
)
def test_what_no_api_has_is_refused(textune, setting, cause):
    flags = ["--set", "image.format=bc1"] * (not setting.startswith("image.format"))
    assert cause in textune("check", "warp", *flags, "--set", setting, status=2).stderr


def test_a_kernel_as_written_reads_blocks(sweep, root, tmp_path):
    shutil.copytree(root / "examples/as_written", tmp_path, dirs_exist_ok=True)
    spec = read(tmp_path / "cuda.json") | {"image": {"extent": [22, 19], "format": "bc4"}}
    ran = {way[1:] for way in ways_that_ran(sweep(spec, "cuda"))}
    assert ran >= {("array", "given"), ("global", "given"), ("global", "decoded")}
