#!/usr/bin/env python3
"""Where the wall time of a textune command goes, phase by phase.

It runs the command with an empty cache, as in `bench/phases.py tune warp`. Each instant counts for
the phase that began last, in any of the command's processes.
"""

import argparse
import itertools
import os
import subprocess
import tempfile
import time
from collections import Counter
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Range:
    start_s: float
    end_s: float
    phase: str


def read_ranges(file: Path) -> list[Range]:
    rows = (line.split("\t") for line in file.read_text().splitlines())
    return [Range(float(start), float(end), phase) for _, start, end, phase in rows]


def seconds_by_phase(ranges: list[Range]) -> dict[str, float]:
    seconds: dict[str, float] = {}
    waiting = sorted(ranges, key=lambda each: each.start_s, reverse=True)
    opened: list[Range] = []
    instants = sorted({at for each in ranges for at in (each.start_s, each.end_s)})
    for start_s, end_s in itertools.pairwise(instants):
        while waiting and waiting[-1].start_s <= start_s:
            opened.append(waiting.pop())
        while opened[-1].end_s <= start_s:
            opened.pop()
        seconds[opened[-1].phase] = seconds.get(opened[-1].phase, 0) + end_s - start_s
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--textune", default="build/bin/textune")
    parser.add_argument("--warm", action="store_true", help="use the usual cache")
    parser.add_argument("command", nargs=argparse.REMAINDER)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "phases.tsv")
        cold = {} if arguments.warm else {"TEXTUNE_CACHE_DIR": folder, "POCL_CACHE_DIR": ""}
        start_s = time.monotonic()
        subprocess.run(
            [arguments.textune, *arguments.command],
            env={**os.environ, **cold, "TEXTUNE_PHASES": str(file)},
            stdout=subprocess.DEVNULL,
            check=True,
        )
        whole = Range(start_s, time.monotonic(), "other")
        ranges = [whole, *read_ranges(file)]
    counts = Counter(each.phase for each in ranges)
    total_s = whole.end_s - whole.start_s
    print("| Phase | Times | Seconds | Share |\n|---|---|---|---|")
    for phase, seconds in sorted(seconds_by_phase(ranges).items(), key=lambda item: -item[1]):
        print(f"| {phase} | {counts[phase]} | {seconds:.2f} | {seconds / total_s:.0%} |")
    print(f"| in all | | {total_s:.2f} | |")


if __name__ == "__main__":
    main()
