"""`tune` on the stand-in driver, where every storage is legal. No test depends on a timing."""

import json
import os
import re
import signal
import subprocess
import time

import pytest

WARP = {
    "image": {"extent": [40, 24]},
    "sampler": {"filter": "linear"},
    "pattern": {"name": "warp", "angle": 30},
}
GLOBAL = {"storage": "global", "fetch": "load", "layout": "source"}


@pytest.fixture
def tune(textune, stand_in, write_spec, tmp_path):
    def run(spec, *flags, status=0, output="out.json", **settings):
        done = textune(
            "tune", write_spec(spec), "-o", output, *flags, status=status, env=stand_in(**settings)
        )
        return json.loads((tmp_path / output).read_text()), done

    return run


def evaluated(results):
    cases = [case for case in results["cases"] if case.get("evaluation")]
    return sorted(cases, key=lambda case: case["evaluation"])


def storages(cases):
    return {case["variant"]["storage"] for case in cases}


def test_tries_every_storage_first_and_times_the_best_of_each_in_full(tune):
    results, done = tune(WARP, "--budget", 16)
    tried = evaluated(results)
    assert [case["evaluation"] for case in tried] == list(range(1, 17))
    assert [case["elapsed_s"] for case in tried] == sorted(case["elapsed_s"] for case in tried)
    assert storages(tried) >= {"global", "linear", "pitch2d", "array", "surface"}
    assert storages(tried[: len(storages(tried))]) == storages(tried)

    finalists = {case["id"]: case for case in tried if case["status"] == "ok"}
    assert storages(finalists.values()) == storages(tried)
    assert all(len(case["process_samples"]) == 3 for case in finalists.values())
    assert all(case["max_error"] is not None for case in finalists.values())
    assert all(case["reason"] for case in results["cases"] if case["status"] != "ok")

    (best,) = results["best"]
    assert {best["case"], best["global"], *best["ties"]} <= set(finalists)
    assert best["verdict"] in done.stdout
    assert best["search_end"] == "budget"
    assert all(case["bandwidth_share"] for case in tried if case["samples_ms"])


def test_measures_the_baseline_whatever_the_budget_and_pins(tune):
    baseline = {"storage": "array", "fetch": "point", "block": [8, 2]}
    results, done = tune({**WARP, "variant": GLOBAL, "baseline": baseline}, "--budget", 1)
    (best,) = results["best"]
    (measured,) = [case for case in results["cases"] if case["id"] == best["baseline"]]
    assert (measured["status"], measured["variant"]["block"][:2]) == ("ok", [8, 2])
    assert "baseline" in best["verdict"].split(":")[0]
    assert "past the budget" in done.stderr


def test_an_exhaustive_search_tries_all_that_the_pins_leave(tune):
    results, _ = tune({**WARP, "variant": {**GLOBAL, "block": [8, 8]}}, "--strategy", "exhaustive")
    assert [case["variant"]["outputs_per_thread"] for case in results["cases"]].count(1) == 1
    assert len(results["cases"]) == 4
    assert results["best"][0]["search_end"] == "exhausted"


def test_no_variant_past_the_error_limit_wins(tune):
    variant = {"storage": "array", "narrow": "none", "block": [8, 8], "outputs_per_thread": 1}
    results, _ = tune({**WARP, "max_error": 1e-5, "variant": variant}, "--budget", 4)
    by_fetch = {case["variant"]["fetch"]: case for case in results["cases"]}
    assert by_fetch["hardware"]["status"] == "over_error"
    assert results["best"][0]["case"] != by_fetch["hardware"]["id"]


def test_a_storage_that_crashes_costs_only_its_own_cases(tune):
    variant = {"sweep": [GLOBAL, {"storage": "array"}]}
    results, _ = tune({**WARP, "variant": variant}, "--budget", 3, fault="crash:tt_array")
    assert storages(case for case in results["cases"] if case["status"] == "crashed") == {"array"}
    assert results["best"][0]["case"] == results["best"][0]["global"]


def test_says_why_when_no_variant_is_legal(tune):
    spec = {**WARP, "image": {"extent": [512, 512]}, "variant": {"storage": "constant"}}
    results, done = tune(spec, status=1)
    assert [case["status"] for case in results["cases"]] == ["unsupported"]
    assert results["best"] == []
    assert "constant memory" in done.stdout


def test_starts_from_earlier_winners(tune):
    shape = {"block": [32, 4], "outputs_per_thread": 8}
    tune({**WARP, "variant": {**GLOBAL, **shape}}, output="earlier.json")
    similar = {**WARP, "pattern": {"name": "warp", "angle": 45}, "variant": GLOBAL}
    results, _ = tune(similar, "--budget", 2, "--warm-start", "earlier.json")
    second = evaluated(results)[1]["variant"]
    assert (second["block"][:2], second["outputs_per_thread"]) == ([32, 4], 8)


def test_earlier_timings_guide_the_search_beyond_their_winner(tune, tmp_path):
    earlier, _ = tune({**WARP, "variant": GLOBAL}, "--budget", 1, output="earlier.json")
    (first,) = earlier["cases"]
    # On the other device, more outputs a thread were always faster.
    for outputs in (1, 2, 4, 8):
        for width in (8, 32):
            variant = first["variant"] | {"block": [width, 8, 1], "outputs_per_thread": outputs}
            times = {"time_ms": first["time_ms"] / outputs, "status": "dropped"}
            earlier["cases"].append(
                first | times | {"id": f"{outputs}x{width}", "variant": variant}
            )
    (tmp_path / "earlier.json").write_text(json.dumps(earlier))
    results, _ = tune({**WARP, "variant": GLOBAL}, "--budget", 2, "--warm-start", "earlier.json")
    assert evaluated(results)[1]["variant"]["outputs_per_thread"] == 8


