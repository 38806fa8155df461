"""`textune apply` with built-in patterns. test_nvidia_samples.py has it with users' kernels."""

import numpy as np
import pytest
import tifffile
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image
from resampling import REMAP, noise, remapped
from sweeps import QUICK

import textune as api

PHOTO = (255 * noise(23, 23, 3)).astype(np.uint8)


def saved_sweep(folder, spec, data):
    path = folder / "results.json"
    spec = {**spec, "variant": {"storage": "global"}}
    api.sweep(spec, data, device="opencl:0", output=path, flags=QUICK)
    return path


@pytest.fixture(scope="module")
def turn(tmp_path_factory):
    folder = tmp_path_factory.mktemp("turn")
    Image.fromarray(PHOTO[:16, :20]).save(folder / "tuned.png")
    return saved_sweep(folder, {"pattern": {"name": "warp", "angle": 90}}, folder / "tuned.png")


@pytest.fixture(scope="module")
def remap(tmp_path_factory):
    return saved_sweep(tmp_path_factory.mktemp("remap"), REMAP, noise(16, 20))


def test_a_picture_of_another_size_comes_out_in_each_kind_of_file(textune, turn, tmp_path):
    Image.fromarray(PHOTO).save(tmp_path / "my a=b.png")
    outputs = [word for kind in ("npy", "PNG", "ppm", "tif") for word in ("-o", f"new/out.{kind}")]
    done = textune("apply", turn, "--data", "my a=b.png", *outputs)
    assert "warning" not in done.stderr and done.stdout == ""
    expected = np.rot90(PHOTO)
    assert_allclose(np.load(tmp_path / "new/out.npy"), expected / 255, atol=1e-5)
    assert_array_equal(tifffile.imread(tmp_path / "new/out.tif"), np.load(tmp_path / "new/out.npy"))
    for name in ("out.PNG", "out.ppm"):
        assert_array_equal(Image.open(tmp_path / "new" / name), expected)


def test_a_map_goes_by_its_name_and_one_channel_has_no_axis(textune, remap, tmp_path):
    image, places = 2 * noise(31, 17), 20 * noise(5, 7, 2)
    np.save(tmp_path / "image.npy", np.asfortranarray(image, np.float64))
    np.save(tmp_path / "map.npy", places)
    data = ["--data", "map=map.npy", "--data", "image.npy"]
    done = textune("apply", remap, *data, "-o", "out.npy", "-o", "out.png")
    expected = remapped(image, places)
    assert_allclose(np.load(tmp_path / "out.npy"), expected, atol=2e-6)
    assert f"out.png: {(expected > 1.002).sum()} values" in done.stderr
    assert_allclose(Image.open(tmp_path / "out.png"), 255 * expected.clip(0, 1), atol=0.501)


def test_holes_that_the_tuned_data_lacked_are_pointed_out(textune, remap, tmp_path):
    np.save(tmp_path / "holed.npy", np.float32([[np.nan, 1], [2, 3]]))
    done = textune("apply", remap, "--data", "holed.npy", "-o", "out.npy")
    assert "skip_zero_weights" in done.stderr


def test_results_run_on_another_back_end_with_a_warning(textune, turn, stand_in, tmp_path):
    Image.fromarray(PHOTO).save(tmp_path / "in.png")
    flags = ["--data", "in.png", "-o", "out.png", "--device", "cuda:0"]
    assert "may not be the fastest" in textune("apply", turn, *flags, env=stand_in()).stderr
    assert_array_equal(Image.open(tmp_path / "out.png"), np.rot90(PHOTO))


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--data in.npy -o in.npy", "would replace an input"),
        ("--data in.npy -o RESULTS", "would replace the results"),
        ("--data in.npy -o out.jpg", "name it .npy, .png"),
        ("-o out.npy", "no file is given for image"),
        ("--data gone.npy -o out.npy", "gone.npy"),
        ("--data colour.npy -o out.npy", "3 channels"),
        ("--data in.npy --data mpa=in.npy -o out.npy", 'did you mean "map"'),
        ("--data in.npy --data map=colour.npy -o out.npy", "pattern.map"),
        ("--data in.npy --set gain=2 -o out.npy", '"gain"'),
        ("--data in.npy --output-extent 4xq -o out.npy", "640x480"),
        ("--data in.npy --case none -o out.npy", "no case has the id"),
    ],
)
def test_bad_input_is_refused_in_one_line(textune, remap, tmp_path, flags, message):
    np.save(tmp_path / "in.npy", noise(8, 8))
    np.save(tmp_path / "colour.npy", noise(8, 8, 3))
    words = [remap if word == "RESULTS" else word for word in flags.split()]
    (line,) = textune("apply", remap, *words, status=2).stderr.splitlines()
    assert message in line
    assert not (tmp_path / "out.npy").exists()
    assert_array_equal(np.load(tmp_path / "in.npy"), noise(8, 8))
