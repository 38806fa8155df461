"""Kernels that are taken as written: their calls, their arguments, and the untouched baseline."""

import json
import shutil

import numpy as np
import pytest

QUICK = ("--processes", 1, "--samples", 2)
GLOBAL = {"storage": "global"}
OUT = {"name": "out", "kind": "out", "type": "f32"}
WIDTH = {"name": "width", "type": "i32", "value": "width"}
HEIGHT = {"name": "height", "type": "i32", "value": "height"}


@pytest.fixture
def measure(textune, write_spec, tmp_path, stand_in):
    def run(spec, *flags, command="sweep", status=0):
        flags = (*QUICK, *flags) if command == "sweep" else flags
        textune(command, write_spec(spec), "-o", "out.json", *flags, env=stand_in(), status=status)
        return json.loads((tmp_path / "out.json").read_text())

    return run


@pytest.fixture
def lens(root, tmp_path):
    """The example's spec for a language, at a small size."""

    def spec(language, **more):
        shutil.copytree(root / "examples/as_written", tmp_path, dirs_exist_ok=True)
        given = json.loads((tmp_path / f"{language}.json").read_text())
        return given | {"image": {"extent": [24, 20], "format": "f32"}} | more

    return spec


def outcomes(results):
    return {f"{case['status']}: {case.get('reason', '')}" for case in results["cases"]}


def texture(name):
    return {"name": name, "kind": "texture", "input": name}


def source(name, kind, extent, texel, levels=1, layers=1, **sampler):
    image = {"type": kind, "extent": extent, "format": texel, "levels": levels, "layers": layers}
    return {"name": name, "image": image, "sampler": sampler}


CALLS = {
    "flat": (
        12,
        [texture("buffer"), "out", *map(texture, ["row", "other_row", "plane"]), WIDTH],
        [
            source("buffer", "1d_buffer", [17], "i16x2"),
            source("row", "1d", [9], "f32", normalized=True, address="mirror"),
            source("other_row", "1d", [5], "unorm8", normalized=True, address="wrap"),
            source("plane", "2d", [7, 6], "f16x2", address="border"),
        ],
    ),
    "deep": (
        6,
        ["out", WIDTH, *map(texture, ["rows", "planes", "volume", "cube", "cubes"])],
        [
            source("rows", "1d_array", [9], "f32", layers=3, normalized=True),
            source("planes", "2d_array", [7, 6], "u8x4", layers=3),
            source("volume", "3d", [5, 4, 3], "unorm16x2", normalized=True, address="wrap"),
            source("cube", "cube", [4, 4], "f32"),
            source("cubes", "cube_array", [4, 4], "f32", layers=2, seamless=True),
        ],
    ),
    "levels": (
        4,
        ["out", WIDTH, texture("plane"), texture("volume")],
        [
            source("plane", "2d", [16, 16], "f32", levels="full", normalized=True, lod_bias=0.25),
            source("volume", "3d", [8, 8, 4], "f32", levels=3, normalized=True),
        ],
    ),
}


@pytest.mark.parametrize("entry", CALLS)
def test_every_texture_call_gives_what_it_gives_untouched(measure, root, entry):
    values, arguments, inputs = CALLS[entry]
    out = OUT | {"count": 64 * values}
    kernel = {
        "file": str(root / "tests/as_written/every_call.cu"),
        "entry": f"calls::{entry}",
        "arguments": [out if argument == "out" else argument for argument in arguments],
        "blocks": [[8, 8]],
    }
    spec = {"inputs": inputs, "output": {"extent": [8, 8]}, "kernel": kernel}
    results = measure(spec | {"variant": {"sweep": [GLOBAL, {"storage": "linear"}]}})
    assert outcomes(results) == {"ok: "}
    assert len(results["cases"]) == 3


