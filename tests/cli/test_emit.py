"""An emitted header, in a user's program, at a size that was not tuned."""

import json
import shutil
from functools import partial

import numpy as np
import pytest
from sweeps import QUICK
from texture_files import BLOCKS, random_blocks

SHIFT = 0.3
DTYPES = {"f32": "f4", "f16": "f2", "unorm8": "u1", "u16": "u2", "i8": "i1", "f64": "f8"}


def spec_of(variant, kind="2d", texel="f32", box=(32, 16, 1), levels=1, sampler=None, **more):
    sides = {"1": 1, "2": 2, "3": 3, "c": 2}[kind[0]]
    image = {"type": kind, "extent": list(box[:sides]), "format": texel, "levels": levels}
    if kind.endswith("array"):
        image["layers"] = box[2]
    pattern = {"name": "warp", "angle": 0, "shift": 0 if kind == "cube" else SHIFT}
    return {
        "image": image,
        "sampler": sampler or {},
        "pattern": pattern,
        "variant": variant,
        **more,
    }


class User:
    """Tunes, emits, and runs tests/emit's program for one language."""

    def __init__(self, request, language):
        for name in ("textune", "write_spec", "run_program", "tmp_path", "root"):
            setattr(self, name, request.getfixturevalue(name))
        self.request, self.language = request, language
        self.env = request.getfixturevalue("stand_in")() if language == "cuda" else {}

    def emit(self, spec):
        device = ("--device", f"{self.language}:0")
        self.textune(
            "sweep", self.write_spec(spec), *device, "-o", "out.json", *QUICK, env=self.env
        )
        self.textune("emit", "out.json", "--lang", self.language, "-o", "tuned.h")
        return self.compile(spec)

    def compile(self, spec):
        folders = [self.tmp_path, self.root / "tests/emit"]
        if self.language == "cuda":
            defines = ["USES_LOD"] if spec["image"]["levels"] != 1 else []
            self.program = self.request.getfixturevalue("cuda_program")(
                folders[1] / "user.cu", folders, defines
            )
        else:
            flags = ["-Wall", "-Wextra", "-Werror", *(f"-I{folder}" for folder in folders)]
            self.run_program("c++", *flags, folders[1] / "user.cpp", "-o", "user", "-lOpenCL")
            self.program = partial(self.run_program, self.tmp_path / "user")
        self.spec = spec
        return self

    def ideal(self, texels, box, probes):
        image = spec_of({}, self.spec["image"]["type"], self.spec["image"]["format"], box)["image"]
        (self.tmp_path / "dense.raw").write_bytes(texels.tobytes())
        spec = {
            "image": {**image, "levels": self.spec["image"]["levels"]},
            "sampler": self.spec["sampler"],
            "data": "dense.raw",
        }
        np.savetxt(
            self.tmp_path / "at.csv", probes, "%.9g", ",", header="x,y,z,layer,lod", comments=""
        )
        printed = self.textune(
            "sample", self.write_spec(spec, "other.json"), "--at", "at.csv", "--via", "ideal"
        ).stdout
        return np.loadtxt(printed.splitlines(), delimiter=",", ndmin=2)

    def run(self, box, padding=0, offset=0, tolerance=1e-5):
        """Checks what it samples, and what the pattern's kernel writes. Returns the match."""
        kind = self.spec["image"]["type"]
        scalar, _, count = self.spec["image"]["format"].partition("x")
        channels = int(count or 1)
        random = np.random.default_rng(1)
        if scalar in BLOCKS:
            texels, channels = random_blocks(scalar, *box), 4
        else:
            top = 1 if scalar[0] == "f" else 120
            texels = (top * random.uniform(0.1, 0.9, (*box[::-1], channels))).astype(DTYPES[scalar])
        rows = np.pad(
            texels.view("u1").reshape(box[2] * texels.shape[1], -1), ((0, 0), (0, padding))
        )
        (self.tmp_path / "source.raw").write_bytes(bytes(offset) + rows.tobytes())

        probes = random.uniform(-0.5, 1.5, (200, 5)) * [*box, box[2], 4]
        if kind == "cube":
            probes[:, :3] = random.normal(size=(200, 3))
        probes[:, 3] = np.rint(probes[:, 3])
        probes = probes.astype("f4")
        probes.tofile(self.tmp_path / "probes.raw")
        output_type = "f8" if scalar == "f64" else "f4"
        printed = self.program(*box, rows.shape[1], offset, channels * int(output_type[1])).stdout

        z, y, x = np.indices(box[::-1]).reshape(3, -1)
        centres = np.stack([x + 0.5 + SHIFT, y + 0.5 + SHIFT, z + 0.5 + SHIFT, z, 0 * z], axis=1)
        expected = self.ideal(texels, box, np.concatenate([probes, centres]))
        limit = tolerance * np.abs(expected).max()
        values = np.fromfile(self.tmp_path / "values.raw", "f4").reshape(-1, 4)[:, :channels]
        assert np.abs(values - expected[:200]).max() <= limit
        if kind != "cube":
            output = np.fromfile(self.tmp_path / "output.raw", output_type).reshape(-1, channels)
            assert np.abs(output - expected[200:]).max() <= limit
        return printed.split()


