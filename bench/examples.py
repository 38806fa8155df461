"""Runs each example at full size, and sets its program's times beside the tuner's.

Usage: bench/examples.py cuda|opencl [FOLDER]
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

EXAMPLES = Path(__file__).resolve().parents[1] / "examples"


def measure(name: str, language: str, folder: Path) -> str:
    command = [str(EXAMPLES / "run"), name, language]
    done = subprocess.run(command, cwd=folder, stdout=subprocess.PIPE, text=True, check=True)
    times = json.loads(done.stdout)
    results = json.loads((folder / f"{name}-{language}/results.json").read_text())
    winner = next(case for case in results["cases"] if case["id"] == results["best"][0]["case"])
    device = results["devices"][0]
    return (
        f"{name}: {times['plain_ms'] / times['tuned_ms']:.2f}x the plain kernel "
        f"({times['tuned_ms']:.4g} against {times['plain_ms']:.4g} ms); the header takes "
        f"{times['tuned_ms'] / winner['time_ms']:.2f} of the reported time; "
        f"{winner['id'].removeprefix(winner['problem_id'] + '/')} "
        f"on {device['name']} ({device['kind']})"
    )


def main() -> None:
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(sys.argv[2] if len(sys.argv) == 3 else scratch)
        folder.mkdir(exist_ok=True)
        for name in ("rotate", "backproject", "raymarch"):
            print(measure(name, sys.argv[1], folder), flush=True)


if __name__ == "__main__":
    main()
