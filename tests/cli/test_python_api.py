import json

import numpy as np
import pytest
from invented_results import CPU, GPU, bare_case, results

import textune as api

QUICKLY = ["--processes", "1", "--samples", "3"]
pytestmark = pytest.mark.usefixtures("in_own_folder")


def test_an_array_and_a_spec_give_a_winner_a_data_frame_and_a_report(textune, tmp_path):
    image = np.random.default_rng(1).random((24, 40), np.float32)
    spec = {"pattern": {"name": "warp", "angle": np.float32(10)}}
    found = api.tune(spec, image.T, budget=4, device="opencl:0", output="kept.json")

    winner = found.best(device="opencl:0", problem={"image": {"extent": (24, 40)}})
    assert winner["status"] == "ok" and winner["verdict"]
    frame = found.to_dataframe()
    assert set(frame["problem.pattern.angle"]) == {10}
    assert "global" in set(frame["variant.storage"])
    assert api.load("kept.json").document == found.document
    textune("rerun", "kept.json", "-o", "again.json", *QUICKLY)  # The array was kept too.
    found.report("report.html")
    assert winner["id"] in (tmp_path / "report.html").read_text()


def test_a_sweep_finds_the_specs_files_from_the_current_folder():
    np.save("my image.npy", np.arange(256, dtype=np.uint8).reshape(16, 16))
    spec = {"data": "my image.npy", "variant": {"storage": "global", "fetch": "load"}}
    records = api.sweep(spec, flags=QUICKLY).records()
    assert [(r["status"], r["problem.image.extent"]) for r in records] == [("ok", [16, 16])]


@pytest.mark.parametrize("output", [None, "runs/kept.json"])
def test_a_report_never_replaces_the_data(tmp_path, output):
    np.save("scan.npy", np.ones((16, 16), np.float32))
    before = (tmp_path / "scan.npy").read_bytes()
    spec = {"data": "scan.npy", "variant": {"storage": "global", "fetch": "load"}}
    found = api.sweep(spec, output=output, flags=QUICKLY)
    with pytest.raises(api.Error, match="scan.npy") as raised:
        found.report("scan.npy")
    assert raised.value.status == 2
    assert (tmp_path / "scan.npy").read_bytes() == before


def test_a_list_of_arrays_is_a_volume_and_a_second_run_keeps_the_first_ones_arrays(tmp_path):
    spec = {"variant": {"storage": "global", "fetch": "load"}}
    for value in (1, 2):
        slices = [np.full((6, 8), value + z, np.float32) for z in range(5)]
        (case,) = api.sweep(spec, slices, output="kept.json", flags=QUICKLY).records()
        assert (case["status"], case["problem.image.extent"]) == ("ok", [8, 6, 5])
    firsts = {np.load(file)[0, 0] for file in tmp_path.glob("kept.json.arrays/*/array0.npy")}
    assert firsts == {1, 2}


def test_bad_input_raises_the_commands_message_and_status(write_spec):
    with pytest.raises(api.Error, match='did you mean "filter"') as raised:
        api.sweep({"sampler": {"filtr": "point"}})
    assert raised.value.status == 2
    with pytest.raises(api.Error, match="not a textune results file"):
        api.load(write_spec({"benchmarks": []}))
    with pytest.raises(api.Error, match="upgrade"):
        api.load(write_spec(results([]) | {"version": 2}))


def test_warnings_are_passed_on_and_a_long_message_is_kept_whole(tmp_path, monkeypatch):
    program = tmp_path / "textune"
    said = "textune: warning: odd\\ntune: 0%%\\ntextune: a.cl:4: error\\n  int x = y;\\n"
    program.write_text(f"#!/bin/sh\nprintf '{said}' >&2\nexit 1\n")
    program.chmod(0o755)
    monkeypatch.setattr("textune._program.find_program", lambda: str(program))
    with pytest.warns(UserWarning, match="odd"), pytest.raises(api.Error) as raised:
        api.tune("warp")
    assert (str(raised.value), raised.value.status) == ("a.cl:4: error\n  int x = y;", 1)


def test_the_winner_is_looked_up_by_device_and_problem():
    cases, best = [], []
    for device, storage in ((CPU, "global"), (GPU, "array")):
        for angle in (0, 45):
            settings = {"pattern.angle": angle, "sampler.address": ["wrap", "wrap"]}
            settings["pattern.shift"] = [2.0, 2.0]
            name = f"warp/angle={angle}"
            cases += [
                bare_case(name, s, 1, settings, device, problem_id=name)
                for s in ("global", "array")
            ]
            best.append({"case": f"{name}/{storage}", "device": device["id"]})
    found = api.Results(json.loads(json.dumps(results(cases, [CPU, GPU], best))))

    wanted = {"pattern.angle": 45, "pattern.shift": 2, "sampler": {"address": "wrap"}}
    assert found.best("Invented GPU", wanted)["id"] == "warp/angle=45/array"
    assert found.best("opencl:0", "warp/angle=0")["id"] == "warp/angle=0/global"
    with pytest.raises(LookupError, match="2 winners match"):
        found.best("cuda:0")
    with pytest.raises(LookupError, match="0 winners match.*warp/angle=0 on opencl:0"):
        found.best("cuda:0", {"pattern": {"angle": 30}})
