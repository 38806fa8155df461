"""A fault costs one case. The stand-in driver injects them."""

from pathlib import Path

import pytest
from sweeps import QUICK, read, rotations, start, wait_until


def statuses(path):
    return sorted(case["status"] for case in read(path)["cases"])


@pytest.mark.parametrize(
    ("fault", "status", "cause"),
    [
        ("crash", "crashed", "signal 11"),
        ("kill", "crashed", "signal 9"),
        ("sticky", "crashed", "ILLEGAL_ADDRESS"),
        ("hang", "timeout", "--timeout"),
    ],
)
def test_a_fault_costs_its_own_case(textune, write_spec, stand_in, tmp_path, fault, status, cause):
    patience = ("--timeout", 3) if fault == "hang" else ()
    env = stand_in(fault=f"{fault}:block 32x4x1")
    textune("sweep", write_spec(rotations()), "-o", "out.json", *QUICK, *patience, env=env)
    assert statuses(tmp_path / "out.json") == sorted(["ok", "ok", status])
    (failed,) = (case for case in read(tmp_path / "out.json")["cases"] if case["status"] == status)
    assert "32x4" in failed["id"]
    assert cause in failed["reason"]


def test_a_crash_that_does_not_come_again_costs_nothing(textune, write_spec, stand_in, tmp_path):
    env = stand_in(fault="crash:block 32x4x1", fault_every=4, fault_limit=1, log=tmp_path / "log")
    done = textune("sweep", write_spec(rotations()), "-o", "out.json", *QUICK, env=env)
    assert "signal 11" in done.stderr
    assert statuses(tmp_path / "out.json") == ["ok"] * 3


def test_a_failed_allocation_costs_its_own_case(textune, write_spec, stand_in, tmp_path):
    spec = write_spec(rotations(variant={"storage": {"sweep": ["global", "array"]}}))
    textune("sweep", spec, "-o", "out.json", *QUICK, env=stand_in(fault="out_of_memory:array"))
    cases = {case["variant"]["storage"]: case for case in read(tmp_path / "out.json")["cases"]}
    assert cases["global"]["status"] == "ok"
    assert "out of memory" in cases["array"]["reason"]


def test_a_hung_worker_dies_with_its_parent(build, write_spec, stand_in, tmp_path):
    log = tmp_path / "log"
    env = stand_in(fault="hang:block 32x4x1", log=log)
    run = start(build, tmp_path, "sweep", write_spec(rotations()), "-o", "out.json", env=env)
    wait_until(lambda: log.exists() and "fault hang" in log.read_text())
    threads = Path(f"/proc/{run.pid}/task").iterdir()
    (worker,) = (pid for thread in threads for pid in (thread / "children").read_text().split())
    run.kill()
    # The worker shares this pipe, which so closes only when both are dead.
    run.communicate(timeout=30)
    command_line = Path(f"/proc/{worker}/cmdline")
    assert not command_line.exists() or not command_line.read_bytes()


def test_the_worker_is_not_for_users(textune):
    assert "worker" not in textune("--help").stdout.split()
    assert "textune itself" in textune("worker", "opencl:0", status=2).stderr
