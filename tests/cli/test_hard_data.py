"""`max_error` holds for all of the data, and a NaN of weight 0 stays out of a fetch."""

import json

import numpy as np
import pytest

QUICK = ("--processes", 1, "--samples", 1)
HARDWARE = {"storage": "array", "fetch": "hardware"}


@pytest.fixture
def sweep(textune, write_spec, tmp_path):
    def run(texels, env=None, **spec):
        np.save(tmp_path / "data.npy", texels)
        spec = write_spec({"data": "data.npy", "pattern": "warp", **spec})
        textune("sweep", spec, "-o", "out.json", *QUICK, env=env, status=None)
        return json.loads((tmp_path / "out.json").read_text())["cases"]

    return run


@pytest.fixture
def sample(textune, tmp_path):
    def run(places, via, env=None):
        header = ",".join("xyz"[: np.shape(places)[1]])
        np.savetxt(tmp_path / "at.csv", places, delimiter=",", header=header, comments="")
        done = textune("sample", "spec.json", "--at", "at.csv", "--via", via, env=env)
        return np.array(done.stdout.split(), float)

    return run


def sky(shape):
    return (0.5 + 0.2 * np.sin(np.indices(shape).sum(0) / 40)).astype("f4")


@pytest.mark.parametrize("shape", [(200, 300), (20, 30, 40)], ids=["2d", "3d"])
@pytest.mark.parametrize("filter_name", ["linear", "cubic"])
def test_max_error_bounds_the_fetches_beside_a_tiny_sun(
    sweep, sample, stand_in, shape, filter_name
):
    texels = sky(shape)
    sun = tuple(side // 3 for side in shape)
    texels[sun] = 90000
    spec = {"sampler": {"filter": filter_name}, "variant": HARDWARE, "max_error": 0.01}
    image = {"type": f"{len(shape)}d"}
    (case,) = sweep(texels, stand_in(), image=image, output={"extent": [8, 8]}, **spec)
    assert case["status"] == "over_error"
    places = np.float32(sun[::-1] + np.random.default_rng(1).uniform(-1, 2, (50000, len(shape))))
    worst = np.abs(sample(places, "texture", stand_in()) - sample(places, "ideal")).max()
    assert worst <= case["max_error"] <= 2 * worst


def test_smooth_data_keeps_the_hardware_filter_under_a_tight_limit(sweep, stand_in):
    (case,) = sweep(sky((200, 300)), stand_in(), variant=HARDWARE, max_error=1e-4)
    assert case["status"] == "ok"


def test_the_step_to_the_border_counts_too(sweep, stand_in):
    sampler = {"address": "border", "border": 1000}
    pattern = {"name": "warp", "angle": 0, "shift": 0.3}
    more = {"sampler": sampler, "pattern": pattern, "output": {"extent": [8, 8]}}
    (case,) = sweep(sky((200, 300)), stand_in(), variant=HARDWARE, max_error=0.01, **more)
    assert case["status"] == "over_error"


def test_weights_that_are_exact_in_eight_bits_cost_nothing(sweep, stand_in):
    texels = np.random.default_rng(1).random((32, 32), np.float32)
    pattern = {"name": "warp", "angle": 0, "shift": 0.5}
    (case,) = sweep(texels, stand_in(), pattern=pattern, variant=HARDWARE, max_error=1e-6)
    assert case["status"] == "ok"


def depth_with_hole():
    depth = np.arange(1, 65, dtype="f4").reshape(8, 8)
    depth[4, 4] = np.nan
    return depth


@pytest.mark.parametrize("cuda", [False, True])
@pytest.mark.parametrize("filter_name", ["linear", "catmull_rom"])
def test_a_texel_beside_a_hole_reads_as_stored(sweep, sample, stand_in, cuda, filter_name):
    env = stand_in() if cuda else None
    pattern = {"name": "warp", "angle": 0}
    cases = sweep(depth_with_hole(), env, sampler={"filter": filter_name}, pattern=pattern)
    assert {case["status"] for case in cases} <= {"ok", "unsupported", "over_error"}, cases
    assert all(case["unjudged_values"] == 1 for case in cases if case["status"] == "ok")
    places = [(3.5, 4.5), (4.5, 3.5), (3.5, 3.5), (5.5, 4.5), (4.25, 4.5)]
    for via in ("ideal", "global", "texture"):
        np.testing.assert_array_equal(sample(places, via, env), [36, 29, 28, 38, np.nan])


def test_a_hardware_filter_that_spreads_holes_is_unsupported(sweep):
    (case,) = sweep(depth_with_hole(), variant=HARDWARE)
    assert case["status"] == "unsupported"
    assert "NaN of weight 0" in case["reason"]


@pytest.mark.parametrize("cuda", [False, True])
def test_a_nan_border_marks_only_what_it_weighs_in(sweep, sample, stand_in, cuda):
    env = stand_in() if cuda else None
    sampler = {"address": "border", "border": "nan", "centre": 0}
    cases = sweep(np.full((8, 8), 2, "f4"), env, sampler=sampler)
    assert {case["status"] for case in cases} <= {"ok", "unsupported", "over_error"}, cases
    for via in ("ideal", "global", "texture"):
        found = sample([(3, 3), (7, 7), (0, 0), (-0.5, 3), (-5, 3)], via, env)
        np.testing.assert_array_equal(found, [2, 2, 2, np.nan, np.nan])


def test_data_of_nothing_but_nan_has_no_ok_case(sweep):
    (case,) = sweep(np.full((8, 8), np.nan, "f4"), variant={"storage": "global"})
    assert case["status"] == "unsupported"
    assert "can be judged" in case["reason"]


def test_other_data_pays_nothing_for_holes(textune, tmp_path):
    for folder, flags in (("plain", ()), ("holes", ("--set", "sampler.skip_zero_weights=true"))):
        variant = ("--set", "variant.storage=global")
        textune("check", "warp", "--target", "sm_90", "--dump", folder, *variant, *flags)
        (source,) = (tmp_path / folder).glob("*.cu")
        assert ("weight == 0" in source.read_text()) == bool(flags)
