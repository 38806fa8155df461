"""Textures and volumes that other tools wrote, against what their own readers give."""

import struct

import etcpak
import nibabel
import nrrd
import numpy as np
import OpenEXR
import pytest
import texture2ddecoder
from PIL import Image
from texture_files import BLOCKS, dds, ktx2, random_blocks

import textune as api

RANDOM = np.random.default_rng(2)
PICTURE = RANDOM.integers(0, 256, (12, 20, 4), dtype=np.uint8)
VOLUME = RANDOM.normal(0, 300, (3, 5, 7))
pytestmark = pytest.mark.usefixtures("in_own_folder")


def texels(file, shape, axes="yx", **more):
    """What the reference sampler reads at the centre of each texel."""
    places = dict(zip(axes, np.indices(shape) + 0.5, strict=True))
    if "l" in places:
        places["layer"] = places.pop("l") - 0.5
    return api.sample({"data": str(file), "sampler": {"filter": "point"}}, places | more)


def second_opinion(decode, blocks, width, height):
    decoded = np.frombuffer(decode(blocks, width, height), "u1")
    return decoded.reshape(height, width, 4)[..., [2, 1, 0, 3]].astype(int)


def blocks_of_every_mode(name):
    blocks = random_blocks(name, 128, 128)
    modes = np.arange(32 * 32).reshape(32, 32)
    if name == "bc7":
        blocks[0, ..., 0] = ((blocks[0, ..., 0] | 1).astype(int) << modes % 8) & 255
    return blocks


def with_four_colours(blocks):
    """Where BC3's colours ascend, texture2ddecoder takes BC1's palette of three, wrongly."""
    ordered = blocks.copy()
    ordered[..., 9] |= 128
    ordered[..., 11] &= 127
    return ordered


# Pillow and texture2ddecoder round the palettes of BC1 to BC5 to codes, and textune does not.
@pytest.mark.parametrize(
    ("name", "decode", "allowance"),
    [
        ("bc1", None, 1),
        ("bc2", None, 1),
        ("bc3", None, 1),
        ("bc4", texture2ddecoder.decode_bc4, 1),
        ("bc5", texture2ddecoder.decode_bc5, 1),
        ("bc7", texture2ddecoder.decode_bc7, 1e-4),
    ],
)
def test_the_reference_decodes_as_others_do(tmp_path, name, decode, allowance):
    blocks = blocks_of_every_mode(name)
    (tmp_path / "a.dds").write_bytes(dds(BLOCKS[name][1], 128, 128, [blocks]))
    ours = np.atleast_3d(texels("a.dds", (128, 128))) * 255
    channels = ours.shape[-1]
    pillow = np.atleast_3d(Image.open("a.dds"))[..., :channels]
    assert np.abs(ours - pillow).max() < allowance
    if decode:
        other = second_opinion(decode, blocks.tobytes(), 128, 128)[..., :channels]
        assert np.abs(ours - other).max() < allowance


def test_the_reference_decodes_bc6h_as_others_do(tmp_path):
    """Both give only bytes. test_compression.py holds every bit to lavapipe's decoder."""
    blocks = blocks_of_every_mode("bc6h")
    (tmp_path / "a.dds").write_bytes(dds(95, 128, 128, [blocks]))
    halves = np.clip(texels("a.dds", (128, 128)), 0, 2).astype("f2")
    ours, below = (np.minimum(h, 1).astype("f4") * 255 for h in (halves, np.nextafter(halves, 0)))
    # Pillow interpolates without rounding, and so may get the half before ours.
    pillow = np.asarray(Image.open("a.dds"))
    assert np.all((pillow == np.floor(ours)) | (pillow == np.floor(below)))
    # In four modes, texture2ddecoder disagrees with Pillow and with lavapipe.
    first = blocks[0, ..., 0].repeat(4, 0).repeat(4, 1)
    sound = ~np.isin(first & np.where(first & 2, 31, 3), [1, 18, 26, 30])
    other = second_opinion(texture2ddecoder.decode_bc6, blocks.tobytes(), 128, 128)
    np.testing.assert_array_equal(np.floor(ours + 0.5)[sound], other[sound, :3])


@pytest.mark.parametrize(
    ("mode", "code"),
    [
        *((mode, None) for mode in ("L", "LA", "RGB", "RGBA")),
        *(("RGBA", code) for code in ("DXT1", "DXT3", "DXT5", "BC2", "BC3")),
        ("RGB", "BC5"),
    ],
)
def test_dds_that_pillow_wrote(mode, code):
    Image.fromarray(PICTURE[:10, :19]).convert(mode).save("a.dds", pixel_format=code)
    ours = np.atleast_3d(texels("a.dds", (10, 19))) * 255
    theirs = np.atleast_3d(Image.open("a.dds"))[..., : ours.shape[-1]]
    assert np.abs(ours - theirs).max() < (1 if code else 1e-4)


