"""`Results.compile` on NumPy arrays, with built-in patterns."""

import copy
import os
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from resampling import REMAP, case_id, noise, remapped
from sweeps import QUICK

import textune as api

STORAGES = ["global", "linear", "array", "constant"]
PLACES = 40 * noise(13, 9, 2) - 4


def swept(spec, data=None):
    return api.sweep(spec, data, device="opencl:0", flags=QUICK)


@pytest.fixture(scope="module")
def remaps():
    spec = {**REMAP, "variant": {"storage": {"sweep": STORAGES}}}
    spec["pattern"] = {"name": "remap", "map": 30 * noise(20, 24, 2)}
    return swept(spec, noise(32, 40))


@pytest.fixture(scope="module")
def run(remaps):
    return remaps.compile(case=case_id(remaps, storage="global"))


@pytest.mark.parametrize("storage", STORAGES)
def test_a_remap_takes_any_size_and_strides_and_sees_a_write_in_place(remaps, storage):
    run = remaps.compile(case=case_id(remaps, storage=storage))
    large = noise(57, 66)
    unaligned = noise(57 * 33 + 1)[1:].reshape(57, 33)
    views = [large[::-1, ::2], large.T, large.astype(">f4"), np.broadcast_to(large[0], (3, 66))]
    for image in (noise(57, 33), unaligned, noise(1, 1), *views, large):
        result = run(image, map=PLACES)
        assert (result.dtype, run.fallback) == (np.float32, None)
        assert_allclose(result, remapped(image, PLACES), atol=2e-6)
    large *= -1
    assert_allclose(run(large, map=PLACES), -result, atol=2e-6)


def test_a_map_comes_in_any_form_or_is_the_tuned_one(run):
    image = noise(32, 40)
    expected = remapped(image, PLACES)
    assert_allclose(run(image, np.asfortranarray(PLACES, np.float64)), expected, atol=2e-6)
    assert_allclose(run(image, map_x=PLACES[..., 0], map_y=PLACES[..., 1]), expected, atol=2e-6)
    assert_allclose(run(image[..., None]), remapped(image, 30 * noise(20, 24, 2)), atol=2e-6)
    strided = np.zeros((9, 13), np.float32).T
    assert run(image, map=PLACES, out=strided) is strided
    assert_allclose(strided, expected, atol=2e-6)


@pytest.mark.parametrize("storage", ["global", "linear", "array"])
def test_a_binding_keeps_its_texels_until_it_is_updated(remaps, storage):
    run = remaps.compile(case=case_id(remaps, storage=storage))
    image = noise(30, 34)[:, ::2]
    before = remapped(image, PLACES)
    bound, other = run.bind(image), run.bind(np.zeros_like(image))
    image += 1
    for _ in range(2):
        assert_allclose(bound(map=PLACES), before, atol=2e-6)
        assert not other(PLACES).any()
        assert_allclose(run(image, map=PLACES), before + 1, atol=2e-6)
    bound.update()
    assert_allclose(bound(PLACES), before + 1, atol=2e-6)
    bound.update(noise(8, 9))
    assert_allclose(bound(PLACES), remapped(noise(8, 9), PLACES), atol=2e-6)


def test_a_size_that_the_variant_cannot_hold_falls_back(remaps):
    run = remaps.compile(case=case_id(remaps, storage="constant"))
    image = noise(2100, 2100)
    assert_allclose(run(image, map=PLACES), remapped(image, PLACES), atol=2e-6)
    assert "constant memory" in run.fallback


def test_the_least_update_and_launch_together_wins(remaps):
    document = copy.deepcopy(remaps.document)
    times = {"global": (5, 0), "array": (1, 9), "linear": (3, 1), "constant": (6, 0)}
    for case in document["cases"]:
        case["time_ms"], case["update_ms"] = times[case["variant"]["storage"]]
    assert api.Results(document).compile().case == case_id(remaps, storage="linear")


class Elsewhere:
    def __dlpack_device__(self):
        return 2, 0


IMAGE = noise(32, 40)
MISTAKES = [
    ((IMAGE.astype(np.float64),), {}, TypeError, "holds float64, but it was tuned as float32"),
    (("text",), {}, TypeError, "image: give an array of numbers"),
    ((), {"map": PLACES}, TypeError, "image: the input is missing"),
    ((IMAGE,), {"mpa": PLACES}, TypeError, 'did you mean "map"'),
    ((IMAGE,), {"image": IMAGE}, TypeError, "given twice"),
    ((noise(32, 40, 3),), {}, ValueError, r"shape \(32, 40, 3\).*give \(height, width\)"),
    ((noise(40),), {}, ValueError, r"give \(height, width\)"),
    ((noise(0, 40),), {}, ValueError, "holds nothing"),
    ((IMAGE,), {"map": noise(2, 13, 9)}, ValueError, "move the coordinates to the last axis"),
    ((IMAGE,), {"map_x": noise(13, 9)}, ValueError, "exactly map_x, map_y"),
    ((IMAGE,), {"map": PLACES, "out": noise(9, 13)}, ValueError, r"give \(13, 9\)"),
    ((IMAGE,), {"map": noise(32, 40, 2), "out": IMAGE}, ValueError, "shares memory with image"),
    ((IMAGE,), {"output_extent": (0, 4)}, ValueError, "extent 0x4"),
    ((Elsewhere(),), {}, ValueError, "lies on cuda:0, but this runs on opencl:0"),
]


def test_a_wrong_array_raises_and_the_function_lives_on(run):
    for arrays, named, kind, message in MISTAKES:
        with pytest.raises(kind, match=message) as raised:
            run(*arrays, **named)
        assert isinstance(raised.value, api.Error)
    wild = np.float32([[[np.nan, 0], [np.inf, -np.inf], [1e30, -1e30], [3, 2]]])
    assert run(IMAGE, map=wild)[0, 3] == IMAGE[2, 3]


