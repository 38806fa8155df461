"""Compares the time and memory of a sweep with those of one that has ten times the cases.

The images are tiny and the kernels are cached, so that textune's own costs are what shows.
Usage: bench/long_runs/scaling.py [--problems 50] [--build build]
"""

import argparse
import json
import re
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path


def peak_mib(pid: int | str) -> float:
    found = re.search(r"VmHWM:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())
    return int(found[1]) / 1024 if found else 0


def workers_of(pid: int) -> list[str]:
    lists = Path(f"/proc/{pid}/task").glob("*/children")
    return [child for children in lists for child in children.read_text().split()]


def children_cpu_s() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def sweep(textune: Path, folder: Path, problems: int) -> dict[str, float]:
    angles = [1 + 88 * i / problems for i in range(problems)]
    spec = {
        "image": {"extent": [32, 32], "format": "f32"},
        "pattern": {"name": "warp", "angle": {"sweep": angles}},
    }
    (folder / "spec.json").write_text(json.dumps(spec))
    command = [str(textune), "sweep", "spec.json", "-o", "out.json", "--samples", "7"]
    parent_mib = worker_mib = 0.0
    start_s, start_cpu_s = time.monotonic(), children_cpu_s()
    process = subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL)
    while process.poll() is None:
        try:
            parent_mib = max(parent_mib, peak_mib(process.pid))
            worker_mib = max([worker_mib, *map(peak_mib, workers_of(process.pid))])
        except OSError:
            pass  # It ended between two reads.
        time.sleep(0.05)
    if process.returncode != 0:
        sys.exit(process.returncode)
    return {
        "wall s": time.monotonic() - start_s,
        "CPU s": children_cpu_s() - start_cpu_s,
        "cases": len(json.loads((folder / "out.json").read_text())["cases"]),
        "results MiB": (folder / "out.json").stat().st_size / 2**20,
        "textune peak MiB": parent_mib,
        "worker peak MiB": worker_mib,
    }


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--problems", type=int, default=50)
    parser.add_argument("--build", type=Path, default=Path(__file__).parents[2] / "build")
    arguments = parser.parse_args()
    textune = arguments.build.resolve() / "bin/textune"
    with tempfile.TemporaryDirectory() as scratch:
        sweep(textune, Path(scratch), 2)
        small = sweep(textune, Path(scratch), arguments.problems)
        large = sweep(textune, Path(scratch), 10 * arguments.problems)
    for name, value in small.items():
        print(f"{name:18}{value:10.1f}{large[name]:10.1f}{large[name] / value:8.2f}x")
    return int(large["wall s"] > 11 * small["wall s"])


if __name__ == "__main__":
    sys.exit(main())