def test_a_time_budget_pays_for_the_start_up_and_says_when_only_the_openers_ran(
    textune, stand_in, write_spec, tmp_path
):
    """The spec arrives through a pipe, and later than the budget allows."""
    os.mkfifo(tmp_path / "slow.json")
    spec = write_spec({**WARP, "variant": GLOBAL})
    with (
        subprocess.Popen(["sh", "-c", f"exec >slow.json; sleep 3; cat {spec}"], cwd=tmp_path),
        (tmp_path / "slow.json").open() as pipe,
    ):
        flags = ["--budget", "2s", "--brief", "-o", "out.json"]
        done = textune("tune", "-", *flags, env=stand_in(), stdin=pipe)
    results = json.loads((tmp_path / "out.json").read_text())
    assert len(evaluated(results)) == 1
    assert results["best"][0]["search_end"] == "openers"
    assert "no search beyond the openers" in done.stdout
    assert "kernel ms" not in done.stdout


def test_resumes_a_killed_search_without_repeating_it(tune, build, stand_in, write_spec, tmp_path):
    spec = {**WARP, "variant": GLOBAL}
    command = [build / "bin/textune", "tune", write_spec(spec), "-o", "out.json", "--budget", "12"]
    kept = []
    with subprocess.Popen(command, cwd=tmp_path, env={**os.environ, **stand_in()}) as process:
        while process.poll() is None and not kept:
            time.sleep(0.01)
            lines = "".join(path.read_text() for path in tmp_path.glob("out.json*")).split("\n")
            kept = re.findall(r'"elapsed_s": ?([-+.e\d]+)', "\n".join(lines[:-1]))
        process.kill()
    assert process.returncode == -signal.SIGKILL

    results, _ = tune(spec, "--budget", 12, "--resume")
    tried = evaluated(results)
    assert [case["evaluation"] for case in tried] == list(range(1, 13))
    assert [case["elapsed_s"] for case in tried[: len(kept)]] == list(map(float, kept))


def test_a_resumed_tune_starts_from_the_winner_it_kept(tune, build, stand_in, write_spec, tmp_path):
    spec = {**WARP, "pattern": {"name": "warp", "angle": {"sweep": [30, 45]}}, "variant": GLOBAL}
    command = [build / "bin/textune", "tune", write_spec(spec), "-o", "out.json", "--budget", "2"]
    journal = tmp_path / "out.json.journal"
    with subprocess.Popen(command, cwd=tmp_path, env={**os.environ, **stand_in()}) as process:
        while process.poll() is None and not (journal.exists() and '"best"' in journal.read_text()):
            time.sleep(0.01)
        process.kill()
    records = [json.loads(line) for line in journal.read_text().split("\n")[:-1]]
    records = [record for record in records if record.get("position", 0) == 0]
    for record in records:  # Make the winner one that the search would not start from.
        if "case" in record:
            record["case"]["variant"] |= {"block": [64, 2, 1], "outputs_per_thread": 8}
    journal.write_text("".join(json.dumps(record, separators=",:") + "\n" for record in records))

    results, _ = tune(spec, "--budget", 2, "--resume")
    hinted = [case for case in evaluated(results) if "angle=45" in case["id"]][1]["variant"]
    assert (hinted["block"][0], hinted["outputs_per_thread"]) == (64, 8)


def test_tunes_each_input_in_turn(tune, tmp_path):
    (tmp_path / "blend.cl").write_text(
        "KERNEL void blend(SOURCE(a), SOURCE(b), GLOBAL float* out) {"
        "  const int x = global_x(), y = global_y();"
        "  out[y * 16 + x] = sample_2d(a, x + 0.5f, y + 0.5f).c[0] + sample_2d(b, y, x).c[0];"
        "}"
    )
    spec = {
        "inputs": [{"name": name, "image": {"extent": [16, 16]}} for name in "ab"],
        "kernel": {
            "file": "blend.cl",
            "entry": "blend",
            "blocks": [[8, 8]],
            "arguments": [{"name": "out", "kind": "out", "type": "f32"}],
        },
    }
    results, _ = tune(spec, "--budget", 2)
    finalists = [case["variant"] for case in results["cases"] if case["status"] == "ok"]
    assert {"global", "array"} <= {variant["storage"] for variant in finalists}
    assert {"global", "array"} <= {variant["inputs"]["b"]["storage"] for variant in finalists}


def test_a_verdict_from_a_cpu_says_so_and_needs_no_output_file(textune, write_spec, tmp_path):
    done = textune("tune", write_spec({**WARP, "variant": GLOBAL}), "--budget", "1ms")
    assert ("predicts nothing about GPUs" in done.stdout) == (", CPU)" in done.stdout)
    assert "1 measured" in done.stdout
    assert "\033" not in done.stdout
    assert not list(tmp_path.glob("*.journal"))


@pytest.mark.parametrize("budget", ["0", "-5", "1.5", "soon", "10 days", "nan"])
def test_refuses_a_bad_budget(textune, budget):
    assert "60s" in textune("tune", "warp", f"--budget={budget}", status=2).stderr


def test_refuses_a_missing_warm_start_before_any_work(textune):
    assert "gone.json" in textune("tune", "warp", "--warm-start", "gone.json", status=2).stderr