@pytest.fixture
def user(request):
    return partial(User, request)


def stored(storage, **more):
    return {"storage": storage, **more}


# Weights of 8 bits are off by at most 9/512 of the texels' range in three dimensions.
EXACT, HARDWARE, BYTES = 1e-5, 9 / 512, 1 / 255
MIXED = {"address": ["wrap", "border"], "border": [0.25, 0.5, 0.75, 1]}
VOLUME = {"kind": "3d", "box": (16, 8, 8)}
STACK = {"kind": "2d_array", "box": (16, 8, 6)}


@pytest.mark.parametrize(
    ("language", "spec", "box", "tolerance"),
    [
        ("opencl", spec_of(stored("array"), texel="f32x3", sampler=MIXED), (21, 13, 1), EXACT),
        ("opencl", spec_of(stored("global", layout="morton"), levels="full"), (70, 9, 1), EXACT),
        ("opencl", spec_of(stored("global"), texel="bc1"), (21, 13, 1), EXACT),
        ("cuda", spec_of(stored("global", packing="decoded"), texel="bc7"), (21, 13, 1), EXACT),
        ("cuda", spec_of(stored("layered"), texel="bc7", **STACK), (21, 13, 3), HARDWARE),
        (
            "cuda",
            spec_of(stored("array", packing="planes"), texel="f32x3", sampler=MIXED),
            (21, 13, 1),
            HARDWARE,
        ),
        (
            "cuda",
            spec_of(stored("mipmapped"), texel="unorm8x4", levels="full"),
            (70, 9, 1),
            HARDWARE,
        ),
        ("cuda", spec_of(stored("global", fetch="tile", outputs_per_thread=2)), (45, 50, 1), EXACT),
        ("cuda", spec_of(stored("layered"), texel="i8", **VOLUME), (9, 5, 7), HARDWARE),
        ("cuda", spec_of(stored("array", fetch="gather"), texel="u16x2"), (21, 13, 1), EXACT),
        ("cuda", spec_of(stored("array", fetch="hybrid"), **VOLUME), (9, 5, 7), HARDWARE),
        ("cuda", spec_of(stored("array", packing="slices"), **STACK), (9, 5, 7), HARDWARE),
        ("cuda", spec_of(stored("array"), kind="1d_array", box=(16, 1, 4)), (9, 1, 7), HARDWARE),
        ("cuda", spec_of(stored("array"), kind="1d", box=(16, 1, 1)), (33, 1, 1), HARDWARE),
        (
            "cuda",
            spec_of(stored("array"), kind="cube", box=(8, 8, 6), sampler={"seamless": True}),
            (5, 5, 6),
            HARDWARE,
        ),
        ("cuda", spec_of(stored("surface"), texel="f16x2", **STACK), (9, 5, 7), EXACT),
        ("cuda", spec_of(stored("linear"), texel="f64"), (21, 13, 1), EXACT),
        ("cuda", spec_of(stored("linear", packing="planes"), texel="f32x3"), (21, 13, 1), EXACT),
        ("cuda", spec_of(stored("constant")), (21, 13, 1), EXACT),
        ("cuda", spec_of(stored("pitch2d"), box=(33, 16, 1)), (21, 13, 1), HARDWARE),
        ("cuda", spec_of(stored("global"), levels=3, **VOLUME), (9, 12, 7), EXACT),
        (
            "cuda",
            spec_of(stored("global", narrow="unorm8", layout="zxy"), max_error=1, **VOLUME),
            (9, 5, 7),
            BYTES,
        ),
        ("opencl", spec_of(stored("layered"), texel="i8", **VOLUME), (9, 5, 7), EXACT),
        ("opencl", spec_of(stored("layered"), kind="1d_array", box=(16, 1, 4)), (9, 1, 7), EXACT),
        ("opencl", spec_of(stored("linear", layout="tiled"), texel="f16"), (21, 13, 1), EXACT),
        ("opencl", spec_of(stored("global", fetch="tile"), fixed_sizes=True), (21, 13, 1), EXACT),
        ("opencl", spec_of(stored("constant")), (21, 13, 1), EXACT),
    ],
)
def test_the_header_samples_rightly_at_another_size(user, language, spec, box, tolerance):
    program = user(language).emit(spec)
    assert program.run(box, tolerance=tolerance)[:2] == ["other_size", "0"]


