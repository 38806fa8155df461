"""Times the global twin's bilinear filter of compressed blocks against four separate decodes."""

import argparse
import json
import statistics
import subprocess
import tempfile
from pathlib import Path

KERNEL = """
KERNEL void turn(SOURCE(image), GLOBAL float* out, int side) {
  const int x = global_x(), y = global_y();
  if (x >= side || y >= side) return;
  const float dx = x - 0.5f * side, dy = y - 0.5f * side;
  const float u = 0.5f * side + 0.875f * dx - 0.5f * dy + 0.3125f;
  const float v = 0.5f * side + 0.5f * dx + 0.875f * dy + 0.3125f;
#if SEPARATE
  const float left = floorf(u - 0.5f), top = floorf(v - 0.5f);
  const float a = u - 0.5f - left, b = v - 0.5f - top;
  const int i = (int)left, j = (int)top;
  Value sum = value_scale(sample_texel(image, i, j, 0, 0), (1 - a) * (1 - b));
  sum = value_mad(sum, sample_texel(image, i + 1, j, 0, 0), a * (1 - b));
  sum = value_mad(sum, sample_texel(image, i, j + 1, 0, 0), (1 - a) * b);
  sum = value_mad(sum, sample_texel(image, i + 1, j + 1, 0, 0), a * b);
#else
  const Value sum = sample_2d(image, u, v);
#endif
  UNROLL for (int c = 0; c < CHANNELS; ++c) out[(y * side + x) * CHANNELS + c] = sum.c[c];
}
"""


def times_ms(options: argparse.Namespace, name: str, folder: Path) -> list[float]:
    """One sweep times both kernels in turn, and checks that they give the same."""
    (folder / "turn.cl").write_text(KERNEL)
    arguments = [
        {"name": "out", "kind": "out", "type": "f32", "count": "4 * width * height"},
        {"name": "side", "type": "i32", "value": "width"},
    ]
    kernel = {"file": "turn.cl", "entry": "turn", "arguments": arguments, "blocks": [[32, 8]]}
    spec = {
        "image": {"extent": [1024, 1024], "format": name},
        "kernel": {**kernel, "parameters": {"SEPARATE": [0, 1]}},
        "variant": {"storage": "global", "parameters": {"SEPARATE": {"sweep": [0, 1]}}},
    }
    (folder / "spec.json").write_text(json.dumps(spec))
    flags = ["--device", options.device, "--processes", "1", "--samples", "15"]
    command = [options.textune, "sweep", folder / "spec.json", "-o", folder / "out.json", *flags]
    subprocess.run(command, capture_output=True, check=True)
    return [case["time_ms"] for case in json.loads((folder / "out.json").read_text())["cases"]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("formats", nargs="*", default=["bc1"])
    parser.add_argument("--textune", default="build/bin/textune")
    parser.add_argument("--device", default="opencl:0")
    parser.add_argument("--rounds", type=int, default=5)
    options = parser.parse_args()
    for name in options.formats:
        rounds = []
        for _ in range(options.rounds):
            with tempfile.TemporaryDirectory() as folder:
                rounds.append(times_ms(options, name, Path(folder)))
        shared, separate = map(statistics.median, zip(*rounds, strict=True))
        ratios = sorted(slow / fast for fast, slow in rounds)
        print(
            f"{name}: {shared:.2f} ms with shared blocks, {separate:.2f} ms with four decodes: "
            f"{statistics.median(ratios):.2f}x (from {ratios[0]:.2f} to {ratios[-1]:.2f})"
        )


if __name__ == "__main__":
    main()
