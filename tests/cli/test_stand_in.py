"""The stand-in driver has teeth: mistakes that a GPU would punish turn tests red here too."""

import json
import signal

import pytest

SMALL = ["warp", "--extent", "33x17", "--processes", 1, "--samples", 3, "-o", "out.json"]


@pytest.mark.parametrize(
    ("fault", "red_test"),
    [
        ("wrong_pitch", "BackEndTextures.EveryArrayTypeIsCopiedThroughItsPitches"),
        ("drop_normalized", "BackEndTextures.NormalizedCoordinatesSpanTheImage"),
        ("swap_arguments", "BackEnd.LaunchesAGridOfBlocksInThreeDimensions"),
    ],
)
def test_a_host_side_bug_fails_the_back_end_suite(build, run_program, stand_in, fault, red_test):
    command = [build / "bin/device-tests", f"--gtest_filter={red_test}"]
    run_program(*command, env=stand_in())
    broken = run_program(*command, env=stand_in(fault=fault), status=1)
    assert f"[  FAILED  ] {red_test}" in broken.stdout


@pytest.mark.parametrize("fault", ["wrong_pitch", "drop_normalized", "swap_arguments:texture"])
def test_a_host_side_bug_never_gives_an_ok_case(textune, stand_in, tmp_path, fault):
    variant = 'variant={"storage": "array", "fetch": "hardware"}'
    flags = [*SMALL, "--normalized", "--address", "wrap", "--set", variant]
    textune("sweep", *flags, env=stand_in(fault=fault), status=1)
    (case,) = json.loads((tmp_path / "out.json").read_text())["cases"]
    assert case["status"] in ("wrong", "crashed")


def test_mistakes_in_a_program_are_caught(root, cuda_program):
    program = cuda_program(root / "tests/stand_in/mistakes.cu")
    assert program("none").stdout == "14 23 32 41\n"
    assert "nan" in program("no-barrier").stdout
    program("host-read", status=-signal.SIGSEGV)
    expected = {
        "unaligned-base": "error 1: a texture's base is not aligned",
        "unaligned-pitch": "error 1: the pitch is not aligned",
        "three-channels": "error 20: a texel has 1, 2 or 4 channels",
        "filtered-integers": "the linear filter needs a float result",
        "huge-block": "error 1: a side of the block",
        "early-destroy": "error 700: a kernel read through a handle that is no such object",
        "wrong-geometry": "error 700: a kernel's fetch doesn't match",
        "misaligned-load": "error 716",
        "past-the-end": "error 700",
        "host-pointer": "error 700: a pointer parameter is not device memory",
    }
    for mistake, message in expected.items():
        assert message in program(mistake).stdout, mistake
