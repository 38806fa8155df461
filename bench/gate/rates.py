"""How often the gate passes unchanged code, and how often it lets a real slowdown through.

    python bench/gate/rates.py POOL [--seconds 600]

It fills the folder POOL with real runs, going on from those that are there, and prints the rates
once all are in. One kernel is made slower by doing the fetch twice for a share of the rows.
Needs SciPy, for the U test that Google Benchmark's compare.py applies.
"""

import argparse
import json
import os
import random
import shlex
import statistics
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from scipy.stats import mannwhitneyu

ROOT = Path(__file__).resolve().parents[2]
COMPARISONS = 40
SWEEPS = {0: 8, 50: 5, 15: 5}  # By percentage of extra work.
PAIRED_SPEC = {
    "pattern": "warp",
    "image": {"format": "f32", "extent": [256, 256]},
    "variant": {"storage": {"sweep": ["global", "array"]}},
}
LAST_FETCH = "  return sample_at(image, u, v, s, layer);"
EXTRA_FETCH = """
#if HARDWARE_FILTER
#if TEXTURE_TYPE == TYPE_2D && PLANE_CHANNELS == 1
  if (y % 20 < ROWS) {
    const Value first = sample_at(image, u + p.lod, v + p.lod, s, layer);
    if (first.c[0] < -1.0f) return first;
  }
#endif
#endif
"""


def is_slowed(case_id: str) -> bool:
    return case_id.startswith("warp/") and "/f32/array.hardware" in case_id


@dataclass
class Pool:
    folder: Path
    textune: Path

    def environment(self, extra: int) -> dict[str, str]:
        if extra == 0:
            return dict(os.environ)
        source = (ROOT / "kernels/patterns/warp.h").read_text()
        assert LAST_FETCH in source, "the warp kernel has changed; adapt EXTRA_FETCH"
        slower = EXTRA_FETCH.replace("ROWS", str(extra // 5)) + LAST_FETCH
        kernel = self.folder / f"kernels-{extra}/patterns/warp.h"
        kernel.parent.mkdir(parents=True, exist_ok=True)
        kernel.write_text(source.replace(LAST_FETCH, slower))
        return {**os.environ, "TEXTUNE_KERNEL_DIR": str(kernel.parents[1])}

    def sweeps(self, extra: int) -> list[Path]:
        return [self.folder / f"sweep-{extra}-{number}.json" for number in range(SWEEPS[extra])]

    def paired(self, extra: int) -> list[Path]:
        return [self.folder / f"paired-{extra}-{number}/new.json" for number in range(COMPARISONS)]

    def paired_command(self, output: Path) -> list[str | Path]:
        """The base is this same build, with its kernels as they are."""
        spec, base = self.folder / "paired.json", self.folder / "base-textune"
        spec.write_text(json.dumps(PAIRED_SPEC))
        program = shlex.quote(str(self.textune))
        base.write_text(f'#!/bin/sh\nunset TEXTUNE_KERNEL_DIR\nexec {program} "$@"\n')
        base.chmod(0o755)
        return ["paired", spec, "--base-program", base, "-o", output.parent]

    def fill(self, seconds: float) -> bool:
        """In a shuffled order, so that no kind of run has a time of day to itself."""
        deadline = time.monotonic() + seconds
        jobs: list[tuple[Path, int, list[str | Path]]] = [
            (file, extra, ["sweep", "quick", "-o", file])
            for extra in SWEEPS
            for file in self.sweeps(extra)
        ]
        jobs += [
            (file, extra, self.paired_command(file))
            for extra in SWEEPS
            for file in self.paired(extra)
        ]
        random.Random(1).shuffle(jobs)
        for file, extra, command in jobs:
            if file.exists():
                continue
            if time.monotonic() > deadline:
                return False
            done = subprocess.run(
                [self.textune, *command], env=self.environment(extra), capture_output=True
            )
            if not file.exists():
                sys.exit(done.stderr.decode())
        return True

    def compare(self, base: Path, new: Path) -> tuple[int, list[dict[str, Any]]]:
        """Returns the exit status and the cases' verdicts."""
        done = subprocess.run([self.textune, "compare", base, new, "--json"], capture_output=True)
        return done.returncode, json.loads(done.stdout)["cases"]


def u_test_alarms(base: Path, new: Path) -> set[str]:
    """Two-sided Mann-Whitney at 0.05 on each case's samples, where the median rose by 10%."""
    before, after = (
        {case["id"]: case["samples_ms"] for case in json.loads(file.read_text())["cases"]}
        for file in (base, new)
    )
    return {
        name
        for name, samples in after.items()
        if samples
        and statistics.median(samples) > 1.1 * statistics.median(before[name])
        and mannwhitneyu(before[name], samples, alternative="two-sided").pvalue < 0.05
    }


def print_row(pool: Pool, title: str, pairs: list[tuple[Path, Path]], slowed: bool) -> None:
    """Counts comparisons that pass, that flag the slowed case, and that flag any other."""
    statuses, verdicts = zip(*(pool.compare(*pair) for pair in pairs), strict=True)
    rules = [
        [{case["id"] for case in cases if case["verdict"] == "slower"} for cases in verdicts],
        [u_test_alarms(base, new) for base, new in pairs],
    ]
    cells = []
    for alarms in rules:
        caught = sum(any(map(is_slowed, names)) for names in alarms)
        false = sum(any(not (slowed and is_slowed(name)) for name in names) for names in alarms)
        cells.append(f"{caught} caught, {false} false" if slowed else f"{false} false")
    cases = [case for each in verdicts for case in each]
    ratio = statistics.median(case["ratio"] for case in cases if is_slowed(case["id"]))
    undecided = sum(case["verdict"] == "undecided" for case in cases) / len(cases)
    passed = f"{statuses.count(0)} of {len(pairs)}"
    print(f"| {title} | {passed} | {ratio:.2f} | {undecided:.0%} | {' | '.join(cells)} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pool", type=Path)
    parser.add_argument("--seconds", type=float, default=3600, help="start no run after this")
    parser.add_argument("--textune", type=Path, default=ROOT / "build/bin/textune")
    arguments = parser.parse_args()
    pool = Pool(arguments.pool.resolve(), arguments.textune.resolve())
    pool.folder.mkdir(parents=True, exist_ok=True)
    if not pool.fill(arguments.seconds):
        sys.exit("Runs are still missing; run this again.")

    print("| Comparisons | Exit 0 | Ratio | Undecided | Called `slower` | U test |")
    print("|---|---|---|---|---|---|")
    for extra in sorted(SWEEPS):
        change = f"{extra}% more work" if extra else "Unchanged"
        pairs = [
            (base, new) for base in pool.sweeps(0) for new in pool.sweeps(extra) if base != new
        ]
        print_row(pool, f"{change}, separate runs", pairs, extra > 0)
        pairs = [(new.with_name("base.json"), new) for new in pool.paired(extra)]
        print_row(pool, f"{change}, paired", pairs, extra > 0)


if __name__ == "__main__":
    main()
