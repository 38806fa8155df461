"""The compiler's facts: `check -o` keeps them, `compare` gates on them, and cases record them."""

import json
from pathlib import Path
from xml.etree import ElementTree

import jsonschema
import pytest

# Each thread keeps LIVE sums alive at once, and each block takes SHARED floats.
KERNEL = """
__global__ void sums(const float* in, float* out, int steps) {
  __shared__ float tile[SHARED];
  tile[threadIdx.x] = in[threadIdx.x];
  __syncthreads();
  float sum[LIVE] = {};
  for (int step = 0; step < steps; ++step) {
#pragma unroll
    for (int i = 0; i < LIVE; ++i) sum[i] = sum[i] * tile[step] + sum[(i + 1) % LIVE] + in[i];
  }
  float total = 0;
#pragma unroll
  for (int i = 0; i < LIVE; ++i) total += sum[i];
  out[blockIdx.x * blockDim.x + threadIdx.x] = total;
}
"""


@pytest.fixture
def write_kernel(write_spec, tmp_path):
    def write(live=2, shared=256, options=(), **more):
        (tmp_path / "sums.cu").write_text(f"#define LIVE {live}\n#define SHARED {shared}\n{KERNEL}")
        arguments = [
            {"name": "in", "kind": "in", "type": "f32"},
            {"name": "out", "kind": "out", "type": "f32"},
            {"name": "steps", "type": "i32", "value": 4},
        ]
        kernel = {"file": "sums.cu", "entry": "sums", "arguments": arguments, "blocks": [[256, 1]]}
        kernel |= {"options": list(options), **more}
        return write_spec({"output": {"extent": [512, 1]}, "kernel": kernel})

    return write


@pytest.fixture
def check(textune, write_kernel, tmp_path):
    def run(output, target="sm_90", status=0, **kernel):
        textune("check", write_kernel(**kernel), "--target", target, "-o", output, status=status)
        (case,) = json.loads((tmp_path / output).read_text())["cases"]
        return case

    return run


@pytest.mark.parametrize(
    ("target", "shared_floats", "dynamic_bytes", "occupancy"),
    [
        ("sm_90", 256, 0, 1),
        ("sm_90", 10240, 0, 5 * 256 / 2048),  # 228 KiB hold five blocks of 40 + 1 KiB.
        ("sm_90", 256, 100 << 10, 2 * 256 / 2048),
        ("sm_86", 10240, 0, 2 * 256 / 1536),
        ("sm_75", 10240, 0, 256 / 1024),
    ],
)
def test_occupancy_follows_shared_memory(check, target, shared_floats, dynamic_bytes, occupancy):
    case = check("a.json", target, shared=shared_floats, shared_bytes=dynamic_bytes)
    assert case["shared_bytes"] == 4 * shared_floats + dynamic_bytes
    assert case["occupancy"] == pytest.approx(occupancy)
    assert (case["spill_bytes"], case["local_bytes"]) == (0, 0)


def test_an_empty_kernel_is_two_instructions_from_the_cache_too(textune, write_spec, tmp_path):
    """It sets the stack pointer, and exits."""
    (tmp_path / "idle.cu").write_text("__global__ void idle(float* out) {}")
    arguments = [{"name": "out", "kind": "out", "type": "f32"}]
    spec = write_spec({"kernel": {"file": "idle.cu", "entry": "idle", "arguments": arguments}})
    for _ in range(2):
        env = {"TEXTUNE_CACHE_DIR": str(tmp_path / "cache")}
        textune("check", spec, "--target", "sm_90", "-o", "a.json", env=env)
        assert json.loads((tmp_path / "a.json").read_text())["cases"][0]["instructions"] == 2


def test_a_new_spill_fails_and_its_removal_passes(check, textune, tmp_path):
    limit = ["--maxrregcount=32"]
    check("base.json", options=limit)
    assert check("new.json", live=80, options=limit)["spill_bytes"] > 0
    done = textune("compare", "base.json", "new.json", "--junit", "j.xml", status=1)
    assert "spilled bytes 0 ->" in done.stdout
    assert " ms" not in done.stdout
    assert ElementTree.parse(tmp_path / "j.xml").find("testsuite").get("failures") == "1"
    textune("compare", "new.json", "base.json")


