import copy
import json

import pytest
from sweeps import BLOCKS, QUICK, read, rotations, start


@pytest.fixture(scope="module")
def measured_shards(build, stand_in, tmp_path_factory):
    """Three shards of two problems, so that the last is empty."""
    folder = tmp_path_factory.mktemp("shards")
    (folder / "spec.json").write_text(json.dumps(rotations(2)))
    for index in range(3):
        flags = ("--shard", f"{index}/3", "-o", f"{index}.json", *QUICK)
        run = start(build, folder, "sweep", "spec.json", *flags, env=stand_in())
        assert run.wait() == 0, run.stderr.read()
    return [read(folder / f"{index}.json") for index in range(3)]


@pytest.fixture
def shards(measured_shards):
    return copy.deepcopy(measured_shards)


@pytest.fixture
def merge(textune, write_spec):
    def run(parts, *flags, status=0):
        names = [write_spec(part, f"part {i}.json").name for i, part in enumerate(parts)]
        return textune("merge", *names, "-o", "all.json", *flags, status=status).stderr

    return run


def keys(results):
    return sorted((case["device"], case["id"]) for case in results["cases"])


def unsharded(results, **device):
    results = copy.deepcopy(results)
    del results["shard"]
    results["devices"][0].update(device)
    return results


def test_shards_split_by_problem_and_join_again(merge, shards, tmp_path):
    assert [len(shard["cases"]) for shard in shards] == [len(BLOCKS), len(BLOCKS), 0]
    shards[1]["devices"][0]["uuid"] = "the same model in another node"
    merge(shards[::-1])
    merged = read(tmp_path / "all.json")
    assert keys(merged) == sorted(keys(shards[0]) + keys(shards[1]))
    assert [device["id"] for device in merged["devices"]] == ["cuda:0"]
    assert merged["devices"][0]["copy_gb_per_s"] > 0
    assert merged["best"] == shards[1]["best"] + shards[0]["best"]


@pytest.mark.parametrize(
    ("indices", "complaint", "problems"),
    [((0, 2), "missing shard 1/3", 1), ((0, 1, 1, 2), "duplicate shard 1/3", 2)],
)
def test_an_incomplete_set_is_written_only_on_request(
    merge, shards, tmp_path, indices, complaint, problems
):
    parts = [shards[index] for index in indices]
    assert complaint in merge(parts, status=1)
    assert not (tmp_path / "all.json").exists()
    assert complaint in merge(parts, "--partial")
    assert len(read(tmp_path / "all.json")["cases"]) == problems * len(BLOCKS)


def test_a_shard_of_another_spec_fills_no_gap(merge, shards):
    shards[1]["spec_hash"] = "0" * 16
    assert "missing shard 1/3" in merge(shards, status=1)


def test_two_hosts_devices_with_one_id_stay_apart(merge, shards, tmp_path):
    merge([unsharded(shards[0]), unsharded(shards[0], name="Another GPU")])
    merged = read(tmp_path / "all.json")
    assert [device["id"] for device in merged["devices"]] == ["cuda:0", "cuda:0#2"]
    assert len(set(keys(merged))) == 2 * len(BLOCKS)
    assert [best["device"] for best in merged["best"]] == ["cuda:0", "cuda:0#2"]


def test_the_same_cases_twice_are_reported(merge, shards):
    assert "duplicate" in merge([unsharded(shards[0])] * 2, status=1)


def test_the_winner_is_chosen_again_across_files(merge, shards, tmp_path):
    slow, fast = unsharded(shards[0]), unsharded(shards[0])
    slow["cases"], fast["cases"] = slow["cases"][:1], fast["cases"][1:2]
    for part, time_ms in (slow, 9.0), (fast, 1.0):
        part["cases"][0].update(
            samples_ms=[time_ms] * 3, time_ms=time_ms, interval_ms=[time_ms] * 2
        )
        part["best"][0]["case"] = part["cases"][0]["id"]
    merge([slow, fast])
    assert [best["case"] for best in read(tmp_path / "all.json")["best"]] == [
        fast["cases"][0]["id"]
    ]
