import fcntl
import json
import os
import pty
import statistics

import pytest
from sweeps import BLOCKS, QUICK, read, rotations, start


def test_a_default_sweep_records_what_the_gate_needs(textune, write_spec, tmp_path):
    spec = rotations()
    del spec["variant"]
    done = textune("sweep", write_spec(spec), "-o", "new folder/out.json")
    results = read(tmp_path / "new folder/out.json")
    assert os.listdir(tmp_path / "new folder") == ["out.json"]
    assert results["best"][0]["verdict"] in " ".join(done.stdout.split())
    assert results["devices"][0]["copy_gb_per_s"] > 0
    timed = [case for case in results["cases"] if case["status"] == "ok"]
    assert {"global", "array"} <= {case["variant"]["storage"] for case in timed}
    for case in timed:
        assert 3 <= len(case["process_samples"]) <= 12
        assert (
            sum(case["process_samples"]) == len(case["samples_ms"]) == len(case["calibration_ms"])
        )
        assert case["time_ms"] == pytest.approx(statistics.median(case["samples_ms"]))
        assert case["interval_ms"][0] <= case["time_ms"] <= case["interval_ms"][1]
        assert case["max_error"] is not None
        assert case["bandwidth_share"] > 0
    assert all(case["reason"] for case in results["cases"] if case not in timed)


def test_a_dry_run_needs_no_output_and_no_device(textune, write_spec, tmp_path):
    spec, no_device = write_spec(rotations(5)), {"OCL_ICD_VENDORS": str(tmp_path)}
    for flags, count in ((), 5), (("--shard", "1/3"), 2), (("--shard", "7/8"), 0):
        done = textune("sweep", spec, "--dry-run", "--json", *flags, env=no_device)
        assert json.loads(done.stdout)["problems"] == count
    assert "angle=25" in textune("sweep", spec, "--dry-run").stdout


@pytest.mark.parametrize(
    "flags",
    [
        "--shard 2/2",
        "--shard 1",
        "--shard 0/0",
        "--shard=-1/2",
        "--shard 0/2x",
        "--timeout 0",
        "--samples 0",
        "--processes 0",
        "--json",
    ],
)
def test_a_bad_flag_is_named(textune, flags):
    done = textune("sweep", "warp", "-o", "out.json", *flags.split(), status=2)
    assert flags[:6] in done.stderr
    assert done.stderr.count("\n") == 1


@pytest.mark.parametrize("output", [".", "spec.json", "spec.json/out.json"])
def test_an_unusable_output_is_found_before_any_work(textune, write_spec, output):
    spec = write_spec(rotations())
    done = textune("sweep", spec, "-o", output, status=2)
    assert done.stderr.count("\n") == 1
    assert read(spec) == rotations()


def test_bad_data_leaves_the_old_results_alone(textune, root, tmp_path):
    last_night = (root / "tests/fixtures/v1/sweep.json").read_text()
    (tmp_path / "out.json").write_text(last_night)
    (tmp_path / "cut.pgm").write_bytes(b"P5 16 16 255\n" + bytes(100))
    done = textune("sweep", "warp", "--data", "cut.pgm", "-o", "out.json", status=2)
    assert "cut.pgm" in done.stderr
    assert done.stderr.count("\n") == 1
    assert (tmp_path / "out.json").read_text() == last_night
    assert sorted(os.listdir(tmp_path)) == ["cut.pgm", "out.json"]


def test_no_legal_variant_is_a_failed_check(textune, write_spec, tmp_path):
    spec = write_spec(rotations(variant={"storage": "global", "block": "1024x1024"}))
    assert "no usable variant" in textune("sweep", spec, "-o", "out.json", status=1).stderr
    assert [case["status"] for case in read(tmp_path / "out.json")["cases"]] == ["unsupported"]


def test_a_wrong_variant_is_never_timed_and_fails_the_run(textune, write_spec, stand_in, tmp_path):
    spec = write_spec(rotations(variant={"storage": {"sweep": ["global", "array"]}}))
    env = stand_in(fault="wrong_pitch")
    assert "wrong output" in textune("sweep", spec, "-o", "out.json", env=env, status=1).stderr
    results = read(tmp_path / "out.json")
    array, plain = results["cases"]
    assert (array["status"], array["samples_ms"]) == ("wrong", [])
    assert results["best"][0]["case"] == plain["id"]


