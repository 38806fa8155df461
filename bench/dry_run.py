#!/usr/bin/env python3
"""Time and peak memory of `sweep --dry-run` on a million problems under a constraint."""

import argparse
import json
import os
import statistics
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any


def listed(values: Any) -> dict[str, Any]:
    return {"sweep": list(values)}


def ranged(first: int, last: int) -> dict[str, Any]:
    return {"sweep": {"from": first, "to": last}}


def many_axes(angles: int) -> dict[str, Any]:
    scalars = ("u8", "unorm8", "unorm16", "f16", "f32")
    return {
        "image": {
            "extent": [listed(range(64, 704, 64)), listed(range(64, 704, 64))],
            "format": listed(f"{scalar}x{count}" for scalar in scalars for count in range(1, 5)),
        },
        "sampler": {
            "address": listed(["wrap", "clamp", "mirror", "border", "mirror101"]),
            "filter": listed(["point", "linear", "cubic", "catmull_rom"]),
        },
        "pattern": {"name": "warp", "angle": listed(range(angles))},
        "constraints": ["angle % 2 == 0", "width * height * texel_bytes < 1e9"],
    }


# Each with the count that it must give, worked out from its axes.
SPECS = {
    "six axes, a tenth": (many_axes(5), 100 * 20 * 20 * 3),
    "six axes": (many_axes(50), 100 * 20 * 20 * 25),
    "two long ranges": (
        {
            "image": {"extent": [ranged(1, 1414), ranged(1, 1414)]},
            "pattern": "warp",
            "constraints": "width >= height",
        },
        1414 * 1415 // 2,
    ),
}


def dry_run(program: Path, spec: Path) -> tuple[dict[str, int], float, float, float]:
    """The counts, the wall and CPU times in seconds, and the peak memory in MB."""
    start = time.perf_counter()
    command = [str(program.resolve()), "sweep", str(spec), "--dry-run", "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        output = process.stdout.read() if process.stdout else b""
        usage = os.wait4(process.pid, 0)[2]
    wall_s = time.perf_counter() - start
    return json.loads(output), wall_s, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024e-6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--textune", type=Path, default=Path("build/bin/textune"))
    parser.add_argument("--runs", type=int, default=5)
    arguments = parser.parse_args()
    print("| Spec | Problems | Ruled out | Wall s | CPU s | Peak MB |\n|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        for name, (spec, expected) in SPECS.items():
            path = Path(folder) / "spec.json"
            path.write_text(json.dumps(spec))
            runs = [dry_run(arguments.textune, path) for _ in range(arguments.runs)]
            counts = runs[0][0]
            if counts["problems"] != expected:
                raise SystemExit(f"{name}: {counts['problems']} problems, not {expected}")
            print(
                f"| {name} | {expected:,} | {counts['filtered']:,} "
                f"| {statistics.median(run[1] for run in runs):.2f} "
                f"| {statistics.median(run[2] for run in runs):.2f} "
                f"| {max(run[3] for run in runs):.0f} |"
            )


if __name__ == "__main__":
    main()
