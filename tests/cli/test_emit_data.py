"""An emitted header on data, sizes and images that the tuning run never saw."""

import json
from functools import partial

import numpy as np
import pytest
from sweeps import QUICK

SHIFT = 0.3
BOTH = pytest.mark.parametrize("language", ["cuda", "opencl"])
WARP = {"name": "warp", "angle": 0, "shift": SHIFT}

# Both kernels write each texel's value at SHIFT past its centre.
OWN_KERNEL = """
KERNEL void shifted(SOURCE(image), GLOBAL float* out, int width, int height) {
  const int x = global_x(), y = global_y();
  if (x >= width_of(image) || y >= height) return;
  const Value v = value_scale(sample_2d(image, x + 0.8f, y + 0.8f), (Real)1);
  out[y * width + x] = v.c[CHANNELS - 1];
}
"""
# Beside a pattern's header, the names of textune's own kernels are free for the user.
BESIDE_A_PATTERN = """
#ifdef __CUDACC__
__global__ void shifted(tuned_view view, float* out, int width, int height) {
  const int GLOBAL = blockIdx.x * blockDim.x + threadIdx.x;
  const int u32 = blockIdx.y * blockDim.y + threadIdx.y;
#define SAMPLE(x, y) tuned_sample(view, x, y, 0, 0)
#else
__kernel void shifted(TUNED_PARAMETERS, __global float* out, int width, int height) {
  const int GLOBAL = get_global_id(0), u32 = get_global_id(1);
#define SAMPLE(x, y) tuned_sample(x, y, 0, 0)
#endif
  if (GLOBAL < width && u32 < height)
    out[u32 * width + GLOBAL] = SAMPLE(GLOBAL + 0.8f, u32 + 0.8f).c[0];
}
"""
OWN_SPEC = {
    "file": "shifted.h",
    "entry": "shifted",
    "arguments": [
        {"name": "out", "kind": "out", "type": "f32"},
        {"name": "width", "type": "i32", "value": "width"},
        {"name": "height", "type": "i32", "value": "height"},
    ],
}


def bilinear(image, u, v):
    """Clamped at the edges, with texel i centred at i + 0.5."""
    left, top = np.floor(u - 0.5), np.floor(v - 0.5)
    total = 0
    for x, across in ((left, left + 1.5 - u), (left + 1, u - 0.5 - left)):
        for y, down in ((top, top + 1.5 - v), (top + 1, v - 0.5 - top)):
            rows = y.clip(0, image.shape[0] - 1).astype(int)
            total = total + across * down * image[rows, x.clip(0, image.shape[1] - 1).astype(int)]
    return total


def centres(shape):
    y, x = np.indices(shape)
    return x + 0.5, y + 0.5


def shifted(image):
    x, y = centres(image.shape)
    return bilinear(image, *(np.float32(at + SHIFT).astype(float) for at in (x, y)))


def holes_as_nan(values):
    """A blend of an infinity may be either."""
    return np.where(np.isfinite(values), values, np.nan)


def noise(lowest, highest, shape=(16, 32)):
    return np.random.default_rng(2).uniform(lowest, highest, shape).astype("f4")


def with_texel(image, value):
    image[-1, -3] = value
    return image


