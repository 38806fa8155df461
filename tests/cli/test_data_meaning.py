"""Data that could mean two things is refused, and each way out that a message gives is right."""

import io
import json
import re
import shlex
import struct

import numpy as np
import numpy.lib.recfunctions
import pandas as pd
import pytest
import tifffile
from PIL import Image
from sweeps import QUICK, read


def numbered(*shape, dtype="f4"):
    return np.arange(1, np.prod(shape) + 1).reshape(shape).astype(dtype)


@pytest.fixture
def texels(textune, tmp_path):
    """Reads an image back through `sample`, and holds it to an array with the channels last."""

    def check(data, expected, *flags, third="z"):
        expected = np.asarray(expected, float)
        places = [index[::-1] for index in np.ndindex(expected.shape[:-1])]
        header = ["x", "y", third][: expected.ndim - 1]
        centres = np.add(places, [0 if name == "layer" else 0.5 for name in header])
        np.savetxt(
            tmp_path / "at.csv", centres, delimiter=",", header=",".join(header), comments=""
        )
        files = [f"--data={name}" for name in np.atleast_1d(data)]
        done = textune("sample", "stream", *files, "--filter", "point", "--at", "at.csv", *flags)
        printed = np.loadtxt(io.StringIO(done.stdout), delimiter=",")
        np.testing.assert_allclose(printed.ravel(), expected.ravel(), rtol=1e-6)
        return done.stderr

    return check


@pytest.fixture
def refusal(textune):
    def message_for(data, *flags):
        files = [f"--data={name}" for name in np.atleast_1d(data)]
        return textune("sweep", "stream", *files, "--dry-run", *flags, status=2).stderr

    return message_for


def offered_flags(message):
    return [shlex.split(flags) for flags in re.findall(r"\((--[^()]+)\)", message)]


def test_three_planes_may_be_a_volume_or_colours(tmp_path, texels, refusal):
    planes = numbered(3, 6, 5)
    np.save(tmp_path / "a.npy", planes)
    as_volume, as_colours = offered_flags(refusal("a.npy"))
    assert "as a 3d volume of 5x6x3 texels" in texels("a.npy", planes[..., None], *as_volume)
    assert "channels on axis 0" in texels("a.npy", np.moveaxis(planes, 0, -1), *as_colours)


@pytest.mark.parametrize(
    ("flags", "is_volume"),
    [
        (["--type", "3d"], True),
        (["--extent", "17x18x3"], True),
        (["--format", "f32"], True),
        (["--type", "2d"], False),
        (["--extent", "17x18"], False),
        (["--format", "f32x3"], False),
    ],
)
def test_a_type_extent_or_format_decides_between_them(tmp_path, texels, flags, is_volume):
    planes = numbered(3, 18, 17)
    np.save(tmp_path / "a.npy", planes)
    texels("a.npy", planes[..., None] if is_volume else np.moveaxis(planes, 0, -1), *flags)


@pytest.mark.parametrize("side", [16, 20])
def test_feature_planes_keep_their_channels_together(tmp_path, texels, refusal, side):
    planes = numbered(3, 8, side, side)
    np.save(tmp_path / "a.npy", planes)
    (layered,) = [flags for flags in offered_flags(refusal("a.npy")) if flags[-1] == "1"]
    texels("a.npy", np.moveaxis(planes, 1, -1), *layered, third="layer")


@pytest.mark.parametrize("shape", [(6, 5, 3), (3, 5, 4), (7, 6, 5, 1), (7, 6, 5, 2)])
def test_ordinary_arrays_need_no_flag_and_are_described(tmp_path, texels, shape):
    np.save(tmp_path / "a.npy", numbered(*shape))
    assert f"read a.npy, float32 {shape}, as a " in texels("a.npy", numbered(*shape))


def test_a_channel_first_run_can_be_rerun(textune, tmp_path):
    np.save(tmp_path / "a.npy", numbered(3, 24, 20))
    flags = ("--data", "a.npy", "--channel-axis", "first", "--set", "variant.storage=global")
    assert "read a.npy" in textune("sweep", "warp", *flags, *QUICK, "-o", "r.json").stderr
    textune("rerun", "r.json", *QUICK, "-o", "again.json")
    (first,), (again,) = (read(tmp_path / name)["cases"] for name in ("r.json", "again.json"))
    assert (again["status"], again["problem"]) == ("ok", first["problem"])


@pytest.mark.parametrize("dtype", ["u8", ">i8", "g", "c8", ">c16", "G"])
@pytest.mark.parametrize("order", ["C", "F"])
def test_every_numeric_dtype_is_read(tmp_path, texels, dtype, order):
    numbers = numbered(6, 5, dtype=dtype)
    if np.iscomplexobj(numbers):
        numbers = (numbers - 2j * numbers).astype(dtype)
    np.save(tmp_path / "a.npy", np.asarray(numbers, order=order))
    parts = [numbers.real, numbers.imag][: 1 + np.iscomplexobj(numbers)]
    texels("a.npy", np.stack(parts, -1))