def test_every_image_call_of_opencl_gives_what_it_gives_untouched(measure, root):
    smooth = {"filter": "linear", "address": "wrap", "normalized": True}
    inputs = [
        source("left", "2d", [7, 6], "f32", **smooth),
        source("right", "2d", [5, 9], "f32x4", **smooth),
        source("codes", "2d", [6, 7], "u8x4"),
        source("volume", "3d", [5, 4, 3], "f32"),
        source("layers", "2d_array", [5, 4], "i16x4", layers=3),
    ]
    settings = [
        {"name": "flip", "type": "i8", "value": -1},
        {"name": "gain", "type": "float3", "value": [1, 2, 3]},
        {"name": "size", "type": "int2", "value": ["width", "height"]},
    ]
    arguments = [
        texture("left"),
        OUT | {"count": 6 * 64},
        texture("right"),
        {"name": "smooth", "kind": "sampler", "input": "left"},
        *map(texture, ["codes", "volume", "layers"]),
        {"name": "settings", "members": settings},
        {"name": "weights", "kind": "constant", "type": "f32", "values": [1, 0.5]},
        {"name": "picture", "kind": "surface", "type": "f32x4"},
    ]
    kernel = {"file": str(root / "tests/as_written/every_call.cl"), "entry": "calls"}
    kernel |= {"arguments": arguments, "blocks": [[8, 8]]}
    spec = {"inputs": inputs, "output": {"extent": [8, 8]}, "kernel": kernel}
    results = measure(spec | {"variant": {"sweep": [GLOBAL, {"storage": "linear"}]}})
    assert outcomes(results) == {"ok: "}
    assert len(results["cases"]) == 3


def test_every_kind_of_argument_arrives(measure, root, tmp_path):
    image = np.random.default_rng(1).random((6, 10), np.float32)
    np.save(tmp_path / "image.npy", image)
    sums = (image + np.column_stack([image[:, 1:], image[:, -1]])) / 2
    expected = sums.reshape(6, 5, 2)[:, :, ::-1].reshape(6, 10) * 3 * 0.5 + 6 + 20 + 0.125
    np.save(tmp_path / "out.npy", expected)
    np.save(tmp_path / "mirror.npy", np.dstack([expected, np.mgrid[:6, :10][1]])[:, ::-1])
    scene = [
        {"name": "flip", "type": "i8", "value": 1},
        {"name": "gain", "type": "float3", "value": [1, 2, 3]},
        {"name": "photo", "kind": "texture"},
        {"name": "bias", "type": "f64", "value": 0.125},
        OUT | {"expected": "out.npy"},
        {"name": "size", "type": "int2", "value": ["width", "height"]},
    ]
    tint = [
        {"name": "rows", "type": "f32x4", "value": [[1, 2, 3, 4], [5, 6, 7, 8]]},
        {"name": "table", "kind": "in", "type": "f32", "values": [10, 20]},
        {"name": "enabled", "type": "bool", "value": True},
    ]
    kernel = {
        "file": str(root / "tests/as_written/every_argument.cu"),
        "entry": "shade<Sum, 2>",
        "arguments": [
            {"name": "scene", "members": scene},
            {"name": "tint", "kind": "constant", "members": tint},
            {"name": "shift", "type": "f32x2", "value": 0.5},
            {"name": "pitch", "type": "size_t", "value": "width"},
            {"name": "mirror", "kind": "surface", "type": "f32x2", "expected": "mirror.npy"},
        ],
        "parameters": {"Sum": ["float", "double"], "SCALE": [0.5, 1], "NEGATES": [False, True]},
        "shared_bytes": "4 * block_threads",
        "blocks": [[8, 4]],
    }
    variants = [
        {"storage": "constant", "parameters": {"Sum": "double", "NEGATES": True}},
        GLOBAL | {"parameters": {"SCALE": 1}},
    ]
    spec = {"data": "image.npy", "kernel": kernel, "variant": {"sweep": variants}}
    results = measure(spec, status=1)
    assert {case["id"].split("/block=8x4/")[1]: case["status"] for case in results["cases"]} == {
        "NEGATES=false/SCALE=0.5/Sum=float": "ok",
        "NEGATES=true/SCALE=0.5/Sum=double": "ok",
        "NEGATES=false/SCALE=1.0/Sum=float": "wrong",
    }


@pytest.mark.parametrize("language", ["cuda", "opencl"])
def test_the_untouched_kernel_is_the_baseline_and_only_its_blocks_are_tried(
    measure, lens, language
):
    results = measure(lens(language), "--budget", 8, command="tune")
    (best,) = results["best"]
    cases = {case["id"]: case for case in results["cases"]}
    assert results["devices"][0]["backend"] == language
    assert cases[best["baseline"]]["variant"]["untouched"]
    assert cases[best["baseline"]]["status"] == cases[best["global"]]["status"] == "ok"
    assert "your kernel as it is" in best["verdict"]
    assert {case["status"] for case in cases.values()} <= {"ok", "dropped", "unsupported"}
    assert {case["variant"]["block"][0] for case in cases.values()} <= {16, 32, 64}


