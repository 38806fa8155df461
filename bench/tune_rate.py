#!/usr/bin/env python3
"""How many variants `textune tune warp` evaluates a second, for builds that take turns.

Each run has an empty cache and the default budget, and its whole wall time counts.
"""

import argparse
import json
import os
import statistics
import subprocess
import tempfile
import time
from pathlib import Path


def tune_once(textune: Path) -> tuple[int, float]:
    """The number of evaluations, and the seconds."""
    with tempfile.TemporaryDirectory() as folder:
        start = time.perf_counter()
        subprocess.run(
            [textune.resolve(), "tune", "warp", "-o", "out.json"],
            cwd=folder,
            env={**os.environ, "TEXTUNE_CACHE_DIR": folder, "POCL_CACHE_DIR": folder},
            capture_output=True,
            check=True,
        )
        seconds = time.perf_counter() - start
        cases = json.loads(Path(folder, "out.json").read_text())["cases"]
    return sum(bool(case["evaluation"]) for case in cases), seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("builds", nargs="+", type=Path, metavar="TEXTUNE")
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    rounds = [list(map(tune_once, arguments.builds)) for _ in range(arguments.rounds)]
    print("| Build | Variants a second | Each round |\n|---|---|---|")
    for build, runs in zip(arguments.builds, zip(*rounds, strict=True), strict=True):
        rate = statistics.median(count / seconds for count, seconds in runs)
        each = ", ".join(f"{count} in {seconds:.1f} s" for count, seconds in runs)
        print(f"| {build} | {rate:.1f} | {each} |")


if __name__ == "__main__":
    main()
