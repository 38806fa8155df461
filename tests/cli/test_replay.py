import json

import pytest

HEADER = ["block", "unroll", "path", "time_ms"]


def rows():
    """Fastest at block 48, unroll 3, path b. Large blocks fail."""
    return [
        [block, unroll, path, "" if block * unroll > 500 else time]
        for block in range(16, 144, 16)
        for unroll in range(1, 7)
        for path in "abc"
        for time in [1.25 + abs(block - 48) / 64 + abs(unroll - 3) / 4 + (path != "b") / 2]
    ]


def as_csv(table, separator=","):
    return "".join(separator.join(map(str, row)) + "\n" for row in table)


@pytest.fixture
def replay(textune, tmp_path):
    def run(text, *flags, status=0):
        (tmp_path / "space.csv").write_text(text)
        done = textune("replay", "space.csv", *flags, "--json", status=status)
        return json.loads(done.stdout) if status == 0 else done.stderr

    return run


def test_visits_distinct_rows_and_reports_the_best(replay):
    found = replay(as_csv([HEADER, *rows()]), "--budget", 40, "--seed", 0)
    assert len(set(found["visited"])) == len(found["visited"]) == 40
    assert rows()[found["best_row"]] == [48, 3, "b", 1.25]
    assert (found["best_time_ms"], found["score"]) == (1.25, 1)


def test_a_budget_past_the_space_visits_every_row(replay):
    text = as_csv([HEADER, *rows()])
    everything = list(range(len(rows())))
    assert sorted(replay(text, "--budget", 1000)["visited"]) == everything
    assert replay(text, "--budget", 1000, "--strategy", "exhaustive")["visited"] == everything


def test_sees_neither_names_nor_the_times_of_unvisited_rows(replay):
    visited = replay(as_csv([HEADER, *rows()]), "--budget", 30)["visited"]
    changed = [row if i in visited else [*row[:-1], 0.001] for i, row in enumerate(rows())]
    assert replay(as_csv([list("wxyz"), *changed]), "--budget", 30)["visited"] == visited


@pytest.mark.parametrize(
    "columns",
    [(0, 1, 2), (2, 0, 1), (0, 1), (0, 1, 2, 4)],
    ids=["alike", "reordered", "one missing", "one more"],
)
def test_a_warm_start_is_matched_by_names_and_words(replay, tmp_path, columns):
    # The rows are reversed, so that the words come in another order.
    table = [[*HEADER, "vector"], *([*row, 4] for row in reversed(rows()))]
    other = [[row[column] for column in (*columns, 3)] for row in table]
    other[0] = [name.upper() for name in other[0]]
    (tmp_path / "other.csv").write_text(as_csv(other))
    found = replay(as_csv([HEADER, *rows()]), "--budget", 1, "--warm-start", "other.csv")
    assert rows()[found["visited"][0]][: min(len(columns), 3)] == [48, 3, "b"][: len(columns)]


def test_refuses_a_warm_start_with_no_parameter_in_common(replay, tmp_path):
    (tmp_path / "other.csv").write_text("tile,time_ms\n1,2.5\n2,1.5\n")
    message = replay(as_csv([HEADER, *rows()]), "--warm-start", "other.csv", status=2)
    assert "other.csv: has none of the searched space's parameters (block, unroll, path)" in message


def test_reads_a_spreadsheet_export_like_the_clean_file(replay):
    exported = as_csv([HEADER, *rows()], ";").replace(".", ",").replace("\n", "\r\n")
    clean = replay(as_csv([HEADER, *rows()]), "--budget", 30)
    assert replay("\ufeffTuning results\r\n\r\n" + exported, "--budget", 30) == clean


def test_the_index_that_pandas_writes_is_no_parameter(replay):
    indexed = as_csv([["", *HEADER], *([i, *row] for i, row in enumerate(rows()))])
    assert replay(indexed, "--budget", 30) == replay(as_csv([HEADER, *rows()]), "--budget", 30)


def test_takes_a_word_for_a_failed_run_and_finds_the_times_by_name(replay):
    found = replay("time_ms,block\nCompilationFailed,8\n2.5,16\nnan,32\n")
    assert (found["best_row"], len(found["visited"])) == (1, 3)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("block,time_ms\n", "0 data rows"),
        ("block,time_ms\n8,1.5\n16,2 ms\n", "line 3"),
        ("block,time_ms\n8,1.5\n16,-1\n", "line 3"),
        (as_csv([HEADER, ["threads", "count", "", "ms"], *rows()]), "line 2"),
        ("block,note\n8,fast\n16,slow\n", "holds no times"),
    ],
    ids=["no rows", "unit in a cell", "negative", "row of units", "no times"],
)
def test_refuses_a_bad_space_in_one_line(replay, text, cause):
    message = replay(text, status=2)
    assert "space.csv" in message
    assert cause in message
    assert message.count("\n") == 1


def test_beats_the_best_published_peer_on_the_recorded_spaces(textune, test_data):
    scores = [
        json.loads(textune("replay", space, "--budget", 100, "--seed", seed, "--json").stdout)[
            "score"
        ]
        for space in sorted((test_data / "spaces").glob("*.csv"))
        for seed in range(3)
    ]
    assert sum(scores) / len(scores) > 0.938
