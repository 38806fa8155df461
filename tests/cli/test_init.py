"""`textune init`: a spec from a kernel's signature."""

import json
import re

import pytest
from sweeps import QUICK

SOURCE = """#include "sizes.h"
struct Camera { float3 origin; int steps; };
__constant__ Camera camera;
struct Scene { cudaTextureObject_t volume; float gain; };

__global__ void clear(float* out) { out[threadIdx.x] = 0; }

__global__ void march(uchar4* __restrict__ out, float* sums, const short* offsets, int w, int h,
                      Scene scene, cudaTextureObject_t colours) {
  extern __shared__ float row[];
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= w || y >= h) return;
  row[threadIdx.x] = tex3D<float>(scene.volume, x, y, camera.origin.z + offsets[DEPTH]);
  sums[y * w + x] += row[threadIdx.x] * scene.gain;
  out[y * w + x] = tex1Dfetch<uchar4>(colours, x);
}
"""
BLANK = r'"<FILL IN: ([^"]*)>"'


def parsed(text):
    return json.loads(re.sub(r"(?m)^\s*//.*", "", text))


@pytest.fixture
def march(tmp_path):
    (tmp_path / "include").mkdir()
    (tmp_path / "include/sizes.h").write_text("#define DEPTH (2 * SLICES)\n")
    (tmp_path / "march.cu").write_text(SOURCE)
    return ("march.cu", "--entry", "march", "-I", "include", "-D", "SLICES=4")


def test_it_reads_kinds_types_and_images_from_the_source(textune, march):
    spec = parsed(textune("init", *march).stdout)
    arguments = {each["name"]: each for each in spec["kernel"]["arguments"]}
    assert [(name, each.get("kind"), each.get("type")) for name, each in arguments.items()] == [
        ("out", "out", "u8x4"),
        ("sums", "inout", "f32"),
        ("offsets", "in", "i16"),
        ("w", None, "i32"),
        ("h", None, "i32"),
        ("scene", None, None),
        ("colours", "texture", None),
        ("camera", "constant", None),
    ]
    assert (arguments["w"]["value"], arguments["h"]["value"]) == ("width", "height")
    assert [member.get("type") for member in arguments["camera"]["members"]] == ["f32x3", "i32"]
    images = {each["name"]: each["image"] for each in spec["inputs"]}
    assert {name: (image["type"], image["format"]) for name, image in images.items()} == {
        "volume": ("3d", "f32"),
        "colours": ("1d_buffer", "u8x4"),
    }
    assert "FILL IN" in spec["kernel"]["shared_bytes"]


def test_its_blanks_are_refused_until_they_are_filled(textune, march, stand_in, tmp_path):
    textune("init", *march, "-o", "specs/march.json")
    path = tmp_path / "specs/march.json"
    refused = textune("check", path, "--target", "sm_90", status=2).stderr
    assert "scene.members.gain" in refused and "shared_bytes" in refused

    answers = {"point": '"linear"', "clamp": '"clamp"', "true": "false", "an": "1024"}
    text = re.sub(BLANK, lambda b: answers.get(re.match(r"\w*", b[1])[0], "1"), path.read_text())
    path.write_text(text.replace("1024, 1024", "32, 32").replace("128", "8"))
    flags = ("--set", "variant.storage=global", "-o", "out.json", *QUICK)
    textune("sweep", path, *flags, env=stand_in())
    cases = json.loads((tmp_path / "out.json").read_text())["cases"]
    assert [case["status"] for case in cases] == ["ok", "ok"]


def test_a_kernel_that_assumes_its_block_gets_that_alone(textune, tmp_path):
    (tmp_path / "k.cl").write_text(
        "#define W 32\nkernel void k(global float* out) {\n  local float tile[4 + 2][W + 2];\n"
        "  tile[get_local_id(1)][get_local_id(0)] = 1;\n  out[0] = tile[0][0];\n}\n"
    )
    assert parsed(textune("init", "k.cl").stdout)["kernel"]["blocks"] == [[32, 4]]


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("gone.cu", "gone.cu"),
        ("include/sizes.h", "has no __global__ or __kernel function"),
        ("march.cu --entry marsh", 'did you mean "march"'),
        ("march.cu -I nowhere", "no such folder"),
        ("march.cu -o march.cu", "replaces no file"),
    ],
)
def test_bad_input_is_refused_in_one_line(textune, march, tmp_path, flags, message):
    (line,) = textune("init", *flags.split(), status=2).stderr.splitlines()
    assert message in line
    assert (tmp_path / march[0]).read_text() == SOURCE
