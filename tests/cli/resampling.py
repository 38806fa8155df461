"""What the tests of `apply` and `compile` share: data, and NumPy's answer for it."""

import numpy as np
from scipy.ndimage import map_coordinates

REMAP = {"sampler": {"centre": 0}, "pattern": {"name": "remap"}}


def noise(*shape, seed=0):
    return np.random.default_rng([seed, *shape]).random(shape, np.float32)


def remapped(image, places):
    """Bilinear and clamped, with texel i centred at i. `places` has x and y along its last axis."""
    if image.ndim == 3:
        return np.stack([remapped(plane, places) for plane in np.moveaxis(image, -1, 0)], axis=-1)
    rows_and_columns = np.moveaxis(places, -1, 0)[::-1]
    return map_coordinates(image.astype(np.float64), rows_and_columns, order=1, mode="nearest")


def case_id(results, **variant):
    """The id of the one case that has these settings."""
    (found,) = (
        case["id"]
        for case in results.document["cases"]
        if variant.items() <= case["variant"].items()
    )
    return found
