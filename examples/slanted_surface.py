"""Draws a chequered floor as a device's textures filter it at anisotropy 1, 4 and 16.

    python examples/slanted_surface.py OUT.png [--device vulkan:0] [--textune PROGRAM]

The coordinates and gradients are made here, and `textune sample` does the filtering.
"""

import argparse
import io
import subprocess
import tempfile
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import NDArray

WIDTH, HEIGHT = 384, 256
SIDE = 256  # The texture has this many texels each way, in squares of 16.


def floor_coordinates() -> NDArray[np.float64]:
    """For each pixel: where its ray meets the floor, in texels, and that place's two gradients."""
    row, column = np.mgrid[0:HEIGHT, 0:WIDTH] + 0.5
    across, below_horizon = column - WIDTH / 2, row + 16
    eye_height, focal_length = 60, 500
    x = eye_height * across / below_horizon
    y = eye_height * focal_length / below_horizon
    gradients = [eye_height / below_horizon, 0 * x, -x / below_horizon, -y / below_horizon]
    return np.stack([x, y, *gradients], axis=-1).reshape(-1, 6)


def main() -> None:
    parser = argparse.ArgumentParser(description="Draws a slanted surface at three anisotropies.")
    parser.add_argument("output", type=Path)
    parser.add_argument("--device", default="vulkan:0")
    parser.add_argument("--textune", default="textune")
    arguments = parser.parse_args()

    figure = Figure(figsize=(12, 3.3), layout="constrained")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        squares = np.indices((SIDE, SIDE)) // 16
        np.save(folder / "floor.npy", (squares.sum(axis=0) % 2).astype(np.float32))
        header = "x,y,x_dx,y_dx,x_dy,y_dy"
        np.savetxt(folder / "at.csv", floor_coordinates(), "%.7g", ",", header=header, comments="")
        for panel, anisotropy in zip(figure.subplots(1, 3), (1, 4, 16), strict=True):
            command = [arguments.textune, "sample", "footprint", "--at", folder / "at.csv"]
            command += ["--data", folder / "floor.npy", "--address", "wrap", "--via", "texture"]
            command += ["--anisotropy", str(anisotropy), "--device", arguments.device]
            done = subprocess.run(command, capture_output=True, text=True, check=False)
            if done.returncode != 0:
                raise SystemExit(done.stderr)
            values = np.loadtxt(io.StringIO(done.stdout)).reshape(HEIGHT, WIDTH)
            panel.imshow(values, cmap="gray", vmin=0, vmax=1, interpolation="nearest")
            # textune's last line says on which device, and by which variant, it sampled.
            panel.set_xlabel(done.stderr.splitlines()[-1].replace(" by ", "\nby "), size=8)
            panel.set(title=f"Anisotropy {anisotropy}×", xticks=[], yticks=[])
    figure.savefig(arguments.output, dpi=100)


if __name__ == "__main__":
    main()
