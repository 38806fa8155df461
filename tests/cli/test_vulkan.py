"""The Vulkan back end, on Mesa's lavapipe as it is and with faults put into it."""

import json
import re
import shlex
import subprocess

import numpy as np
import pytest
from sweeps import QUICK

MIPS = {"storage": "mipmapped", "fetch": "hardware", "level_choice": "hardware"}
SMALL = {"extent": [64, 64], "format": "f32"}


@pytest.fixture(scope="session")
def drivers(build):
    listing = subprocess.run(
        [build / "bin/textune", "devices", "--json"], capture_output=True, check=True
    )
    return [d for d in json.loads(listing.stdout)["devices"] if d["backend"] == "vulkan"]


@pytest.fixture
def new_driver(drivers):
    if "anisotropy" in drivers[0]["lacks"]:
        pytest.skip("only conda-forge's lavapipe has anisotropy, and set-up found no conda")
    return drivers[0]


@pytest.fixture
def old_driver(drivers):
    found = [driver for driver in drivers if "Mesa 22.3" in driver["driver"]]
    if not found:
        pytest.skip("this is about Debian 12's lavapipe")
    return found[0]


@pytest.fixture
def faulty(build, tmp_path):
    """Probes are cached by the driver's name, so a faulty driver needs a cache of its own."""

    def environment(fault, probed=False):
        cache = {"TEXTUNE_CACHE_DIR": str(tmp_path / "cache")} if probed else {}
        return {"LD_LIBRARY_PATH": str(build / "faulty-vulkan"), "FAULTY_VULKAN": fault, **cache}

    return environment


@pytest.fixture
def sweep(textune, write_spec, tmp_path, validating, drivers):
    """Unless it is given an environment, a sweep runs under the validation layer."""

    def run(spec, device="vulkan:0", status=0, env=None):
        layer = (
            validating
            if device == "vulkan:0"
            else {"VK_INSTANCE_LAYERS": validating["VK_INSTANCE_LAYERS"]}
        )
        arguments = [write_spec(spec), "--device", device, "-o", "out.json", *QUICK]
        run.done = textune("sweep", *arguments, status=status, env=env or layer)
        assert "Vulkan validation" not in run.done.stderr
        return json.loads((tmp_path / "out.json").read_text())["cases"]

    return run


def footprint(sampler=(), variant=MIPS, **pattern):
    return {
        "image": SMALL,
        "sampler": {"address": "wrap", **dict(sampler)},
        "pattern": {"name": "footprint", **pattern},
        "variant": variant,
    }


def test_every_storage_and_fetch_runs(sweep, drivers):
    variants = [
        *({"storage": "global", "fetch": fetch} for fetch in ("load", "readonly", "tile")),
        *({"storage": "array", "fetch": f} for f in ("hardware", "point", "gather", "hybrid")),
        *(
            {"storage": s}
            for s in ("linear", "pitch2d", "layered", "mipmapped", "surface", "constant")
        ),
    ]
    spec = {"image": {"extent": [33, 17]}, "pattern": "warp", "variant": {"sweep": variants}}
    for driver in drivers:
        assert [case["status"] for case in sweep(spec, driver["id"])] == ["ok"] * len(variants)


def test_more_taps_keep_more_detail_and_the_table_shows_it(sweep, new_driver):
    cases = sweep(footprint({"anisotropy": {"sweep": [1, 4, 16]}}, ratio=16, scale=1, angle=0))
    one, four, sixteen = (case["supersampled_error"] for case in cases)
    assert one > 1.1 * four > 1.2 * sixteen
    heading, *rows = sweep.done.stdout.split("what each setting costs\n")[1].splitlines()[:4]
    assert heading.startswith("anisotropy")
    for row, anisotropy, case in zip(rows, ("1", "4", "16"), cases, strict=True):
        value, no_global, time_ms, error = row.split()[:4]
        assert (value, no_global) == (anisotropy, "-")
        assert float(time_ms) == pytest.approx(case["time_ms"], rel=0.01)
        assert float(error) == pytest.approx(case["supersampled_error"], rel=0.05)


