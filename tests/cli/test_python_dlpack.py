"""Arrays in device memory, on the stand-in. Each check runs in a process that has its driver."""

import os
import sys
from pathlib import Path

import pytest
from numpy.testing import assert_allclose
from resampling import REMAP, case_id, noise, remapped
from sweeps import QUICK

import textune as api

PLACES = 30 * noise(13, 9, 2) - 2
# The hardware filter has 8 bits of each weight.
HARDWARE = 2**-7


def traced(action):
    """What `action` returns, and the driver calls that it makes with their streams."""
    path = Path(os.environ["STAND_IN_TRACE"])
    path.write_text("")
    result = action()
    return result, {(name, int(on)) for name, on in map(str.split, path.read_text().splitlines())}


def check_work_is_only_queued_on_the_callers_stream(results, arrays):
    stream = arrays.new_stream()
    arrays.pose_as_cupy(stream)
    places = arrays.Array(PLACES)
    for storage in ("global", "pitch2d", "array"):
        run = results.compile(case=case_id(results, storage=storage))
        run(arrays.Array(noise(21, 32)), map=places)
        image = arrays.Array(noise(21, 32, seed=1))
        out = arrays.Array(noise(13, 9))
        _, calls = traced(lambda: run(image, map=places, out=out))  # noqa: B023
        expected = {"cuStreamWaitEvent", "cuLaunchKernel"}
        expected |= {"cuMemcpy3DAsync"} if storage == "array" else set()
        assert calls == {(name, stream.ptr) for name in expected}, storage
        assert image.streams == [stream.ptr]
        assert_allclose(out.get(), remapped(image.view, PLACES), atol=HARDWARE)

    other = arrays.new_stream()
    result, calls = traced(lambda: run(image, map=places, stream=other))
    assert ("cuLaunchKernel", other.ptr) in calls and isinstance(result, arrays.Array)
    arrays.call("cuStreamDestroy_v2", arrays.c.c_void_p(other.ptr))
    bound = run.bind(image)
    image.host += 1
    image.upload()
    assert_allclose(bound(places).get(), result.get())
    bound.update()
    assert_allclose(bound(places).get(), result.get() + 1, atol=1e-5)


def check_strides_and_offsets_are_read_in_place(results, arrays):
    views = [lambda a: a[3:, 1:-2], lambda a: a[::-1, ::2].T]
    for storage in ("global", "pitch2d"):
        run = results.compile(case=case_id(results, storage=storage))
        for view in views:
            image = arrays.Foreign(noise(25, 37), view)
            result = arrays.read_dlpack(run(image, map=PLACES))
            assert_allclose(result, remapped(image.view, PLACES), atol=HARDWARE)
            assert run.fallback is None


def check_the_callers_context_stays_current(results, arrays):
    run = results.compile(case=case_id(results, storage="array"))
    context = arrays.use_gpu(1)
    with pytest.raises(ValueError, match="lies on cuda:1, but this runs on cuda:0"):
        run(arrays.Foreign(noise(8, 8), gpu=1))
    other = results.compile(case=run.case)
    other.bind(noise(8, 8))(PLACES)
    with pytest.raises(ValueError, match="shape"):
        other(noise(8))
    del other
    assert arrays.handle_from("cuCtxGetCurrent").value == context
    arrays.use_gpu(0)
    with pytest.raises(ValueError, match="only an image may have strides"):
        run(noise(8, 8), map=arrays.Foreign(PLACES, lambda a: a[::2]))


def check_rough_data_leaves_the_hardware_filter(results, _arrays):
    run = results.compile(case=case_id(results, storage="array"))
    for scale, falls_back in ((1, False), (1000, True), (1, False)):
        image = scale * noise(21, 32)
        assert_allclose(run(image, map=PLACES), remapped(image, PLACES), atol=0.01)
        assert bool(run.fallback) == falls_back


@pytest.fixture
def on_stand_in(run_program, textune, write_spec, stand_in, root, tmp_path):
    def run(spec, *checks):
        spec = write_spec({**REMAP, "image": {"extent": [32, 24]}, **spec})
        textune("sweep", spec, "--device", "cuda:0", *QUICK, "-o", "r.json", env=stand_in())
        environment = stand_in(gpus=2, trace=tmp_path / "trace")
        environment["PYTHONPATH"] = str(root / "scripts/python")
        run_program(
            sys.executable, __file__, *(check.__name__ for check in checks), env=environment
        )

    return run


def test_device_arrays_are_used_where_they_lie(on_stand_in):
    on_stand_in(
        {"variant": {"storage": {"sweep": ["global", "pitch2d", "array"]}}},
        check_work_is_only_queued_on_the_callers_stream,
        check_strides_and_offsets_are_read_in_place,
        check_the_callers_context_stays_current,
    )


def test_a_hardware_filter_is_held_to_max_error_on_new_data(on_stand_in):
    spec = {"max_error": 0.01, "variant": {"storage": "array", "fetch": "hardware"}}
    on_stand_in(spec, check_rough_data_leaves_the_hardware_filter)


if __name__ == "__main__":
    import device_arrays

    for check_name in sys.argv[1:]:
        device_arrays.use_gpu(0)
        globals()[check_name](api.load("r.json"), device_arrays)
