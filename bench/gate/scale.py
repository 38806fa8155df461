"""The cost of `compare` on 10,000 and on 100,000 cases.

    python bench/gate/scale.py [TEXTUNE]

The files repeat the timed cases of a real sweep under new ids, with every sample jittered.
"""

import json
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def write_run(file: Path, count: int) -> None:
    run = json.loads((ROOT / "tests/fixtures/v1/sweep.json").read_text())
    timed = [case for case in run["cases"] if case["status"] == "ok"]
    head = json.dumps(run | {"best": [], "cases": None}, separators=(",", ":"))
    before, after = head.split('"cases":null')
    with file.open("w") as out:
        out.write(before + '"cases":[')
        for number in range(count):
            case = dict(timed[number % len(timed)])
            for key in ("id", "problem_id"):
                case[key] = f"{number // len(timed)}/{case[key]}"
            case["samples_ms"] = [round(ms * random.gauss(1, 0.01), 6) for ms in case["samples_ms"]]
            out.write(("," if number else "") + json.dumps(case, separators=(",", ":")))
        out.write("]" + after)


def main() -> None:
    textune = sys.argv[1] if len(sys.argv) > 1 else ROOT / "build/bin/textune"
    print("| Cases | MB a file | Wall s | CPU s | Peak MB |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        files = [Path(folder) / name for name in ("base.json", "new.json")]
        for count in (10_000, 100_000):
            for file in files:
                write_run(file, count)
            start = time.monotonic()
            process = subprocess.Popen([textune, "compare", *files], stdout=subprocess.DEVNULL)
            _, status, usage = os.wait4(process.pid, 0)
            assert status == 0, "compare failed"
            print(
                f"| {count:,} | {files[0].stat().st_size / 1e6:.0f} "
                f"| {time.monotonic() - start:.2f} | {usage.ru_utime + usage.ru_stime:.2f} "
                f"| {usage.ru_maxrss / 1e3:.0f} |"
            )


if __name__ == "__main__":
    main()
