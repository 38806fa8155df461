"""Every command, flag and Python function that is promised, used as a user's script would.

Lines here are only ever added: one that has to change means that a user's script would break too.
"""

import inspect
import json
import re
import shlex

import numpy as np
from invented_results import bare_case, results

import textune as api

OVERRIDES = """--type 2d --extent 32x24 --layers 1 --levels 1 --format f32 --filter linear
    --address wrap --anisotropy 1 --pattern warp --angle -10 --scale 2 --max-error 0.01 --reuse 5
    --cache warm --seed 3 --normalized --fixed-sizes --data image.npy --set variant.block=8x8
    --output-format f32"""
RUN = "--device opencl:0 --shard 0/1 --resume --timeout 120"
GATE = """--threshold 1000% --thresholds limits.json --json --markdown gate.md --junit gate.xml"""
PLANES = "--data planes.npy --channel-axis first"
LENIENT = "--case '*' --no-strict --allow-different-outputs"

# Each line, and something that it prints or, after a colon, writes into a file.
SCRIPT = [
    ("devices --json", '"opencl:0"'),
    ("completion bash", "complete "),
    (f"check spec.json {OVERRIDES} --device opencl:0", "global"),
    ("check spec.json --extent 32x24 --target sm_90 --dump kernels", "global"),
    ("check spec.json --extent 32x24 --target sm_90 -o code.json", 'code.json:"registers"'),
    (f"sample spec.json {OVERRIDES} --at at.csv --via ideal --device opencl:0", "0.25"),
    ("sweep quick --dry-run --json", '"problems"'),
    (f"sweep spec.json {OVERRIDES} {RUN} --processes 1 --samples 5 --explain -o a.json", "Use "),
    (f"rerun a.json {RUN} --processes 1 --samples 5 --output b.json", 'b.json:"ok"'),
    (
        f"tune spec.json {OVERRIDES} {RUN} --budget 2 --strategy model --warm-start a.json "
        "--explain -o tuned.json",
        'tuned.json:"verdict"',
    ),
    ("merge a.json --partial -o merged.json", 'merged.json:"ok"'),
    ("replay space.csv --budget 3 --seed 1 --strategy exhaustive --json", '"visited"'),
    ("history past.jsonl --add steady.json --commit abc123", "past.jsonl:abc123"),
    ("history past.jsonl --case 'warp*' --threshold 5% --json", '"series"'),
    (
        f"compare past.jsonl steady.json {GATE} --strict --window 3 --allow-different-devices",
        "gate.xml:<testcase",
    ),
    (
        f"paired spec.json {OVERRIDES} {GATE} --strict --device opencl:0 --base-spec spec.json "
        "--base-program PROGRAM -o pair",
        'pair/base.json:"ok"',
    ),
    (
        "report steady.json -o page.html --plots plots --history past.jsonl",
        "plots/history.svg:<svg",
    ),
    ("report steady.json -o page.html --picture plots/history.png", "page.html:history"),
    ("emit tuned.json --lang opencl --name mine --case WINNER -o a.h", "a.h:mine_create"),
    ("emit tuned.json --lang cuda -o spin.cuh", "spin.cuh:spin_create"),
    ("emit tuned.json --fallback -o safe.cuh", "safe.cuh:safe_create"),
    ("init k.cl --entry k -I . -D N=1 --output k.json", 'k.json:"arguments"'),
    ("tune scale.json --device opencl:0 --budget 1 -o scaled.json", "reads no texture"),
    ("apply scaled.json --set gain=3 --output-extent 256 -o scaled.npy", ""),
    ("apply tuned.json --data image.npy --case WINNER --device opencl:0 -o turned.pgm", ""),
    ("export a.json --format csv -o a.csv", "a.csv:time_ms"),
    (f"check spec.json {PLANES} --device opencl:0", "f32x3"),
    (f"sample spec.json {PLANES} --at at.csv", "1,1,1"),
    (f"sweep spec.json {PLANES} --timeout 30s --brief --dry-run", "f32x3"),
    (f"tune spec.json {PLANES} --device opencl:0 --budget 1 --brief --whole-budget", "f32x3"),
    ("replay space.csv --minimise time_ms --warm-start space.csv --json", '"best_row": 1'),
    ("replay space.csv --maximise time_ms --json", '"best_row": 2'),
    (f"compare steady.json steady.json {LENIENT} --json", '"passed"'),
    (
        f"paired spec.json {PLANES} {GATE} {LENIENT} --processes 3 --base-spec spec.json",
        "gate.xml:f32x3",
    ),
]
NEEDING_A_GPU = [
    f"{command} --device opencl:0 --require-gpu"
    for command in (
        "check spec.json",
        "sample spec.json --extent 8x8 --at at.csv --via global",
        "sweep spec.json -o gpu.json",
        "tune spec.json -o gpu.json",
        "rerun a.json -o gpu.json",
        "paired spec.json --base-spec spec.json",
    )
]
PYTHON = {
    "tune": "spec data budget device output flags progress",
    "sweep": "spec data device output flags progress",
    "load": "path",
    "sample": "spec at data via device flags",
    "compare": "base new threshold flags",
    "emit": "results path lang case name",
    "Comparison": "document",
    "Results.compile": "self device problem case",
    "Results.emit": "self path lang case name",
    "Error": "message status",
    "Results": "document",
    "Results.best": "self device problem",
    "Results.records": "self",
    "Results.report": "self path",
    "Results.to_dataframe": "self",
}