def test_more_registers_fail_only_where_they_lower_the_occupancy(check, textune):
    base = check("base.json")
    assert check("longer.json", live=4)["instructions"] != base["instructions"]
    verdict = json.loads(textune("compare", "base.json", "longer.json", "--json").stdout)["cases"][
        0
    ]
    assert (verdict["verdict"], verdict["ratio"]) == ("changed", None)
    heavy = check("heavy.json", live=80)
    # A multiprocessor has 65,536 registers, and gives them out eight to a thread.
    assert heavy["occupancy"] == 65536 // (-(-heavy["registers"] // 8) * 8 * 256) * 256 / 2048 < 1
    assert "occupancy in % 100 ->" in textune("compare", "base.json", "heavy.json", status=1).stdout


def test_a_kernel_that_no_longer_compiles_fails(check, textune):
    check("base.json")
    assert check("new.json", live="not_a_number", status=1)["status"] == "compile_failed"
    assert "broken" in textune("compare", "base.json", "new.json", status=1).stdout


def test_a_pattern_has_facts_for_each_legal_variant(textune, tmp_path, root):
    spec = ["warp", "--extent", "64x64", "--filter", "cubic", "--target", "sm_90"]
    assert "registers" in textune("check", *spec, "-o", "base.json").stdout
    facts = json.loads((tmp_path / "base.json").read_text())
    jsonschema.validate(facts, json.loads((root / "schemas/code.schema.json").read_text()))
    assert {case["status"] for case in facts["cases"] if case["registers"]} == {"ok"}
    assert sum(case["status"] == "ok" for case in facts["cases"]) >= 6
    assert textune("compare", "base.json", "base.json").stdout.count("same ") > 6

    textune("check", *spec, "--set", "variant.storage=global", "-o", "fewer.json")
    assert "missing" in textune("compare", "base.json", "fewer.json", status=1).stdout
    textune("compare", "base.json", "fewer.json", "--case", "*/global.load/*")


def test_facts_are_compared_only_with_their_like(check, textune, root, tmp_path):
    check("a.json")
    check("other.json", "sm_80")
    assert "sm_90 to sm_80" in textune("compare", "a.json", "other.json", status=2).stderr
    timed = root / "tests/fixtures/v1/sweep.json"
    for files in (["a.json", timed], [timed, "a.json"]):
        assert "compiler's facts" in textune("compare", *files, status=2).stderr
    (tmp_path / "cut.json").write_text((tmp_path / "a.json").read_text()[:-20])
    assert "cut.json" in textune("compare", "a.json", "cut.json", status=2).stderr


def test_facts_never_replace_results_and_need_nvidias_compiler(textune, root, tmp_path):
    kept = (root / "tests/fixtures/v1/sweep.json").read_text()
    (tmp_path / "kept.json").write_text(kept)
    textune("check", "warp", "--target", "sm_90", "-o", "kept.json", status=2)
    assert (tmp_path / "kept.json").read_text() == kept
    done = textune("check", "warp", "--device", "opencl:0", "-o", "a.json", status=2)
    assert "--target sm_90" in done.stderr


def test_a_timed_case_has_the_facts_that_check_finds(check, textune, stand_in, root, tmp_path):
    folders = [*root.glob(".venv/lib/*/site-packages/nvidia/*/lib"), Path("/usr/local/cuda/lib64")]
    nvrtc = next(found for folder in folders for found in folder.glob("libnvrtc.so.1[23]"))
    expected = check("facts.json", shared=10240)
    env = stand_in(real_nvrtc=nvrtc) | {"TEXTUNE_CACHE_DIR": str(tmp_path / "cache")}
    env["LD_LIBRARY_PATH"] += f":{nvrtc.parent}"
    done = textune(
        "sweep", "spec.json", "--samples", 1, "--processes", 1, "-o", "out.json", env=env
    )
    (case,) = json.loads((tmp_path / "out.json").read_text())["cases"]
    for key in ("registers", "spill_bytes", "shared_bytes", "occupancy"):
        assert case[key] == expected[key]
    assert f"It has {expected['registers']} registers and 62% occupancy." in done.stdout