def test_integers_past_32_bits_are_kept_by_the_format_that_is_advised(tmp_path, texels, textune):
    np.save(tmp_path / "a.npy", numbered(6, 5, dtype="i8") << 33)
    (tmp_path / "at.csv").write_text("x,y\n1,1\n")
    message = textune("sample", "stream", "--data", "a.npy", "--at", "at.csv", status=2).stderr
    advised = re.search(r"use the format (\w+)", message)[1]
    texels("a.npy", numbered(6, 5, 1, dtype="i8") << 33, "--format", advised)


def test_a_wrong_channel_count_is_put_right_by_the_format_that_is_advised(
    tmp_path, texels, refusal
):
    np.save(tmp_path / "a.npy", numbered(30, 20, 3))
    advised = re.search(r"use (\w+),", refusal("a.npy", "--type", "2d", "--format", "f32x2"))[1]
    texels("a.npy", numbered(30, 20, 3), "--type", "2d", "--format", advised)


def test_a_structured_array_is_right_once_saved_as_advised(tmp_path, texels, refusal):
    a = numbered(6, 5, 2).view([("u", "f4"), ("v", "f4")])[..., 0]
    np.save(tmp_path / "a.npy", a)
    advice = re.search(r"save (.+) instead", refusal("a.npy"))[1]
    np.save(tmp_path / "a.npy", eval(advice, {"numpy": numpy, "a": a}))
    texels("a.npy", numbered(6, 5, 2))


@pytest.mark.parametrize("suffix", ["npy", "png", "tif"])
def test_files_of_one_size_are_slices_in_the_order_of_their_numbers(
    tmp_path, texels, refusal, suffix
):
    volume = numbered(12, 4, 5, dtype="u1")
    names = [f"slice{k}.{suffix}" for k in range(12)]
    for name, plane in zip(names, volume, strict=True):
        if suffix == "npy":
            np.save(tmp_path / name, plane)
        else:
            Image.fromarray(plane).save(tmp_path / name)
    volume = volume[..., None] / (1 if suffix == "npy" else 255)
    assert "12 files, one a slice" in texels(names, volume)
    texels(f"slice*.{suffix}", volume)
    texels(names, volume, "--type", "2d_array", third="layer")
    assert "order of the alphabet" in refusal(sorted(names))
    texels(sorted(names), volume[np.argsort(names)], "--set", "image.file_per=slice")


def test_files_that_halve_are_still_mip_levels(textune, tmp_path):
    for level in range(3):
        np.save(tmp_path / f"l{level}.npy", np.full((8 >> level, 8 >> level), level, "f4"))
    (tmp_path / "at.csv").write_text("x,y,lod\n1,1,2\n")
    done = textune("sample", "footprint", "--data", "l*.npy", "--at", "at.csv")
    assert float(done.stdout) == 2


@pytest.mark.parametrize("options", [{}, {"imagej": True}, {"byteorder": ">"}])
def test_a_truncated_tiff_keeps_every_slice(tmp_path, texels, options):
    volume = numbered(7, 6, 5)
    tifffile.imwrite(tmp_path / "a.tif", volume, truncate=True, photometric="minisblack", **options)
    texels("a.tif", volume[..., None], "--type", "3d")


@pytest.mark.parametrize(("channels", "transparent"), [(1, 7), (3, (4, 5, 6))])
def test_a_pngs_transparent_colour_becomes_alpha(tmp_path, texels, channels, transparent):
    codes = numbered(4, 5, channels, dtype="u1")
    Image.fromarray(codes.squeeze()).save(tmp_path / "a.png", transparency=transparent)
    alpha = (codes != transparent).any(-1, keepdims=True)
    texels("a.png", np.concatenate([codes / 255, alpha], -1))


@pytest.mark.parametrize("index", [False, True])
def test_what_pandas_writes_round_floats_is_no_data(tmp_path, texels, index):
    pd.DataFrame(numbered(4, 3) / 4).to_csv(tmp_path / "a.csv", index=index)
    assert "without its header" in texels("a.csv", numbered(4, 3, 1) / 4)


def test_a_row_that_counts_among_integers_may_be_either(tmp_path, texels, refusal):
    numbers = numbered(4, 3, dtype=int) * 7
    pd.DataFrame(numbers).to_csv(tmp_path / "a.csv", index=False)
    as_header, as_texels = offered_flags(refusal("a.csv"))
    texels("a.csv", numbers[..., None], *as_header)
    texels("a.csv", np.vstack([[0, 1, 2], numbers])[..., None], *as_texels)


def test_a_row_of_empty_cells_never_vanishes_from_an_image(tmp_path, texels, refusal):
    depth = numbered(4, 3) / 4
    depth[2] = np.nan
    pd.DataFrame(depth).to_csv(tmp_path / "a.csv", index=False, header=False)
    assert "line 3: a row of empty cells" in refusal("a.csv")
    pd.DataFrame(depth).to_csv(tmp_path / "a.csv", index=False, header=False, na_rep="nan")
    texels("a.csv", depth[..., None])


