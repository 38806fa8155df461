"""What the real NVRTC makes of each variant: the intended instruction, and nothing costly."""

import re

import pytest

PLAIN_LOAD = r"ld\.global\.(?!nc)"
READ_ONLY_LOAD = r"ld\.global\.nc\."
ANY_FETCH = r"\b(tex|tld4|suld)\."
GLOBAL = {"storage": "global", "fetch": "load"}
ARRAY = {"storage": "array", "fetch": "hardware"}
MIPMAPPED = {"storage": "mipmapped", "fetch": "hardware"}
SLANTED = {"pattern": "footprint", "sampler": {"anisotropy": 4}}
MINIFIED = {"pattern": {"name": "warp", "scale": 3}}

# name: (image, the rest of the spec, variant, what the PTX must hold, what it must not)
CASES = {
    "load": ({}, {}, GLOBAL, PLAIN_LOAD, f"{READ_ONLY_LOAD}|{ANY_FETCH}"),
    "read-only": (
        {},
        {},
        {**GLOBAL, "fetch": "readonly"},
        READ_ONLY_LOAD,
        f"{PLAIN_LOAD}|{ANY_FETCH}",
    ),
    "vector": ({"format": "f32x4"}, {}, GLOBAL, r"ld\.global\.v4", r"ld\.global\.[fbu]32"),
    "bytes": ({"format": "unorm8x4"}, {}, GLOBAL, PLAIN_LOAD, r"ld\.global\.u8"),
    "half": ({"format": "f16"}, {}, GLOBAL, r"cvt\.f32\.f16", ANY_FETCH),
    "bc1": ({"format": "bc1"}, {}, GLOBAL, r"ld\.global\.v2", r"ld\.global\.u(8|16)"),
    "bc6h": ({"format": "bc6h"}, {}, GLOBAL, r"ld\.global\.v4", ANY_FETCH),
    "bc7": ({"format": "bc7"}, {}, GLOBAL, r"ld\.global\.v4", ANY_FETCH),
    "bc7-array": ({"format": "bc7"}, {}, ARRAY, r"tex\.2d\.v4\.f32\.f32", r"ld\.global"),
    "wrap": ({}, {"sampler": {"address": "wrap"}}, GLOBAL, PLAIN_LOAD, r"\b(div|rem)\."),
    "cubic": ({}, {"sampler": {"filter": "cubic"}}, GLOBAL, PLAIN_LOAD, ANY_FETCH),
    "hardware-cubic": ({}, {"sampler": {"filter": "cubic"}}, ARRAY, r"tex\.2d", r"\bdiv\."),
    "anisotropic": ({"levels": "full"}, SLANTED, GLOBAL, PLAIN_LOAD, ANY_FETCH),
    "software-cube": (
        {"type": "cube"},
        {"sampler": {"seamless": True}},
        GLOBAL,
        PLAIN_LOAD,
        ANY_FETCH,
    ),
    "tile": ({}, {}, {**GLOBAL, "fetch": "tile"}, r"ld\.shared", ANY_FETCH),
    "constant": ({}, {}, {"storage": "constant"}, r"ld\.const", r"ld\.global"),
    "linear": ({}, {}, {"storage": "linear"}, r"tex\.1d\.v4\.f32\.s32", r"ld\.global"),
    "pitched": ({}, {}, {**ARRAY, "storage": "pitch2d"}, r"tex\.2d\.v4\.f32\.f32", r"ld\.global"),
    "array": ({}, {}, ARRAY, r"tex\.2d\.v4\.f32\.f32", r"ld\.global"),
    "integers": ({"format": "u32"}, {}, {"storage": "array"}, r"tex\.2d\.v4\.u32", r"ld\.global"),
    "gather": ({}, {}, {**ARRAY, "fetch": "gather"}, r"tld4\.r\.2d", r"\btex\.|ld\.global"),
    "surface": ({}, {}, {"storage": "surface"}, r"suld\.b\.2d", r"\btex\.|ld\.global"),
    "3d": ({"type": "3d", "extent": [16, 16, 16]}, {}, ARRAY, r"tex\.3d", r"ld\.global"),
    "layers": (
        {"type": "2d_array"},
        {},
        {**ARRAY, "storage": "layered"},
        r"tex\.a2d",
        r"ld\.global",
    ),
    "cube": ({"type": "cube"}, {}, ARRAY, r"tex\.cube", PLAIN_LOAD),
    "level": ({"levels": "full"}, MINIFIED, MIPMAPPED, r"tex\.level\.2d", r"ld\.global"),
    "gradients": ({"levels": "full"}, SLANTED, MIPMAPPED, r"tex\.grad\.2d", r"ld\.global"),
}


def assert_lean(path):
    # Plain "f64" would also match the name of a float register.
    assert not re.search(r"\.f64|\.local", path.read_text()), path.name


@pytest.mark.parametrize("target", ["sm_75", "sm_90"])
@pytest.mark.parametrize("name", CASES)
def test_a_variant_reads_by_its_own_instruction(textune, write_spec, tmp_path, name, target):
    image, rest, variant, wanted, unwanted = CASES[name]
    spec = {"image": {"extent": [64, 64], **image}, "pattern": "warp", "variant": variant, **rest}
    textune("check", write_spec(spec), "--target", target, "--dump", "dump")
    (path,) = (tmp_path / "dump").glob("*.ptx")
    ptx = path.read_text()
    assert f".target {target}" in ptx
    assert re.search(wanted, ptx)
    assert not re.search(unwanted, ptx)
    assert_lean(path)


@pytest.mark.parametrize(
    "pattern", ["stream", "stencil", "remap", "lookup", "backproject", "raymarch", "patch", "trace"]
)
def test_no_pattern_brings_in_doubles_or_local_memory(textune, tmp_path, pattern):
    variants = 'variant={"storage": {"sweep": ["global", "array", "layered"]}}'
    textune("check", pattern, "--set", variants, "--target", "sm_90", "--dump", "dump")
    paths = list((tmp_path / "dump").glob("*.ptx"))
    assert len(paths) >= 2
    for path in paths:
        assert_lean(path)


@pytest.mark.parametrize(("variant", "reads"), [(GLOBAL, 4), (ARRAY, 1)])
def test_a_flat_bilinear_kernel_pays_for_no_third_axis(
    textune, write_spec, tmp_path, variant, reads
):
    spec = write_spec({"image": {"extent": [64, 64]}, "pattern": "warp", "variant": variant})
    textune("check", spec, "--target", "sm_90", "--dump", "dump")
    (path,) = (tmp_path / "dump").glob("*.ptx")
    assert len(re.findall(r"ld\.global|\btex\.", path.read_text())) == reads
    assert not re.search(r"%(ctaid|tid|ntid)\.z", path.read_text())


def test_an_unknown_target_lists_the_known_ones(textune):
    assert "sm_75, sm_80" in textune("check", "warp", "--target", "sm_99", status=2).stderr
