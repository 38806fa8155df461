"""textune sample: the four ways, real GPUs' images, and coordinate files as people write them."""

import numpy as np
import pytest
from PIL import Image

VIAS = ["ideal", "nvidia", "global", "texture"]
F32 = np.float32


@pytest.fixture
def sample(textune, tmp_path, write_spec):
    """Samples a spec at columns of numbers, or at a CSV text; returns the values and stderr."""

    def run(spec, at, via="ideal", status=0):
        if isinstance(at, dict):
            rows = zip(*(np.ravel(column).tolist() for column in at.values()), strict=True)
            at = "\n".join([",".join(at), *(",".join(map(repr, row)) for row in rows)])
        (tmp_path / "at.csv").write_text(at + "\n")
        done = textune("sample", write_spec(spec), "--at", "at.csv", "--via", via, status=status)
        lines = done.stdout.splitlines()
        return np.array([line.split(",") for line in lines], float).squeeze(), done.stderr

    return run


@pytest.fixture
def saved(tmp_path):
    def save(array, name="data.npy"):
        np.save(tmp_path / name, array)
        return name

    return save


@pytest.fixture
def hardware(test_data):
    return test_data / "nvidia-outputs"


@pytest.fixture
def ramp(saved):
    """Four wide and three high; texel (x, y) holds x + 4 y."""
    return {"data": saved(np.arange(12, dtype=F32).reshape(3, 4)), "sampler": {"filter": "linear"}}


def as_bytes(values):
    """As NVIDIA's samples turn a result into a byte."""
    return np.clip(values.astype(F32) * F32(255), 0, 255).astype(int)


def grey(path):
    return np.asarray(Image.open(path).convert("L")).ravel().astype(int)


def pixel_grid():
    y, x = np.mgrid[:512, :512].astype(F32)
    return x, y


def test_the_model_reproduces_a_rotation_by_real_hardware(sample, saved, hardware):
    teapot = grey(hardware / "teapot512.pgm").reshape(512, 512).astype(F32) / F32(255)
    dx, dy = (axis - F32(256) for axis in pixel_grid())
    cos, sin = F32(np.cos(0.5)), F32(np.sin(0.5))
    at = {
        "x": (dx * cos - dy * sin) / F32(512) + F32(0.5),
        "y": (dy * cos + dx * sin) / F32(512) + F32(0.5),
    }
    sampler = {"filter": "linear", "address": "wrap", "normalized": True}
    values, _ = sample({"data": saved(teapot), "sampler": sampler}, at, "nvidia")
    assert np.count_nonzero(as_bytes(values) != grey(hardware / "ref_rotated.pgm")) <= 2


def test_the_model_reproduces_a_volume_slice_by_real_hardware(sample, hardware):
    x, y = pixel_grid()
    spec = {
        "image": {"type": "3d", "extent": [32, 32, 32], "format": "unorm8"},
        "data": str(hardware / "Bucky.raw"),
        "sampler": {"filter": "linear", "address": "wrap", "normalized": True},
    }
    values, _ = sample(spec, {"x": x / 512, "y": y / 512, "z": 0 * x + 0.5}, "nvidia")
    expected = np.fromfile(hardware / "ref_texture3D.bin", "<u4")
    assert np.count_nonzero(as_bytes(values) != expected) <= 2


# The cubic images were summed in float32, in an order that decides a few truncations.
@pytest.mark.parametrize(
    ("picture", "filter_name", "via", "most_differing"),
    [
        ("0_nearest.ppm", "point", "nvidia", 0),
        ("1_bilinear.ppm", "linear", "nvidia", 0),
        ("2_bicubic.ppm", "cubic", "ideal", 1),
        ("3_fastbicubic.ppm", "cubic", "nvidia", 10),
        ("4_catmull-rom.ppm", "catmull_rom", "nvidia", 162),
    ],
)
def test_each_filter_reproduces_a_zoom_by_real_hardware(
    sample, hardware, picture, filter_name, via, most_differing
):
    x, y = pixel_grid()
    spec = {"data": str(hardware / "teapot512.pgm"), "sampler": {"filter": filter_name}}
    values, _ = sample(spec, {"x": x / 8 + 214.625, "y": y / 8 + 123}, via)
    difference = np.abs(as_bytes(values) - grey(hardware / picture))
    assert difference.max() <= 1
    assert np.count_nonzero(difference) <= most_differing


def test_eight_bit_weights_are_shown_and_labelled_as_a_model(sample, saved):
    spec = {"data": saved(np.arange(10, dtype=F32) * 10), "sampler": {"filter": "linear"}}
    at = {"x": 1.5 + 0.1 * np.arange(4)}
    values, note = sample(spec, at, "nvidia")
    assert values.tolist() == [10, 11.015625, 11.9921875, 13.0078125]
    assert "model" in note
    assert "confirm" in note
    assert sample(spec, at)[0] == pytest.approx([10, 11, 12, 13], abs=1e-12)


