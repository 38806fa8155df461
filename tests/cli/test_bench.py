import json
import os
import subprocess

import pytest
from sweeps import BLOCKS, rotations


@pytest.fixture
def bench(build):
    def run(*arguments, status=0, env=None):
        done = subprocess.run(
            [build / "bin/textune-bench", *arguments],
            env={**os.environ, **(env or {})},
            capture_output=True,
            text=True,
            check=False,
        )
        assert done.returncode == status, done.stderr
        return done

    return run


def test_it_has_at_least_twelve_cases_of_both_kinds(bench):
    names = bench("--benchmark_list_tests").stdout.split()
    assert len(set(names)) == len(names) >= 12
    assert all(name.endswith("/manual_time") for name in names)
    assert any("/global" in name for name in names)
    assert any("/array" in name for name in names)


def test_it_reports_device_time_rates_and_the_device(bench, write_spec):
    flags = ("--benchmark_format=json", "--benchmark_min_time=0.001", "--benchmark_repetitions=2")
    report = json.loads(bench(write_spec(rotations()), *flags).stdout)
    assert report["context"]["device"]
    assert report["context"]["device_kind"] in ("cpu", "gpu")
    runs = [run for run in report["benchmarks"] if run["run_type"] == "iteration"]
    assert len(runs) == 2 * len(BLOCKS)
    for run in runs:
        assert run["time_unit"] == "ms"
        assert run["items_per_second"] == pytest.approx(40 * 24 / run["real_time"] * 1000)


def test_wrong_output_is_an_error_and_not_a_time(bench, write_spec, stand_in):
    spec = write_spec(rotations(variant={"storage": "array"}))
    done = bench(spec, "--benchmark_format=json", env=stand_in(fault="wrong_pitch"), status=1)
    (run,) = json.loads(done.stdout)["benchmarks"]
    assert run["error_message"].startswith("wrong")


def test_a_stray_flag_is_bad_usage(bench):
    assert "--benchmark_fitler" in bench("--benchmark_fitler=x", status=2).stderr
