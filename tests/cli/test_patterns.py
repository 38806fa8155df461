"""The built-in patterns' kernels against their references, and the specs under examples/cases."""

import json
import os
from pathlib import Path

import numpy as np
import pytest

QUICK = ("--processes", 1, "--samples", 1)
IMAGES = {
    "1d": {"extent": [37]},
    "1d_buffer": {"extent": [37]},
    "1d_array": {"extent": [37], "layers": 3},
    "2d": {"extent": [21, 13]},
    "2d_array": {"extent": [21, 13], "layers": 3},
    "3d": {"extent": [11, 9, 7]},
    "cube": {"extent": [9, 9]},
    "cube_array": {"extent": [9, 9], "layers": 2},
}
FLAT = list(IMAGES)[:6]
HOMOGRAPHY = [[1, 0.1, 0], [0.2, 1.3, 0], [0.01, 0.02, 1]]

# Each branch of each kernel file, with the types to run it on. The first type always runs.
BRANCHES = [
    ({"name": "stream"}, [*reversed(IMAGES)]),
    ({"name": "stencil"}, FLAT[::-1]),
    ({"name": "stencil", "shape": "star", "radius": 2, "shift": 0.3, "dilation": 2}, FLAT[::-1]),
    ({"name": "warp"}, [*reversed(IMAGES)]),
    ({"name": "warp", "scale": 2.5}, ["3d", "2d", "1d"]),
    ({"name": "warp", "matrix": HOMOGRAPHY}, ["2d", "cube"]),
    ({"name": "remap", "mode": "offsets"}, FLAT[::-1]),
    ({"name": "lookup", "fetches": 3, "access": "walk", "reads": "dependent"}, FLAT),
    ({"name": "lookup", "fetches": 3, "access": "clustered"}, ["2d", "3d"]),
    ({"name": "backproject"}, ["2d_array", "3d", "2d"]),
    ({"name": "backproject", "beam": "parallel", "view_axis": "y"}, ["3d", "2d"]),
    ({"name": "raymarch"}, ["3d"]),
    ({"name": "patch", "radius": 2}, ["2d_array", "2d"]),
    ({"name": "footprint"}, ["2d", "1d", "1d_array", "2d_array", "3d", "cube", "cube_array"]),
    ({"name": "footprint", "lod": 1.3}, ["cube", "2d"]),
    ({"name": "trace", "level_from": "gradients"}, ["2d_array", "cube"]),
    ({"name": "trace"}, list(IMAGES)),
]
EVERY_TYPE = "TEXTUNE_LONG_TESTS" in os.environ


@pytest.fixture
def cases_of(textune, tmp_path, stand_in):
    def run(spec, backend, *flags):
        env = stand_in() if backend == "cuda" else None
        textune(
            "sweep", spec, "-o", "out.json", "--device", f"{backend}:0", *QUICK, *flags, env=env
        )
        return json.loads((tmp_path / "out.json").read_text())["cases"]

    return run


def failures(cases):
    return {case["id"]: case["reason"] for case in cases if case["status"] != "ok"}


@pytest.mark.parametrize("backend", ["cuda", "opencl"] if EVERY_TYPE else ["cuda"])
def test_every_branch_of_every_pattern_matches_its_reference(cases_of, write_spec, backend):
    specs = []
    for pattern, types in BRANCHES:
        for kind in types if EVERY_TYPE else types[:1]:
            mips = {"levels": "full"} if {"scale", "matrix", "level_from"} & set(pattern) else {}
            other_convention = {"normalized": True, "centre": 0, "address": "wrap"}
            specs.append(
                {
                    "image": {"type": kind, **IMAGES[kind], **mips},
                    "sampler": other_convention if len(specs) % 2 else {},
                    "pattern": pattern,
                    "variant": {"storage": "global"},
                    **({"output": {"extent": [200]}} if pattern["name"] == "lookup" else {}),
                }
            )
    cases = cases_of(write_spec(specs), backend)
    assert len(cases) == len(specs)
    assert failures(cases) == {}