def test_taps_follow_each_fetchs_own_gradients(textune, tmp_path, new_driver):
    """Each channel is the distance from the middle along one axis, so it shows the taps' spread."""
    y, x = np.abs(np.mgrid[:128, :128] - 64.0)
    np.save(tmp_path / "cone.npy", np.stack([x, y], -1).astype(np.float32))
    rows = ["64.5,64.5,16,0,0,1", "10.5,100.5,1,0,0,1", "64.5,64.5,1,0,0,8"]
    (tmp_path / "at.csv").write_text("\n".join(["x,y,x_dx,y_dx,x_dy,y_dy", *rows]))
    flags = ["--data", "cone.npy", "--anisotropy", 16, "--via", "texture", "--device", "vulkan:0"]
    done = textune("sample", "footprint", "--at", "at.csv", *flags)
    values = np.loadtxt(done.stdout.splitlines(), delimiter=",")
    np.testing.assert_allclose(values, [[4, 0], [54, 36], [0, 2]], atol=0.3)


def test_a_driver_that_ignores_anisotropy_is_found_out(sweep, faulty, new_driver):
    env = faulty("ignore_anisotropy", probed=True)
    (case,) = sweep(footprint({"anisotropy": 16}), status=1, env=env)
    assert case["status"] == "unsupported"
    assert "more taps keep no more detail" in case["reason"]


@pytest.mark.parametrize(
    ("fault", "spec"),
    [
        ("ignore_bias", footprint({"lod_bias": 1}, lod=1)),
        ("ignore_bias", footprint({"lod_bias": 2}, ratio=1)),
        (
            "wrong_face",
            {
                "image": {"type": "cube", "extent": 16},
                "pattern": "warp",
                "variant": {"storage": "array"},
            },
        ),
    ],
)
def test_a_planted_mistake_is_wrong(sweep, faulty, fault, spec):
    assert sweep(spec, env=faulty("none"))[0]["status"] == "ok"
    assert sweep(spec, status=1, env=faulty(fault))[0]["status"] == "wrong"


def test_two_swapped_mip_levels_are_wrong(sweep, root, tmp_path):
    name = "sampling/texture_vulkan.h"
    text = (root / "src/backends/vulkan/kernels" / name).read_text()
    (tmp_path / "sampling").mkdir()
    (tmp_path / name).write_text(text.replace("q.lod)", "q.lod == 2 ? 3 : q.lod == 3 ? 2 : q.lod)"))
    (case,) = sweep(footprint(lod=1), status=1, env={"TEXTUNE_KERNEL_DIR": str(tmp_path)})
    assert case["status"] == "wrong"


def test_a_lost_device_costs_one_case(sweep, faulty):
    variant = {"storage": {"sweep": ["global", "layered", "array"]}}
    spec = {"image": SMALL, "pattern": "warp", "variant": variant}
    cases = sweep(spec, status=None, env=faulty("lose_device_by_layers"))
    by_storage = {case["variant"]["storage"]: case for case in cases}
    statuses = {storage: case["status"] for storage, case in by_storage.items()}
    assert statuses == {"global": "ok", "layered": "crashed", "array": "ok"}
    assert "the device was lost" in by_storage["layered"]["reason"]


def test_commands_carry_the_phase_and_the_case_as_labels(sweep, faulty, tmp_path):
    env = faulty("print_labels")
    (case,) = sweep({"image": SMALL, "pattern": "warp", "variant": {"storage": "array"}}, env=env)
    for phase in ("verify", "measure"):
        assert f"label {phase}: {case['id']}" in sweep.done.stderr


def user_kernel(tmp_path, body, arguments=(), **more):
    (tmp_path / "mine.cl").write_text(body)
    out = {"name": "out", "kind": "out", "type": "f32"}
    kernel = {
        "file": "mine.cl",
        "entry": "mine",
        "arguments": [out, *arguments],
        "blocks": [[8, 8]],
    }
    return {"image": {"extent": [16, 8]}, "kernel": kernel, **more}