def test_a_users_script_runs(textune, write_spec, build, tmp_path):
    np.save(tmp_path / "image.npy", np.full((24, 32), 0.25, np.float32))
    np.save(tmp_path / "planes.npy", np.ones((3, 24, 32), np.float32))
    write_spec({"variant": {"storage": "global", "fetch": "load"}})
    write_spec({"stream*": "20%"}, "limits.json")
    write_spec(results([bare_case("warp", "global", 1, samples_ms=[1] * 30)]), "steady.json")
    (tmp_path / "k.cl").write_text(
        "kernel void k(global float* out, float gain) { out[get_global_id(0)] = gain; }"
    )
    arguments = [
        {"name": "out", "kind": "out", "type": "f32"},
        {"name": "gain", "type": "f32", "value": 2},
    ]
    kernel = {"file": "k.cl", "entry": "k", "arguments": arguments}
    write_spec({"output": {"extent": [512]}, "kernel": kernel}, "scale.json")
    (tmp_path / "at.csv").write_text("x,y\n0.5,0.5\n")
    (tmp_path / "space.csv").write_text("block,time_ms\n8,3\n16,2\n32,4\n")

    for line, expected in SCRIPT:
        names = {"PROGRAM": build / "bin/textune"}
        if "WINNER" in line:
            names["WINNER"] = json.loads((tmp_path / "tuned.json").read_text())["best"][0]["case"]
        printed = textune(*(names.get(word, word) for word in shlex.split(line))).stdout
        file, _, text = (
            expected.rpartition(":") if re.match(r"\w.*:", expected) else ("", "", expected)
        )
        assert text in ((tmp_path / file).read_text() if file else printed), line
    assert list((tmp_path / "kernels").glob("*.ptx"))
    assert np.load(tmp_path / "scaled.npy").tolist() == [3] * 256
    assert (tmp_path / "turned.pgm").read_bytes().startswith(b"P5")

    (device,) = api.load(tmp_path / "a.json").document["devices"]
    for line in NEEDING_A_GPU if device["kind"] == "cpu" else []:
        assert "is a CPU" in textune(*shlex.split(line), status=3).stderr, line


def test_the_script_leaves_no_command_or_flag_out(textune):
    used = {}
    for line in [line for line, _ in SCRIPT] + NEEDING_A_GPU:
        command, *words = shlex.split(line)
        used.setdefault(command, set()).update(words)
    commands = re.findall(r"^  ([a-z]+)  ", textune("--help").stdout, re.MULTILINE)
    assert set(commands) == set(used)
    unused = [
        f"{command} {names}"
        for command in commands
        for names in re.findall(r"^  (-[\w,-]+)", textune(command, "--help").stdout, re.MULTILINE)
        if not set(re.findall(r"-[\w-]+", names)) & {*used[command], "--help"}
    ]
    assert unused == []


def test_the_python_names_and_arguments_are_those_promised():
    """test_python_api.py calls each of them."""
    public = {name: getattr(api, name) for name in api.__all__}
    del public["Function"], public["Bound"]  # Only `compile` and `bind` make these.
    for name, member in vars(api.Results).items():
        if callable(member) and not name.startswith("_"):
            public[f"Results.{name}"] = member
    assert {name: " ".join(inspect.signature(f).parameters) for name, f in public.items()} == PYTHON
