"""Specs and flags as people write them, seen through `sweep --dry-run`."""

import json
import os
import re
import resource
import subprocess

import jsonschema
import numpy as np
import pytest

CLEAN = {
    "image": {"type": "2d", "extent": [64, 48], "format": {"sweep": ["u8x4", "f32"]}},
    "sampler": {"address": ["wrap", "border"], "filter": "point", "normalized": True},
    "pattern": {"name": "warp", "angle": 45},
}
CLEAN_IDS = [
    f"warp/2d/64x48/{name}/address=wrap,border/filter=point/normalized/angle=45"
    for name in ("u8x4", "f32")
]


@pytest.fixture
def ids(textune, write_spec):
    def listed(spec, *flags):
        name = write_spec(spec) if isinstance(spec, dict | list) else spec
        return textune("sweep", name, "--dry-run", *flags).stdout.splitlines()[:-1]

    return listed


@pytest.fixture
def refusal(textune, tmp_path):
    def message(spec, *flags):
        (tmp_path / "bad.json").write_text(spec if isinstance(spec, str) else json.dumps(spec))
        done = textune("sweep", "bad.json", "--dry-run", *flags, status=2)
        assert not done.stdout
        assert done.stderr.count("\n") == 1, done.stderr
        return done.stderr

    return message


@pytest.fixture(scope="module")
def schema(root):
    return jsonschema.Draft202012Validator(
        json.loads((root / "schemas/spec.schema.json").read_text())
    )


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_spec_in_any_spelling_means_the_same(ids, tmp_path, encoding):
    text = """// From our renderer
    {"$schema": "spec.schema.json", "Pattern": {"NAME": "Warp", "Angle": "45"},
     "IMAGE": {"image_type": "CL_MEM_OBJECT_IMAGE2D", "width": 64.0, "height": 4.8e1,
               "Format": {"Sweep": ["uchar4", "float32"]}}, /* as in our code: */
     "sampler": {"addressMode": ["cudaAddressModeWrap", "CLK_ADDRESS_CLAMP", "clamp"],
                 "filterMode": "CU_TR_FILTER_MODE_POINT", "normalizedCoords": 1, "center": null}}
    """
    (tmp_path / "my spéc.json").write_bytes(text.replace("\n", "\r\n").encode(encoding))
    assert ids("my spéc.json") == ids(CLEAN) == CLEAN_IDS


@pytest.mark.parametrize(
    ("flag", "ours", "theirs"),
    [
        ("--address", "clamp", "cudaAddressModeClamp CLK_ADDRESS_CLAMP_TO_EDGE BORDER_REPLICATE"),
        ("--address", "border", "CLK_ADDRESS_CLAMP CU_TR_ADDRESS_MODE_BORDER GL_CLAMP_TO_BORDER"),
        ("--address", "wrap", "CLK_ADDRESS_REPEAT repeat"),
        ("--address", "mirror", "CLK_ADDRESS_MIRRORED_REPEAT cv::BORDER_REFLECT"),
        ("--address", "mirror101", "BORDER_REFLECT_101"),
        ("--filter", "point", "nearest CLK_FILTER_NEAREST cudaFilterModePoint INTER_NEAREST"),
        ("--filter", "linear", "CU_TR_FILTER_MODE_LINEAR bilinear"),
        ("--filter", "catmull_rom", "Catmull-Rom"),
        ("--format", "f32", "float32 float CL_FLOAT CU_AD_FORMAT_FLOAT R32F F32x1"),
        ("--format", "f16", "half float16 np.float16"),
        ("--format", "u8x4", "uchar4 uint8x4 RGBA8UI"),
        ("--format", "unorm8x4", "rgba8 CU_AD_FORMAT_UNORM_INT8X4"),
        ("--format", "i16x2", "short2 int16x2"),
        ("--format", "i32x4", "int4"),
        ("--type", "2d_array", "CL_MEM_OBJECT_IMAGE2D_ARRAY cudaTextureType2DLayered 2D_Array"),
    ],
)
def test_names_from_other_apis_keep_their_own_meaning(ids, flag, ours, theirs):
    expected = ids("warp", flag, ours)
    for name in theirs.split():
        assert ids("warp", flag, name) == expected, name


def image(**keys):
    return {"image": keys}


def sampler(**keys):
    return {"sampler": keys}


def bits(*sizes, f="unsigned"):
    return image(format=dict(zip("xyzw", sizes, strict=False)) | {"f": f})


def swept(**keys):
    return {"sweep": {"from": 1, **keys}}


