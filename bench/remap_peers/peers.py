"""Other libraries' linear remap, each given its data in the form that it likes best.

An image is (depth,) height, width, channels. A map is (depth,) height, width and then x, y(, z),
with texel i at i. Edges are clamped.
"""

from __future__ import annotations

import importlib
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

# A GPU's queue is kept full, so that Python's launch overhead isn't charged to the peer.
LAUNCHES_PER_GPU_SAMPLE = 10


@dataclass(frozen=True)
class Peer:
    name: str
    time_ms: Callable[[], float]
    result: Callable[[], Array]


class NotApplicableError(Exception):
    """The peer is missing, or can't do this job."""


def load(module: str) -> Any:
    try:
        return importlib.import_module(module)
    except (ImportError, OSError) as error:
        raise NotApplicableError(f"{module} can't be imported: {error}") from error


def host_time_ms(run: Callable[[], object]) -> float:
    start = time.perf_counter()
    run()
    return (time.perf_counter() - start) * 1e3


def device_time_ms(
    run: Callable[[], object], start: Any, stop: Any, between: Callable[[Any, Any], float]
) -> float:
    run()
    start.record()
    for _ in range(LAUNCHES_PER_GPU_SAMPLE):
        run()
    stop.record()
    stop.synchronize()
    return between(start, stop) / LAUNCHES_PER_GPU_SAMPLE


def opencv_remap(image: Array, coordinates: Array, threads: int, gpu: int | None) -> Peer:
    if gpu is not None or coordinates.shape[-1] != 2:
        raise NotApplicableError("it remaps 2D images on the CPU")
    cv2 = load("cv2")
    cv2.setNumThreads(threads)
    out = np.empty((*coordinates.shape[:-1], image.shape[-1]), image.dtype)
    map_x, map_y = (np.ascontiguousarray(coordinates[..., axis]) for axis in range(2))

    def run() -> Array:
        done = cv2.remap(image, map_x, map_y, cv2.INTER_LINEAR, out, cv2.BORDER_REPLICATE)
        return np.asarray(done).reshape(out.shape)

    return Peer(f"OpenCV {cv2.__version__} remap", lambda: host_time_ms(run), run)


def torch_grid_sample(image: Array, coordinates: Array, threads: int, gpu: int | None) -> Peer:
    torch = load("torch")
    if gpu is not None and not torch.cuda.is_available():
        raise NotApplicableError("this PyTorch has no CUDA")
    torch.set_num_threads(threads)
    device = "cpu" if gpu is None else f"cuda:{gpu}"
    sides = np.array(image.shape[-2::-1], np.float64)
    grid = torch.from_numpy((2 * coordinates / (sides - 1) - 1).astype(np.float32)).to(device)
    planes = torch.from_numpy(np.ascontiguousarray(np.moveaxis(image, -1, 0))).to(device)
    # On the CPU it shares out only the batch, so each thread gets a band of the map as an item.
    bands = threads if gpu is None and len(grid) % threads == 0 else 1
    grid = grid.reshape(bands, -1, *grid.shape[1:])
    planes = planes.expand(bands, *planes.shape)

    def run() -> Any:
        return torch.nn.functional.grid_sample(planes, grid, "bilinear", "border", True)

    def time_ms() -> float:
        if gpu is None:
            return host_time_ms(run)
        torch.cuda.set_device(gpu)
        start, stop = (torch.cuda.Event(enable_timing=True) for _ in range(2))
        return device_time_ms(run, start, stop, torch.cuda.Event.elapsed_time)

    def result() -> Array:
        channels_last: Array = np.moveaxis(run().cpu().numpy(), 1, -1)
        return channels_last.reshape(*coordinates.shape[:-1], -1)

    return Peer(f"PyTorch {torch.__version__} grid_sample", time_ms, result)


def cupy_map_coordinates(image: Array, coordinates: Array, _threads: int, gpu: int | None) -> Peer:
    if gpu is None or image.shape[-1] != 1:
        raise NotApplicableError("it remaps one channel on a CUDA GPU")
    cupy = load("cupy")
    ndimage = load("cupyx.scipy.ndimage")
    cupy.cuda.Device(gpu).use()
    source = cupy.asarray(image[..., 0])
    planes = cupy.asarray(np.ascontiguousarray(np.moveaxis(coordinates[..., ::-1], -1, 0)))
    out = cupy.empty(coordinates.shape[:-1], image.dtype)

    def run() -> Any:
        return ndimage.map_coordinates(source, planes, out, order=1, mode="nearest")

    def time_ms() -> float:
        return device_time_ms(run, cupy.cuda.Event(), cupy.cuda.Event(), cupy.cuda.get_elapsed_time)

    def result() -> Array:
        return np.asarray(cupy.asnumpy(run()))[..., np.newaxis]

    return Peer(f"CuPy {cupy.__version__} map_coordinates", time_ms, result)


PEERS = (opencv_remap, torch_grid_sample, cupy_map_coordinates)
