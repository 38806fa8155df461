"""Data files, read back texel by texel through `sample`, against what NumPy and Pillow wrote."""

import json
import resource
import struct
import subprocess
import zlib

import numpy as np
import pytest
from PIL import Image

CODES = np.random.default_rng(1).integers(0, 256, (2, 6, 5, 4), dtype=np.uint8)
GREY = CODES[0, :, :, 0]
DEEP = GREY.astype(np.uint16) * 251 + 3


@pytest.fixture
def sample(textune, tmp_path, write_spec):
    def run(data, box=(1, 1, 1), status=0, **image):
        rows = [f"{x + 0.5},{y + 0.5},{z + 0.5}" for z, y, x in np.ndindex(*box)]
        columns = ["x,y,z", *rows]
        if box[0] == 1:
            columns = [row.rsplit(",", 1)[0] for row in columns]
        (tmp_path / "at.csv").write_text("\n".join(columns))
        spec = write_spec({"data": data, "image": image, "sampler": {"filter": "point"}})
        return textune("sample", spec, "--at", "at.csv", "--via", "ideal", status=status)

    return run


@pytest.fixture
def expect_texels(sample):
    def check(data, expected, volume=False, **image):
        expected = np.asarray(expected, dtype=float)
        box = expected.shape[:3] if volume else (1, *expected.shape[:2])
        printed = np.loadtxt(sample(data, box, **image).stdout.splitlines(), delimiter=",")
        np.testing.assert_allclose(printed.ravel(), expected.ravel(), rtol=1e-7)

    return check


@pytest.fixture
def expect_refusal(sample):
    def check(data, cause, **image):
        message = sample(data, status=2, **image).stderr
        assert data in message
        assert cause in message
        assert message.count("\n") == 1

    return check


@pytest.mark.parametrize("dtype", ["u1", "i1", ">u2", "<i2", ">i4", "<i8", "f2", ">f4", ">f8", "?"])
def test_npy_of_any_type_and_byte_order(tmp_path, expect_texels, dtype):
    array = CODES[0, :, :, :3].astype(dtype)
    np.save(tmp_path / "a.npy", array)
    expect_texels("a.npy", array)


@pytest.mark.parametrize("version", [(1, 0), (2, 0), (3, 0)])
def test_npy_of_any_version_in_fortran_order(tmp_path, expect_texels, version):
    with (tmp_path / "größe 体积.npy").open("wb") as file:
        np.lib.format.write_array(file, np.asfortranarray(CODES, dtype="f4"), version)
    expect_texels("größe 体积.npy", CODES, volume=True)


def test_the_type_tells_a_narrow_volume_from_channels(tmp_path, expect_texels):
    np.save(tmp_path / "a.npy", CODES[0])
    expect_texels("a.npy", CODES[0], volume=True, type="3d")


@pytest.mark.parametrize(
    ("name", "mode", "options"),
    [
        ("a.png", "L", {}),
        ("a.png", "LA", {}),
        ("a.png", "RGBA", {}),
        ("a.png", "P", {}),
        ("a.png", "1", {}),
        ("a.jpg", "L", {}),
        ("a.JPEG", "RGB", {"progressive": True, "subsampling": 0}),
        ("a.ppm", "RGB", {}),
        ("a.pbm", "1", {}),
        ("a.tif", "RGB", {"compression": "tiff_lzw"}),
        ("a.tif", "P", {}),
        ("a.tif", "1", {"compression": "group4"}),
    ],
)
def test_pictures_are_read_as_pillow_reads_them(tmp_path, expect_texels, name, mode, options):
    Image.fromarray(CODES[0, :, :, :3]).convert(mode).save(tmp_path / name, **options)
    with Image.open(tmp_path / name) as picture:
        expected = np.asarray(picture.convert({"P": "RGB", "1": "L"}.get(mode, mode)))
    expect_texels(name, expected / 255)


