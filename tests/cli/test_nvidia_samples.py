"""NVIDIA's sample kernels as they are: their PTX, their cases, and the images of real GPUs."""

import json
import re

import numpy as np
import pytest
from nvidia_samples import SAMPLES, sample_spec
from PIL import Image

# One kernel of each file. nvcc takes some seconds for each variant of a file with host code.
FILES = "ref_rotated.pgm,whole rotation,3_fastbicubic.ppm,rows,bilateral,cubemap,stereo,volume"


@pytest.mark.parametrize("name", FILES.split(","))
def test_a_global_variant_has_loads_where_the_others_have_texture_instructions(
    textune, write_spec, test_data, tmp_path, name
):
    spec = write_spec(sample_spec(name, test_data, tmp_path))
    done = textune("check", spec, "--target", "sm_90", "--dump", "ptx", status=None)
    if "install nvcc" in done.stderr:
        pytest.skip("this file has host code, and nvcc is not installed")
    assert done.returncode == 0, done.stderr
    fetches = {}
    for listing in (tmp_path / "ptx").glob("*.ptx"):
        kind = next(word for word in ("untouched", "array", "global") if word in listing.name)
        fetches[kind] = re.findall(r"\b(?:tex|tld4)\.\S+", listing.read_text())
        assert kind != "global" or "ld.global" in listing.read_text()
    assert fetches["untouched"] and set(fetches["array"]) == set(fetches["untouched"])
    assert fetches["global"] == []


@pytest.mark.parametrize("name", [name for name in SAMPLES if name != "stereo"])
def test_a_sample_is_right_on_the_stand_in(
    textune, write_spec, stand_in, test_data, tmp_path, name
):
    """The stand-in can't run the inline PTX of the stereo kernel."""
    spec = sample_spec(name, test_data, tmp_path)
    quick = ("--processes", 1, "--samples", 1)
    textune("sweep", write_spec(spec), "-o", "out.json", *quick, env=stand_in())
    cases = json.loads((tmp_path / "out.json").read_text())["cases"]
    assert [(case["status"], case["reason"]) for case in cases] == [("ok", "")] * 3
    if "." not in name:
        return
    real = np.asarray(Image.open(test_data / "nvidia-outputs" / name).convert("L"), int)
    for case in cases:
        flags = ("--case", case["id"], "--data", spec["data"], "--output-extent", "512x512")
        textune("apply", "out.json", *flags, "-o", "out.npy", env=stand_in())
        out = np.load(tmp_path / "out.npy")
        levels = out[..., 0] if out.ndim == 3 else (out * np.float32(255)).astype(np.uint8)
        assert np.abs(levels - real).max() <= 1
        # Float rounding moves a few values across a level, and exact weights move up to 0.7%.
        share = 0.007 if case["variant"]["storage"] == "global" else 0.0007
        assert (levels != real).mean() <= share