@pytest.mark.parametrize(
    ("spec", "words"),
    [
        ("", ["line 1"]),
        ('{"image": {},\n "sampler": {"filter": "point",}}', ["line 2"]),
        ('{"reuse": 1, "reuse": 2}', ["reuse", "duplicate"]),
        ('{"reuse": 1, "Reuse": 2}', ["Reuse", "duplicate"]),
        ('{"sampler": {"centre": 0, "center": 0}}', ["center", "duplicate"]),
        ('{"max_error": 1e999}', ["line 1"]),
        ("[" * 100_000, ["nesting", "64"]),
        ("3", ["not an object"]),
        ({"schema": "textune.results", "cases": []}, ["rerun"]),
        (sampler(adress="wrap"), ["sampler.adress", 'did you mean "address"']),
        ({"filter": "point"}, ['did you mean "sampler.filter"']),
        (sampler(filter="lnear"), ["sampler.filter", 'did you mean "linear"']),
        (sampler(address="reflect"), ["mirror101"]),
        (sampler(mip_filter="cubic"), ["sampler.mip_filter", "point or linear"]),
        (sampler(centre=0.25), ["sampler.centre", "0.25"]),
        (sampler(min_lod=3, max_lod=2), ["sampler.min_lod", "3", "2"]),
        (sampler(srgb=True), ["sampler.srgb", "f32"]),
        (sampler(read_as_integer=False) | image(format="u32"), ["read_as_integer", "u32"]),
        (sampler(address=["wrap", "clamp"]) | image(type="3d"), ["sampler.address", "3 axes"]),
        (image(format="unrom8x4"), ["image.format", 'did you mean "unorm8x4"']),
        (image(format="f32x17"), ["image.format", "16"]),
        (image(format=["f32", "f16"]), ["image.format", "sweep"]),
        (bits(8, 16), ["image.format", "8, 16, 0, 0", "same size"]),
        (bits(8, 0, 8), ["image.format", "gap"]),
        (bits(8, f="float"), ["image.format", "16, 32 or 64"]),
        (bits(24), ["image.format", "24"]),
        (image(extent=[0, 4]), ["image.extent", "0", "1"]),
        (image(extent="1,024"), ["image.extent", "thousands"]),
        (image(extent="1,920x8"), ["image.extent", "thousands"]),
        (image(extent=[4.5, 4]), ["image.extent", "4.5"]),
        (image(extent=[2**64, 1]), ["image.extent", str(2**64), "2147483647"]),
        (image(extent=[2**31 - 1] * 3), ["image.extent", "overflows"]),
        (image(extent=[10**6, 10**6]), ["image.extent", "MiB", "limit"]),
        (image(type="2d", extent=[8, 8, 4]), ["image.extent", "depth", "4"]),
        (image(type="3d", extent=[8, 8]), ["image.extent", "depth"]),
        (image(type="3d", layers=2), ["image.layers", "2"]),
        (image(type="cube", extent=[8, 4]), ["image.extent", "square"]),
        (image(type="1d_buffer", levels=2), ["image.levels", "1d_buffer"]),
        (image(extent=[8, 8], levels=5), ["image.levels", "5", "4"]),
        (image(type="1d", row_pitch=1 << 20), ["image.row_pitch", "not used"]),
        (image(slice_pitch=1 << 30), ["image.slice_pitch", "not used"]),
        (image(extent=[100, 8], row_pitch=396), ["image.row_pitch", "396", "400"]),
        (image(extent=[8, 8], row_pitch=2**62), ["image.row_pitch", "overflows"]),
        (image(layout='["x" 0 to'), ["image.layout"]),
        ({"output": {"format": "f32x2"}}, ["output.format", "2", "1"]),
        ({"output": {"extent": [2**31 - 1] * 3}}, ["output.extent"]),
        ({"pattern": "wrap"}, ["pattern", 'did you mean "warp"']),
        ({"pattern": {"name": "stream", "angle": 3}}, ["pattern.angle", "stream"]),
        ({"pattern": {"name": "warp", "scale": 0}}, ["pattern.scale", "0.001"]),
        ({"pattern": {"matrix": [[1, 0, 0], [0, 1]]}}, ["pattern.matrix", "rows"]),
        ({"pattern": {"matrix": [[1, 0], [0, 1], [5, 6]]}}, ["pattern.matrix", "transpose"]),
        ({"pattern": "raymarch"} | image(type="2d"), ["image.type", "raymarch"]),
        ({"max_error": -1}, ["max_error", "-1"]),
        ({"reuse": 0}, ["reuse", "1"]),
        ({"data": "absent.npy"}, ["data", "absent.npy"]),
        ({"variant": {"storage": "aray"}}, ["variant.storage", 'did you mean "array"']),
        ({"variant": {"parameters": {"N": 1}}}, ["variant", "parameters.N"]),
        ({"inputs": {"a b": {}}}, ["inputs", "identifier"]),
        ({"inputs": {"a": {}}} | image(), ["image", "inputs"]),
        ([{}, {"variant": {"storage": "array"}}], ["variant", "with and without"]),
        ({"reuse": {"sweep": []}}, ["reuse", "at least one"]),
        ({"reuse": {"sweep": [1], "step": 2}}, ["reuse", "beside"]),
        ({"reuse": swept(to=9, step=0)}, ["reuse", "step"]),
        ({"reuse": swept(to=1e5), "seed": swept(to=1e5)}, ["10000000000", "limit"]),
        ({"constraints": "widht < 5"}, ["constraints", 'did you mean "width"']),
        ({"constraints": "width = 5"}, ["constraints", "=="]),
        ({"constraints": "1 < width < 5"}, ["constraints", "chain"]),
        ({"constraints": "filter == linear"}, ["constraints", "'linear'"]),
        ({"constraints": "width <"}, ["constraints"]),
        ({"constraints": "width < 0"}, ["constraints", "rule out all"]),
    ],
    ids=lambda value: str(value)[:50],
)
def test_a_refusal_names_the_file_the_key_and_the_way_out(refusal, spec, words):
    message = refusal(spec)
    for word in ["bad.json", *words]:
        assert word in message