@pytest.mark.parametrize("name", ["a.png", "a.tif"])
def test_sixteen_bits_are_kept(tmp_path, expect_texels, name):
    Image.fromarray(DEEP).save(tmp_path / name)
    expect_texels(name, DEEP / 65535)
    expect_texels(name, DEEP, format="u16")


def test_a_tiff_stack_is_a_volume(tmp_path, expect_texels, expect_refusal):
    volume = CODES[..., 0].astype("f4") - 99.5
    first, second = map(Image.fromarray, volume)
    first.save(tmp_path / "ct.tif", save_all=True, append_images=[second])
    expect_texels("ct.tif", volume, volume=True)
    first.save(tmp_path / "ct.tif", save_all=True, append_images=[second.crop((0, 0, 2, 2))])
    expect_refusal("ct.tif", "page 2 differs")


@pytest.mark.parametrize(
    "description",
    [
        "ImageJ=1.54\nimages=4\nchannels={channels}\nslices={slices}\n",
        '<OME><Image><Pixels SizeC="{channels}" SizeT="1" SizeZ="{slices}"/></Image></OME>',
    ],
    ids=["imagej", "ome"],
)
def test_channels_in_pages_are_not_taken_for_slices(
    tmp_path, expect_texels, expect_refusal, description
):
    def save(**counts):
        first, *rest = map(Image.fromarray, volume)
        text = description.format(**counts)
        first.save(tmp_path / "cells.tif", save_all=True, append_images=rest, description=text)

    volume = CODES[0].transpose(2, 0, 1).astype("f4", order="C")
    save(channels=1, slices=4)
    expect_texels("cells.tif", volume, volume=True)
    save(channels=2, slices=2)
    expect_refusal("cells.tif", "hyperstack")


def test_tifffile_pages_that_span_two_axes_are_no_volume(tmp_path, expect_texels, expect_refusal):
    volume = np.float32([GREY, GREY + 1, GREY + 2, GREY + 3])
    first, *rest = map(Image.fromarray, volume)

    def save(*leading):
        note = json.dumps({"shape": [*leading, *GREY.shape]})
        first.save(tmp_path / "a.tif", save_all=True, append_images=rest, description=note)

    save(1, 4)
    expect_texels("a.tif", volume, volume=True)
    save(2, 2)
    expect_refusal("a.tif", "hyperstack")


def test_a_png_may_be_over_a_million_texels_wide(textune, tmp_path):
    Image.new("L", (1_000_001, 1)).save(tmp_path / "row.png")
    checked = textune("check", "stream", "--data", "row.png", "--target", "sm_90")
    assert "1000001" in checked.stdout


def test_the_codes_of_rgb10a2_have_two_bits_of_alpha(tmp_path, expect_texels, expect_refusal):
    np.save(tmp_path / "a.npy", np.int64([[[1023, 0, 341, 3], [0, 0, 0, 1]]]))
    expect_texels("a.npy", [[[1, 0, 1 / 3, 1], [0, 0, 0, 1 / 3]]], format="rgb10a2")
    np.save(tmp_path / "a.npy", np.int64([[[0, 0, 0, 4]]]))
    expect_refusal("a.npy", "0 to 3", format="rgb10a2")


def test_pgm_with_comments_and_any_maximum(tmp_path, expect_texels):
    (tmp_path / "a.pgm").write_bytes(b"P5 # by hand\n2 # wide\n1\n#\n1000\n\x00\x0a\x03\xe8")
    expect_texels("a.pgm", [[0.01, 1]], format="f32")
    expect_texels("a.pgm", [[10, 1000]], format="u16")
    (tmp_path / "a.pgm").write_bytes(b"P5\r\n2 1\r\n255\r\n\x0a\x20")
    expect_texels("a.pgm", [[10 / 255, 32 / 255]])
    (tmp_path / "a.pgm").write_text("P2\n2 1\n15\n3 # dim\n15\n")
    expect_texels("a.pgm", [[0.2, 1]])


def test_a_grey_picture_fills_the_colours_and_is_opaque(tmp_path, expect_texels):
    Image.fromarray(GREY).save(tmp_path / "a.png")
    expect_texels("a.png", np.dstack([GREY / 255] * 3 + [np.ones(GREY.shape)]), format="f32x4")


