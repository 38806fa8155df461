"""Writes a cone-beam scan of three balls: views.npy, and a 3 x 4 matrix a view in matrices.npy."""

import sys

import numpy as np

side, views = (16, 4) if "--small" in sys.argv else (64, 48)
distance = 3.0 * side  # From the source to the axis, where the detector is taken to stand.
balls = [((0.0, 0.0, 0.0), 0.4, 0.5), ((0.15, 0.1, 0.1), 0.1, 1.0), ((-0.2, 0.0, -0.1), 0.08, 2.0)]
v, u = np.mgrid[:side, :side] + 0.5 - side / 2
pictures, matrices = [], []
for angle in np.linspace(0, 2 * np.pi, views, endpoint=False):
    across = np.array([np.cos(angle), np.sin(angle), 0])
    ahead = np.array([-np.sin(angle), np.cos(angle), 0])
    up = np.array([0.0, 0, 1])
    rays = distance * ahead + u[..., None] * across + v[..., None] * up
    rays /= np.linalg.norm(rays, axis=-1, keepdims=True)
    picture = np.zeros((side, side))
    for centre, radius, density in balls:
        to_centre = side * np.array(centre) + distance * ahead
        miss_squared = to_centre @ to_centre - (rays @ to_centre) ** 2
        picture += 2 * density * np.sqrt(np.maximum((side * radius) ** 2 - miss_squared, 0)) / side
    pictures.append(picture)
    # From a voxel's index to (u w, v w, w).
    w = np.append(ahead / distance, 1)
    matrix = np.array([np.append(across, 0) + side / 2 * w, np.append(up, 0) + side / 2 * w, w])
    matrix[:, 3] += matrix[:, :3].sum(axis=1) * (0.5 - side / 2)
    matrices.append(matrix)
np.save("views.npy", np.array(pictures, np.float32))
np.save("matrices.npy", np.array(matrices, np.float32))
