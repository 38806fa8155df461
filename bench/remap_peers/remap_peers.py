"""Times textune's tuned linear remap against OpenCV, PyTorch and CuPy, whichever are installed.

Each job is tuned, and then the winner and the peers take turns for some rounds, on the same image
and map and with the same number of CPU threads. A ratio above 1 means that textune is faster.
"""

from __future__ import annotations

import argparse
import itertools
import json
import os
import statistics
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from peers import PEERS, Array, NotApplicableError, Peer

SAMPLES_PER_ROUND = 9
# Axes and channels.
JOBS = {"image": (2, 1), "volume": (3, 1), "rgba": (2, 4)}


@dataclass(frozen=True)
class Job:
    axes: int
    channels: int
    side: int

    @property
    def format(self) -> str:
        return "f32" if self.channels == 1 else f"f32x{self.channels}"

    @property
    def name(self) -> str:
        return f"{self.format} {self.side}^{self.axes}"


def make_data(job: Job) -> tuple[Array, Array]:
    """Random texels in [0, 1), and a map of waves 8 texels high with half a texel of jitter."""
    random = np.random.default_rng(1)
    shape = (job.side,) * job.axes
    image = random.random((*shape, job.channels), np.float32)
    places = np.indices(shape, np.float32)[::-1]
    waves = 8 * np.sin(np.roll(places, 1, axis=0) * np.float32(2 * np.pi / 128))
    moved = places + waves + random.random(places.shape, np.float32) - np.float32(0.5)
    return image, np.ascontiguousarray(np.moveaxis(moved, 0, -1))


def max_error(image: Array, coordinates: Array, result: Array) -> float:
    """Against float64, at some 100,000 outputs."""
    axes = coordinates.shape[-1]
    every = coordinates.size // axes // 100_000 | 1
    places = coordinates.reshape(-1, axes)[::every, ::-1].astype(np.float64)
    cells = np.floor(places).astype(int)
    expected = np.zeros((len(places), image.shape[-1]))
    for corner in itertools.product((0, 1), repeat=axes):
        weights = np.where(corner, places - cells, 1 - (places - cells)).prod(axis=1)
        texels = np.clip(cells + corner, 0, np.array(image.shape[:-1]) - 1)
        expected += weights[:, np.newaxis] * image[tuple(texels.T)]
    return float(np.abs(result.reshape(-1, image.shape[-1])[::every] - expected).max())


def run_textune(options: argparse.Namespace, folder: Path, spec: Any, *command: str) -> Any:
    (folder / "spec.json").write_text(json.dumps(spec))
    device = ["--device", options.device] if options.device else []
    done = subprocess.run(
        [options.textune, *command, folder / "spec.json", "-o", folder / "out.json", *device],
        env={**os.environ, "POCL_MAX_PTHREAD_COUNT": str(options.threads)},
        capture_output=True,
        text=True,
        check=False,
    )
    if done.returncode != 0:
        sys.exit(f"textune {command[0]} failed:\n{done.stderr}")
    return json.loads((folder / "out.json").read_text())


def available_peers(image: Array, coordinates: Array, threads: int, device: Any) -> list[Peer]:
    if device["kind"] == "gpu" and device["backend"] != "cuda":
        print("skipped every peer: none runs on an OpenCL GPU", file=sys.stderr)
        return []
    gpu = int(device["id"].split(":")[1]) if device["backend"] == "cuda" else None
    peers = []
    for make in PEERS:
        try:
            peers.append(make(image, coordinates, threads, gpu))
            peers[-1].time_ms()
        except (NotApplicableError, RuntimeError) as reason:
            print(f"skipped {make.__name__}: {reason}", file=sys.stderr)
    return peers


def compare(job: Job, options: argparse.Namespace, folder: Path) -> dict[str, Any]:
    image, coordinates = make_data(job)
    np.save(folder / "image.npy", image)
    np.save(folder / "map.npy", coordinates)
    spec: dict[str, Any] = {
        "image": {"type": f"{job.axes}d", "format": job.format},
        "data": "image.npy",
        "sampler": {"filter": "linear", "address": "clamp", "centre": 0},
        "pattern": {"name": "remap", "map": "map.npy"},
        "fixed_sizes": options.fixed_sizes,
    }
    if options.exact:
        spec["max_error"] = 0
    tuned = run_textune(options, folder, spec, "tune", "--budget", options.budget)
    winner = next(case for case in tuned["cases"] if case["id"] == tuned["best"][0]["case"])
    peers = available_peers(image, coordinates, options.threads, tuned["devices"][0])

    own_ms = []
    peer_ms: list[list[float]] = [[] for _ in peers]
    for _ in range(options.rounds):
        timed = run_textune(
            options, folder, {**spec, "variant": winner["variant"]}, "sweep", "--processes", "1"
        )
        own_ms.append(timed["cases"][0]["time_ms"])
        for peer, times in zip(peers, peer_ms, strict=True):
            times.append(statistics.median(peer.time_ms() for _ in range(SAMPLES_PER_ROUND)))
    return {
        "job": job.name,
        "device": tuned["devices"][0]["name"],
        "kind": tuned["devices"][0]["kind"],
        "winner": winner["id"],
        "time_ms": statistics.median(own_ms),
        "setup_ms": winner["setup_ms"],
        "max_error": winner["max_error"],
        "peers": [
            {
                "name": peer.name,
                "time_ms": statistics.median(times),
                "ratio": statistics.median(a / b for a, b in zip(times, own_ms, strict=True)),
                "max_error": max_error(image, coordinates, peer.result()),
            }
            for peer, times in zip(peers, peer_ms, strict=True)
        ],
    }


def show(row: dict[str, Any]) -> None:
    print(f"{row['job']} on {row['device']} ({row['kind']}): {row['winner']}")
    print(
        f"  {'textune':40}{row['time_ms']:9.3f} ms  error {row['max_error']:.1e}"
        f"  set-up {row['setup_ms']:.3f} ms"
    )
    for peer in row["peers"]:
        print(
            f"  {peer['name']:40}{peer['time_ms']:9.3f} ms  error {peer['max_error']:.1e}"
            f"  ratio {peer['ratio']:.2f}",
            flush=True,
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--textune", default="build/bin/textune")
    parser.add_argument("--device", help="as for textune")
    parser.add_argument("--threads", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument("--budget", default="8s", help="of each tune")
    parser.add_argument("--jobs", nargs="+", choices=JOBS, default=list(JOBS))
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--side", type=int, default=2048, help="of an image; a volume's is 1/12")
    parser.add_argument("--exact", action="store_true", help="tune with max_error 0")
    parser.add_argument("--fixed-sizes", action="store_true", help="tune with fixed_sizes")
    parser.add_argument("-o", "--output", type=Path, help="also write the figures here, as JSON")
    options = parser.parse_args()

    rows = []
    for name in options.jobs:
        axes, channels = JOBS[name]
        job = Job(axes, channels, options.side if axes == 2 else max(options.side // 12, 2))
        with tempfile.TemporaryDirectory() as folder:
            rows.append(compare(job, options, Path(folder)))
        show(rows[-1])
        if options.output:
            options.output.write_text(json.dumps(rows, indent=1) + "\n")


if __name__ == "__main__":
    main()
