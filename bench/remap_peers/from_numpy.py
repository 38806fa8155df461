"""Times `compile()` of a remap from NumPy to NumPy, beside the libraries that are installed.

It also times a call on one texel, which bounds what Python and textune add to the device's work.
Run it with scripts/python on PYTHONPATH.
"""

from __future__ import annotations

import argparse
import os
import statistics
import sys
from collections.abc import Callable

import numpy as np
from peers import Array, NotApplicableError, host_time_ms, load
from remap_peers import Job, make_data, max_error

import textune

Remap = Callable[[], Array]


def with_scipy(image: Array, places: Array) -> Remap:
    ndimage = load("scipy.ndimage")
    planes = np.ascontiguousarray(np.moveaxis(places[..., ::-1], -1, 0))
    return lambda: ndimage.map_coordinates(image, planes, order=1, mode="nearest")


def with_opencv(image: Array, places: Array) -> Remap:
    cv2 = load("cv2")
    return lambda: cv2.remap(image, places, None, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE)


def with_torch(image: Array, places: Array) -> Remap:
    torch = load("torch")
    bands = len(os.sched_getaffinity(0))  # It shares out only the batch among its threads.
    bands = bands if len(places) % bands == 0 else 1
    grid = torch.from_numpy(2 * places / np.float32(len(image) - 1) - 1)
    grid = grid.reshape(bands, -1, *places.shape[1:])

    def run() -> Array:
        planes = torch.from_numpy(image).expand(bands, 1, *image.shape)
        out = torch.nn.functional.grid_sample(planes, grid, "bilinear", "border", True)
        return np.asarray(out).reshape(places.shape[:2])

    return run


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device")
    parser.add_argument("--budget", default="30s")
    parser.add_argument("--rounds", type=int, default=21)
    options = parser.parse_args()
    texels, places = make_data(Job(2, 1, 2048))
    image = texels[..., 0]
    spec = {"sampler": {"centre": 0}, "pattern": {"name": "remap", "map": places}}
    run = textune.tune(spec, image, budget=options.budget, device=options.device).compile()
    print(run)

    remaps: dict[str, Remap] = {"textune": lambda: run(image, map=places)}
    peers = {"map_coordinates": with_scipy, "grid_sample": with_torch, "cv2.remap": with_opencv}
    for name, make in peers.items():
        try:
            remaps[name] = make(image, places)
        except NotApplicableError as reason:
            print(f"skipped {name}: {reason}", file=sys.stderr)
    errors = {name: max_error(texels, places, remap()) for name, remap in remaps.items()}
    rounds = [{n: host_time_ms(f) for n, f in remaps.items()} for _ in range(options.rounds)]
    for name, error in errors.items():
        time_ms = statistics.median(times[name] for times in rounds)
        ratio = statistics.median(times[name] / times["textune"] for times in rounds)
        print(f"{name:16}{time_ms:9.2f} ms  ratio {ratio:5.2f}  error {error:.1e}")

    texel, place = image[:1, :1].copy(), places[:1, :1].copy()
    bound = run.bind(texel)
    calls = {"run": lambda: run(texel, map=place), "bound": lambda: bound(map=place)}
    for name, call in calls.items():
        time_us = 1e3 * statistics.median(host_time_ms(call) for _ in range(5000))
        print(f"{name} on one texel, with the device's work: {time_us:.0f} us")


if __name__ == "__main__":
    main()