class Frames:
    """Tunes a 32 x 16 image, emits, and builds tests/emit/frames.cu for one language."""

    def __init__(self, request, language, variant, own_kernel=False, defines=(), **spec):
        fixture = request.getfixturevalue
        self.folder, self.own_kernel = fixture("tmp_path"), own_kernel
        (self.folder / "shifted.h").write_text(OWN_KERNEL if own_kernel else BESIDE_A_PATTERN)
        work = {"kernel": OWN_SPEC} if own_kernel else {"pattern": WARP}
        spec = {"image": {"extent": [32, 16], "format": "f32"}, "variant": variant, **work, **spec}
        env = fixture("stand_in")() if language == "cuda" else {}
        arguments = ("--device", f"{language}:0", "-o", "out.json", *QUICK)
        fixture("textune")("sweep", fixture("write_spec")(spec), *arguments, env=env)
        fixture("textune")("emit", "out.json", "--lang", language, "-o", "tuned.h")
        source = fixture("root") / "tests/emit/frames.cu"
        folders = [self.folder, fixture("root") / "examples/support"]
        defines = [*defines, *["OWN_KERNEL"] * own_kernel]
        if language == "cuda":
            self.program = fixture("cuda_program")(source, folders, defines)
            return
        flags = [*(f"-I{folder}" for folder in folders), *(f"-D{name}" for name in defines)]
        fixture("run_program")("c++", "-Wall", "-Werror", *flags, "-xc++", source, "-lOpenCL")
        self.program = partial(fixture("run_program"), self.folder / "a.out")

    def run(self, frames, second=None, output=None, table=(0,), span=()):
        """Returns the matches: of each frame, of a second image, and of one made after both."""
        second = frames[0] if second is None else second
        self.images = [*frames, second, second]
        arrays = {
            "second": second,
            "table": table,
            **{f"frame{k}": f for k, f in enumerate(frames)},
        }
        for name, array in arrays.items():
            np.save(self.folder / name, np.ascontiguousarray(array, "f4"))
        self.output = output or second.shape
        return self.program(len(frames), *self.output[::-1], *span).stdout.split()

    def ran(self, number=0):
        return np.fromfile(self.folder / f"ran{number}.raw", "f4").reshape(self.output)

    def check(self, max_error):
        """Every image was sampled, and run, to within the limit and float rounding."""
        for number, image in enumerate(self.images):
            sampled = np.fromfile(self.folder / f"sampled{number}.raw", "f4").reshape(image.shape)
            rounding = 1e-5 * np.abs(image[np.isfinite(image)]).max()
            for got in [sampled] if self.own_kernel else [sampled, self.ran(number)]:
                pair = holes_as_nan(got), holes_as_nan(shifted(image))
                np.testing.assert_allclose(*pair, rtol=0, atol=max_error + rounding)


@pytest.fixture
def frames(request):
    return partial(Frames, request)


@BOTH
@pytest.mark.parametrize("own_kernel", [False, True])
def test_narrowed_storage_follows_the_range_of_each_frame(frames, language, own_kernel):
    program = frames(language, {"narrow": "unorm8"}, own_kernel, max_error=0.004)
    whole_numbers = with_texel(noise(0, 255).round(), 255) * (noise(0, 255) > 9)
    expected = [
        (noise(0, 255), "fallback"),
        (noise(0, 1), "exact"),
        (noise(-11, -10), "exact"),
        (whole_numbers, "exact"),  # 8 bits hold these as they are.
        (with_texel(noise(0, 1), 3), "fallback"),
        (with_texel(noise(0, 1), np.nan), "fallback"),
        (with_texel(noise(0, 1), np.inf), "fallback"),
        (np.full((16, 32), 7.25, "f4"), "exact"),
    ]
    matches = program.run([frame for frame, _ in expected], second=noise(2, 3))
    assert matches == [match for _, match in expected] + ["exact", "exact"]
    program.check(0.004)

    # A range of the user's that doesn't hold the data gives way to the data's own.
    assert program.run([noise(0, 1), noise(1, 2)], span=(0, 1)) == ["exact"] * 4
    program.check(0.004)
    assert program.run([noise(0, 1)], span=(0, 100))[0] == "fallback"


@BOTH
def test_halves_stand_aside_for_values_that_they_would_spoil(frames, language):
    variant = {"storage": "array", "narrow": "f16", "fetch": "point"}
    program = frames(language, variant, max_error=0.001)
    expected = [
        (noise(0, 1), "exact"),
        (with_texel(noise(0, 1), 1e5), "fallback"),  # The largest half is 65504.
        (noise(0, 100), "fallback"),
        (with_texel(noise(0, 1), np.nan), "exact"),
    ]
    assert program.run([frame for frame, _ in expected])[:4] == [match for _, match in expected]
    program.check(0.001)


def test_every_level_and_block_of_a_large_image_is_checked(frames):
    image = {"extent": [32, 16], "format": "f32", "levels": 3}
    program = frames("opencl", {"narrow": "unorm16"}, image=image, max_error=0.001)
    large = partial(noise, 0, 1, (8300, 8))  # It has more blocks than a survey launches.
    matches = program.run([large(), with_texel(large(), 20), with_texel(large(), 500)])
    assert matches[:3] == ["other_size", "other_size", "fallback"]
    program.check(0.001)


@pytest.mark.parametrize("own_kernel", [False, True])
def test_a_hardware_filter_stands_aside_for_steep_data(frames, own_kernel):
    program = frames("cuda", {"storage": "pitch2d"}, own_kernel, max_error=0.008)
    ramp = 1000 + 0.1 * centres((16, 32))[0].astype("f4")
    expected = [
        (noise(0, 1), "exact"),
        (noise(0, 255), "fallback"),
        (ramp, "exact"),
        (with_texel(noise(0, 1), 60), "fallback"),
    ]
    assert program.run([frame for frame, _ in expected])[:4] == [match for _, match in expected]
    program.check(0.008)


