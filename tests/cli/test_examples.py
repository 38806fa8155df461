"""Each example, from its data to a program that agrees with the hand-written kernel."""

import json
import sys

import pytest


@pytest.mark.parametrize("name", ["rotate", "backproject", "raymarch"])
def test_an_example_runs_on_opencl_and_on_the_stand_in(
    name, root, build, run_program, textune, cuda_program, tmp_path
):
    env = {
        "TEXTUNE": str(build / "bin/textune"),
        "PYTHON": sys.executable,
        "BUDGET": "3",
        "ROUNDS": "1",
    }
    printed = run_program(root / "examples/run", name, "opencl", "--small", env=env).stdout
    assert json.loads(printed)["difference"] < 1e-4

    # The same program under CUDA, with a texture variant in place of the CPU's winner.
    folder = tmp_path / f"{name}-opencl"
    cases = json.loads((folder / "results.json").read_text())["cases"]
    case = next(c for c in cases if c["variant"]["storage"] == "array" and c["status"] == "ok")
    textune(
        "emit",
        folder / "results.json",
        "--lang",
        "cuda",
        "--case",
        case["id"],
        "-o",
        folder / "tuned.h",
    )
    for data in folder.glob("*.npy"):
        data.rename(tmp_path / data.name)
    program = cuda_program(folder / "main.cu", [root / "examples/support"])
    assert 0 < json.loads(program().stdout)["difference"] < 0.01
