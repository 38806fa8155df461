"""Writes picture.npy: RGB floats, 129 wide, so that no texture can be bound to its dense rows."""

import sys

import numpy as np

height = 24 if "--small" in sys.argv else 2048
y, x = np.mgrid[:height, :129]
rings = 0.5 + 0.5 * np.sin(np.hypot(x - 64, y % 256 - 128) / 3)
picture = np.stack([rings, x / 128, (x // 16 + y // 16) % 2], axis=-1)
np.save("picture.npy", picture.astype(np.float32))