def test_one_variant_compiled_alone_fails_where_it_would_fall_back(frames):
    program = frames("cuda", {"narrow": "unorm8"}, defines=["TUNED_VARIANT=0"], max_error=0.004)
    matches = program.run([noise(0, 1), noise(0, 255), noise(5, 6)])
    assert matches[:3] == ["exact", "error", "exact"]
    assert np.abs(program.ran(2) - shifted(noise(5, 6))).max() < 0.004


@pytest.mark.parametrize(
    ("language", "own_kernel", "second"),
    [("cuda", False, "fallback"), ("cuda", True, "fallback"), ("opencl", False, "exact")],
)
def test_two_images_in_constant_memory_keep_their_own_texels(frames, language, own_kernel, second):
    program = frames(language, {"storage": "constant"}, own_kernel)
    matches = program.run([noise(0, 1), noise(2, 3)], second=noise(8, 9))
    assert matches == ["exact", "exact", second, "exact"]
    program.check(0)


@BOTH
@pytest.mark.parametrize("given", ["map", "planes", "grid"])
def test_a_map_is_taken_as_the_spec_took_it_at_any_size(frames, tmp_path, language, given):
    if given == "planes":
        pattern = {"map_x": "x.npy", "map_y": "x.npy"}
    else:
        pattern = {"map": "xy.npy", "units": "grid_sample" if given == "grid" else "sampler"}
    np.save(tmp_path / "x.npy", noise(0, 16, (6, 10)))
    np.save(tmp_path / "xy.npy", noise(-1, 1, (6, 10, 2)))
    program = frames(language, {"storage": "global"}, pattern={"name": "remap", **pattern})
    image, grid = noise(0, 1, (13, 21)), noise(-1, 1, (9, 17, 2))
    places = (grid + 1) / 2 * np.array([21, 13], "f4")
    table = {"map": places, "planes": places.transpose(2, 0, 1), "grid": grid}[given]
    assert program.run([image], output=(9, 17), table=table)[0] == "other_size"
    np.testing.assert_allclose(
        program.ran(), bilinear(image, *places.transpose(2, 0, 1)), atol=1e-5
    )


@BOTH
def test_a_rotation_turns_about_the_centres_of_the_sizes_in_use(frames, language):
    variant = {"storage": "global", "fetch": "tile"}
    program = frames(language, variant, pattern={"name": "warp", "angle": 30}, fixed_sizes=True)
    for shape, output in ((16, 32), (16, 32)), ((16, 32), (9, 11)), ((50, 45), (50, 45)):
        image = noise(0, 1, shape)
        program.run([image], output=output)
        x, y = centres(output)
        turned = (x - output[1] / 2 + 1j * (y - output[0] / 2)) * np.exp(1j * np.pi / 6)
        expected = bilinear(image, turned.real + shape[1] / 2, turned.imag + shape[0] / 2)
        np.testing.assert_allclose(program.ran(), expected, atol=2e-5)


def test_checking_the_data_counts_as_set_up(textune, write_spec, stand_in, tmp_path):
    """A texture over the source's own memory has nothing else to do at an update."""
    spec = {"image": {"extent": [32, 16]}, "pattern": WARP, "variant": {"storage": "pitch2d"}}
    specs = write_spec([spec, {**spec, "max_error": 0.01}])
    textune("sweep", specs, "--device", "cuda:0", "-o", "out.json", *QUICK, env=stand_in())
    unchecked, checked = json.loads((tmp_path / "out.json").read_text())["cases"]
    assert unchecked["update_ms"] == 0 < checked["update_ms"]


def test_data_that_has_changed_since_the_tune_is_not_taken_for_the_tuned(
    textune, write_spec, stand_in, tmp_path
):
    np.save(tmp_path / "a.npy", noise(0, 1))
    spec = {"data": "a.npy", "pattern": WARP, "variant": {"storage": "pitch2d"}, "max_error": 0.01}
    textune("sweep", write_spec(spec), "-o", "out.json", *QUICK, env=stand_in())
    assert "tuned" not in textune("emit", "out.json", "-o", "a.cuh").stderr
    np.save(tmp_path / "a.npy", noise(0, 255))
    assert "is not as it was" in textune("emit", "out.json", "-o", "a.cuh").stderr
