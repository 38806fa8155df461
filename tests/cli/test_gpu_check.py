"""The bundle, gpu-check and the hardware probes, rehearsed on the stand-in."""

import json
import shutil
import struct
import sys
import tarfile
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
HARDWARE_RECORDS = sorted(ROOT.glob("results/*/probes.jsonl"))
UNKNOWN_FORMAT = "the stand-in doesn't know this format"


def parse_lines(text):
    return [json.loads(line) for line in text.splitlines()]


@pytest.fixture
def answer(build, run_program, stand_in, tmp_path):
    def run(probes, **settings):
        (tmp_path / "probes").write_text("".join(json.dumps(probe) + "\n" for probe in probes))
        done = run_program(build / "bin/textune-probe", "probes", env=stand_in(**settings))
        return parse_lines(done.stdout)

    return run


@pytest.fixture
def catalogue(run_program):
    script = ROOT / "bench/hardware_probes/catalogue.py"
    return {
        probe["name"]: probe for probe in parse_lines(run_program(sys.executable, script).stdout)
    }


def disagreements(record, answer):
    """The probes for which the stand-in, and so the reference sampler, gives other bits."""
    modelled = [probe for probe in record if probe.get("modelled")]
    return [
        probe["name"]
        for probe, replayed in zip(modelled, answer(modelled), strict=True)
        if UNKNOWN_FORMAT not in replayed["result"].get("error", "")
        and probe["result"].get("words") != replayed["result"].get("words")
    ]


@pytest.mark.parametrize("path", HARDWARE_RECORDS, ids=lambda path: path.parent.name)
def test_the_model_reproduces_what_real_hardware_returned(path, answer):
    assert disagreements(parse_lines(path.read_text()), answer) == []


def test_a_replay_notices_one_changed_bit(catalogue, answer):
    record = answer(probe for probe in catalogue.values() if probe.get("modelled"))
    assert disagreements(record, answer) == []
    for probe in record:
        assert UNKNOWN_FORMAT in probe["result"].get("error", UNKNOWN_FORMAT), probe["name"]
    words = record[0]["result"]["words"]
    record[0]["result"]["words"] = f"{int(words[:8], 16) ^ 1:08x}{words[8:]}"
    assert disagreements(record[:2], answer) == [record[0]["name"]]


def test_timing_probes_give_a_rate_and_a_latency(catalogue, answer):
    names = ["TEX array point, f32", "64 places, within L1, after flush"]
    rate, latency = answer(catalogue[name] for name in names)
    assert rate["result"]["gfetches_per_s"] > 0
    assert min(latency["result"]["cycles_per_fetch"]) > 0


def test_probes_go_on_after_a_sticky_error(catalogue, answer):
    faulty, sound = answer([catalogue["gather without its flag"], catalogue["index out of range"]])
    assert "ILLEGAL_ADDRESS" in faulty["result"]["error"]
    stored = [f"{word:08x}" for word in struct.unpack("<8I", bytes.fromhex(sound["texels"][0]))]
    assert sound["result"]["words"].split()[::4] == ["00000000"] * 2 + stored + ["00000000"] * 2


@pytest.mark.skipif(not shutil.which("patchelf"), reason="patchelf is not installed")
def test_gpu_check_runs_from_a_moved_bundle_and_goes_on_after_a_failure(
    build, run_program, stand_in, write_spec, tmp_path
):
    run_program(ROOT / "scripts/bundle", "bundle.tar.gz", build)
    assert (tmp_path / "bundle.tar.gz").stat().st_size < 40 << 20
    (tmp_path / "a b").mkdir()
    run_program("tar", "-C", "a b", "-xf", "bundle.tar.gz")
    bundle = tmp_path / "a b/textune-bundle"
    assert not [
        path for path in bundle.rglob("*") if "nvrtc" in path.name or "libcuda" in path.name
    ]
    assert f"{bundle}/bin/../lib/libfmt" in run_program("ldd", bundle / "bin/textune").stdout

    probes = bundle / "share/textune/probes.jsonl"
    probes.write_text(probes.read_text().splitlines()[0])
    suite = write_spec(
        {"image": {"extent": [33, 17]}, "variant": {"storage": "array", "fetch": "hardware"}}
    )
    env = {**stand_in(fault="sticky:fetch_surface"), "TEXTUNE_PYTHON": "no-python-here"}
    env["LD_LIBRARY_PATH"] += f":{build / 'faulty-vulkan'}"
    env["FAULTY_VULKAN"] = "be_the_stand_in"
    done = run_program(bundle / "scripts/gpu-check", "--suite", suite, env=env, status=1)
    with tarfile.open(tmp_path / done.stdout.strip()) as archive:
        folder = "results/cuda-stand-in-on-the-cpu-not-a-gpu"
        summary = archive.extractfile(f"{folder}/summary.txt").read().decode()
        for name, device in (("suite", "cuda:0"), ("vulkan-suite", "vulkan:0")):
            (case,) = json.load(archive.extractfile(f"{folder}/{name}.json"))["cases"]
            assert (case["device"], case["status"]) == (device, "ok")
        written = json.load(archive.extractfile(f"{folder}/as-written.json"))
        assert written["best"][0]["baseline"]
    outcomes = {line.split()[0]: line.split()[1] for line in summary.splitlines()}
    assert [outcomes[step] for step in ("tests", "probes", "figures", "suite", "vulkan-tests")] == [
        "FAILED",
        "passed",
        "skipped:",
        "passed",
        "passed",
    ]

    run_program(bundle / "scripts/gpu-check", env=stand_in(gpus=0), status=3)
