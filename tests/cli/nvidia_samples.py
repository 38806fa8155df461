"""Specs for NVIDIA's sample kernels in the test data, which are taken with no byte changed."""

import math

import numpy as np
from PIL import Image

WIDTH = {"name": "width", "type": "i32", "value": "width"}
HEIGHT = {"name": "height", "type": "i32", "value": "height"}
PIXELS = {"name": "out", "kind": "out", "type": "u8x4"}
FLOATS = {"name": "out", "kind": "out", "type": "f32"}
TEXTURE = {"name": "tex", "kind": "texture"}
WRAPPED = {"filter": "linear", "address": "wrap", "normalized": True}
SMALL = {"extent": [48, 48]}
POINT = {"filter": "point"}


def floats(**values):
    return [{"name": name, "type": "f32", "value": value} for name, value in values.items()]


def integers(**values):
    return [{"name": name, "type": "i32", "value": value} for name, value in values.items()]


def weights(name, values):
    return {"name": name, "kind": "constant", "type": "f32", "values": values}


def textures(*names):
    return [{"name": name, "kind": "texture", "input": name} for name in names]


def rotation(file, images, folder):
    teapot = np.asarray(Image.open(images / "teapot512.pgm"), np.float32) / np.float32(255)
    np.save(folder / "teapot.npy", teapot)
    arguments = [FLOATS, WIDTH, HEIGHT, *floats(theta=0.5), TEXTURE]
    spec = {"data": str(folder / "teapot.npy"), "sampler": WRAPPED, "output": SMALL}
    return spec, file, "transformKernel", arguments, [8, 8]


def zoom(entry, filter_name, images):
    place = floats(tx=214.625, ty=123, scale=0.125, cx=0, cy=0)
    spec = {"data": str(images / "teapot512.pgm"), "sampler": {"filter": filter_name}}
    spec["output"] = SMALL
    return spec, "bicubicTexture_cuda.cu", entry, [PIXELS, WIDTH, HEIGHT, *place, TEXTURE], [16, 16]


def convolution(entry):
    arguments = [FLOATS, WIDTH, HEIGHT, TEXTURE, weights("c_Kernel", list(range(1, 18)))]
    spec = {"image": {"extent": [50, 30]}, "sampler": {"filter": "linear"}}
    return spec, "convolutionTexture.cu", entry, arguments, [16, 12]


def bilateral():
    gaussian = weights("cGaussian", [math.exp(-((i - 2) ** 2) / 32) for i in range(5)])
    arguments = [PIXELS, WIDTH, HEIGHT, *floats(e_d=0.5), *integers(r=2), TEXTURE, gaussian]
    spec = {"image": {"extent": [50, 30], "format": "unorm8x4"}, "sampler": POINT}
    return spec, "bilateral_kernel.cu", "d_bilateral_filter", arguments, [16, 16]


def cubemap():
    arguments = [FLOATS | {"count": "6 * width * width"}, WIDTH, TEXTURE]
    spec = {"image": {"type": "cube", "extent": [64, 64]}, "sampler": WRAPPED}
    spec["output"] = {"extent": [64, 64]}
    return spec, "simpleCubemapTexture.cu", "transformKernel", arguments, [8, 8]


def stereo():
    image = {"image": {"extent": [64, 16], "format": "u32"}, "sampler": POINT}
    unused = [{"name": name, "kind": "in", "type": "u32"} for name in ("img0", "img1")]
    arguments = [*unused, FLOATS | {"type": "u32"}, WIDTH, HEIGHT, *integers(least=-4, most=0)]
    spec = {"inputs": [image | {"name": name} for name in ("left", "right")]}
    arguments += textures("left", "right")
    return spec, "stereoDisparity_kernel.cuh", "stereoDisparityKernel", arguments, [32, 8]


def volume(images):
    sampler = {"filter": "linear", "normalized": True}
    bucky = {"type": "3d", "extent": [32, 32, 32], "format": "unorm8"}
    table = {"type": "1d", "extent": [9], "format": "f32x4"}
    inputs = [
        {"name": "volume", "data": str(images / "Bucky.raw"), "image": bucky, "sampler": sampler},
        {"name": "transfer", "image": table, "sampler": sampler},
    ]
    rows = {"name": "m", "type": "f32x4", "value": [[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 4]]}
    arguments = [
        PIXELS | {"kind": "inout", "values": 0},  # A ray that misses the volume writes nothing.
        WIDTH,
        HEIGHT,
        *floats(density=0.05, brightness=1, transferOffset=0, transferScale=1),
        *textures("volume", "transfer"),
        {"name": "c_invViewMatrix", "kind": "constant", "members": [rows]},
    ]
    spec = {"inputs": inputs, "output": SMALL}
    return spec, "volumeRender_kernel.cu", "d_render", arguments, [16, 16]


# Each sample is named after its image from a real GPU, where there is one.
SAMPLES = {
    "ref_rotated.pgm": lambda images, folder: rotation("simpleTexture_kernel.cu", images, folder),
    "whole rotation": lambda images, folder: rotation("simpleTexture.cu", images, folder),
    "0_nearest.ppm": lambda images, _: zoom("d_render", "point", images),
    "1_bilinear.ppm": lambda images, _: zoom("d_render", "linear", images),
    "2_bicubic.ppm": lambda images, _: zoom("d_renderBicubic", "point", images),
    "3_fastbicubic.ppm": lambda images, _: zoom("d_renderFastBicubic", "linear", images),
    "4_catmull-rom.ppm": lambda images, _: zoom("d_renderCatRom", "point", images),
    "rows": lambda *_: convolution("convolutionRowsKernel"),
    "columns": lambda *_: convolution("convolutionColumnsKernel"),
    "bilateral": lambda *_: bilateral(),
    "cubemap": lambda *_: cubemap(),
    "stereo": lambda *_: stereo(),
    "volume": lambda images, _: volume(images),
}


def sample_spec(name, test_data, folder):
    spec, file, entry, arguments, block = SAMPLES[name](test_data / "nvidia-outputs", folder)
    kernels = test_data / "kernels"
    kernel = {"file": str(kernels / file), "entry": entry, "arguments": arguments}
    kernel |= {"options": [f"-I{kernels / 'include'}"], "blocks": [block]}
    return spec | {"kernel": kernel, "variant": {"storage": {"sweep": ["global", "array"]}}}