def test_an_empty_row_under_a_title_is_a_spacer(tmp_path, texels):
    (tmp_path / "a.csv").write_text("Depths,,\n,,\n1.5,2,3\n4,5,6\n")
    texels("a.csv", [[[1.5], [2], [3]], [[4], [5], [6]]])


@pytest.mark.parametrize("label", ["Total", "TOTAL:", "Sum", "Grand total"])
def test_a_row_of_totals_is_no_coordinate(textune, tmp_path, label):
    (tmp_path / "at.csv").write_text(f"name,x,y\na,1.5,2.5\nb,3.5,0.5\n{label},5,3\n")
    done = textune("sample", "warp", "--extent", "8x8", "--at", "at.csv")
    assert len(done.stdout.splitlines()) == 2
    assert "the totals in line 4" in done.stderr


@pytest.mark.parametrize(
    ("start", "kind"),
    [
        (b"DDS " + struct.pack("<I", 124), "DX10 header"),
        (b"\xabKTX 11\xbb\r\n\x1a\n", "KTX 1"),
        (b"v/1\x01", "OpenEXR"),
        (b"NRRD0004\n", "damaged"),
        (bytes(128) + b"DICM", "DICOM"),
        (bytes(344) + b"n+1\0", "NIfTI"),
        (b"\x1f\x8b\x08\0\0\0\0\0\0\x03", "compressed"),
        (b"PK\x03\x04", "zip"),
    ],
)
def test_a_file_with_a_signature_is_never_raw_texels(tmp_path, refusal, start, kind):
    (tmp_path / "a.raw").write_bytes(start.ljust(384, b"\1"))
    flags = ("--extent", "16x16", "--format", "unorm8", "--set", "image.offset=128")
    assert kind in refusal("a.raw", *flags)


def test_a_grid_from_minus_one_to_one_is_not_taken_for_texels(textune, tmp_path, write_spec):
    across = (np.arange(32) + 0.5) / 16 - 1
    np.save(tmp_path / "grid.npy", np.stack(np.meshgrid(across, across), -1)[None].astype("f4"))
    pattern = {"name": "remap", "map": "grid.npy"}
    spec = {"image": {"extent": [32, 32]}, "pattern": pattern, "variant": {"storage": "global"}}
    sweep = ("sweep", write_spec(spec), *QUICK, "-o", "r.json")
    outside = {}
    for flags in offered_flags(textune(*sweep, status=2).stderr):
        assert "read grid.npy" in textune(*sweep, *flags).stderr
        (case,) = read(tmp_path / "r.json")["cases"]
        assert case["status"] == "ok"
        outside[flags[1]] = case["outside_share"]
    assert outside["pattern.units=grid_sample"] == outside["pattern.units=grid_sample_aligned"] == 0
    assert outside["sampler.normalized=false"] > 0.5
    assert len(outside) == 5


def test_a_map_with_its_coordinates_first_is_right_once_moved_as_advised(textune, tmp_path):
    places = np.indices((20, 24))[::-1] + 0.5
    np.save(tmp_path / "map.npy", places)
    flags = ("--extent", "24x20", "--set", "pattern.map=map.npy", "--set", "variant.storage=global")
    sweep = ("sweep", "remap", *flags, *QUICK, "-o", "r.json")
    assert "numpy.moveaxis" in textune(*sweep, status=2).stderr
    np.save(tmp_path / "map.npy", np.moveaxis(places, 0, -1))
    textune(*sweep)
    assert read(tmp_path / "r.json")["cases"][0]["outside_share"] == 0


def space(tmp_path, **columns):
    pd.DataFrame({"BLOCK": [32, 64, 128, 256], **columns}).to_csv(tmp_path / "s.csv", index=False)


def test_replay_finds_the_time_among_other_measurements(textune, tmp_path):
    space(
        tmp_path, **{"Computation duration (us)": [900, 700, 662, 800], "Registers": range(20, 24)}
    )
    done = textune("replay", "s.csv", "--json")
    found = json.loads(done.stdout)
    assert (found["best_row"], found["best_time_ms"]) == (2, 0.662)
    assert "Computation duration (us)" in done.stderr


@pytest.mark.parametrize(("name", "best"), [("GFLOP/s", {1, 0}), ("registers", {0})])
def test_replay_asks_which_way_a_column_that_is_no_time_goes(textune, tmp_path, name, best):
    space(tmp_path, **{name: [20, 90, 50, 40]})
    message = textune("replay", "s.csv", status=2).stderr
    ways = [shlex.split(way) for way in re.findall(r'--m\w+ "[^"]+"', message)]
    found = [json.loads(textune("replay", "s.csv", *way, "--json").stdout) for way in ways]
    assert {each["best_row"] for each in found} == best
    assert all(each["best_time_ms"] is None for each in found)