def test_nodes_at_i_over_31_are_diagnosed_as_a_shift(sample, saved):
    spec = {
        "data": saved(np.tile(np.arange(32, dtype=F32), (128, 1))),
        "sampler": {"filter": "linear", "address": "wrap", "normalized": True},
    }
    i = np.arange(1, 31)
    values, note = sample(spec, {"x": i / 31, "y": i / 127})
    assert values - i == pytest.approx(i / 31 - 0.5)
    assert "shift" in note
    assert "(i + 0.5)/32" in note
    values, note = sample(spec, {"x": (i + 0.5) / 32, "y": i / 127})
    assert values == pytest.approx(i)
    assert "shift" not in note


@pytest.mark.parametrize("via", VIAS)
def test_every_way_wraps_texel_coordinates_and_prints_each_channel(sample, saved, via):
    texels = np.arange(36, dtype=F32).reshape(3, 4, 3)
    spec = {
        "image": {"type": "2d"},
        "data": saved(texels),
        "sampler": {"filter": "linear", "address": ["wrap", "clamp"]},
    }
    values, _ = sample(spec, {"x": [1.5, 4.0, -2.5], "y": [1.5, 0.5, 9.0]}, via)
    expected = [texels[1, 1], (texels[0, 3] + texels[0, 0]) / 2, texels[2, 1]]
    assert values == pytest.approx(np.array(expected), abs=1e-4)


@pytest.mark.parametrize("via", ["ideal", "nvidia", "global"])
def test_the_columns_choose_between_level_0_a_given_level_and_gradients(sample, saved, via):
    levels = [saved(np.full((8 >> n, 8 >> n), n, F32), f"level{n}.npy") for n in range(4)]
    spec = {"data": levels, "sampler": {"filter": "linear", "mip_filter": "linear"}}
    assert sample(spec, "x,y\n2,2", via)[0] == 0
    assert sample(spec, "x,y,lod\n2,2,1.25", via)[0] == pytest.approx(1.25)
    assert sample(spec, "x,y,x_dx,y_dy\n2,2,4,4", via)[0] == pytest.approx(2)


@pytest.mark.parametrize("via", VIAS)
def test_nan_and_infinite_coordinates_get_a_line_each(sample, ramp, via):
    values, _ = sample(ramp, "x,y\nnan,1\ninf,-inf\n1e300,0\n1.5,1.5", via)
    assert values.shape == (4,)
    assert values[3] == 5


def test_a_variant_in_the_spec_is_the_one_that_samples(sample, ramp):
    spec = {**ramp, "variant": {"storage": "array", "fetch": "point", "narrow": "unorm8"}}
    value, note = sample({**spec, "max_error": 1}, "x,y\n1.5,0.5", "texture")
    assert value == pytest.approx(11 * 23 / 255)
    assert "array" in note


def test_doubles_keep_every_digit(sample, saved):
    spec = {"data": saved(np.array([1 / 3, 2 / 3])), "sampler": {"filter": "point"}}
    assert sample(spec, "x\n0.5")[0] == 1 / 3


@pytest.mark.parametrize(
    "text",
    [
        "\ufeffX;Y\r\n1,75;1,5\r\n",
        'Where to look\n\n"y"\t"x"\n1.5\t1.75',
        ",x,y,remark\n0,1.75,1.5,near the edge",
        "x,y,z,layer,lod,x_dx,y_dx,z_dx,x_dy,y_dy,z_dy\n1.75,1.5,0,0,0,0,0,0,0,0,0",
    ],
)
def test_coordinates_are_read_as_people_write_them(sample, ramp, text):
    assert sample(ramp, text)[0] == 5.25


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("x\n1", 'no column "y"'),
        ("x,y,layr\n1,1,0", 'did you mean "layer"'),
        ("x,y\n1,1\n1,up", "line 3"),
        ("x,y,lod,x_dx\n1,1,1,2", "both lod and gradients"),
        ("1,1\n2,2", "header"),
    ],
)
def test_bad_coordinates_get_one_line_and_no_output(sample, ramp, text, words):
    values, message = sample(ramp, text, status=2)
    assert values.size == 0
    assert "at.csv" in message
    assert words in message
    assert len(message.splitlines()) == 1


def test_a_z_column_is_not_silently_taken_for_layer_0(sample):
    spec = {"image": {"type": "2d_array", "extent": [4, 4], "layers": 3}}
    assert '"layer"' in sample(spec, "x,y,z\n1,1,2", status=2)[1]


def test_a_sweep_is_refused(sample):
    spec = {"image": {"extent": [4, 4], "format": {"sweep": ["f16", "f32"]}}}
    assert "2 problems" in sample(spec, "x,y\n1,1", status=2)[1]