@pytest.mark.parametrize(
    ("key", "value", "texel"),
    [("readMode", 0, "u8"), ("readMode", 1, "unorm8"), ("read_as_integer", 1, "u8")],
)
def test_a_numbered_read_mode_counts_as_cuda_does(ids, key, value, texel):
    spec = image(extent=[4, 4], format="u8") | sampler(**{key: value})
    assert ids(spec) == [f"stream/2d/4x4/{texel}"]


def test_a_data_file_in_the_specs_place_is_pointed_to_its_flag(textune, tmp_path):
    np.save(tmp_path / "ct.npy", np.zeros((2, 2)))
    assert "--data" in textune("sweep", "ct.npy", "--dry-run", status=2).stderr


def test_a_refusal_blames_the_flag_and_not_the_file(refusal):
    assert "--format: image.format:" in refusal({}, "--format", "f33")
    assert "--extent: image.extent:" in refusal(image(type="2d"), "--extent", "8x8x8")
    assert 'did you mean "row_pitch"' in refusal({}, "--set", "image.rowpich=4")
    assert "KEY=VALUE" in refusal({}, "--set", "reuse")


def test_an_unknown_spec_gets_the_nearest_name(textune):
    assert 'did you mean "quick"' in textune("sweep", "quik", "--dry-run", status=2).stderr
    assert "absent.json" in textune("sweep", "absent.json", "--dry-run", status=2).stderr


def test_an_endless_file_is_refused_within_2_gib(build):
    done = subprocess.run(
        [build / "bin/textune", "sweep", "/dev/zero", "--dry-run"],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (2 << 30, 2 << 30)),
        capture_output=True,
        text=True,
        check=False,
    )
    if "Sanitizer" in done.stderr:
        pytest.skip("the sanitizer needs more memory than this")
    assert (done.returncode, "16 MiB" in done.stderr) == (2, True)


@pytest.mark.parametrize(("given", "used"), [(32, 16), (0, 1)])
def test_anisotropy_is_clamped_with_both_values_shown(textune, ids, given, used):
    done = textune("sweep", "footprint", "--anisotropy", given, "--dry-run")
    assert f"{given} is outside 1 to 16, so it is clamped to {used}" in done.stderr
    assert done.stdout.splitlines()[:-1] == ids("footprint", "--anisotropy", used)


def test_flags_replace_values_in_every_choice_of_a_sweep(ids):
    spec = {"image": {"sweep": [{"width": 8, "height": 8}, {"format": "u8"}]}, "pattern": "warp"}
    flags = "--extent 6x4 --address wrap,mirror --angle -5 --max-error 0.5 --reuse 3 --cache cold"
    flags += " --seed 9 --fixed-sizes --normalized --set Image.rowPitch=64"
    tail = "row_pitch=64/address=wrap,mirror/normalized/angle=-5/max_error=0.5/reuse=3/cache=cold"
    assert ids(spec, *flags.split()) == [
        f"warp/2d/6x4/{name}/{tail}/fixed_sizes/seed=9" for name in ("f32", "u8")
    ]


def test_a_flag_may_sweep_and_may_replace_the_pattern(ids):
    assert ids(CLEAN, "--pattern", "remap", "--format", '{"sweep": ["f16"]}') == [
        "remap/2d/64x48/f16/address=wrap,border/filter=point/normalized"
    ]


