"""With no tolerance set, a user's kernel is `ok` if it is right, and only then."""

import json

import numpy as np
import pytest

WIDTH, HEIGHT = 96, 40
GLOBAL = {"storage": "global"}
HARDWARE = {"storage": "array", "fetch": "hardware"}


def kernel_of(body, out="float"):
    return f"""#define AT(dx, dy) sample_2d(image, x + 0.5f + (dx), y + 0.5f + (dy))
KERNEL void run(SOURCE(image), GLOBAL {out}* out, int width, int height) {{
  const int x = global_x(), y = global_y();
  if (x >= width || y >= height) return;
  GLOBAL {out}* o = out + y * width + x;
  {body}
}}
"""


@pytest.fixture
def cases(textune, write_spec, tmp_path, stand_in):
    """Sweeps the kernel's parameter P, and gives the cases by its value."""

    def run(body, data, values=(1, 2), out="f32", method=GLOBAL, cuda=False, **more):
        np.save(tmp_path / "data.npy", data)
        (tmp_path / "run.cl").write_text(kernel_of(body, "float" if out == "f32" else out))
        sides = [{"name": side, "type": "i32", "value": side} for side in ("width", "height")]
        kernel = {
            "file": "run.cl",
            "entry": "run",
            "arguments": [{"name": "out", "kind": "out", "type": out}, *sides],
            "parameters": {"P": list(values)},
        }
        variant = {**method, "parameters": {"P": {"sweep": list(values)}}}
        spec = write_spec({"data": "data.npy", "kernel": kernel, "variant": variant, **more})
        quick = ("--processes", 1, "--samples", 1)
        env = stand_in() if cuda else None
        run.done = textune("sweep", spec, "-o", "out.json", *quick, env=env, status=None)
        assert run.done.returncode in (0, 1), run.done.stderr
        found = json.loads((tmp_path / "out.json").read_text())["cases"]
        return {case["variant"]["parameters"]["P"]: case for case in found}

    return run


def statuses(found):
    return {value: case["status"] for value, case in found.items()}


def plain(seed=1, channels=()):
    return np.random.default_rng(seed).random((HEIGHT, WIDTH, *channels), np.float32)


def data_of(kind, seed):
    rng = np.random.default_rng(seed)
    texels = plain(seed, (2,))
    if kind == "hdr":
        suns = rng.random(texels.shape) < rng.choice([0.002, 0.05, 0.5])
        return np.where(suns, texels * 10 ** rng.uniform(4, 30), texels).astype("f4")
    if kind == "sparse":
        return np.where(rng.random(texels.shape) < 0.03, texels, 0).astype("f4")
    if kind == "integer":
        return rng.integers(0, 256, texels.shape).astype("u1")
    return texels


# A stencil whose weights sum to 0, so that it cancels. P picks a way to write it.
STENCIL = """const float weights[6] = {0.3f, -1.1f, 0.7f, 0.9f, -0.85f, 0.05f};
  float sum = 0.0f, u = x + 0.5f;
  for (int k = 0; k < 6; ++k, u += 0.7f) {
    const int i = P == 2 ? 5 - k : k;
    if (P == 13 && i == 5) continue;
    const float at = P == 3 ? u : x + 0.5f + 0.7f * i + (P == 11 && i == 2);
    sum += weights[i] * sample_2d(image, at, y + 0.5f + (i & 1)).c[P == 14 && i == 3];
  }
  *o = P == 12 && y == 17 ? 0.0f : sum;"""
RIGHT = {1: "as written", 2: "backwards", 3: "with coordinates that add up"}
MISTAKES = {11: "a wrong index", 12: "a skipped row", 13: "a dropped term", 14: "a wrong channel"}


@pytest.mark.parametrize("seed", [1, 2, 3])
@pytest.mark.parametrize(
    ("kind", "out"),
    [("plain", "f32"), ("hdr", "f32"), ("sparse", "f32"), ("integer", "f32"), ("integer", "i32")],
)
def test_planted_mistakes_are_wrong_and_right_kernels_are_ok(cases, kind, out, seed):
    found = cases(STENCIL, data_of(kind, seed), [*RIGHT, *MISTAKES], out)
    expected = dict.fromkeys(RIGHT, "ok") | dict.fromkeys(MISTAKES, "wrong")
    assert statuses(found) == expected, [case["reason"] for case in found.values()]


