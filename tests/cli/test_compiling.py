"""How kernels get compiled: in shared programs, in several processes, and only where needed."""

import json
import os

import pytest

QUICK = ["--device", "opencl:0", "--processes", 1, "--samples", 1, "-o", "out.json"]
GLOBAL = {"storage": "global", "fetch": "load"}
# Every sort of global name, and each depends on the parameter. Only K = 1 writes what is expected.
KERNEL = """
#ifndef GUARD
#define GUARD
#define TWICE (2 * K)
#endif
typedef struct Pair { int part[K]; } Pair;
enum Sizes { once = K, thrice = 3 * K };
__constant int table[] = {K, 0}, other = K;
int helper(void) { return TWICE + thrice - once + table[0] + other + (int)sizeof(Pair); }
/* A comment { with a brace, and a "quote. */
__kernel void fill(__global float* out) { out[get_global_id(0)] = helper(); }
"""


@pytest.fixture
def run(textune, write_spec, tmp_path):
    """Runs a command with an empty cache, and gives its results and the phases of each process."""

    def run(command, spec, *flags, status=0, **env):
        phases = tmp_path / "phases.tsv"
        phases.unlink(missing_ok=True)
        env |= {"TEXTUNE_CACHE_DIR": str(tmp_path / "cache"), "TEXTUNE_PHASES": str(phases)}
        textune(command, write_spec(spec), *flags, status=status, env=env)
        rows = [line.split("\t") for line in phases.read_text().splitlines()]
        ranges = [(pid, float(start), float(end), phase) for pid, start, end, phase in rows]
        return json.loads((tmp_path / "out.json").read_text()), ranges

    return run


def of_phase(ranges, *phases):
    return [each for each in ranges if each[3] in phases]


def filling(tmp_path, text, values):
    (tmp_path / "fill.cl").write_text(text)
    kernel = {"file": "fill.cl", "entry": "fill", "parameters": {"K": values}, "blocks": [[8, 1]]}
    kernel["arguments"] = [{"name": "out", "kind": "out", "type": "f32"}]
    return {"output": {"extent": [8, 1]}, "kernel": kernel}


def by_parameter(results):
    return {case["variant"]["parameters"]["K"]: case for case in results["cases"]}


def test_variants_in_one_program_keep_their_own_names_and_macros(run, tmp_path):
    spec = filling(tmp_path, KERNEL, [1, 2, 3])
    results, ranges = run("sweep", spec, *QUICK, status=1, TEXTUNE_COMPILE_JOBS="1")
    assert len(of_phase(ranges, "compile")) == 1
    cases = by_parameter(results)
    assert cases[1]["status"] == "ok"
    assert "20 where 10 was expected" in cases[2]["reason"]
    assert "30 where 10 was expected" in cases[3]["reason"]


def test_a_variant_that_does_not_compile_fails_alone_and_in_the_users_words(run, tmp_path):
    text = KERNEL.replace("helper();", "0;\n#if K == 2\nhelper(K);\n#endif\n")
    results, _ = run("sweep", filling(tmp_path, text, [1, 2, 3]), *QUICK)
    cases = by_parameter(results)
    assert [cases[k]["status"] for k in (1, 2, 3)] == ["ok", "compile_failed", "ok"]
    assert "fill.cl:13" in cases[2]["reason"]
    assert "helper_fill" not in cases[2]["reason"]


def test_processes_share_the_compiling_and_none_compiles_during_a_timing(run):
    spec = {"image": {"extent": 32}, "pattern": "warp", "variant": GLOBAL}
    flags = ["--device", "opencl:0", "--budget", 8, "-o", "out.json"]
    results, ranges = run("tune", spec, *flags, TEXTUNE_COMPILE_JOBS="2")
    assert len(results["cases"]) == 8
    assert len({pid for pid, *_ in of_phase(ranges, "compile")}) == 2
    for _, start, end, _ in of_phase(ranges, "compile", "first launch"):
        assert not [
            r for r in of_phase(ranges, "measure", "ceilings") if r[1] < end and start < r[2]
        ]
    ((_, finals_start, _, _),) = of_phase(ranges, "finals")
    assert all(end < finals_start for _, _, end, _ in of_phase(ranges, "compile"))


def test_a_device_is_probed_and_measured_once_and_its_textures_only_where_needed(run):
    spec = {"image": {"extent": 32}, "pattern": "warp"}
    plain, _ = run("sweep", {**spec, "variant": GLOBAL}, *QUICK)
    assert "not probed" in plain["devices"][0]["lacks"]["textures"]
    assert plain["devices"][0]["cached_gtexels_per_s"] is None
    textured = {**spec, "variant": {"storage": "array"}}
    first, ranges = run("sweep", textured, *QUICK)
    assert first["cases"][0]["status"] == "ok"
    assert len(of_phase(ranges, "probe", "ceilings")) == 2
    again, ranges = run("sweep", textured, *QUICK)
    assert of_phase(ranges, "probe", "compile") == []
    if first["date"][:10] == again["date"][:10]:
        assert again["devices"] == first["devices"]


def test_a_merge_keeps_the_record_whose_textures_were_probed(textune, write_spec, tmp_path):
    for storage in ("global", "array"):
        spec = {"image": {"extent": 32}, "pattern": "warp", "variant": {"storage": storage}}
        textune("sweep", write_spec(spec), *QUICK)
        os.replace(tmp_path / "out.json", tmp_path / f"{storage}.json")
    textune("merge", "global.json", "array.json", "-o", "both.json")
    (device,) = json.loads((tmp_path / "both.json").read_text())["devices"]
    assert "textures" not in device["lacks"]
