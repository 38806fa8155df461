"""One question for textune-probe, in the driver's own terms."""

import random
import struct
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

Probe = dict[str, Any]

WRAP, CLAMP, MIRROR, BORDER = range(4)
POINT, LINEAR = range(2)
LAYERED, SURFACE, CUBEMAP, GATHER = 1, 2, 4, 8
AS_INTEGER, NORMALIZED, SRGB, EXACT_TRILINEAR, SEAMLESS = 0x01, 0x02, 0x10, 0x20, 0x40


class Format(NamedTuple):
    code: int  # A CUarray_format.
    channels: int
    block_bytes: int
    block_side: int = 1
    float_code: str = ""  # For struct.pack, where random bytes would not be finite.


FORMATS = {
    "unorm8": Format(0x01, 1, 1),
    "unorm8x2": Format(0x01, 2, 2),
    "unorm8x4": Format(0x01, 4, 4),
    "unorm16": Format(0x02, 1, 2),
    "unorm16x4": Format(0x02, 4, 8),
    "snorm8": Format(0x08, 1, 1),
    "snorm16": Format(0x09, 1, 2),
    "u32": Format(0x03, 1, 4),
    "f16": Format(0x10, 1, 2, 1, "e"),
    "f16x4": Format(0x10, 4, 8, 1, "e"),
    "f32": Format(0x20, 1, 4, 1, "f"),
    "f32x2": Format(0x20, 2, 8, 1, "f"),
    "f32x4": Format(0x20, 4, 16, 1, "f"),
    "rgb10a2": Format(0x50, 4, 4),
    "UNORM_INT8X4": Format(0xC2, 4, 4),
    "SNORM_INT16X1": Format(0xC9, 1, 2),
    "NV12": Format(0xB0, 3, 1),
    "P010": Format(0x9F, 3, 2),
    "YUY2": Format(0xA5, 2, 2),
    "BC1": Format(0x91, 4, 8, 4),
    "BC1_SRGB": Format(0x92, 4, 8, 4),
    "BC2": Format(0x93, 4, 16, 4),
    "BC3": Format(0x95, 4, 16, 4),
    "BC4": Format(0x97, 1, 8, 4),
    "BC5": Format(0x99, 2, 16, 4),
    "BC6H": Format(0x9B, 3, 16, 4),
    "BC7": Format(0x9D, 4, 16, 4),
}


def geometry_of(size: Sequence[int], array_flags: int) -> str:
    suffix = "Layered" if array_flags & LAYERED else ""
    if array_flags & CUBEMAP:
        return "texCubemap" + suffix
    return "tex3D" if size[2] and not suffix else f"tex{2 if size[1] else 1}D{suffix}"


def probe(topic: str, name: str, format_name: str, size: Sequence[int], **settings: Any) -> Probe:
    """A size has the driver's meaning: 0 marks an axis as absent."""
    texel = FORMATS[format_name]
    size = [*size, 0, 0][:3]
    return {
        "topic": topic,
        "name": name,
        "measure": "values",
        "resource": "mipmapped" if settings.get("levels", 1) > 1 else "array",
        "geometry": geometry_of(size, settings.get("array_flags", 0)),
        "form": "element" if settings.get("resource") == "linear" else "plain",
        "size": size,
        "format": texel.code,
        "channels": texel.channels,
        "block_bytes": texel.block_bytes,
        "block_side": texel.block_side,
        "array_flags": 0,
        "levels": 1,
        "offset": 0,
        "address": [CLAMP] * 3,
        "filter": LINEAR,
        "mip_filter": LINEAR,
        "flags": 0,
        "anisotropy": 1,
        "lod_bias": 0,
        "border": [0] * 4,
        **settings,
    }


def random_levels(asked: Probe, texel: Format, draws: random.Random) -> list[str]:
    levels = []
    for level in range(asked["levels"]):
        width, height, depth = (max(side >> level, 1) for side in asked["size"])
        if asked["array_flags"] & (LAYERED | CUBEMAP):
            depth = asked["size"][2]
        blocks = -(-width // texel.block_side) * -(-height // texel.block_side) * depth
        if texel.float_code:
            values = [draws.random() for _ in range(blocks * texel.channels)]
            levels.append(struct.pack(f"<{len(values)}{texel.float_code}", *values).hex())
        else:
            levels.append(draws.randbytes(blocks * texel.block_bytes).hex())
    return levels


def values(
    topic: str,
    name: str,
    format_name: str,
    size: Sequence[int],
    fetch: Callable[[random.Random, int], Sequence[float | None]],
    count: int = 64,
    **settings: Any,
) -> Probe:
    """Records `count` fetches, each [x, y, z, layer, lod, 3 x dx, 3 x dy] or a start of that.

    `modelled=False` marks what textune's model of the texture unit only approximates.
    """
    draws = random.Random(name)
    asked = probe(topic, name, format_name, size, **{"modelled": True, **settings})
    asked.setdefault("texels", random_levels(asked, FORMATS[format_name], draws))
    asked["fetches"] = [
        [None if field is None else round(field, 6) for field in fetch(draws, i)]
        for i in range(count)
    ]
    return asked
