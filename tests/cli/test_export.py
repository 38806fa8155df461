"""`export`, read back by each format's own reader where that is installed."""

import csv
import io
import json
import subprocess
import sys
from pathlib import Path

import jsonschema
import kernel_tuner
import pytest
from invented_results import CPU, GPU, bare_case, results

FORMATS = ["csv", "google-benchmark", "github-action", "t4", "kernel-tuner"]
COMPARE_PY = Path("/usr/share/benchmark/compare.py")  # From Debian's libbenchmark-tools.


def case(storage, time_ms, **more):
    variant = {"storage": storage, "block": [16, 8, 1], "trilinear_optimisation": False}
    return bare_case("warp", storage, time_ms, variant=variant, problem_id="warp", **more)


def three_cases(slowdown=1):
    cases = [
        case("global", 2 * slowdown),
        case("array", 1, interval_ms=[0.75, 1.25]),
        case("linear", None, status="unsupported", reason='too "long", sorry'),
    ]
    return results(cases, best=[{"case": "warp/array", "device": CPU["id"], "ties": []}])


@pytest.fixture
def export(textune, write_spec, tmp_path):
    def exported(contents, kind, name="out"):
        textune("export", write_spec(contents, "results.json"), "--format", kind, "-o", name)
        return (tmp_path / name).read_bytes().decode()

    return exported


def csv_rows(text):
    return list(csv.DictReader(io.StringIO(text, newline="")))


def test_csv_has_a_row_for_every_case_and_a_column_for_every_setting(export):
    rows = csv_rows(export(three_cases(), "csv"))
    assert [(row["id"], row["time_ms"], row["best"]) for row in rows] == [
        ("warp/global", "2", "false"),
        ("warp/array", "1", "true"),
        ("warp/linear", "", "false"),
    ]
    assert rows[2]["reason"] == 'too "long", sorry'
    assert (rows[0]["problem.image.extent"], rows[0]["variant.block"]) == ("1024x1024", "16x8x1")
    assert (rows[0]["device_name"], rows[0]["device_kind"]) == (CPU["name"], "cpu")


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1+1", "@SUM(A1)", "\t=1", "\r=1", "  =1"])
def test_a_csv_cell_never_becomes_a_formula(export, text):
    odd = case(text, 1, id=text, reason=text)
    odd["problem"] = {"pattern": {"angle": -30, text: [text]}}
    rows = csv_rows(export(results([odd], [CPU | {"name": text}]), "csv"))
    for key in ("id", "reason", "device_name", "variant.storage", f"problem.pattern.{text}"):
        assert rows[0][key] == "'" + text
    assert rows[0]["problem.pattern.angle"] == "-30"


def test_google_benchmark_has_a_repetition_for_each_sample_of_the_ok_cases(export):
    file = json.loads(export(three_cases(), "google-benchmark"))
    assert file["context"]["caches"] == []
    assert CPU["name"] in file["context"]["device"]
    assert [(row["name"], row["real_time"], row["time_unit"]) for row in file["benchmarks"]] == [
        (name, time_ms * factor, "ms")
        for name, time_ms in (("warp/global", 2), ("warp/array", 1))
        for factor in (0.99, 1, 1.01)
    ]


def test_compare_py_sees_the_slowdown(export, tmp_path):
    export(three_cases(), "google-benchmark", "base.json")
    export(three_cases(slowdown=1.5), "google-benchmark", "new.json")
    command = [
        sys.executable,
        "-B",
        COMPARE_PY,
        "--no-color",
        "benchmarks",
        "base.json",
        "new.json",
    ]
    lines = subprocess.check_output(command, cwd=tmp_path, text=True).splitlines()
    changes = {tuple(line.split()[:2]) for line in lines}
    assert {("warp/global", "+0.5000"), ("warp/array", "+0.0000")} <= changes
    assert any(line.startswith("warp/global_pvalue") for line in lines)


