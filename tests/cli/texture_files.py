"""Writers of DDS and KTX2 files, for the shapes and formats that no packaged writer makes."""

import struct
import zlib

import numpy as np
import zstandard

# Each format has its bytes for a block, its DXGI number and its Vulkan number.
BLOCKS = {
    "bc1": (8, 71, 133),
    "bc1_srgb": (8, 72, 134),
    "bc2": (16, 74, 135),
    "bc2_srgb": (16, 75, 136),
    "bc3": (16, 77, 137),
    "bc3_srgb": (16, 78, 138),
    "bc4": (8, 80, 139),
    "bc4_signed": (8, 81, 140),
    "bc5": (16, 83, 141),
    "bc5_signed": (16, 84, 142),
    "bc6h": (16, 95, 143),
    "bc6h_signed": (16, 96, 144),
    "bc7": (16, 98, 145),
    "bc7_srgb": (16, 99, 146),
}


def random_blocks(name, width, height, slices=1, seed=0):
    shape = (slices, -(-height // 4), -(-width // 4), BLOCKS[name][0])
    return np.random.default_rng(seed).integers(0, 256, shape, dtype=np.uint8)


def dds(number, width, height, levels, depth=0, layers=1, cube=False):
    """Each level is an array whose first axis counts layers, faces or slices."""
    header = struct.pack("<7I44x", 124, 0x21007, height, width, 0, depth, len(levels))
    header += struct.pack("<2I4s20xI16x", 32, 4, b"DX10", 0x1000)
    header += struct.pack("<5I", number, 4 if depth else 3, 4 * cube, layers, 0)
    parts = levels if depth else [part for chain in zip(*levels, strict=True) for part in chain]
    return b"DDS " + header + b"".join(part.tobytes() for part in parts)


def ktx2(number, width, height, levels, depth=0, layers=0, cube=False, scheme=0):
    pack = {2: zstandard.compress, 3: zlib.compress}.get(scheme, bytes)
    stored = [pack(level.tobytes()) for level in levels]
    fields = (number, 1, width, height, depth, layers, 6 if cube else 1, len(levels), scheme)
    header = b"\xabKTX 20\xbb\r\n\x1a\n" + struct.pack("<9I32x", *fields)
    for place, level in enumerate(levels):  # The smallest level comes first in the file.
        offset = 80 + 24 * len(levels) + sum(map(len, stored[place + 1 :]))
        header += struct.pack("<3Q", offset, len(stored[place]), level.nbytes)
    return header + b"".join(reversed(stored))
