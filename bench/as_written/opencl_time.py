"""Times global loads behind read_imagef against the same kernel with textune's sampling calls."""

import argparse
import json
import statistics
import subprocess
import tempfile
from pathlib import Path

from twins import TWINS


def global_time_ms(options: argparse.Namespace, spec: Path) -> float:
    output = spec.with_name("out.json")
    flags = ["--device", options.device, "--processes", "1", "--samples", "15"]
    subprocess.run(
        [options.textune, "sweep", spec, "-o", output, *flags], capture_output=True, check=True
    )
    cases = json.loads(output.read_text())["cases"]
    return float(next(case["time_ms"] for case in cases if case["variant"]["storage"] == "global"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--textune", default="build/bin/textune")
    parser.add_argument("--device", default="opencl:0")
    parser.add_argument("--rounds", type=int, default=21)
    options = parser.parse_args()
    for name, twin in TWINS.items():
        with tempfile.TemporaryDirectory() as folder:
            specs = [
                twin.write(Path(folder, spelling), "opencl", spelling, ["global"])
                for spelling in ("opencl", "source")
            ]
            rounds = [[global_time_ms(options, s) for s in specs] for _ in range(options.rounds)]
        through, direct = map(statistics.median, zip(*rounds, strict=True))
        ratios = sorted(one / other for one, other in rounds)
        print(
            f"{name}: {through:.3f} ms through read_imagef, {direct:.3f} ms through sample: "
            f"{statistics.median(ratios):.3f} (from {ratios[0]:.3f} to {ratios[-1]:.3f})",
            flush=True,
        )


if __name__ == "__main__":
    main()