def test_github_action_has_one_median_for_each_ok_case(export):
    rows = json.loads(export(three_cases(), "github-action"))
    assert [(row["name"], row["value"], row["unit"]) for row in rows] == [
        ("warp/global", 2, "ms"),
        ("warp/array", 1, "ms"),
    ]
    assert rows[1]["range"] == "± 0.25"


def test_one_case_on_two_devices_stays_two_cases(export):
    both = results([case("array", 1), case("array", 2, device=GPU)], [CPU, GPU])
    names = [row["name"] for row in json.loads(export(both, "github-action"))]
    assert names == ["opencl:0/warp/array", "cuda:0/warp/array"]
    assert len(json.loads(export(both, "kernel-tuner"))["cache"]) == 2


def test_t4_gives_each_status_its_invalidity(export):
    expected = {
        "ok": "correct",
        "dropped": "correct",
        "unsupported": "constraints",
        "wrong": "correctness",
        "over_error": "correctness",
        "compile_failed": "compile",
        "crashed": "runtime",
        "timeout": "timeout",
    }
    cases = [case(status, 1, status=status, reason="why") for status in expected]
    rows = json.loads(export(results(cases), "t4"))["results"]
    assert {row["configuration"]["storage"]: row["invalidity"] for row in rows} == expected
    assert [row["correctness"] for row in rows] == [1, 1, 0, 0, 0, 0, 0, 0]


def test_t4_passes_its_schema(export):
    package = Path(kernel_tuner.__file__).parent
    schema = json.loads((package / "schema/T4/1.0.0/results-schema.json").read_text())
    assert jsonschema.Draft202012Validator(schema).is_valid(json.loads(export(three_cases(), "t4")))


def test_the_kernel_tuner_cache_comes_last_and_is_keyed_by_the_values(export):
    text = export(three_cases(), "kernel-tuner")
    file = json.loads(text)
    assert (list(file)[-1], text.strip()[-3:]) == ("cache", "}\n}")
    assert file["tune_params"]["storage"] == ["global", "array", "linear"]
    for key, entry in file["cache"].items():
        assert key == ",".join(str(entry[name]) for name in file["tune_params_keys"])
    assert [str(entry["time"]) for entry in file["cache"].values()] == [
        "2.0",
        "1.0",
        "InvalidConfig",
    ]


def test_kernel_tuner_reopens_the_cache_and_finds_the_winner_in_it(export, tmp_path):
    file = json.loads(export(three_cases(), "kernel-tuner", "cache.json"))
    path = str(tmp_path / "cache.json")
    for _ in range(2):
        assert len(kernel_tuner.util.read_cache(path)["cache"]) == 3
        kernel_tuner.util.close_cache(path)
    _, environment = kernel_tuner.tune_kernel(
        file["kernel_name"],
        "__global__ void warp() {}",
        tuple(file["problem_size"]),
        [],
        file["tune_params"],
        cache=path,
        simulation_mode=True,
        quiet=True,
    )
    assert environment["best_config"]["storage"] == "array"


@pytest.mark.parametrize("kind", FORMATS)
def test_a_file_without_cases_exports_to_standard_output(textune, write_spec, kind):
    text = textune("export", write_spec(results([]), "results.json"), "--format", kind).stdout
    assert text.startswith("id,") if kind == "csv" else json.loads(text) is not None


def test_bad_input_leaves_the_files_alone(textune, write_spec, tmp_path):
    good = write_spec(three_cases(), "results.json")
    before = good.read_text()
    (tmp_path / "cut.json").write_text(before[:200])
    assert (
        "cut.json" in textune("export", "cut.json", "--format", "csv", "-o", good, status=2).stderr
    )
    textune("export", good, "--format", "csv", "-o", good, status=2)
    assert "t4" in textune("export", good, "--format", "xml", "-o", good, status=2).stderr
    assert good.read_text() == before