def test_a_kernel_in_the_common_subset_gives_what_numpy_does(sweep, tmp_path):
    texels = np.arange(128, dtype=np.float32).reshape(8, 16)
    weights = np.array([0.25, 2, -1], np.float32)
    np.save(tmp_path / "texels.npy", texels)
    flipped = texels.reshape(8, 2, 8)[:, :, ::-1].reshape(8, 16)
    np.save(tmp_path / "expected.npy", (flipped * weights.sum() + 3).astype(np.float32))
    source = """
FUNCTION void add_to(float* sum, const float term) { *sum += term; }
KERNEL void mine(SOURCE(image), GLOBAL float* RESTRICT out, GLOBAL const float4* offsets,
                 int width CONSTANTS) {
  SHARED float tile[BLOCK_HEIGHT][BLOCK_WIDTH];
  const unsigned int x = global_x(), y = global_y();
  tile[thread_y()][thread_x()] = sample_2d(image, x + 0.5, y + 0.5f).c[0];
  sync_threads();
  float sum = powf(-1.0f, 3.0f) + offsets[0].w;
  UNROLL for (int k = 0; k < 3; ++k) add_to(&sum, weights[k] * tile[thread_y()][7 - thread_x()]);
  out += y * width;
  out[x] = fmaxf(sum, -1e3);
}
"""
    arguments = [
        {"name": "offsets", "kind": "in", "type": "f32x4", "values": [1, 2, 3, 4]},
        {"name": "width", "type": "i32", "value": "width"},
        {"name": "weights", "kind": "constant", "type": "f32", "values": weights.tolist()},
    ]
    variant = {"storage": {"sweep": ["global", "array", "constant"]}}
    spec = user_kernel(tmp_path, source, arguments, data="texels.npy", variant=variant)
    spec["kernel"]["arguments"][0]["expected"] = "expected.npy"
    assert [(case["status"], case["reason"]) for case in sweep(spec)] == [("ok", "")] * 3


@pytest.mark.parametrize(
    ("source", "said"),
    [
        (
            "KERNEL void mine(SOURCE(image), GLOBAL float* out) {\n\n  out[0] = nonsense;\n}",
            r"mine\.cl:3",
        ),
        ("KERNEL void mine(SOURCE(image), GLOBAL int* out) {}", r"kernel\.arguments"),
        ("__global__ void mine(SOURCE(image), float* out) {}", "needs a CUDA device"),
    ],
)
def test_a_kernel_that_does_not_compile_is_told_where(sweep, tmp_path, source, said):
    (case,) = sweep(user_kernel(tmp_path, source, variant={"storage": "global"}), status=1)
    assert case["status"] == "compile_failed"
    assert re.search(said, case["reason"])


def test_probes_find_the_old_drivers_faults_and_a_cut_loop_is_never_ok(sweep, old_driver, tmp_path):
    assert {"anisotropy", "long_loops"} <= old_driver["lacks"].keys()
    source = """KERNEL void mine(SOURCE(image), GLOBAL float* out) {
      float sum = 0.0f;
      for (int i = 0; i < 70000; ++i) sum += sample_2d(image, i & 15, global_y()).c[0];
      out[global_y() * 16 + global_x()] = sum;
    }"""
    spec = user_kernel(tmp_path, source, variant={"storage": "global"})
    (case,) = sweep(spec, old_driver["id"], status=1)
    assert case["status"] == "unsupported"
    assert "loops after 65535 iterations" in case["reason"]


def test_a_plain_sweep_says_that_anisotropy_is_broken_and_where_it_works(
    sweep, old_driver, new_driver
):
    spec = footprint({"anisotropy": 4})
    del spec["variant"]
    cases = sweep(spec, old_driver["id"])
    (own_taps,) = (case for case in cases if MIPS.items() <= case["variant"].items())
    assert own_taps["status"] == "unsupported"
    assert old_driver["lacks"]["anisotropy"] in own_taps["reason"]
    assert f"--device {new_driver['id']}" in sweep.done.stderr


def test_the_default_is_vulkan_only_where_it_alone_has_a_gpu(textune, faulty, stand_in, drivers):
    def default(env):
        return json.loads(textune("devices", "--json", env=env).stdout)["default"]

    assert default(None) == "opencl:0"
    gpu = faulty("be_a_gpu")
    assert default(gpu) == "vulkan:0"
    both = stand_in()
    assert (
        default(
            gpu | both | {"LD_LIBRARY_PATH": f"{gpu['LD_LIBRARY_PATH']}:{both['LD_LIBRARY_PATH']}"}
        )
        == "cuda:0"
    )