@pytest.mark.parametrize("scheme", [0, 2, 3])
def test_blocks_that_etcpak_encoded(tmp_path, scheme):
    blocks = etcpak.compress_bc7(PICTURE.tobytes(), 20, 12)
    levels = [np.frombuffer(blocks, "u1")]
    (tmp_path / "a.ktx2").write_bytes(ktx2(145, 20, 12, levels, scheme=scheme))
    theirs = second_opinion(texture2ddecoder.decode_bc7, blocks, 20, 12)
    np.testing.assert_allclose(texels("a.ktx2", (12, 20)) * 255, theirs, atol=1e-4)


@pytest.mark.parametrize("container", ["dds", "ktx2"])
def test_each_layer_and_level_is_the_files_own(tmp_path, container):
    sizes = [(10, 6), (5, 3), (2, 1), (1, 1)]
    levels = [with_four_colours(random_blocks("bc3", *size, 3, n)) for n, size in enumerate(sizes)]
    write, number = (dds, 77) if container == "dds" else (ktx2, 137)
    (tmp_path / f"a.{container}").write_bytes(write(number, 10, 6, levels, layers=3))
    spec = {"data": f"a.{container}", "sampler": {"filter": "point", "normalized": True}}
    for lod, ((width, height), level) in enumerate(zip(sizes, levels, strict=True)):
        layer, y, x = np.indices((3, height, width))
        at = {"x": (x + 0.5) / width, "y": (y + 0.5) / height, "layer": layer, "lod": lod}
        theirs = [
            second_opinion(texture2ddecoder.decode_bc3, blocks.tobytes(), width, height)
            for blocks in level
        ]
        assert np.abs(api.sample(spec, at) * 255 - theirs).max() < 1


def test_the_faces_of_a_cube_and_the_slices_of_a_volume(tmp_path):
    faces = np.arange(6, dtype="f4").repeat(4).reshape(6, 2, 2)
    directions = [(1, 0, 0), (-1, 0, 0), (0, 1, 0), (0, -1, 0), (0, 0, 1), (0, 0, -1)]
    for name, write, number in (("a.dds", dds, 41), ("a.ktx2", ktx2, 100)):
        (tmp_path / name).write_bytes(write(number, 2, 2, [faces], cube=True))
        assert api.sample({"data": name}, directions).tolist() == list(range(6))
        (tmp_path / name).write_bytes(write(number, 7, 5, [VOLUME.astype("f4")], depth=3))
        np.testing.assert_allclose(texels(name, (3, 5, 7), "zyx"), VOLUME, rtol=2e-7)


@pytest.mark.parametrize(
    ("number", "word", "value"),
    [
        (26, 0x3C0 | 0x001 << 11 | 0x3DF << 22, [1, 2**-20, 64512]),
        (67, 256 | 1 << 9 | 511 << 18 | 16 << 27, [1, 2**-8, 511 / 256]),
    ],
)
def test_packed_floats(tmp_path, number, word, value):
    (tmp_path / "a.dds").write_bytes(dds(number, 1, 1, [np.array([word], "u4")]))
    np.testing.assert_allclose(texels("a.dds", (1, 1))[0, 0], value, rtol=1e-7)


@pytest.mark.parametrize(("dtype", "channels"), [("f2", "RGBA"), ("f4", "RGB"), ("f4", "Y")])
@pytest.mark.parametrize("compression", [OpenEXR.ZIP_COMPRESSION, OpenEXR.PIZ_COMPRESSION])
def test_openexr(dtype, channels, compression):
    values = (PICTURE[..., : len(channels)] / 7).astype(dtype).squeeze()
    OpenEXR.File({"compression": compression}, {channels: values}).write("a.exr")
    theirs = OpenEXR.File("a.exr").channels()[channels].pixels
    np.testing.assert_allclose(texels("a.exr", (12, 20)), theirs, rtol=1e-7)