def test_values_that_the_format_cant_hold_are_refused(tmp_path, expect_texels, expect_refusal):
    np.save(tmp_path / "a.npy", DEEP)
    expect_texels("a.npy", DEEP / 65535, format="unorm16")
    expect_refusal("a.npy", "outside the range", format="u8")
    expect_refusal("a.npy", "has 1 channels", format="u16x2")
    expect_refusal("a.npy", "", extent=[6, 5])


def test_raw_bytes_lie_as_the_image_says(tmp_path, expect_texels, expect_refusal):
    (tmp_path / "a.raw").write_bytes(CODES[0].tobytes())
    expect_texels("a.raw", CODES[0], extent=[5, 6], format="u8x4")
    window = {"extent": [2, 3], "format": "u8x4", "row_pitch": 20, "offset": 24}
    expect_texels("a.raw", CODES[0, 1:4, 1:3], **window)
    view = CODES[0].transpose(1, 0, 2)[::-1, :, :3]
    expect_texels("a.raw", view, extent=[6, 5], format="u8x3", strides=view.strides)
    expect_texels("a.raw", GREY[::-1], format="u8", layout='["y" 5 to 0]["x" 0 to 4 sb 3] 1')
    expect_refusal("a.raw", "has 120 bytes", extent=[5, 6], format="u8x2")
    expect_refusal("a.raw", "take 240", extent=[5, 6], format="u16x4")


@pytest.mark.parametrize("dtype", ["int8", "uint8", "int16", "int32", "float16", "float32"])
def test_a_layouts_element_type_is_the_default_format(tmp_path, expect_texels, dtype):
    array = (GREY.astype(int) - 99).astype(dtype)
    (tmp_path / "a.raw").write_bytes(array.tobytes())
    expect_texels("a.raw", array, layout=f'ARRAY["y" 0 to 5]["x" 0 to 4] OF {dtype}')


@pytest.mark.parametrize("name", ["a.npy", "a.png", "a.jpg", "a.ppm", "a.tif"])
def test_truncated_files_are_refused(tmp_path, expect_refusal, name):
    if name == "a.npy":
        np.save(tmp_path / name, CODES)
    else:
        Image.fromarray(CODES[0, :, :, :3]).save(tmp_path / name)
    whole = (tmp_path / name).read_bytes()
    for length in (9, len(whole) // 2, len(whole) - 20):
        (tmp_path / name).write_bytes(whole[:length])
        expect_refusal(name, "truncated")


def test_foreign_files_are_refused(tmp_path, expect_refusal):
    (tmp_path / "a.png").write_text("<html>Not Found</html>")
    expect_refusal("a.png", "does not start as a .png file does")
    np.savez(tmp_path / "a.npz", left=GREY, right=GREY)
    expect_refusal("a.npz", "holds 2 arrays (left, right)")
    np.save(tmp_path / "a.npy", np.zeros((2, 2), "U3"))
    expect_refusal("a.npy", "dtype")
    np.save(tmp_path / "a.npy", np.zeros((0, 2)))
    expect_refusal("a.npy", "holds nothing")


def test_a_huge_picture_is_refused_under_a_memory_cap(tmp_path, build):
    if b"__asan_init" in (build / "bin/textune").read_bytes():
        pytest.skip("AddressSanitizer can't start under a cap on address space")

    def chunk(body):
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    header = chunk(b"IHDR" + struct.pack(">IIBBBBB", 60000, 60000, 1, 0, 0, 0, 0))
    (tmp_path / "a.png").write_bytes(b"\x89PNG\r\n\x1a\n" + header + chunk(b"IDAT" + bytes(2**19)))
    done = subprocess.run(
        [build / "bin/textune", "sweep", "warp", "--data", tmp_path / "a.png", "--dry-run"],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (2**31, 2**31)),
        capture_output=True,
        text=True,
        check=False,
    )
    assert done.returncode == 2
    assert "over the limit of 1024 MiB" in done.stderr
