"""How close textune's kernels come to a GPU's two ceilings.

stream: the tuned copy of a source 8 times the last cache, against the better of the driver's
device-to-device copy and a plain copy kernel, in the same run.
bilinear: 81 cached unorm8 fetches a store, against 4 texture units a multiprocessor at the rated
clock. That count is NVIDIA's, so the figure is given for CUDA devices alone.
"""

import argparse
import json
import math
import subprocess
import sys
from pathlib import Path
from typing import Any

TARGETS = {"stream": 0.90, "bilinear": 0.85}
UNITS_PER_MULTIPROCESSOR = 4


def tuned(options: argparse.Namespace, name: str, spec: dict[str, Any]) -> dict[str, Any]:
    """The fastest verified case."""
    output = options.output / f"{name}.json"
    command = [options.textune, "tune", "-", "--device", options.device, "--budget", options.budget]
    subprocess.run(
        [*command, "-o", output], input=json.dumps(spec), text=True, stdout=sys.stderr, check=True
    )
    cases: list[dict[str, Any]] = json.loads(output.read_text())["cases"]
    return min((case for case in cases if case["status"] == "ok"), key=lambda case: case["time_ms"])


def stream_share(options: argparse.Namespace, device: dict[str, Any]) -> float:
    source_bytes = min(8 * device["l2_bytes"], device["limits"]["memory_bytes"] // 16)
    side = max(math.isqrt(source_bytes // 16) // 64 * 64, 64)
    image = {"extent": [side, side], "format": "f32x4"}
    spec = {"image": image, "pattern": "stream", "variant": {"storage": "global"}}
    return float(tuned(options, "stream", spec)["bandwidth_share"])


def bilinear_share(options: argparse.Namespace, device: dict[str, Any]) -> float:
    side = max(math.isqrt(32768 * device["compute_units"]) // 32 * 32, 32)
    spec = {
        "image": {"extent": [side, side], "format": "unorm8"},
        "pattern": {"name": "stencil", "radius": 4, "shift": 0.25},
        "variant": {"storage": "array", "fetch": "hardware"},
    }
    case = tuned(options, "bilinear", spec)
    peak_per_ms = UNITS_PER_MULTIPROCESSOR * device["compute_units"] * device["clock_mhz"] * 1e3
    return float(case["fetches"] / case["time_ms"] / peak_per_ms)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("--textune", default="textune")
    parser.add_argument("--device", default="cuda:0")
    parser.add_argument("--budget", default="10s", help="for each of the two tunes")
    parser.add_argument("-o", "--output", type=Path, required=True, help="a folder")
    options = parser.parse_args()
    options.output.mkdir(parents=True, exist_ok=True)
    listing = subprocess.run(
        [options.textune, "devices", "--json"], capture_output=True, check=False
    )
    devices = {device["id"]: device for device in json.loads(listing.stdout)["devices"]}
    if options.device not in devices:
        sys.exit(f"no device {options.device}; see `textune devices`")
    device = devices[options.device]
    shares = {"stream": stream_share(options, device)}
    if device["backend"] == "cuda":
        shares["bilinear"] = bilinear_share(options, device)
    figures = {
        "device": device["name"],
        "kind": device["kind"],
        "shares": shares,
        "targets": TARGETS,
    }
    (options.output / "figures.json").write_text(json.dumps(figures, indent=1) + "\n")
    for name, share in shares.items():
        print(
            f"{device['name']}: {name} reaches {share:.1%}; a GPU's target is {TARGETS[name]:.0%}"
        )


if __name__ == "__main__":
    main()