def test_several_gpus_share_the_problems(textune, write_spec, stand_in, tmp_path):
    spec, log = write_spec(rotations(3)), tmp_path / "driver.log"
    textune(
        "sweep", spec, "-o", "out.json", "--device", "all", *QUICK, env=stand_in(gpus=2, log=log)
    )
    results = read(tmp_path / "out.json")
    assert [device["id"] for device in results["devices"]] == ["cuda:0", "cuda:1"]
    placed = {(case["problem"]["pattern"]["angle"], case["device"]) for case in results["cases"]}
    assert placed == {(10, "cuda:0"), (15, "cuda:1"), (20, "cuda:0")}
    assert len(results["cases"]) == 3 * len(BLOCKS)
    assert "on gpu 1" in log.read_text()


def test_tenants_and_throttling_are_recorded(textune, write_spec, stand_in, tmp_path):
    busy = stand_in(tenants=1, throttle_every=1)
    done = textune("sweep", write_spec(rotations()), "-o", "out.json", *QUICK, env=busy)
    results = read(tmp_path / "out.json")
    (tenant,) = results["devices"][0]["other_tenants"]
    assert tenant in done.stderr
    assert all(
        case["throttled_samples"] == len(case["samples_ms"]) == 3 for case in results["cases"]
    )


def test_runs_on_one_device_wait_for_each_other(build, write_spec, tmp_path):
    arguments = ("sweep", write_spec(rotations()), "-o", "out.json", "--device", "opencl:0", *QUICK)
    with open(tmp_path / "textune-cpu.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        run = start(build, tmp_path, *arguments, env={"TEXTUNE_LOCK_DIR": str(tmp_path)})
        assert "waiting for another run" in run.stderr.readline()
        assert run.poll() is None
    run.communicate()
    assert run.returncode == 0


@pytest.mark.parametrize("no_color", ["", "1"])
def test_a_terminal_gets_a_bar_with_the_time_left(build, write_spec, stand_in, tmp_path, no_color):
    ours, theirs = pty.openpty()
    env = {**stand_in(), "TERM": "xterm", "NO_COLOR": no_color}
    arguments = ("sweep", write_spec(rotations(2)), "-o", "out.json", *QUICK)
    assert start(build, tmp_path, *arguments, env=env, stderr=theirs).wait() == 0
    os.write(theirs, b"$")
    shown = ""
    while not shown.endswith("$"):
        shown += os.read(ours, 4096).decode()
    assert "--]  50%, " in shown
    assert " s left" in shown
    assert ("\033" in shown) == (not no_color)


def test_a_log_gets_plain_lines(textune, write_spec, stand_in):
    done = textune("sweep", write_spec(rotations()), "-o", "out.json", *QUICK, env=stand_in())
    assert done.stderr.startswith("sweep: ")
    assert "[" not in done.stderr


def test_an_array_is_filled_straight_from_the_host(textune, stand_in, write_spec, tmp_path):
    """It so needs no buffer for the source, which a copy that is converted on the device does."""
    variants = [{"storage": "array"}, {"storage": "array", "narrow": "f16"}]
    spec = {"image": {"extent": [64, 32], "row_pitch": 512}, "pattern": "warp", "source": "host"}
    flags = ["--processes", 1, "--samples", 1, "-o", "out.json"]
    for device, env in (("cuda:0", stand_in()), ("opencl:0", None)):
        textune(
            "sweep",
            write_spec({**spec, "variant": variants[0]}),
            "--device",
            device,
            *flags,
            env=env,
        )
        (case,) = json.loads((tmp_path / "out.json").read_text())["cases"]
        assert (case["status"], case["extra_bytes"]) == ("ok", 64 * 32 * 4)
        assert case["update_ms"] > 0
    narrowed = write_spec({**spec, "variant": variants[1], "max_error": 0.1})
    textune("sweep", narrowed, *flags, env=stand_in())
    assert json.loads((tmp_path / "out.json").read_text())["cases"][0]["extra_bytes"] > 512 * 31


def test_the_outputs_format_has_a_flag(textune):
    flags = ["--format", "unorm8x4", "--output-format", "unorm8x4", "--dry-run"]
    assert textune("sweep", "warp", *flags).stdout.count("unorm8x4") == 2