def test_an_illegal_pitch_or_offset_falls_back_to_global_loads(user):
    program = user("cuda").emit(spec_of(stored("pitch2d")))
    assert program.run((32, 16, 1), tolerance=HARDWARE)[0] == "exact"
    assert program.run((21, 13, 1), padding=12, tolerance=HARDWARE)[0] == "other_size"
    assert program.run((21, 13, 1))[0] == "fallback"
    assert program.run((32, 16, 1), offset=4)[0] == "fallback"
    assert "error" in program.program(32, 16, 1, 64, 0, 4, status=1).stderr


def test_it_chooses_the_nearest_size_and_says_how_near(user):
    small = spec_of(stored("global", fetch="readonly"), box=(16, 16, 1), fixed_sizes=True)
    large = spec_of(stored("array"), box=(64, 64, 1), fixed_sizes=True)
    program = user("opencl")
    program.textune("sweep", program.write_spec([small, large]), "-o", "out.json", *QUICK)
    program.textune("emit", "out.json", "--lang", "opencl", "-o", "tuned.h")
    program.compile(small)
    assert program.run((16, 16, 1)) == ["exact", "0", "1"]
    assert program.run((64, 48, 1), padding=8) == ["other_size", "1", "0.75"]


@pytest.fixture
def cpu_results(textune, write_spec, tmp_path):
    textune(
        "sweep",
        write_spec(spec_of(stored("array"))),
        "--device",
        "opencl:0",
        "-o",
        "out.json",
        *QUICK,
    )
    return tmp_path / "out.json"


def test_results_from_a_cpu_warn_and_still_run_under_cuda(user, cpu_results):
    program = user("cuda")
    assert (
        "another kind of device"
        in program.textune("emit", cpu_results, "--lang", "cuda", "-o", "tuned.h").stderr
    )
    assert program.compile(spec_of({})).run((32, 16, 1), tolerance=HARDWARE)[0] == "other_device"


def test_names_from_the_user_stay_text(textune, run_program, cpu_results, tmp_path):
    results = json.loads(cpu_results.read_text())
    hostile = '*/ "); )device"; \\\n#error ??/\n textune_create é'
    results["devices"][0]["name"] = results["cases"][0]["id"] = results["best"][0]["case"] = hostile
    cpu_results.write_text(json.dumps(results))
    textune("emit", cpu_results, "--lang", "opencl", "-o", "2 my-header.h")
    (tmp_path / "name.c").write_text(
        '#include "2 my-header.h"\n'
        "int main(void) { return fputs(tuned_2_my_header_choice_of(0).device, stdout) < 0; }"
    )
    run_program("cc", "-Wall", "-Werror", "name.c", "-o", "name")
    assert run_program(tmp_path / "name").stdout == hostile
    assert "--name" in textune("emit", cpu_results, "--name", "a;b", status=2).stderr


def test_two_headers_compile_alone_and_together_with_nvcc(
    textune, run_program, cpu_results, tmp_path
):
    nvcc = shutil.which("nvcc") or shutil.which("nvcc", path="/usr/local/cuda/bin")
    if nvcc is None:
        pytest.skip("nvcc is not installed")
    for name in ("first", "second"):
        textune("emit", cpu_results, "--lang", "cuda", "--name", name, "-o", f"{name}.cuh")
    (tmp_path / "both.cu").write_text(
        '#include "first.cuh"\n#include "second.cuh"\ntypedef long u64;\nint FUNCTION, CLAMP;\n'
    )
    run_program(nvcc, "-Werror", "all-warnings", "-Xcompiler", "-Wall,-Werror", "-c", "both.cu")


def test_a_case_is_chosen_by_id_and_must_have_run(textune, write_spec, tmp_path):
    variants = {"sweep": [stored("global"), stored("surface")]}
    textune(
        "sweep", write_spec(spec_of(variants)), "--device", "opencl:0", "-o", "out.json", *QUICK
    )
    ran, unsupported = (
        case["id"] for case in json.loads((tmp_path / "out.json").read_text())["cases"]
    )
    assert ran in textune("emit", "out.json", "--lang", "opencl", "--case", ran).stdout
    assert "unsupported" in textune("emit", "out.json", "--case", unsupported, status=2).stderr
    assert "no case" in textune("emit", "out.json", "--case", "nonsense", status=2).stderr
    assert "replace the results" in textune("emit", "out.json", "-o", "out.json", status=2).stderr
