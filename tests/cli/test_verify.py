"""A variant that is wrong, or past the error budget, never wins."""

import json

import numpy as np
import pytest
from sweeps import QUICK

LOADS = {"storage": "global", "fetch": {"sweep": ["load", "readonly"]}}


@pytest.fixture
def sweep(textune, write_spec, tmp_path):
    def run(spec, status=0, env=None):
        textune("sweep", write_spec(spec), "-o", "out.json", *QUICK, status=status, env=env)
        return json.loads((tmp_path / "out.json").read_text())

    return run


@pytest.fixture
def broken(root, tmp_path):
    """The environment in which one kernel file has one change."""

    def environment(name, old, new):
        text = (root / "kernels" / name).read_text()
        assert old in text
        path = tmp_path / "kernels" / name
        path.parent.mkdir(parents=True)
        path.write_text(text.replace(old, new))
        return {"TEXTUNE_KERNEL_DIR": str(tmp_path / "kernels")}

    return environment


def warp(**more):
    return {"image": {"extent": [37, 21]}, "pattern": "warp", **more}


@pytest.mark.parametrize(
    ("name", "old", "new", "status", "reason"),
    [
        ("sampling/memory.h", "READ_ONLY_LOAD(unit)", "memory[0]", "wrong", "expected"),
        (
            "entry/pattern_kernel.h",
            "if (!box_holds(box, 0))",
            "if (!box_holds(box, 0) || (READ_ONLY && global_x() == 19 && global_y() == 7))",
            "wrong",
            "never written, the first at (19, 7, 0)",
        ),
        (
            "sampling/memory.h",
            "READ_ONLY_LOAD(unit)",
            "nonsense",
            "compile_failed",
            "nonsense",
        ),
    ],
)
def test_a_broken_kernel_costs_only_its_own_case(sweep, broken, name, old, new, status, reason):
    results = sweep(warp(variant=LOADS), status=None, env=broken(name, old, new))
    plain, read_only = results["cases"]
    assert (plain["status"], read_only["status"]) == ("ok", status)
    assert reason in read_only["reason"]
    assert results["best"][0]["case"] == plain["id"]


def test_a_half_texel_shift_is_called_a_shift(sweep, broken):
    shifted = broken("sampling/taps.h", "filter == POINT ? 0.0f : 0.5f", "0.0f")
    results = sweep(warp(variant={"storage": "global"}), status=1, env=shifted)
    assert "shift" in results["cases"][0]["reason"]
    assert results["best"] == []


def test_narrowing_is_judged_on_every_texel(sweep, tmp_path):
    texels = np.ones((300, 300), np.float32)
    texels[201, 123] = 2049  # A half holds 2048 or 2050, and the pattern never reads this texel.
    np.save(tmp_path / "data.npy", texels)
    variant = {"storage": "global", "narrow": {"sweep": ["none", "f16"]}}
    spec = {
        "data": "data.npy",
        "pattern": "stream",
        "output": {"extent": [8, 8]},
        "variant": variant,
    }
    narrowed, exact = sweep({**spec, "max_error": 0.5})["cases"]
    assert (exact["status"], narrowed["status"]) == ("ok", "over_error")
    assert narrowed["max_error"] == 1


def test_a_limit_of_zero_admits_software_filters_only(sweep, stand_in):
    variant = {"storage": "array", "fetch": {"sweep": ["hardware", "point", "gather"]}}
    cases = sweep(warp(variant=variant, max_error=0), env=stand_in())["cases"]
    assert {case["variant"]["fetch"]: case["status"] for case in cases} == {
        "hardware": "over_error",
        "point": "ok",
        "gather": "ok",
    }


def test_doubles_meet_a_tolerance_that_floats_miss(sweep, stand_in):
    methods = [{"storage": "global"}, {"storage": "linear"}, {"storage": "global", "narrow": "f32"}]
    spec = {
        "image": {"type": "1d", "extent": [4096], "format": "f64"},
        "pattern": {"name": "warp", "shift": 0.3},
    }
    cases = sweep({**spec, "max_error": 1e-12, "variant": {"sweep": methods}}, env=stand_in())[
        "cases"
    ]
    for case in cases:
        narrowed = case["variant"]["narrow"] == "f32"
        assert case["status"] == ("over_error" if narrowed else "ok")
        assert (case["max_error"] > 1e-12) == narrowed


def test_a_source_on_the_host_costs_every_variant_an_upload(sweep):
    on_device, on_host = (
        sweep(warp(variant={"storage": "global"}, source=where))["cases"][0]
        for where in ("device", "host")
    )
    assert (on_device["setup_ms"], on_device["extra_bytes"]) == (0, 0)
    assert on_host["setup_ms"] > 0
    assert on_host["extra_bytes"] == 37 * 21 * 4
