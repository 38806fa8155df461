"""What textune says of a kernel that it can't redirect, and of a spec that doesn't match one."""

import pytest

OUT = {"name": "out", "kind": "out", "type": "f32"}
TEXTURE = {"name": "t", "kind": "texture"}
COUNT = {"name": "n", "type": "i32", "value": 1}
HEAD = "__global__ void k(float* out, cudaTextureObject_t t) {\n"
READS = "  out[0] = tex2D<float>(t, 0, 0);\n}\n"


@pytest.fixture
def refusal(textune, write_spec, tmp_path):
    def check(name, text, arguments=(OUT, TEXTURE), **more):
        (tmp_path / name).write_text(text)
        kernel = {"file": name, "entry": "k", "arguments": arguments}
        spec = write_spec({"image": {"extent": [16, 16]}, "kernel": kernel} | more)
        target = ("--target", "sm_90") if name.endswith(".cu") else ()
        (line,) = textune("check", spec, *target, status=2).stderr.splitlines()
        return line

    return check


@pytest.mark.parametrize(
    ("text", "place", "words"),
    [
        (HEAD + "  const long long bare = t;\n  *out = tex2D<float>(bare, 0, 0);\n}", 2, "integer"),
        (
            "__device__ cudaTextureObject_t table[2];\n"
            + HEAD
            + "  *out = tex2D<float>(table[1], 0, 0);\n}",
            3,
            "memory",
        ),
        (
            HEAD + "  *out = tex2D<float>(*(cudaTextureObject_t*)out, 0, 0);\n}",
            2,
            "memory",
        ),
        (
            HEAD + '  asm("tex.1d.v4.f32.s32 {%0,_,_,_}, [%1, {0}];" : "=f"(*out) : "l"(t));\n}',
            2,
            "inline PTX",
        ),
        ("texture<float, 2> old;\n" + HEAD + "  *out = tex2D(old, 0, 0);\n}", 3, "reference"),
    ],
)
def test_what_cannot_be_redirected_is_refused_with_its_line(refusal, text, place, words):
    line = refusal("k.cu", text)
    assert f"k.cu:{place}" in line and words in line


@pytest.mark.parametrize(
    ("arguments", "parameter"),
    [
        ([TEXTURE, OUT], "out"),
        ([OUT], "t"),
        ([OUT, TEXTURE, COUNT], "n"),
        ([OUT, COUNT], "t"),
        ([COUNT, TEXTURE], "out"),
    ],
)
def test_a_wrong_list_of_arguments_names_the_parameter(refusal, arguments, parameter):
    words = refusal("k.cu", HEAD + READS, arguments).replace(",", " ").replace(":", " ").split()
    assert any(word.strip('"`*').rpartition(".")[2] == parameter for word in words)


def test_an_image_of_another_type_than_the_call_reads_is_refused(refusal):
    assert "tex2D" in refusal("k.cu", HEAD + READS, image={"type": "3d", "extent": [8, 8, 8]})


def test_a_spec_may_not_contradict_an_opencl_kernels_sampler(refusal):
    text = (
        "constant sampler_t s = CLK_FILTER_NEAREST | CLK_ADDRESS_CLAMP_TO_EDGE;\n"
        "kernel void k(global float* out, read_only image2d_t t) {\n"
        "  *out = read_imagef(t, s, (float2)(0, 0)).x;\n}\n"
    )
    line = refusal("k.cl", text, sampler={"filter": "linear"})
    assert "sampler.filter" in line and "k.cl:1" in line
