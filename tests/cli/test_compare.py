"""The gate's verdicts and exit status."""

import copy
import functools
import json

import pytest
from gate_runs import compare, noisy_run, scaled, verdicts

FIRST = slice(0, 1)
WITH_CALIBRATION = ("samples_ms", "calibration_ms")


@pytest.fixture
def gate(textune, tmp_path):
    return functools.partial(compare, textune, tmp_path)


def without_processes(run):
    for case in run["cases"]:
        del case["process_samples"], case["calibration_ms"]
    return run


@pytest.mark.parametrize("shape", [dict, without_processes])
def test_a_run_equals_itself_even_when_strict(gate, shape):
    run = shape(noisy_run(1))
    assert set(verdicts(gate(run, run, "--json", "--strict", status=0)).values()) == {"same"}


@pytest.mark.parametrize("shape", [dict, without_processes])
def test_one_slow_case_among_hundreds_is_the_only_alarm(gate, shape):
    base, new = shape(noisy_run(1, 200)), shape(noisy_run(2, 200))
    gate(base, new, "--no-strict", status=0)
    done = gate(base, scaled(new, 1.5, FIRST), "--json", status=1)
    (slower,) = [case for case in json.loads(done.stdout)["cases"] if case["verdict"] == "slower"]
    assert slower["id"] == "p0/global"
    assert slower["interval"][0] < slower["ratio"] < slower["interval"][1]
    assert slower["ratio"] == pytest.approx(1.5, rel=0.06)


@pytest.mark.parametrize("cases", [FIRST, slice(None)])
@pytest.mark.parametrize("keys", [("samples_ms",), WITH_CALIBRATION])
def test_a_real_run_scaled_by_half_again_fails(gate, root, cases, keys):
    run = json.loads((root / "tests/fixtures/v1/sweep.json").read_text())
    run["cases"].sort(key=lambda case: case["status"] != "ok")
    gate(run, scaled(run, 1.5, cases, keys), status=1)


@pytest.mark.parametrize("calibration", [0.5, 0.87, 1.13, 2])
def test_unchanged_times_pass_whatever_the_calibration_did(gate, calibration):
    new = scaled(noisy_run(2), calibration, keys=["calibration_ms"])
    assert set(verdicts(gate(noisy_run(1), new, "--json", status=0)).values()) == {"same"}


def test_slower_times_that_the_calibration_would_excuse_are_undecided(gate):
    base = noisy_run(1, process_noise=0.005)
    new = scaled(scaled(base, 1.2), 1.13, keys=["calibration_ms"])
    assert set(verdicts(gate(base, new, "--json", status=1)).values()) == {"undecided"}
    assert "the calibration kernel is slower too" in gate(base, new, status=1).stdout


def on_a_busy_device(run, loads):
    """A process for each load, which slows the cases by more than the calibration kernel."""
    for case in run["cases"]:
        case["process_samples"] = [7] * len(loads)
        for key, power in (("samples_ms", 1.4), ("calibration_ms", 1)):
            case[key] = [ms * load**power for load in loads for ms in case[key][:7]]
    return run


def steady(seed):
    return noisy_run(seed, process_noise=0.005)


BUSY = (1.5, 1.3, 1.6, 1.45, 1.7, 1.55, 1.4, 1.65)


def test_a_busy_base_does_not_hide_a_slowdown(gate):
    base, new = on_a_busy_device(steady(1), BUSY), scaled(steady(2), 1.15, FIRST)
    assert verdicts(gate(base, new, "--json", status=1))["p0/global"] == "undecided"


def test_a_busy_device_is_not_a_slower_kernel(gate):
    done = gate(steady(1), on_a_busy_device(steady(2), BUSY), "--json", status=1)
    assert set(verdicts(done).values()) == {"undecided"}


def test_the_undisturbed_processes_decide(gate):
    base = on_a_busy_device(steady(1), (1.5, 1, 1.6, 1, 1.3, 1))
    new = on_a_busy_device(steady(2), (1, 1, 1.4, 1.7, 1, 1.5, 1.6, 1.3))
    gate(base, new, status=0)
    assert (
        verdicts(gate(base, scaled(new, 1.15, FIRST), "--json", status=1))["p0/global"] == "slower"
    )


def test_a_steady_device_that_is_faster_altogether_passes(gate):
    gate(noisy_run(1, drift=1.3), noisy_run(2), status=0)


@pytest.mark.parametrize("new", [scaled(noisy_run(2), 1.2), noisy_run(2, drift=1.5)])
def test_a_slowdown_of_every_case_fails_even_when_lenient(gate, new):
    gate(noisy_run(1), new, "--no-strict", status=1)


def test_undecided_cases_fail_as_inconclusive_unless_lenient(gate):
    base, new = noisy_run(1, 100, process_noise=0.07), noisy_run(2, 100, process_noise=0.07)
    *_, remedy, summary = gate(base, new, "--threshold", "12%", status=1).stdout.splitlines()
    assert summary.startswith("Inconclusive:")
    assert "slower" not in summary
    assert "rerun new.json --processes 15 -o new-again.json && " in remedy
    assert remedy.endswith("compare base.json new-again.json --threshold 12%")
    gate(base, new, "--strict", status=1)
    assert gate(base, new, "--no-strict", status=0).stdout.splitlines()[-1].startswith("Passed")
    gate(base, new, "--strict", "--no-strict", status=2)


