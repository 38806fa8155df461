"""Small kernels, each in three spellings: CUDA's, OpenCL's and textune's own sampling calls."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

PLACE = {
    "cuda": "blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y",
    "opencl": "get_global_id(0), y = get_global_id(1)",
}
HEADS = {
    "cuda": "__global__ void k(cudaTextureObject_t image, float* out",
    "opencl": "__kernel void k(__read_only image{axes}d_t image, __global float* out",
    "source": "KERNEL void k(SOURCE(image), GLOBAL float* out",
}


@dataclass(frozen=True)
class Twin:
    """`body` sums into `sum`, and reads the image by READ, whose channels are X and W."""

    extent: list[int]
    format: str
    filter: str
    normalized: bool
    body: str

    def macros(self, spelling: str) -> str:
        axes, has_four = len(self.extent), self.format.endswith("x4")
        at = ", ".join("abc"[:axes])
        if spelling == "source":
            read, channels = f"sample_{axes}d(image, {at})", (".c[0]", ".c[3]")
        elif spelling == "cuda":
            read = f"tex{axes}D<{'float4' if has_four else 'float'}>(image, {at})"
            channels = (".x" if has_four else "", ".w")
        else:
            vector = f"(float2)({at})" if axes == 2 else f"(float4)({at}, 0)"
            read, channels = f"read_imagef(image, sampler, {vector})", (".x", ".w")
        text = f"#define READ({at}) {read}\n#define X {channels[0]}\n#define W {channels[1]}\n"
        if spelling != "opencl":
            return text
        flags = "CLK_FILTER_LINEAR" if self.filter == "linear" else "CLK_FILTER_NEAREST"
        flags += f" | CLK_NORMALIZED_COORDS_{str(self.normalized).upper()}"
        return f"{text}__constant sampler_t sampler = {flags} | CLK_ADDRESS_CLAMP_TO_EDGE;\n"

    def write(self, folder: Path, language: str, spelling: str, storages: list[str]) -> Path:
        """Writes the kernel and its spec. `spelling` is the language, or "source"."""
        folder.mkdir(parents=True)
        file = folder / ("k.cu" if language == "cuda" else "k.cl")
        file.write_text(
            f"{self.macros(spelling)}{HEADS[spelling].format(axes=len(self.extent))}, "
            f"int width, int height) {{\n  const int x = {PLACE[language]};\n"
            "  if (x >= width || y >= height) return;\n"
            f"  float sum = 0;\n  {self.body}\n  out[y * width + x] = sum;\n}}\n"
        )
        arguments: list[dict[str, Any]] = [
            *([] if spelling == "source" else [{"name": "image", "kind": "texture"}]),
            {"name": "out", "kind": "out", "type": "f32"},
            *({"name": side, "type": "i32", "value": side} for side in ("width", "height")),
        ]
        spec = {
            "image": {"type": f"{len(self.extent)}d", "extent": self.extent, "format": self.format},
            "sampler": {"filter": self.filter, "normalized": self.normalized},
            "output": {"extent": self.extent[:2]},
            "kernel": {
                "file": file.name,
                "entry": "k",
                "arguments": arguments,
                "blocks": [[32, 8]],
            },
            "variant": {"storage": {"sweep": storages}},
        }
        (folder / "spec.json").write_text(json.dumps(spec))
        return folder / "spec.json"


TWINS = {
    "lens": Twin(
        [1024, 1024],
        "f32",
        "linear",
        True,
        "const float u = (x + 0.5f) / width - 0.5f, v = (y + 0.5f) / height - 0.5f;"
        "const float s = 1 - 0.3f * (u * u + v * v); sum = READ(0.5f + s * u, 0.5f + s * v) X;",
    ),
    "stencil": Twin(
        [512, 512],
        "unorm8x4",
        "point",
        False,
        "for (int j = -2; j <= 2; ++j) for (int i = -2; i <= 2; ++i)"
        " sum += READ(x + i + 0.5f, y + j + 0.5f) X * READ(x + i + 0.5f, y + j + 0.5f) W;",
    ),
    "smear": Twin(
        [512, 512],
        "f16",
        "linear",
        False,
        "for (int i = 0; i < 8; ++i) sum += READ(x + 0.7f * i, y + 0.3f * i) X;",
    ),
    "march": Twin(
        [96, 96, 96],
        "unorm8",
        "linear",
        False,
        "for (int n = 0; n < width; ++n) sum += READ(x + 0.2f * n, y - 0.1f * n, n + 0.3f) X;",
    ),
}
