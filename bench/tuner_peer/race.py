#!/usr/bin/env python3
"""textune against Kernel Tuner, by the clock. Needs `pip install kernel_tuner pyopencl`.

Both tune rotate.cl on the first OpenCL device, and each run starts with empty caches.

`exhaustive` times whole runs over 24 configurations, which differ either in parameters alone or in
blocks too. `search` runs until a tuner has measured a configuration within 5% of the best of 240,
as its journal or cache file shows. Which are good is settled beforehand: all are timed, and the
fastest again together. Finished steps of `search` are kept in --work, and not repeated.
"""

import argparse
import json
import math
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

KERNEL = Path(__file__).resolve().with_name("rotate.cl")
SIDE = 1024
Space = dict[str, list[int]]
SPACES: dict[str, Space] = {
    "parameters": {
        "x": [32],
        "y": [8],
        "ROWS": [1, 2, 4],
        "COLUMNS": [1, 2],
        "MIN_MAX": [0, 1],
        "CAST_FLOOR": [0, 1],
    },
    "blocks": {
        "x": [16, 32, 64],
        "y": [1, 8],
        "ROWS": [1, 2],
        "COLUMNS": [1],
        "MIN_MAX": [0, 1],
        "CAST_FLOOR": [0],
    },
}
SPACES["all"] = {**SPACES["parameters"], "x": [8, 16, 32, 64, 128], "y": [1, 8]}
PARAMETERS = ["ROWS", "COLUMNS", "MIN_MAX", "CAST_FLOOR"]
POINTS = math.prod(map(len, SPACES["all"].values()))
PINS = {"storage": "global", "fetch": "load", "layout": "source"}
PRELUDE = """
#define KERNEL __kernel
#define FUNCTION static inline
#define GLOBAL __global
#define UNROLL _Pragma("unroll")
#define SOURCE(name) int name
#define global_x() ((int)get_global_id(0))
#define global_y() ((int)get_global_id(1))
"""


def write_spec(
    path: Path, variant: dict[str, Any], seed: int = 1, space: Space = SPACES["all"]
) -> Path:
    kernel = {
        "file": str(KERNEL),
        "entry": "rotate_image",
        "arguments": [
            {"name": "in", "kind": "in", "type": "f32"},
            {"name": "out", "kind": "out", "type": "f32"},
            {"name": "side", "type": "i32", "value": SIDE},
        ],
        "parameters": {name: space[name] for name in PARAMETERS},
        "threads": ["width / COLUMNS", "height / ROWS"],
        "blocks": [[width, height] for width in space["x"] for height in space["y"]],
        "tolerance": {"absolute": 1e-3},
    }
    spec = {"image": {"extent": 8}, "output": {"extent": [SIDE, SIDE]}, "kernel": kernel}
    path.write_text(json.dumps({**spec, "variant": variant, "seed": seed}))
    return path


def key_of(variant: dict[str, Any]) -> str:
    """The configuration as Kernel Tuner's cache names it."""
    values = [*variant["block"][:2], *(variant["parameters"][name] for name in PARAMETERS)]
    return ",".join(map(str, values))


def good_configurations(textune: Path, work: Path) -> set[str]:
    def timed(name: str, variant: dict[str, Any], *command: str) -> list[dict[str, Any]]:
        results = work / f"{name}.json"
        if not results.exists():
            spec = write_spec(work / f"{name}-spec.json", variant)
            flags = ["--device", "opencl:0", "--resume", "-o", str(results)]
            subprocess.run([textune, *command, spec, *flags], check=True, stdout=sys.stderr)
        cases = [case for case in json.loads(results.read_text())["cases"] if case["samples_ms"]]
        return sorted(cases, key=lambda case: case["time_ms"])

    everything = timed("all", PINS, "tune", "--strategy", "exhaustive")
    contenders = {"sweep": [case["variant"] for case in everything[:24]]}
    fastest = timed("fastest", contenders, "sweep", "--processes", "12")
    limit_ms = 1.05 * fastest[0]["time_ms"]
    good = {key_of(case["variant"]) for case in fastest if case["time_ms"] <= limit_ms}
    print(f"{len(good)} of {len(everything)} configurations are within 5% of the best.\n")
    return good


def tune_with_kernel_tuner(strategy: str, seed: int, space: Space) -> None:
    import random

    import kernel_tuner
    import numpy as np

    random.seed(seed)
    np.random.seed(seed)
    texels = np.random.rand(SIDE * SIDE).astype(np.float32)
    blocks = {"block_size_x": space["x"], "block_size_y": space["y"]}
    kernel_tuner.tune_kernel(
        "rotate_image",
        PRELUDE + KERNEL.read_text(),
        (SIDE, SIDE),
        [np.int32(0), texels, np.zeros_like(texels), np.int32(SIDE)],
        blocks | {name: space[name] for name in PARAMETERS},
        grid_div_x=["block_size_x", "COLUMNS"],
        grid_div_y=["block_size_y", "ROWS"],
        lang="OpenCL",
        strategy=strategy,
        strategy_options={} if strategy == "brute_force" else {"max_fevals": POINTS},
        cache="progress.json",
        quiet=True,
    )


