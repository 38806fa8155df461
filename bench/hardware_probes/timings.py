"""The probes that time the texture unit."""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import Any

import probe as p
from probe import Probe

SIDE = 64


def rate(name: str, format_name: str, size: Sequence[int] = (SIDE, SIDE), **settings: Any) -> Probe:
    step = 1 / SIDE if settings.get("flags", 0) & p.NORMALIZED else 1
    first = [1.3 * step, 1.3 * step, 1.3, 0, *settings.pop("level", [])]
    timing = {"measure": "rate", "block": [16, 16], "step": step, "samples": 5, "fetches": [first]}
    return p.probe("rates", f"{name}, {format_name}", format_name, size, **{**timing, **settings})


def rate_probes() -> Iterator[Probe]:
    for name in ("unorm8", "unorm8x4", "f16", "f16x4", "f32", "f32x2", "f32x4"):
        for resource, mode in product(("array", "pitch2d"), (p.POINT, p.LINEAR)):
            yield rate(
                f"TEX {resource} {('point', 'linear')[mode]}", name, resource=resource, filter=mode
            )
        yield rate("TEX 3d linear", name, (SIDE, SIDE, 4))
        yield rate("TLD", name, resource="linear")
        yield rate("TLD4", name, form="gather", array_flags=p.GATHER)
    yield rate("TLD4 without its flag", "f32", form="gather")
    yield rate("TEX with the gather flag", "f32", array_flags=p.GATHER)
    for name in ("f32", "f32x4"):
        yield rate("SULD", name, form="surface", array_flags=p.SURFACE)
    for resource, width in product(("array", "pitch2d"), (32, 8, 4, 2)):
        label = f"warps of {width}x{32 // width}, {resource}"
        yield rate(label, "f32", resource=resource, block=[width, min(256 // width, 48)])
    for taps, optimised, lod in product((1, 16), (0, 1), (0.1, 0.5)):
        label = f"level {lod}, anisotropy {taps}, optimisation {('off', 'on')[optimised]}"
        flags = p.NORMALIZED | (0 if optimised else p.EXACT_TRILINEAR)
        yield rate(
            label, "unorm8x4", levels=7, form="lod", level=[lod], flags=flags, anisotropy=taps
        )
    shapes = {"2d": (0, 0), "3d": (4, 0), "cube": (6, p.CUBEMAP)}
    for (name, (depth, array_flags)), taps in product(shapes.items(), (1, 2, 4, 16)):
        yield rate(
            f"TXD {name}, ratio 16, anisotropy {taps}",
            "unorm8x4",
            (SIDE, SIDE, depth),
            levels=7,
            array_flags=array_flags,
            form="grad",
            level=[0, 16 / SIDE, 0, 0, 0, 1 / SIDE, 0],
            flags=p.NORMALIZED | p.EXACT_TRILINEAR,
            anisotropy=taps,
        )
    yield rate("steadiness of the clock", "unorm8", samples=300)


def cache_probes() -> Iterator[Probe]:
    """Each launch visits each place once, so its latency shows what outlived the one before."""
    walks = {
        "64 places, within L1": (8, 32),
        "4096 places, within L2": (64, 16),
        "one place": (64, 0),
    }
    for (name, (side, step)), between in product(walks.items(), ("nothing", "fill", "flush")):
        yield p.probe(
            "caches",
            f"{name}, after {between}",
            "f32",
            (1024, 1024),
            measure="latency",
            filter=p.POINT,
            side=side,
            step=step,
            between=between,
            samples=3,
            fetches=[[0.5, 0.5]],
        )
