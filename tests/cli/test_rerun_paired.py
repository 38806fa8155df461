"""Timing known cases again, alone and in pairs, on a real device."""

import json
import shutil

import pytest
from sweeps import QUICK

SMALL = {
    "pattern": "warp",
    "image": {"extent": [64, 64], "format": "f32"},
    "variant": {"storage": {"sweep": ["global", "array", "mipmapped"]}},
}
GLOBAL_ONLY = SMALL | {"variant": {"storage": "global"}}


def ok_ids(file):
    return [case["id"] for case in json.loads(file.read_text())["cases"] if case["status"] == "ok"]


def test_rerun_times_the_ok_cases_afresh(textune, tmp_path, write_spec):
    textune("sweep", write_spec(SMALL), "-o", "a.json", "--processes", 1, "--samples", 3)
    textune("rerun", "a.json", "-o", "b.json", "--processes", 2, "--samples", 4)
    cases = json.loads((tmp_path / "b.json").read_text())["cases"]
    assert [case["id"] for case in cases] == ok_ids(tmp_path / "a.json")
    assert all(case["process_samples"] == [4, 4] for case in cases)
    assert all(len(case["calibration_ms"]) == 8 for case in cases)
    textune("compare", "a.json", "b.json", "--threshold", "100000%")
    assert (
        "would replace the results" in textune("rerun", "a.json", "-o", "a.json", status=2).stderr
    )


def test_rerun_takes_a_version_1_tune(textune, tmp_path, root):
    tune = root / "tests/fixtures/v1/tune.json"
    textune("rerun", tune, "-o", "b.json", "--processes", 1, "--samples", 3)
    assert sorted(ok_ids(tmp_path / "b.json")) == sorted(ok_ids(tune))
    textune("compare", tune, "b.json", "--threshold", "100000%", "--allow-different-devices")


def test_paired_catches_a_spec_that_does_far_more_work(textune, tmp_path, write_spec):
    base = write_spec(GLOBAL_ONLY, "base.json")
    new = write_spec(GLOBAL_ONLY | {"output": {"extent": [1024, 1024]}})
    done = textune("paired", new, "--base-spec", base, "-o", "runs", "--json", status=1)
    (case,) = json.loads(done.stdout)["cases"]
    assert case["verdict"] == "slower"
    assert (
        textune("compare", "runs/base.json", "runs/new.json", "--json", status=1).stdout
        == done.stdout
    )


def test_paired_measures_the_base_with_the_base_program(textune, tmp_path, write_spec, build):
    program = tmp_path / "old-textune"
    program.write_text(f'#!/bin/sh\necho >> starts\nexec "{build}/bin/textune" "$@"\n')
    program.chmod(0o755)
    textune("paired", write_spec(GLOBAL_ONLY), "--base-program", program, "--threshold", "100000%")
    assert (tmp_path / "starts").read_text() == "\n" * 3


KERNEL = """
#include "body.h"
KERNEL void smear(SOURCE(image), GLOBAL float* out, int width, int height) {
  const int x = global_x(), y = global_y();
  if (x >= width || y >= height) return;
  const float a = sample_2d(image, x + 0.3f, y + 0.5f).c[0];
  const float b = sample_2d(image, x + 1.3f, y + 0.5f).c[0];
  out[y * width + x] = BODY;
}
"""
OWN_KERNEL = {
    "image": {"extent": [32, 16], "format": "f32"},
    "variant": {"storage": "global"},
    "kernel": {
        "file": "smear.cl",
        "entry": "smear",
        "arguments": [
            {"name": "out", "kind": "out", "type": "f32"},
            {"name": "width", "type": "i32", "value": "width"},
            {"name": "height", "type": "i32", "value": "height"},
        ],
    },
}
ANY_TIME = ("--threshold", "100000%")


