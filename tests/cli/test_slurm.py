"""The array job, against a real one-node Slurm. Run as a script, this is the cluster's user."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from sweeps import BLOCKS, QUICK, journalled, read, rotations, wait_until


def slurm(*words):
    return subprocess.run(words, stdout=subprocess.PIPE, text=True, check=True).stdout


def submit_and_requeue(submit):
    array, _ = slurm(submit, "2", "all.json", "--", "sweep", "spec.json", *QUICK).split()
    log = Path("driver.log")
    wait_until(lambda: log.exists() and "fault hang" in log.read_text())
    Path("kept").write_bytes(Path("all.json.shards/0-of-2.json.journal").read_bytes())
    slurm("scontrol", "requeue", f"{array}_0")
    wait_until(lambda: not slurm("squeue", "--noheader"))


def test_an_array_survives_a_requeued_task(root, build, write_spec, stand_in, tmp_path):
    # The third problem is the first task's second, and hangs once.
    last = rotations(variant={"storage": "global", "block": "4x4"})
    last["pattern"]["angle"] = 77
    write_spec([rotations(2), last])
    env = stand_in(fault="hang:block 4x4x1", fault_limit=1, log=tmp_path / "driver.log")
    scripts = root / "scripts/slurm"
    done = subprocess.run(
        [scripts / "local-cluster", sys.executable, __file__, scripts / "submit"],
        cwd=tmp_path,
        env={**os.environ, **env, "TEXTUNE": str(build / "bin/textune")},
        capture_output=True,
        text=True,
        check=False,
    )
    if done.returncode == 77:
        pytest.skip(done.stderr)
    assert done.returncode == 0, done.stderr
    assert f"kept {len(BLOCKS)} cases" in (tmp_path / "all.json.shards/0.log").read_text()
    cases = read(tmp_path / "all.json")["cases"]
    assert [case["status"] for case in cases] == ["ok"] * (2 * len(BLOCKS) + 1)
    assert all(case in cases for case in journalled(tmp_path / "kept"))


if __name__ == "__main__":
    submit_and_requeue(sys.argv[1])