def test_a_device_without_mip_levels_names_a_command_that_has_them(sweep, run_program, tmp_path):
    both = {"sweep": [{"storage": "global"}, {"storage": "linear"}, MIPS]}
    assert sweep(footprint(variant=both), "opencl:0")[2]["status"] == "unsupported"
    assert "The hardware filter could not run." in sweep.done.stdout
    assert "No texture is faster" not in sweep.done.stdout
    before = (tmp_path / "out.json").read_bytes()
    run_program(*shlex.split(sweep.done.stderr.splitlines()[-1]))
    case = json.loads((tmp_path / "out-vulkan.json").read_text())["cases"][2]
    assert (case["device"], case["status"]) == ("vulkan:0", "ok")
    assert (tmp_path / "out.json").read_bytes() == before


@pytest.mark.parametrize(
    ("env", "said"),
    [
        ({"TEXTUNE_VULKAN": "/nowhere/libvulkan.so.1"}, "apt install libvulkan1"),
        ({"VK_ICD_FILENAMES": "/nowhere.json"}, "no driver offers a device"),
        ({"TEXTUNE_SLANG": "/nowhere"}, "pip install slangpy"),
        ("lack_int64", "lacks the feature shaderInt64"),
        ("be_old", "offers Vulkan 1.1 and 1.3 is needed"),
    ],
)
def test_what_is_missing_is_named_and_opencl_goes_on(textune, faulty, env, said):
    env = faulty(env) if isinstance(env, str) else env
    assert said in textune("check", "warp", "--device", "vulkan:0", env=env, status=3).stderr
    listing = json.loads(textune("devices", "--json", env=env).stdout)
    assert [device["backend"] for device in listing["devices"]] == ["opencl"]
    assert any(said in note for note in listing["notes"])


def test_a_device_without_doubles_refuses_only_those(sweep, faulty):
    image = {"extent": [8, 8], "format": {"sweep": ["f32", "f64"]}}
    spec = {"image": image, "pattern": "warp", "variant": {"storage": "global"}}
    single, double = sweep(spec, status=1, env=faulty("lack_float64"))
    assert (single["status"], double["status"]) == ("ok", "unsupported")
    assert "shaderFloat64" in double["reason"]


def test_the_other_commands_work(textune, run_program, build, tmp_path, drivers):
    problem = ["warp", "--extent", "33x17", "--device", "vulkan:0"]
    one = [*problem, "--set", 'variant={"storage": "array", "fetch": "hardware"}']
    assert "gather" in textune("check", *problem, "--dump", "dump").stdout
    assert list((tmp_path / "dump").glob("*.slang"))
    textune("tune", *one, "--budget", 2, "-o", "tuned.json")
    textune("rerun", "tuned.json", *QUICK, "-o", "again.json")
    again = json.loads((tmp_path / "again.json").read_text())["cases"]
    assert {(case["device"], case["status"]) for case in again} == {("vulkan:0", "ok")}
    assert "another kind of device" in textune("emit", "tuned.json", "--lang", "cuda").stderr
    base = ["--base-program", build / "bin/textune", "--no-strict", "--threshold", "1000%"]
    textune("paired", *one, *base, "-o", "pair")
    assert json.loads((tmp_path / "pair/new.json").read_text())["cases"][0]["device"] == "vulkan:0"

    np.save(tmp_path / "row.npy", np.array([[0, 8]], np.float32))
    (tmp_path / "at.csv").write_text("x,y\n0.75,0.5\n")
    sampling = ["--data", "row.npy", "--at", "at.csv", "--via", "texture", "--device", "vulkan:0"]
    assert float(textune("sample", "warp", *sampling).stdout) == 2


def test_the_benchmark_program_works(run_program, build, write_spec, drivers):
    spec = write_spec(footprint())
    flags = ["--device", "vulkan:0", "--benchmark_format=json", "--benchmark_min_time=0.001"]
    report = json.loads(run_program(build / "bin/textune-bench", spec, *flags).stdout)
    assert drivers[0]["name"] in report["context"]["device"]
    (run,) = report["benchmarks"]
    assert run["real_time"] > 0
