"""Injects faults into sweeps, and checks that no finished case is lost or measured twice.

The test suite's stand-in CUDA driver crashes, hangs, runs out of memory and raises sticky errors at
random launches. This script kills textune itself with SIGKILL at random moments, and resumes it.
Usage: bench/long_runs/faults.py [--faults 100] [--build build]
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path
from typing import Any

Case = dict[str, Any]

SPEC = {
    "image": {"extent": [48, 40], "format": "f32"},
    "pattern": {"name": "warp", "angle": {"sweep": [10, 20, 30]}},
}
# Each sweep meets one kind, at this rate for each launch or allocation.
RATES = {"crash": 0.004, "hang": 0.004, "out_of_memory": 0.05, "sticky": 0.004}
FAULTS_A_SWEEP = 5
KILLS_A_SWEEP = 2


class Sweep:
    """One sweep, in a folder of its own, however often it is killed and resumed."""

    def __init__(self, build: Path, folder: Path, settings: dict[str, object]) -> None:
        folder.mkdir()
        (folder / "spec.json").write_text(json.dumps(SPEC))
        self.folder = folder
        self.session = 0
        self.command = [str(build / "bin/textune"), "sweep", "spec.json", "-o", "out.json"]
        self.command += ["--device", "cuda:0", "--samples", "3", "--timeout", "3", "--resume"]
        self.environment = {
            **os.environ,
            "LD_LIBRARY_PATH": str(build / "stand-in"),
            "TEXTUNE_NVRTC": str(build / "stand-in"),
            "TEXTUNE_LOCK_DIR": str(folder),
            "STAND_IN_LOG": str(folder / "driver.log"),
            **{f"STAND_IN_{name}": str(value) for name, value in settings.items()},
        }

    def run(self, kill_after_s: float | None = None) -> bool:
        """Returns whether it was killed."""
        with (self.folder / "run.log").open("a") as log:
            process = subprocess.Popen(
                self.command,
                cwd=self.folder,
                env=self.environment,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
        self.session = process.pid
        try:
            status = process.wait(kill_after_s)
        except subprocess.TimeoutExpired:
            process.kill()
            process.wait()
            return True
        if status != 0:
            sys.exit((self.folder / "run.log").read_text())
        return False

    def journalled(self) -> list[Case]:
        journal = self.folder / "out.json.journal"
        lines = journal.read_text().split("\n")[:-1] if journal.exists() else []
        return [record["case"] for record in map(json.loads, lines) if "case" in record]

    def cases(self) -> list[Case]:
        cases: list[Case] = json.loads((self.folder / "out.json").read_text())["cases"]
        return cases

    def driver_faults(self) -> int:
        lines = (self.folder / "driver.log").read_text().splitlines()
        return sum(line.startswith("fault ") for line in lines)

    def orphans(self) -> int:
        """Workers of the latest run that are still alive."""
        time.sleep(0.5)
        search = ["pgrep", "--count", "--session", str(self.session), "--full", " worker cuda:0$"]
        return int(subprocess.run(search, stdout=subprocess.PIPE, check=False).stdout)


def audit(clean: list[Case], finished: list[Case], final: list[Case]) -> Counter[str]:
    """`finished` is what the journal held at the kills. Times never repeat, so a case that was
    measured again would no longer start with the samples that it had then."""
    by_id = {case["id"]: case for case in final}
    tally = Counter(
        {
            "cases": len(final),
            "cases finished before a kill": len({case["id"] for case in finished}),
        }
    )
    tally["LOST"] = sum(case["id"] not in by_id for case in clean)
    tally["MEASURED TWICE"] = len(final) - len(by_id)
    for case in finished:
        kept = by_id[case["id"]]["samples_ms"][: len(case["samples_ms"])]
        tally["MEASURED TWICE"] += kept != case["samples_ms"]
    for case in clean:
        now = by_id.get(case["id"], case)
        if now["status"] != case["status"]:
            tally["cases that a fault cost"] += 1
            tally["WITHOUT A REASON"] += not now["reason"]
        elif case["status"] == "ok":
            tally["LOST"] += len(now["samples_ms"]) < len(case["samples_ms"])
            tally["MEASURED TWICE"] += len(now["samples_ms"]) > len(case["samples_ms"])
    return tally


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--faults", type=int, default=100)
    parser.add_argument("--build", type=Path, default=Path(__file__).parents[2] / "build")
    arguments = parser.parse_args()
    build = arguments.build.resolve()
    faults: Counter[str] = Counter()
    tally: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch).resolve()
        Sweep(build, folder / "fill-the-cache", {}).run()
        clean = Sweep(build, folder / "clean", {})
        start = time.monotonic()
        clean.run()
        duration_s = time.monotonic() - start

        number = 0
        while faults.total() < arguments.faults:
            kind, rate = list(RATES.items())[number % len(RATES)]
            number += 1
            settings = {"FAULT": kind, "FAULT_RATE": rate, "FAULT_LIMIT": FAULTS_A_SWEEP}
            sweep = Sweep(build, folder / str(number), settings)
            finished: list[Case] = []
            for _ in range(KILLS_A_SWEEP):
                if not sweep.run(random.uniform(0, duration_s / 2)):
                    break
                faults["kill -9"] += 1
                finished += sweep.journalled()
                tally["ORPHANED WORKERS"] += sweep.orphans()
            else:
                sweep.run()
            faults[kind] += sweep.driver_faults()
            findings = audit(clean.cases(), finished, sweep.cases())
            findings["MORE THAN A CASE A FAULT"] = (
                findings["cases that a fault cost"] > sweep.driver_faults()
            )
            tally.update(findings)

    print(f"{faults.total()} faults in {number} sweeps: {dict(faults)}")
    for name, count in tally.items():
        print(f"{count:6d}  {name.lower()}")
    return int(any(count for name, count in tally.items() if name.isupper()))


if __name__ == "__main__":
    sys.exit(main())