def at_times(*times_ms, **more):
    run = noisy_run(1, 1)
    for case in run["cases"]:
        case |= {"samples_ms": list(times_ms) * 3, "calibration_ms": [], **more}
    return run


def test_nothing_is_decided_within_one_step_of_the_timer(gate):
    """6.60 and 6.72 microseconds, as a timer with steps of 1.024 gives them."""
    base, new = (
        at_times(*[0.006144] * 4, *[0.007168] * 3),
        at_times(*[0.006144] * 3, *[0.007168] * 4),
    )
    assert set(verdicts(gate(base, new, "--json", status=1)).values()) == {"undecided"}
    doubled = at_times(*[0.013312] * 7)
    assert set(verdicts(gate(base, doubled, "--json", status=1)).values()) == {"slower"}
    # Sixteen launches at a time make the step sixteen times finer.
    base, new = (at_times(*[ms] * 7, timer_step_ms=0.000064) for ms in (0.006592, 0.00672))
    gate(base, new, status=0)


def disturbed(run, speeds):
    """One problem, whose passes ran at speeds that the calibration kernel missed."""
    run["best"] = []
    for case in run["cases"]:
        case["problem_id"] = "one"
        case["samples_ms"] = [ms * speeds[i // 7] for i, ms in enumerate(case["samples_ms"])]
    return run


def test_on_a_wandering_device_a_case_stands_out_beside_its_siblings(gate):
    base, new = disturbed(noisy_run(1), (1, 1.5, 2)), disturbed(noisy_run(2), (2, 1.5, 1))
    gate(base, new, "--no-strict", status=0)
    assert "beside its problem's" in gate(base, scaled(new, 1.5, FIRST), status=1).stdout


def test_a_case_is_not_slower_because_its_siblings_got_faster(gate):
    base, new = (disturbed(noisy_run(seed), (1, 1, 1)) for seed in (1, 2))
    gate(base, scaled(new, 0.5, slice(1, None)), status=0)


def test_a_speed_up_passes(gate):
    done = gate(noisy_run(1), scaled(noisy_run(2), 0.5, FIRST), "--json", status=0)
    assert verdicts(done)["p0/global"] == "faster"


@pytest.mark.parametrize(("threshold", "status"), [("60%", 0), ("60", 0), ("0.6", 0), ("30%", 1)])
def test_the_threshold_decides(gate, threshold, status):
    gate(noisy_run(1), scaled(noisy_run(2), 1.5, FIRST), "--threshold", threshold, status=status)


@pytest.mark.parametrize("threshold", ["1.1", "-5%", "lots", "nan"])
def test_an_unclear_threshold_is_refused(gate, threshold):
    done = gate(noisy_run(1), noisy_run(1), f"--threshold={threshold}", status=2)
    assert threshold in done.stderr


def test_the_longest_matching_pattern_gives_the_threshold(gate, tmp_path):
    rules = '{"p*": "80%", // wide\r\n"p1": "20%", "p2/glob*": "ignore", "q*": 0.3}'
    (tmp_path / "limits.json").write_text("\ufeff" + rules)
    slow = scaled(noisy_run(2), 1.5)
    done = gate(noisy_run(1), slow, "--thresholds", "limits.json", "--json", status=1)
    found = verdicts(done)
    assert [name for name in found if found[name] == "slower"] == ["p1/global", "p1/array"]
    assert found["p2/global"] == "ignored"
    assert json.loads(done.stdout)["notes"] == ['The threshold for "q*" matches no case.']


def test_missing_and_broken_cases_fail_and_added_ones_pass(gate):
    base, fewer, broken = noisy_run(1), noisy_run(1), noisy_run(1)
    del fewer["cases"][0]
    broken["cases"][0] |= {"status": "wrong", "reason": "bad texel"}
    assert verdicts(gate(base, fewer, "--json", status=1))["p0/global"] == "missing"
    assert verdicts(gate(fewer, base, "--json", status=0))["p0/global"] == "added"
    assert "was ok, now wrong: bad texel" in gate(base, broken, status=1).stdout
    gate(broken, base, status=0)


@pytest.mark.parametrize("status", ["wrong", "crashed"])
@pytest.mark.parametrize("in_base", ["absent", "unsupported", "wrong", "crashed"])
def test_a_wrong_or_crashed_case_fails_whatever_the_base_has(gate, tmp_path, status, in_base):
    base, new = noisy_run(1), noisy_run(1)
    new["cases"][0] |= {"status": status, "reason": "why"}
    if in_base == "absent":
        del base["cases"][0]
    else:
        base["cases"][0] |= {"status": in_base, "reason": "why"}
    assert verdicts(gate(base, new, "--json", status=1))["p0/global"] == "broken"
    (tmp_path / "limits.json").write_text('{"p0/global": "ignore"}')
    gate(base, new, "--thresholds", "limits.json", status=0)


def test_a_tunes_losing_candidate_may_be_wrong_but_not_its_old_winner(gate):
    base = noisy_run(1) | {"command": "tune"}
    new = copy.deepcopy(base)
    new["cases"][0] |= {"status": "wrong", "reason": "why"}
    assert "losing candidate p0/global was ok, now wrong" in gate(base, new, status=0).stdout
    new = copy.deepcopy(base)
    new["cases"][0]["samples_ms"] = new["cases"][1]["samples_ms"]
    new["cases"][1] |= {"status": "wrong", "reason": "why"}
    new["best"][0]["case"] = "p0/global"
    assert verdicts(gate(base, new, "--json", status=1))["p0/array"] == "broken"


def test_a_new_problem_whose_every_candidate_is_wrong_fails(gate):
    base, new = noisy_run(1, 9) | {"command": "tune"}, noisy_run(1) | {"command": "tune"}
    del new["best"][-1]
    for case in new["cases"][-2:]:
        case |= {"status": "wrong", "reason": "why"}
    assert verdicts(gate(base, new, "--json", status=1))["p9/array"] == "broken"


def test_case_patterns_choose_what_is_judged(gate):
    base, new = noisy_run(1), scaled(noisy_run(1, 3), 2, FIRST)
    assert "--case PATTERN" in gate(base, new, status=1).stdout
    done = gate(base, new, "--case", "p1", "--case", "p2/arr*", "--json", status=0)
    assert list(verdicts(done)) == ["p1/global", "p1/array", "p2/array"]
    assert verdicts(gate(base, new, "--case", "p0/g*", "--json", status=1)) == {
        "p0/global": "slower"
    }
    assert set(verdicts(gate(base, new, "--case", "p7", "--json", status=1)).values()) == {
        "missing"
    }
    assert "matches no case" in gate(base, new, "--case", "p1", "--case", "q*", status=2).stderr


def test_nothing_to_compare_fails(gate):
    empty = noisy_run(1, 0)
    assert "nothing could be compared" in gate(empty, empty, status=1).stdout
    gate(empty, noisy_run(1), status=1)


def test_another_device_is_refused_and_another_driver_is_named(gate):
    base, new = noisy_run(1), noisy_run(2)
    new["devices"][0] |= {"id": "cuda:3", "driver": "590.1", "compiler": "NVRTC 13"}
    for case in new["cases"]:
        case["device"] = "cuda:3"
    printed = gate(base, new, status=0).stdout
    assert "590.1" in printed
    assert "NVRTC 13" in printed
    new["devices"][0]["name"] = "Other GPU"
    assert "Other GPU" in gate(base, new, status=2).stderr
    gate(base, new, "--allow-different-devices", status=0)


def test_merged_devices_are_compared_each_with_itself(gate):
    both, other = noisy_run(1), scaled(noisy_run(2), 3)
    both["devices"].append(both["devices"][0] | {"id": "cuda:1", "name": "Slow GPU"})
    both["cases"] += [case | {"device": "cuda:1"} for case in other["cases"]]
    reordered = both | {"devices": both["devices"][::-1], "cases": both["cases"][::-1]}
    gate(both, reordered, "--strict", status=0)


def test_two_tunes_are_compared_by_their_winners(gate):
    base = noisy_run(1) | {"command": "tune"}
    new = copy.deepcopy(base)
    del new["cases"][0]
    new["cases"][0]["id"] = new["best"][0]["case"] = "p0/array/block=8x8"
    done = gate(base, scaled(new, 2, slice(1, 2)), status=0)
    assert "The winner of p0 changed from array to array/block=8x8" in done.stdout
    gate(base, scaled(new, 1.5, FIRST), status=1)
    del new["best"][0]
    assert verdicts(gate(base, new, "--json", status=1))["p0/array"] == "missing"


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (lambda text: text[: len(text) // 2], "truncated"),
        (lambda text: "", "is empty"),
        (lambda text: text + "\n" + text, "not valid JSON at line 2"),
        (lambda text: text.replace('"ok"', "\n\nok", 1), "not valid JSON at line 3"),
        (lambda text: text.replace('"cases": [', '"cases": [1, '), "a list of objects"),
        (lambda text: f"[{text}]", "not a results file"),
        (lambda text: '{"context": {}, "benchmarks": []}', "not a results file"),
        (lambda text: "[" * 100_000, "nested"),
        (lambda text: text.replace('"version": 1', '"version": 2'), "newer"),
        (lambda text: text.replace('"ok"', '"fine"', 1), "cases[0].status"),
        (lambda text: text.replace('ms": [', 'ms": ["1", ', 1), "cases[0].samples_ms"),
        (lambda text: text.replace("p1/global", "p0/global"), "listed twice"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(textune, tmp_path, edit, cause):
    text = json.dumps(noisy_run(1))
    (tmp_path / "good.json").write_text(text)
    (tmp_path / "bad.json").write_text(edit(text))
    for files in (("good.json", "bad.json"), ("bad.json", "good.json")):
        message = textune("compare", *files, status=2).stderr
        assert "bad.json" in message
        assert cause in message
        assert message.count("\n") == 1
