"""The history store: its window, its change points, and what it survives."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from gate_runs import noisy_run, scaled, verdicts


@pytest.fixture
def add(textune, tmp_path):
    def add_run(commit, run, status=0):
        (tmp_path / f"{commit}.json").write_text(json.dumps(run))
        arguments = ["--add", f"{commit}.json", "--commit", commit]
        return textune("history", "h.jsonl", *arguments, status=status)

    return add_run


def series(textune, *flags, store="h.jsonl"):
    return json.loads(textune("history", store, "--json", *flags).stdout)["series"]


def commits(textune):
    return [point["commit"] for point in series(textune)[0]["points"]]


def test_one_lucky_run_is_not_the_baseline(textune, tmp_path, add):
    for number in range(5):
        add(f"c{number}", scaled(noisy_run(number), 0.7 if number == 4 else 1))
    (tmp_path / "usual.json").write_text(json.dumps(noisy_run(9)))
    (tmp_path / "slow.json").write_text(json.dumps(scaled(noisy_run(9), 1.3, slice(0, 1))))
    textune("compare", "h.jsonl", "usual.json", "--window", 1, status=1)
    textune("compare", "h.jsonl", "usual.json")
    textune("compare", "h.jsonl", "slow.json", status=1)


def without_first(run, status=None):
    """The first case has that status, or is gone."""
    first = [run["cases"][0] | {"status": status, "reason": "why"}] if status else []
    return run | {"cases": first + run["cases"][1:]}


@pytest.fixture
def judge(textune, tmp_path):
    def verdict_of_first(run, *flags, status):
        (tmp_path / "new.json").write_text(json.dumps(run))
        done = textune("compare", "h.jsonl", "new.json", "--json", *flags, status=status)
        return verdicts(done).get("p0/global")

    return verdict_of_first


@pytest.mark.parametrize(("status", "runs"), [(None, 1), (None, 2), ("crashed", 1), ("crashed", 5)])
def test_a_cases_base_is_its_last_ok_runs(add, judge, status, runs):
    run = noisy_run(1, 3)
    add("good", run)
    for number in range(runs):
        add(f"bad{number}", without_first(run, status))
    assert judge(scaled(run, 5, slice(0, 1)), "--window", 3, status=1) == "slower"
    assert judge(run, "--window", 3, status=0) == "same"


def test_a_deleted_case_leaves_the_window(add, judge):
    run = noisy_run(1, 3)
    add("before", run)
    assert judge(without_first(run), status=1) == "missing"
    for number in range(3):
        add(f"after{number}", without_first(run))
    assert judge(without_first(run), "--window", 3, status=0) is None
    assert judge(scaled(run, 5, slice(0, 1)), "--window", 3, status=0) == "added"


def test_a_history_knows_which_file_changed(textune, tmp_path, add):
    def reading(**hashes):
        return noisy_run(1) | {"files": [{"path": name, "hash": hashes[name]} for name in hashes]}

    add("a", reading(scan="1" * 16, kernel="2" * 16))
    (tmp_path / "new.json").write_text(json.dumps(reading(scan="3" * 16, kernel="2" * 16)))
    notes = json.loads(textune("compare", "h.jsonl", "new.json", "--json").stdout)["notes"]
    assert [note for note in notes if "contents" in note] == ["The contents of scan changed."]


def test_the_commits_of_a_step_and_a_drift_are_found(textune, add):
    for number in range(24):
        run = noisy_run(number, 2, drift=1.2 if number // 2 % 2 else 1, process_noise=0.004)
        run = scaled(run, 1.3 if number >= 9 else 1, slice(0, 1))
        add(f"c{number}", scaled(run, 1.02 ** max(number - 11, 0), slice(1, 2)))
    (step,), (drift,), *others = [each["changes"] for each in series(textune)]
    assert (step["kind"], step["commit"]) == ("step", "c9")
    assert drift["kind"] == "drift"
    assert drift["commit"] in ("c11", "c12", "c13")
    assert others == [[], []]
    assert "began at commit c9" in textune("history", "h.jsonl").stdout
    (only,) = series(textune, "--case", "p0/g*", "--threshold", "40%")
    assert only["changes"] == []


def with_second_device(run, factor, **settings):
    device = run["devices"][0] | settings
    cases = [case | {"device": device["id"]} for case in scaled(run, factor)["cases"]]
    return run | {"devices": [*run["devices"], device], "cases": run["cases"] + cases, "best": []}


def test_one_card_under_two_back_ends_has_a_series_for_each(textune, add):
    add("a", with_second_device(noisy_run(1, 1), 2, id="opencl:0", backend="opencl"))
    found = series(textune, "--case", "p0/global")
    assert [(each["device"], len(each["points"])) for each in found] == [
        ("Invented GPU (cuda gpu)", 1),
        ("Invented GPU (opencl gpu)", 1),
    ]


def test_twin_cards_give_a_run_one_point(textune, add):
    add("a", with_second_device(noisy_run(1, 1), 1, id="cuda:1"))
    assert commits(textune) == ["a"]
    assert series(textune)[0]["device"] == "Invented GPU"


@pytest.mark.parametrize("kept_bytes", [1, 15, 200])
def test_a_write_cut_short_costs_only_its_own_run(textune, tmp_path, add, kept_bytes):
    store = tmp_path / "h.jsonl"
    add("a", noisy_run(1))
    whole = store.read_bytes()
    store.write_bytes(whole + whole[:kept_bytes])
    assert commits(textune) == ["a"]
    add("b", noisy_run(2))
    assert commits(textune) == ["a", "b"]
    store.write_bytes(whole[:kept_bytes])
    add("c", noisy_run(2))
    assert commits(textune) == ["c"]


def test_a_whole_last_line_without_its_line_break_is_kept(textune, tmp_path, add):
    add("a", noisy_run(1))
    (tmp_path / "h.jsonl").write_text((tmp_path / "h.jsonl").read_text().rstrip())
    add("b", noisy_run(2))
    assert commits(textune) == ["a", "b"]


def test_writers_at_once_lose_nothing(textune, add):
    names = [f"c{number}" for number in range(8)]
    run = noisy_run(1, 100)
    with ThreadPoolExecutor(len(names)) as pool:
        list(pool.map(lambda name: add(name, run), names))
    assert sorted(commits(textune)) == names


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("my notes", "not a history"),
        (json.dumps(noisy_run(1, 1)), "not a history"),
        ('{"schema":"textune.history","version":2}\n', "newer"),
        ('{"schema":"textune.history","version":1}\n', "line 1 is damaged"),
    ],
    ids=["text", "results", "newer", "damaged"],
)
def test_another_file_is_refused_and_left_alone(textune, tmp_path, add, text, cause):
    (tmp_path / "h.jsonl").write_text(text)
    refusal = add("a", noisy_run(1), status=2).stderr
    assert cause in refusal or "would replace results" in refusal
    assert cause in textune("history", "h.jsonl", status=2).stderr
    assert (tmp_path / "h.jsonl").read_text() == text


def test_a_version_1_history_opens_whole(textune, root):
    store = root / "tests/fixtures/v1/history.jsonl"
    runs = [json.loads(line) for line in store.read_text().splitlines()]
    timed = [case for run in runs for case in run["cases"] if case["status"] == "ok"]
    assert sum(len(each["points"]) for each in series(textune, store=store)) == len(timed) > 0
    textune("compare", store, root / "tests/fixtures/v1/sweep.json", "--window", 1)