def write_radiance(path):
    codes = PICTURE[:, :5] | 128
    codes[..., 3] = 120 + codes[..., 3] % 20
    path.write_bytes(b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 12 +X 5\n" + codes.tobytes())
    return codes[..., :3] * 2.0 ** (codes[..., 3:] - 136.0)


def test_radiance(tmp_path):
    values = write_radiance(tmp_path / "a.hdr")
    np.testing.assert_allclose(texels("a.hdr", (12, 5)), values, rtol=1e-7)


@pytest.mark.parametrize("name", ["a.nii", "a.nii.gz"])
@pytest.mark.parametrize("kind", [nibabel.Nifti1Image, nibabel.Nifti2Image])
@pytest.mark.parametrize(("dtype", "order"), [("i2", "<"), ("u1", "<"), ("i2", ">"), ("f4", ">")])
def test_nifti_with_its_scaling(name, kind, dtype, order):
    header = kind.header_class(endianness=order)
    nibabel.save(kind(VOLUME.T, np.eye(4), header, dtype=dtype), name)
    theirs = nibabel.load(name).get_fdata().T
    np.testing.assert_allclose(texels(name, (3, 5, 7), "zyx"), theirs, rtol=2e-7)


@pytest.mark.parametrize("name", ["a.nrrd", "a.nhdr"])
@pytest.mark.parametrize("encoding", ["raw", "gzip"])
@pytest.mark.parametrize("dtype", ["<i2", ">f4"])
def test_nrrd(name, encoding, dtype):
    nrrd.write(name, VOLUME.astype(dtype), {"encoding": encoding}, index_order="C")
    theirs = nrrd.read(name, index_order="C")[0]
    np.testing.assert_allclose(texels(name, (3, 5, 7), "zyx"), theirs, rtol=1e-7)


def test_a_detached_header_as_people_type_it(tmp_path):
    header = "NRRD0004 \ntype: uchar\n \ndimension: 2\nsizes: 2 1\nencoding: raw\ndata file: a.raw"
    (tmp_path / "a.nhdr").write_text(header, encoding="utf-8-sig", newline="\r\n")
    (tmp_path / "a.raw").write_bytes(bytes([3, 200]))
    assert texels("a.nhdr", (1, 2)).tolist() == [[3, 200]]


@pytest.mark.parametrize("save", [np.savez, np.savez_compressed])
def test_npz(save):
    save("a.npz", heights=VOLUME[0])
    np.testing.assert_allclose(texels("a.npz", (5, 7)), VOLUME[0], rtol=1e-7)


@pytest.fixture
def refusal(textune):
    def message(name, *flags):
        text = textune("sweep", "warp", "--data", name, "--dry-run", *flags, status=2).stderr
        assert name in text
        return text

    return message


WRITERS = {
    "a.dds": lambda path: Image.fromarray(PICTURE).save(path, pixel_format="DXT5"),
    "a.ktx2": lambda path: path.write_bytes(ktx2(37, 20, 12, [PICTURE], scheme=2)),
    "a.exr": lambda path: OpenEXR.File({}, {"Y": VOLUME[0].astype("f4")}).write(str(path)),
    "a.hdr": write_radiance,
    "a.nii": lambda path: nibabel.save(nibabel.Nifti1Image(VOLUME, None), path),
    "a.nii.gz": lambda path: nibabel.save(nibabel.Nifti1Image(VOLUME, None), path),
    "a.nrrd": lambda path: nrrd.write(str(path), VOLUME),
    "a.npz": lambda path: np.savez_compressed(path, VOLUME),
}


@pytest.mark.parametrize("name", WRITERS)
def test_a_truncated_file_is_refused(tmp_path, refusal, name):
    WRITERS[name](tmp_path / name)
    whole = (tmp_path / name).read_bytes()
    for length in (len(whole) * 2 // 3, len(whole) - 20):
        (tmp_path / name).write_bytes(whole[:length])
        assert "truncated" in refusal(name)


def huge_nifti():
    whole = bytearray(nibabel.Nifti1Image(VOLUME, None).to_bytes())
    struct.pack_into("<3h", whole, 42, 30000, 30000, 30000)
    return whole


ONE_BLOCK = [random_blocks("bc7", 4, 4)]
NRRD_HEADER = b"NRRD0004\ntype: uchar\ndimension: 3\nencoding: raw\nsizes: "


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.dds", dds(98, 4096, 4096, ONE_BLOCK), "claims 16777216 bytes"),
        ("a.dds", dds(98, 2**20, 2**20, ONE_BLOCK), "over the limit"),
        ("a.dds", dds(134, 4, 4, ONE_BLOCK), "ASTC"),
        ("a.ktx2", ktx2(145, 4096, 4096, ONE_BLOCK, scheme=2), "claims 16777216 bytes"),
        ("a.ktx2", ktx2(0, 4, 4, ONE_BLOCK, scheme=1), "Basis"),
        ("a.ktx2", ktx2(151, 4, 4, ONE_BLOCK), "ETC2"),
        ("a.ktx2", ktx2(157, 4, 4, ONE_BLOCK), "ASTC"),
        ("a.nii", huge_nifti(), "claims"),
        ("a.nrrd", NRRD_HEADER + b"9000 9000 9000\n\n123", "claims"),
        ("a.nhdr", NRRD_HEADER + b"2 2 2\ndata file: absent.raw\n", "absent.raw"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_read_is_refused_with_its_cause(tmp_path, refusal, name, content, cause):
    (tmp_path / name).write_bytes(content)
    assert cause in refusal(name)


def test_levels_that_a_compressed_file_lacks_are_refused(tmp_path, refusal):
    (tmp_path / "a.dds").write_bytes(dds(98, 4, 4, ONE_BLOCK))
    assert "not an encoder" in refusal("a.dds", "--set", "image.levels=3")