@pytest.mark.parametrize("kind", ["plain", "hdr", "integer"])
def test_the_hardware_filters_error_hides_no_mistake(cases, kind):
    found = cases(STENCIL, data_of(kind, 1), [1, 2, 13], method=HARDWARE, cuda=True)
    assert statuses(found) == {1: "ok", 2: "ok", 13: "wrong"}, found[1]["reason"]


@pytest.mark.parametrize(
    "huge", ["x == 0 ? 3.4e38f", "x > 0 || y > 0 ? 3.4e38f", "x > 0 ? 1e9f * AT(1, 0).c[0]"]
)
def test_huge_outputs_excuse_no_small_one(cases, huge):
    found = cases(f"*o = {huge} : P == 1 ? AT(0, 0).c[0] : 0.0f;", plain())
    assert statuses(found) == {1: "ok", 2: "wrong"}


def test_huge_texels_excuse_no_small_one_between_them(cases):
    texels = np.where(np.indices((HEIGHT, WIDTH)).sum(0) % 2, 1e30, plain()).astype("f4")
    body = "const float v = AT(0, 0).c[0]; *o = P == 2 && v < 2 ? 1.01f * v : v;"
    assert statuses(cases(body, texels)) == {1: "ok", 2: "wrong"}


@pytest.mark.parametrize("offset", [None, 1000])
def test_a_sum_that_cancels_altogether_may_be_reordered(cases, offset):
    texels = np.full((HEIGHT, WIDTH), 0.37, "f4") if offset is None else offset + plain()
    assert statuses(cases(STENCIL, texels, [1, 2, 11] if offset else [1, 2])) == (
        {1: "ok", 2: "ok"} | ({11: "wrong"} if offset else {})
    )


def test_a_kernel_may_cancel_constants_of_its_own(cases):
    body = """const float a = AT(0, 0).c[0], b = AT(1, 0).c[0];
  *o = P == 1 ? a - b : (a + 100.0f) - (b + 100.0f);"""
    assert statuses(cases(body, plain())) == {1: "ok", 2: "ok"}


def test_rounding_explains_some_integers_off_by_one_but_not_all(cases):
    body = """float sum = 0.0f;
  for (int i = 0; i < 3; ++i) sum += AT(i, 0).c[0] * (P == 2 ? 0.333333f : 1.0f);
  *o = (int)(P == 2 ? sum : sum / 3.0f) + (P == 3) + 2 * (P == 4 && x == 5);"""
    found = cases(body, data_of("integer", 1), [1, 2, 3, 4], "i32")
    assert statuses(found) == {1: "ok", 2: "ok", 3: "wrong", 4: "wrong"}
    assert "too many for rounding" in found[3]["reason"]


def test_a_mask_is_not_right_for_being_off_by_one(cases):
    found = cases("*o = AT(P == 2 && y == 3, 0).c[0] > 0.5f;", plain(), out="u8")
    assert statuses(found) == {1: "ok", 2: "wrong"}


@pytest.mark.parametrize("cuda", [False, True])
@pytest.mark.parametrize("method", [GLOBAL, HARDWARE], ids=["global", "array"])
@pytest.mark.parametrize("out", ["u32", "i32"])
def test_unfiltered_32_bit_integers_are_exact(textune, cases, tmp_path, out, method, cuda):
    texels = np.random.default_rng(1).integers(0, 2**32, (HEIGHT, WIDTH), "u4").view(out[0] + "4")
    body = f"*o = ({out})AT(0, 0).c[0] & (P == 1 ? ~0 : ~3);"
    more = {"sampler": {"filter": "point"}, "max_error": 0}
    found = cases(body, texels, out=out, method=method, cuda=cuda, **more)
    assert statuses(found) == {1: "ok", 2: "wrong"}
    assert found[1]["max_error"] == 0


def test_an_output_of_nothing_but_nan_is_not_ok_and_is_no_reference(cases):
    found = cases("*o = P == 1 ? sqrtf(-1.0f - AT(0, 0).c[0]) : AT(0, 0).c[0];", plain())
    assert statuses(found) == {1: "wrong", 2: "ok"}
    assert f"all {WIDTH * HEIGHT} values of out are NaN" in found[1]["reason"]


def test_values_that_were_not_judged_are_counted(cases):
    texels = plain()
    texels[3, 4:11] = np.nan
    found = cases("*o = AT(0, 0).c[0];", texels, [1])
    assert (found[1]["status"], found[1]["unjudged_values"]) == ("ok", 7)
    assert "up to 7 were not judged" in cases.done.stdout
