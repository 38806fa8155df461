"""Writes volume.npy, a density from 0 to 1, and transfer.npy, its colours and opacities."""

import sys

import numpy as np

side = 12 if "--small" in sys.argv else 128
z, y, x = (np.mgrid[:side, :side, :side] + 0.5) / side - 0.5
ripples = np.sin(19 * x) * np.sin(17 * y) * np.sin(13 * z)
density = np.clip(1 - 2.2 * np.sqrt(x * x + y * y + z * z) + 0.2 * ripples, 0, 1)
np.save("volume.npy", density.astype(np.float32))

t = np.linspace(0, 1, 256)
transfer = np.stack([t, 4 * t * (1 - t), 1 - t, 4 * t * t / side], axis=-1)
np.save("transfer.npy", transfer.astype(np.float32))