def one_texture(tmp_path, body, block=(8, 8), **kernel):
    (tmp_path / "k.cu").write_text(
        "__global__ void k(float* out, cudaTextureObject_t t) {\n"
        "  const int x = blockIdx.x * blockDim.x + threadIdx.x;\n"
        f"  const int y = blockIdx.y * blockDim.y + threadIdx.y;\n  {body}\n}}\n"
    )
    arguments = [OUT, {"name": "t", "kind": "texture"}]
    return {
        "image": {"extent": [16, 16]},
        "kernel": {"file": "k.cu", "entry": "k", "arguments": arguments, "blocks": [block]}
        | kernel,
        "variant": GLOBAL,
    }


def test_exact_fetches_pass_however_much_the_kernel_amplifies_the_hardwares_error(
    measure, tmp_path
):
    slope = "out[y * 16 + x] = tex2D<float>(t, x + 0.803f, y) - tex2D<float>(t, x + 0.8f, y);"
    assert outcomes(measure(one_texture(tmp_path, slope))) == {"ok: "}


def test_a_tolerance_of_the_users_holds_against_the_untouched_kernel(measure, tmp_path):
    body = "out[y * 16 + x] = tex2D<float>(t, x + 0.803f, y + 0.5f);"
    results = measure(one_texture(tmp_path, body, tolerance={"absolute": 1e-5}))
    assert sorted(case["status"] for case in results["cases"]) == ["ok", "over_error"]


def test_a_mistake_that_comes_with_a_block_is_wrong_though_it_is_small(measure, tmp_path):
    body = "out[y * 16 + x] = tex2D<float>(t, x + 0.8f, y) * (blockDim.x == 8 ? 1 : 1.001f);"
    spec = one_texture(tmp_path, body, blocks=[[8, 8], [16, 4]])
    spec["variant"] = {"storage": {"sweep": ["global", "array"]}, "block": [16, 4]}
    statuses = sorted(case["status"] for case in measure(spec, status=1)["cases"])
    assert statuses == ["ok", "wrong", "wrong"]


def test_a_kernel_with_no_texture_has_its_blocks_and_parameters_tuned(measure, textune, tmp_path):
    (tmp_path / "k.cl").write_text(
        "kernel void k(global const float* in, local float* row, global float* out) {\n"
        "  row[get_local_id(0)] = in[get_global_id(0)];\n  barrier(CLK_LOCAL_MEM_FENCE);\n"
        "  out[get_global_id(0)] = (TYPE)row[get_local_id(0) ^ 1];\n}\n"
    )
    arguments = [
        {"name": "in", "kind": "in", "type": "f32", "count": 256},
        {"name": "row", "kind": "local", "type": "f32", "count": "block_width"},
        OUT | {"count": 256},
    ]
    kernel = {"file": "k.cl", "entry": "k", "arguments": arguments, "threads": [256]}
    kernel |= {"blocks": [[32], [64]], "parameters": {"TYPE": ["float", "int"]}}
    results = measure({"kernel": kernel}, command="tune", status=1)
    assert {
        case["id"].split("block=")[1] for case in results["cases"] if case["status"] == "wrong"
    } == {
        "32x1/TYPE=int",
        "64x1/TYPE=int",
    }
    assert len(results["cases"]) == 4
    assert "reads no texture" in results["best"][0]["verdict"]
    assert "needs no header" in textune("emit", "out.json", status=2).stderr


def test_cuda_source_is_called_what_it_is(textune, write_spec, lens):
    spec = write_spec(lens("cuda"))
    assert "lens.cu is CUDA C++" in textune("check", spec, "--device", "opencl:0", status=1).stdout
    done = textune("tune", spec, status=3, env={"CUDA_VISIBLE_DEVICES": ""})
    assert "lens.cu is CUDA C++" in done.stderr


@pytest.mark.parametrize("language", ["cuda", "opencl"])
def test_a_compile_error_is_found_by_check_and_ends_a_tune(
    textune, write_spec, measure, lens, tmp_path, language
):
    spec = lens(language)
    kernel = tmp_path / spec["kernel"]["file"]
    kernel.write_text(kernel.read_text().replace("1.0f + k", "1.0f + misspelt"))
    target = ("--target", "sm_90") if language == "cuda" else ()
    done = textune("check", write_spec(spec), *target, status=1)
    assert " legal " not in done.stdout
    assert done.stderr.count(f"{kernel.name}") == 1
    cases = measure(spec, command="tune", status=1)["cases"]
    assert 1 <= sum(case["status"] == "compile_failed" for case in cases) <= 2