def test_flags_go_to_the_first_input_and_set_reaches_the_others(ids, tmp_path):
    (tmp_path / "shade.cu").write_text(
        "KERNEL void shade(SOURCE(volume), SOURCE(table), GLOBAL float* out) {}"
    )
    out = {"name": "out", "type": "f32", "kind": "out"}
    spec = {
        "inputs": {"volume": image(extent=[4, 4, 4]), "table": image(extent=[16])},
        "kernel": {"file": "shade.cu", "entry": "shade", "arguments": [out]},
    }
    (listed,) = ids(spec, "--format", "u8", "--set", "inputs.table.sampler.filter=point")
    assert listed.endswith("/volume:3d/4x4x4/u8/table:1d/16/f32/table.filter=point")


def test_a_spec_may_come_from_standard_input(build):
    command = [build / "bin/textune", "sweep", "-", "--dry-run"]
    listed = subprocess.check_output(command, input=json.dumps(CLEAN), text=True)
    assert listed.splitlines()[:-1] == CLEAN_IDS


def test_data_lies_beside_the_spec_and_supplies_the_image(ids, tmp_path, write_spec):
    (tmp_path / "job").mkdir()
    np.save(tmp_path / "job/ct.npy", np.ones((5, 6, 7), np.uint16))
    np.save(tmp_path / "thin.npy", np.ones((5, 6, 3), np.float32))
    assert ids(write_spec({"data": "ct.npy"}, "job/spec.json")) == [
        "stream/3d/7x6x5/u16/data=ct.npy"
    ]
    assert ids("warp", "--data", "thin.npy") == ["warp/2d/6x5/f32x3/data=thin.npy"]
    assert ids("warp", "--data", "thin.npy", "--type", "3d") == ["warp/3d/3x6x5/f32/data=thin.npy"]
    assert ids("raymarch", "--data", "thin.npy")[0].startswith("raymarch/3d/3x6x5/f32/")


def test_a_list_of_files_gives_the_levels(ids, tmp_path):
    for side in (4, 2):
        np.save(tmp_path / f"{side}.npy", np.ones((side, side), np.float32))
    assert "/levels=2/" in ids("warp", "--data", "4.npy", "--data", "2.npy")[0]


def test_data_that_does_not_fit_is_refused_before_any_work(refusal, tmp_path):
    np.save(tmp_path / "a.npy", np.ones((6, 7), np.float32))
    (tmp_path / "a.raw").write_bytes(bytes(100))
    assert "(6, 7)" in refusal({"data": "a.npy"} | image(extent=[6, 7]))
    assert "image.extent and image.format" in refusal({"data": "a.raw"})
    assert "100" in refusal({"data": "a.raw"} | image(extent=[6, 7]))


def test_files_of_one_name_get_ids_that_differ(ids, tmp_path):
    for folder in "ab":
        os.mkdir(tmp_path / folder)
        np.save(tmp_path / folder / "ct.npy", np.ones((2, 2), np.float32))
    assert ids({"data": {"sweep": ["a/ct.npy", "b/ct.npy"]}}) == [
        f"stream/2d/2x2/f32/data={folder}%2Fct.npy" for folder in "ab"
    ]


def test_the_schema_accepts_every_suite_and_example(schema, root):
    schema.check_schema(schema.schema)
    suites = sorted((root / "bench/suites").glob("*.json"))
    assert len(suites) == 10
    for path in [*suites, *(root / "examples").rglob("*.json")]:
        without_comments = re.sub(r"(^|\s)//.*", "", path.read_text())
        assert schema.is_valid(json.loads(without_comments)), path
    assert schema.is_valid(CLEAN)


@pytest.mark.parametrize(
    "spec",
    [
        {"imag": {}},
        image(format="f33"),
        image(extent=[1, 2, 3, 4]),
        image(format={"sweep": ["f32", {"sweep": ["f33"]}]}),
        sampler(filter=swept(to=3)),
        {"reuse": {"sweep": []}},
        {"pattern": {"name": "warp", "angel": 3}},
        [{"variant": {"storage": "tape"}}],
    ],
)
def test_the_schema_and_the_parser_refuse_alike(schema, refusal, spec):
    assert not schema.is_valid(spec)
    assert "bad.json" in refusal(spec)


def test_a_cases_problem_and_variant_are_a_spec_of_that_case(textune, write_spec, tmp_path, schema):
    def first_case(spec):
        textune("sweep", write_spec(spec), "--processes", 1, "--samples", 3, "-o", "out.json")
        (case,) = json.loads((tmp_path / "out.json").read_text())["cases"]
        return case

    case = first_case(CLEAN | image(extent=[9, 7]) | {"variant": {"storage": "global"}})
    again = case["problem"] | {"variant": case["variant"]}
    assert schema.is_valid(again)
    assert first_case(again)["id"] == case["id"]