def test_threads_share_a_function(run):
    def is_right(seed):
        image = noise(20 + seed % 3, 20, seed=seed)
        return np.allclose(run(image, map=PLACES), remapped(image, PLACES), atol=2e-6)

    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(is_right, range(200)))


@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_forked_child_gets_an_error_and_does_not_hang(run):
    if (child := os.fork()) == 0:
        try:
            run(IMAGE)
        except api.Error as error:
            os._exit(7 if "spawn" in str(error) else 1)
        finally:
            os._exit(2)
    assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == 7


def test_narrowed_storage_follows_the_data_and_gives_way_past_its_limit():
    variant = {"storage": "global", "narrow": "unorm8"}
    run = swept({**REMAP, "max_error": 0.003, "variant": variant}, noise(32, 40)).compile()
    holed = noise(21, 30)
    holed[:, 25:] = np.nan
    inside = np.minimum(PLACES, 20)
    for image, falls_back in (
        (noise(21, 30), False),
        (100 * noise(21, 30), True),
        (50 + noise(21, 30), False),
        (holed, True),
    ):
        assert_allclose(run(image, map=inside), remapped(image[:, :25], inside), atol=0.003)
        assert bool(run.fallback) == falls_back


def test_a_hole_of_no_weight_stays_out_as_it_did_in_tuning():
    tuned, image = noise(32, 40), noise(9, 11)
    tuned[3, 3] = image[4, 5] = np.nan
    run = swept({**REMAP, "variant": {"storage": "global"}}, tuned).compile()
    assert_array_equal(run(image, map=np.indices(image.shape)[::-1].transpose(1, 2, 0)), image)


def test_channels_lie_as_they_did_in_tuning_and_codes_are_normalised():
    planes = (255 * noise(3, 20, 28)).astype(np.uint8)
    image = {"format": "unorm8x3", "channel_axis": 0}
    run = swept({**REMAP, "image": image, "variant": {"storage": "global"}}, planes).compile()
    other = planes[:, 2:, :3]
    expected = remapped(np.moveaxis(other, 0, -1) / 255, PLACES)
    assert_allclose(run(other, map=PLACES), expected, atol=2e-6)


@pytest.fixture(scope="module")
def patterns():
    names = ["stream", "stencil", "warp", "lookup", "patch", "footprint", "trace"]
    spec = {
        "image": {"extent": [16, 16]},
        "pattern": {"sweep": [{"name": n} | ({"angle": 90} if n == "warp" else {}) for n in names]},
        "variant": {"storage": "global"},
    }
    return swept(spec)


def test_each_pattern_follows_the_size_of_its_data(patterns):
    def compiled(name):
        return patterns.compile(problem={"pattern": {"name": name}})

    image = noise(21, 21)
    assert_array_equal(compiled("stream")(image[:7]), image[:7])
    padded = np.pad(image, 1, "edge")
    mean = sum(padded[y : y + 21, x : x + 21] for y in range(3) for x in range(3)) / 9
    assert_allclose(compiled("stencil")(image), mean, atol=1e-6)
    assert_allclose(compiled("warp")(image), np.rot90(image), atol=1e-5)
    assert_allclose(compiled("warp")(image, output_extent=(5, 3)), np.rot90(image)[9:12, 8:13])
    trace = 20 * noise(6, 3, 2)
    expected = remapped(image, trace - 0.5).mean(axis=1)
    assert_allclose(compiled("trace")(image, coordinates=trace).ravel(), expected, atol=1e-5)

    # These outputs are means of fetches, and so equal the value that every texel has.
    flat = np.full((10, 21), 3, np.float32)
    for name, shape in {"lookup": (2**18,), "footprint": (10, 21)}.items():
        assert_allclose(compiled(name)(flat), np.full(shape, 3, np.float32), 1e-5, strict=True)
    assert_allclose(compiled("patch")(np.stack([flat, flat])), 3, 1e-5)
    # A view whose matrix is (1 0 0, 0 0 1) gives voxel x the detector's texel x.
    sinogram = {"image": {"type": "2d", "extent": [16, 8]}}
    sinogram |= {"pattern": {"name": "backproject"}, "variant": {"storage": "global"}}
    views = np.tile([[1.0, 0, 0], [0, 0, 1]], (7, 1, 1))
    result = swept(sinogram).compile()(image[:7], projections=views)
    assert_allclose(result, np.tile(image[:7].mean(axis=0), (21, 1)), atol=1e-5)

    with pytest.raises(api.Error, match="compute different things"):
        patterns.compile()


def test_a_ray_along_an_axis_integrates_a_volume_of_another_size():
    pattern = {"name": "raymarch", "view": "z", "fov": 0}
    spec = {"image": {"extent": [8, 8, 8]}, "pattern": pattern, "variant": {"storage": "global"}}
    result = swept(spec).compile()(np.ones((12, 4, 3), np.float32))
    assert_allclose(result, np.full((8, 6), 12 / 13, np.float32), rtol=1e-5, strict=True)


def test_mip_levels_are_built_or_given():
    pattern = {"name": "footprint", "lod": 1}
    spec = {"image": {"extent": [16, 16]}, "pattern": pattern, "variant": {"storage": "global"}}
    run = swept(spec).compile()
    chequers = (np.indices((12, 20)).sum(axis=0) % 2).astype(np.float32)
    assert_allclose(run(chequers), 0.5, atol=1e-6)
    assert_allclose(run([chequers, np.full((6, 10), 7, np.float32)]), 7, atol=1e-5)
    with pytest.raises(ValueError, match=r"image\[1\].*give \(6, 10\)"):
        run([chequers, noise(5, 10)])
