"""An emitted CUDA header among a program's own macros and other headers, under nvcc."""

import shutil

import pytest
from sweeps import QUICK

KERNEL = """
KERNEL void copy(SOURCE(image), GLOBAL float* out) {
  const Value v = value_add(value_zero(), sample_2d(image, global_x() + 0.5f, global_y() + 0.5f));
  const Real last = v.c[CHANNELS - 1];
  if (global_x() < 32 && global_y() < 16) out[global_y() * 32 + global_x()] = ROWS * last;
}
"""
PREPROCESSING_KERNEL = f"""
#if CHANNELS != 2 || ROWS != 3 || BLOCK_WIDTH < 1
#error The preprocessor must see the tuned values.
#endif
{KERNEL}"""
TEMPLATE_KERNEL = """
template <int ROWS>
__global__ void copy(SOURCE(image), float* out) {
  const int x = global_x(), y = global_y();
  if (x < 32 && y < 16) out[y * 32 + x] = ROWS * sample_2d(image, x, y).c[0];
}
"""
EARLIER = {"CHANNELS": 7, "Real": 8, "Value": 9, "Index": 10, "UNROLL": 11, "SHARED": 12, "u32": 13}


@pytest.fixture
def nvcc(run_program, tmp_path):
    path = shutil.which("nvcc") or shutil.which("nvcc", path="/usr/local/cuda/bin")
    if path is None:
        pytest.skip("nvcc is not installed")

    def compile_source(text):
        (tmp_path / "user.cu").write_text(text)
        run_program(path, "-Werror", "all-warnings", "-Xcompiler", "-Wall,-Werror", "-c", "user.cu")

    return compile_source


@pytest.fixture
def emit(textune, write_spec, stand_in, tmp_path):
    def header(variant, kernel=None, entry="copy", **spec):
        spec = {"image": {"extent": [32, 16], "format": "f32x2"}, "variant": variant, **spec}
        if kernel:
            (tmp_path / "kernel.cu").write_text(kernel)
            arguments = [{"name": "out", "kind": "out", "type": "f32"}]
            spec["kernel"] = {"file": "kernel.cu", "entry": entry, "arguments": arguments}
            spec["kernel"]["parameters"] = {"ROWS": [3]}
        textune(
            "sweep",
            write_spec(spec),
            "--device",
            "cuda:0",
            "-o",
            "out.json",
            *QUICK,
            env=stand_in(),
        )
        textune("emit", "out.json", "-o", "tuned.cuh")

    return header


def test_thrust_may_follow_the_header_and_the_kernel(emit, nvcc):
    emit({"storage": "array", "narrow": "unorm8"}, KERNEL, max_error=0.02)
    nvcc('#include "tuned.cuh"\n#include <thrust/device_vector.h>\n#include "kernel.cu"\n')


def test_a_patterns_header_leaves_earlier_macros_as_they_were(emit, nvcc):
    emit({"storage": "constant"}, pattern={"name": "warp"})
    nvcc(
        "".join(f"#define {name} {value}\n" for name, value in EARLIER.items())
        + '#include "tuned.cuh"\n'
        + "".join(f"static_assert({name} == {value});\n" for name, value in EARLIER.items())
        + "int FUNCTION, GLOBAL, sample_at;\n"
    )


def test_a_kernels_macros_last_until_they_are_given_back(emit, nvcc):
    emit({"storage": "global"}, PREPROCESSING_KERNEL)
    nvcc(
        "#define CHANNELS 7\n#define ROWS 8\n#define SHARED 9\n"
        '#include "tuned.cuh"\n#include "kernel.cu"\n'
        "static_assert(SHARED == 9);\n"  # The kernel doesn't use this one.
        "TUNED_END_KERNEL_NAMES\n"
        "static_assert(CHANNELS == 7 && ROWS == 8);\n"
        "int KERNEL, GLOBAL, BLOCK_WIDTH;\n"
    )


def test_a_template_takes_its_tuned_argument_and_unused_names_stay_free(emit, nvcc):
    emit({"storage": "global"}, TEMPLATE_KERNEL, "copy<ROWS>")
    nvcc(
        '#include "tuned.cuh"\n#include "kernel.cu"\n'
        "void launch(tuned_view view, float* out) { copy<ROWS><<<1, 1>>>(view, out); }\n"
        "struct Value {};\ntypedef double Real;\nconstexpr int CHANNELS = 5;\n"
        "static_assert(ROWS == 3 && sizeof(Value) + sizeof(Real) + CHANNELS == 14);\n"
    )