@pytest.fixture
def checkout(tmp_path):
    def write(name, body):
        folder = tmp_path / name
        folder.mkdir(exist_ok=True)
        (folder / "smear.cl").write_text(KERNEL)
        (folder / "body.h").write_text(f"#define BODY {body}\n")
        (folder / "spec.json").write_text(json.dumps(OWN_KERNEL))
        return f"{name}/spec.json"

    return write


def test_paired_fails_a_kernel_that_computes_something_else(textune, checkout):
    base = ("--base-spec", checkout("base", "(a + b) / 3.0f"), *ANY_TIME)
    textune("paired", checkout("reordered", "b * (1.0f / 3) + a * (1.0f / 3)"), *base)
    shorter = checkout("shorter", "a / 3.0f")
    done = textune("paired", shorter, *base, "-o", "runs", "--json", status=1)
    (case,) = json.loads(done.stdout)["cases"]
    assert case["verdict"] == "broken"
    assert "its output is not the base's: in out" in case["detail"]
    kept = ("compare", "runs/base.json", "runs/new.json", *ANY_TIME)
    assert "The contents of body.h changed" in textune(*kept, status=1).stdout
    textune(*kept, "--allow-different-outputs")


def test_paired_compares_the_outputs_of_patterns_too(textune, write_spec):
    base = ("--base-spec", write_spec(GLOBAL_ONLY, "base.json"), *ANY_TIME)
    padded = GLOBAL_ONLY | {"image": SMALL["image"] | {"row_pitch": 512}}
    textune("paired", write_spec(padded), *base)
    done = textune(
        "paired", write_spec(GLOBAL_ONLY | {"sampler": {"filter": "point"}}), *base, status=1
    )
    assert "its output is not the base's" in done.stdout


def test_rerun_in_a_second_checkout_reads_that_ones_kernel(textune, tmp_path, checkout):
    textune("sweep", checkout("first", "a + b"), "-o", "first/r.json", *QUICK)
    assert str(tmp_path) not in (tmp_path / "first/r.json").read_text()
    shutil.copytree(tmp_path / "first", tmp_path / "second")
    checkout("second", "a - b")
    said = textune("rerun", "second/r.json", "-o", "second/new.json", *QUICK).stderr
    assert f"read {tmp_path}/second/body.h, which has changed" in said
    assert "first" not in said.replace(str(tmp_path), "")
    compared = textune("compare", "first/r.json", "second/new.json", *ANY_TIME).stdout
    assert "The contents of body.h changed" in compared
    assert "smear.cl changed" not in compared


def test_the_command_for_an_inconclusive_gate_runs_as_printed(
    textune, run_program, tmp_path, checkout
):
    for side, body in (("old one", "a + b"), ("new", "b + a")):
        textune("sweep", checkout(side, body), "-o", f"{side}/r.json", *QUICK)
        run = json.loads((tmp_path / side / "r.json").read_text())
        run["cases"][0] |= {"samples_ms": [1e-9, 1, 1e9][:: 1 if side == "new" else -1]}
        (tmp_path / side / "r.json").write_text(json.dumps(run))
    done = textune("compare", "old one/r.json", "new/r.json", *ANY_TIME, "--json", status=1)
    gate = json.loads(done.stdout)
    assert gate["inconclusive"]
    run_program("sh", "-c", gate["remedy"])
    for side in ("old one", "new"):
        (case,) = json.loads((tmp_path / side / "r-again.json").read_text())["cases"]
        assert len(case["process_samples"]) == 15

    # Once the base's kernel is overwritten, timing it again would compare the new one with itself.
    checkout("old one", "b + a")
    done = textune("compare", "old one/r.json", "new/r.json", *ANY_TIME, "--json", status=1)
    assert json.loads(done.stdout)["remedy"].count(" rerun ") == 1


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ([], "--base-program or --base-spec"),
        (["--base-program", "absent"], "is not a program"),
        (["--base-spec", "quick"], "paired in order"),
    ],
)
def test_paired_refuses_what_doesnt_pair_up(textune, flags, cause):
    assert cause in textune("paired", "warp", *flags, status=2).stderr