def test_a_ray_that_starts_a_hundredth_of_a_step_late_is_wrong(textune, root, tmp_path, stand_in):
    right = (root / "kernels/patterns/raymarch.h").read_text()
    (tmp_path / "patterns").mkdir()
    (tmp_path / "patterns/raymarch.h").write_text(right.replace("enter + 0.5f", "enter + 0.51f"))
    flags = ("--extent", "9x9x9", "--set", "variant.storage=global", "-o", "out.json", *QUICK)
    textune("sweep", "raymarch", *flags, env={**stand_in(), "TEXTUNE_KERNEL_DIR": "."}, status=1)
    assert json.loads((tmp_path / "out.json").read_text())["cases"][0]["status"] == "wrong"


def test_the_users_tables_are_read_even_with_holes_in_them(cases_of, write_spec, tmp_path):
    random = np.random.default_rng(1)
    coordinates = random.uniform(-3, 25, (6, 10, 2))
    coordinates[0, :3, 0] = [np.nan, np.inf, -1e30]
    np.save(tmp_path / "map.npy", coordinates)
    np.save(tmp_path / "views.npy", random.uniform(0.5, 1, (13, 2, 3)))
    (tmp_path / "trace.csv").write_text("y;x\n1,5;2,25\n7;3\n-4;0,5\n30,75;31\n")
    patterns = [
        {"name": "remap", "map": "map.npy"},
        {"name": "backproject", "projections": "views.npy"},
        {"name": "trace", "coordinates": "trace.csv", "fetches": 2},
    ]
    spec = {
        "image": {"type": "2d", **IMAGES["2d"]},
        "pattern": {"sweep": patterns},
        "variant": {"storage": "array"},
    }
    cases = cases_of(write_spec(spec), "cuda")
    assert failures(cases) == {}
    fetches = {case["problem"]["pattern"]["name"]: case["fetches"] for case in cases}
    assert fetches == {"remap": 60, "backproject": 21 * 21 * 13, "trace": 4}


@pytest.mark.parametrize(
    ("pattern", "shapes"),
    [
        ({"name": "remap", "map": "table.npy"}, ["(2, 13, 21)", "(13, 21, 2)"]),
        ({"name": "backproject", "projections": "table.npy"}, ["(2, 13, 21)", "(13, 2, 3)"]),
        ({"name": "trace", "coordinates": "table.npy"}, ["(2, 13, 21)", "(outputs, fetches, 2)"]),
    ],
)
def test_a_table_of_the_wrong_shape_is_refused_with_both(
    textune, write_spec, tmp_path, pattern, shapes
):
    np.save(tmp_path / "table.npy", np.zeros((2, 13, 21), np.float32))
    spec = write_spec({"image": {"type": "2d", **IMAGES["2d"]}, "pattern": pattern})
    message = textune("sweep", spec, "-o", "out.json", status=2).stderr
    for word in ["spec.json", "table.npy", *shapes]:
        assert word in message


BOTH_SIDES = ("--set", 'variant.storage={"sweep": ["global", "array"]}')
SMALLER = {
    "rotate-or-resize": ("--extent", "33x20", "--angle", 45, "--scale", 1, *BOTH_SIDES),
    "remap": ("--extent", "33x20", "--format", "i16x4"),
    "copy-into-array": ("--extent", "9x9x9", "--reuse", 100, *BOTH_SIDES),
    "lookup-table": ("--extent", 1024, "--format", "f32x2", "--set", "output.extent=[300]"),
    "periodic-tricubic": ("--extent", "8x8x8", "--set", "output.extent=[64]"),
}


@pytest.mark.parametrize(
    "spec",
    sorted((Path(__file__).parents[2] / "examples/cases").glob("*.json")),
    ids=lambda p: p.stem,
)
def test_a_users_question_gets_verified_times_from_both_sides(cases_of, spec):
    cases = cases_of(spec, "cuda", *SMALLER[spec.stem])
    assert {case["status"] for case in cases} <= {"ok", "unsupported"}, failures(cases)
    assert {"global", "array"} <= {c["variant"]["storage"] for c in cases if c["status"] == "ok"}
