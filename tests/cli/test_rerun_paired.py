"""Timing known cases again, alone and in pairs, on a real device."""

import json

import pytest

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
    assert "would replace an input" in textune("rerun", "a.json", "-o", "a.json", status=2).stderr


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
