"""No command replaces a file that someone would miss."""

import json
import shutil

import numpy as np
import pytest
from sweeps import QUICK

KERNEL = """
#include "gain.h"
KERNEL void smear(SOURCE(image), GLOBAL float* out, int width, int height) {
  const int x = global_x(), y = global_y();
  if (x < width && y < height) out[y * width + x] = GAIN * sample_2d(image, x + 0.3f, y).c[0];
}
"""
SPEC = {
    "data": "scan.npy",
    "variant": {"storage": "global"},
    "kernel": {
        "file": "smear.cl",
        "entry": "smear",
        "options": ["-Iinclude"],
        "arguments": [
            {"name": "out", "kind": "out", "type": "f32"},
            {"name": "width", "type": "i32", "value": "width"},
            {"name": "height", "type": "i32", "value": "height"},
        ],
    },
}
# Each ends with the flag of an output.
RESULTS_WRITERS = [
    ("sweep", "smear.json", *QUICK, "-o"),
    ("tune", "smear.json", "--budget", "1", "-o"),
    ("rerun", "r.json", *QUICK, "-o"),
    ("merge", "r.json", "-o"),
]
OTHER_WRITERS = [
    ("emit", "r.json", "--lang", "opencl", "-o"),
    ("export", "r.json", "--format", "csv", "-o"),
    ("report", "r.json", "-o"),
    ("compare", "r.json", "r.json", "--no-strict", "--markdown"),
    ("compare", "r.json", "r.json", "--no-strict", "--junit"),
]
NAMED = ["smear.cl", "include/gain.h", "scan.npy", "link.cl", "hard.cl", "include/../smear.cl"]
PRECIOUS = ["smear.json", "other-spec.json", "history.jsonl", "long.journal"]


@pytest.fixture
def project(textune, tmp_path, write_spec, root):
    (tmp_path / "include").mkdir()
    (tmp_path / "include/gain.h").write_text("#define GAIN 2.0f\n")
    (tmp_path / "smear.cl").write_text(KERNEL)
    (tmp_path / "link.cl").symlink_to("smear.cl")
    (tmp_path / "hard.cl").hardlink_to(tmp_path / "smear.cl")
    (tmp_path / "notes.txt").write_text("three days of thought")
    (tmp_path / "other-spec.json").write_text('// Rotations.\n{"pattern": "warp",}')
    shutil.copy(next((root / "tests/fixtures/v1").glob("*journal*")), tmp_path / "long.journal")
    np.save(tmp_path / "scan.npy", np.random.default_rng(1).random((16, 24), "f4"))
    textune("sweep", write_spec(SPEC, "smear.json"), *QUICK, "-o", "r.json")
    textune("history", "history.jsonl", "--add", "r.json", "--commit", "a")
    shutil.copy(tmp_path / "r.json", tmp_path / "other-results.json")
    return tmp_path


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_no_output_replaces_an_input_or_a_file_of_another_kind(textune, project):
    before = contents(project)
    for writers, more in (
        (RESULTS_WRITERS, ["notes.txt"]),
        (OTHER_WRITERS, ["r.json", "other-results.json"]),
        ([("history", "--add", "r.json", "--commit", "b")], ["r.json", "notes.txt"]),
    ):
        for command in writers:
            for victim in NAMED + PRECIOUS + more:
                if (command[0], victim) == ("history", "history.jsonl"):
                    continue
                message = textune(*command, victim, status=2).stderr.splitlines()[-1]
                assert victim in message, command
    assert contents(project) == before


def test_a_command_may_replace_its_own_earlier_output(textune, project):
    for number, command in enumerate(RESULTS_WRITERS + OTHER_WRITERS):
        (project / f"output{number}").touch()
        for _ in range(2):
            textune(*command, f"output{number}")
        assert (project / f"output{number}").stat().st_size > 0


def test_two_outputs_never_share_a_file(textune, project):
    done = textune("compare", "r.json", "r.json", "--markdown", "a", "--junit", "./a", status=2)
    assert "another of this command's outputs" in done.stderr


def test_a_step_summary_keeps_what_the_step_wrote_before(textune, project):
    summary = project / "summary"
    summary.write_text("## Build\n")
    flags = ("--no-strict", "--markdown", summary)
    textune("compare", "r.json", "r.json", *flags, env={"GITHUB_STEP_SUMMARY": str(summary)})
    assert summary.read_text().startswith("## Build\n### textune")


def test_the_benchmark_program_has_the_same_guard(run_program, build, project):
    run_program(build / "bin/textune-bench", "smear.json", "--benchmark_out=smear.cl", status=2)
    assert (project / "smear.cl").read_text() == KERNEL


def test_results_record_each_file_that_was_read(project):
    files = json.loads((project / "r.json").read_text())["files"]
    assert [file["path"] for file in files] == ["include/gain.h", "scan.npy", "smear.cl"]
    assert len({file["hash"] for file in files}) == 3