def keys_in_journal(text: str) -> list[str]:
    records = [json.loads(line) for line in text.split("\n")[:-1]]
    return [key_of(record["case"]["variant"]) for record in records if "case" in record]


def keys_in_cache(text: str) -> list[str]:
    return [line.split('"')[1] for line in text.splitlines() if '"times"' in line]


def cold_environment(folder: str) -> dict[str, str]:
    cold = {"TEXTUNE_CACHE_DIR": folder, "POCL_CACHE_DIR": folder, "PYOPENCL_NO_CACHE": "1"}
    return {**os.environ, **cold, "POCL_AFFINITY": "1"}


def peer_command(strategy: str, seed: int, space: str) -> list[str]:
    return [sys.executable, str(Path(__file__).resolve()), "--child", strategy, str(seed), space]


def whole_run_s(command: list[str]) -> float:
    with tempfile.TemporaryDirectory() as folder:
        start = time.perf_counter()
        subprocess.run(
            command, cwd=folder, env=cold_environment(folder), capture_output=True, check=True
        )
        return time.perf_counter() - start


def race_exhaustively(textune: Path, work: Path, rounds: int) -> None:
    print(
        "| Differing in | textune s | Kernel Tuner s | Ratio | Each round |\n|---|---|---|---|---|"
    )
    for name in ("parameters", "blocks"):
        spec = write_spec(work / "spec.json", PINS, space=SPACES[name])
        own = [str(textune), "tune", str(spec), "--device", "opencl:0", "--strategy", "exhaustive"]
        peer = peer_command("brute_force", 1, name)
        pairs = [(whole_run_s([*own, "-o", "out.json"]), whole_run_s(peer)) for _ in range(rounds)]
        own_s, peer_s = map(statistics.median, zip(*pairs, strict=True))
        ratios = [ours / theirs for ours, theirs in pairs]
        print(
            f"| {name} | {own_s:.1f} | {peer_s:.1f} | {statistics.median(ratios):.2f} "
            f"| {', '.join(f'{ratio:.2f}' for ratio in ratios)} |"
        )


def run_until_good(
    command: list[str], keys_in: Callable[[str], list[str]], good: set[str]
) -> tuple[float, int]:
    """The wall time and the evaluations. A run that ends without a good one takes for ever."""
    with tempfile.TemporaryDirectory() as folder:
        environment = cold_environment(folder)
        keys: list[str] = []
        start = time.perf_counter()
        with subprocess.Popen(command, cwd=folder, env=environment, stdout=sys.stderr) as process:
            while process.poll() is None and not good.intersection(keys):
                time.sleep(0.1)
                keys = keys_in("".join(p.read_text() for p in Path(folder).glob("progress.json*")))
            elapsed_s = time.perf_counter() - start
            if process.poll():
                sys.exit(f"{' '.join(command)} failed with status {process.returncode}")
            process.kill()
        time.sleep(0.3)  # The worker and the linker must be gone before their folder is.
    return (elapsed_s if good.intersection(keys) else float("inf")), len(keys)


def race(textune: Path, work: Path, tuner: str, seed: int, good: set[str]) -> list[float]:
    kept = work / f"{tuner}-{seed}.json"
    if not kept.exists():
        if tuner == "textune":
            spec = write_spec(work / "spec.json", PINS, seed)
            flags = ["--device", "opencl:0", "--budget", str(POINTS), "-o", "progress.json"]
            outcome = run_until_good(
                [str(textune), "tune", str(spec), *flags], keys_in_journal, good
            )
        else:
            outcome = run_until_good(peer_command(tuner, seed, "all"), keys_in_cache, good)
        kept.write_text(json.dumps(outcome))
    return list(json.loads(kept.read_text()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("race", nargs="?", choices=["search", "exhaustive"], default="search")
    parser.add_argument("--textune", type=Path, default=Path("build/bin/textune"))
    parser.add_argument("--work", type=Path, default=Path("build/tuner-peer"))
    parser.add_argument("--seeds", type=int, default=5, help="or rounds")
    parser.add_argument("--strategies", nargs="+", default=["bayes_opt", "simulated_annealing"])
    parser.add_argument("--child", nargs=3, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.child:
        strategy, seed, space = arguments.child
        tune_with_kernel_tuner(strategy, int(seed), SPACES[space])
        return
    textune, work = arguments.textune.resolve(), arguments.work.resolve()
    work.mkdir(parents=True, exist_ok=True)
    if arguments.race == "exhaustive":
        race_exhaustively(textune, work, arguments.seeds)
        return
    good = good_configurations(textune, work)
    runs: dict[str, list[list[float]]] = {name: [] for name in ["textune", *arguments.strategies]}
    for seed in range(1, arguments.seeds + 1):
        for tuner, outcomes in runs.items():
            outcomes.append(race(textune, work, tuner, seed, good))
    print("| Tuner | Median s | Median evaluations | Each seed, s |\n|---|---|---|---|")
    for tuner, outcomes in runs.items():
        times_s, evaluations = zip(*outcomes, strict=True)
        print(
            f"| {tuner} | {statistics.median(times_s):.1f} | {statistics.median(evaluations):.0f} "
            f"| {', '.join(f'{time_s:.1f}' for time_s in times_s)} |"
        )


if __name__ == "__main__":
    main()
