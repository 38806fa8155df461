import json
import resource
import signal
import subprocess

import pytest
from gate_runs import noisy_run
from sweeps import BLOCKS, QUICK, journalled, read, rotations, start, wait_until

FLAGS = ("-o", "out.json", "--processes", "2", "--samples", "3")


@pytest.fixture
def journal(tmp_path):
    return tmp_path / "out.json.journal"


@pytest.fixture
def stuck_run(build, write_spec, stand_in, tmp_path):
    """A sweep that has finished a pass over its first problem, and hangs in its second."""
    first, second = rotations(), rotations(variant={"storage": "global", "block": "4x4"})
    second["pattern"]["angle"] = 77
    write_spec([first, second])
    log = tmp_path / "log"
    env = stand_in(fault="hang:block 4x4x1", log=log)
    run = start(build, tmp_path, "sweep", "spec.json", *FLAGS, env=env)
    wait_until(lambda: log.exists() and "fault hang" in log.read_text())
    yield run
    run.kill()
    run.wait()


def assert_kept(kept, results_path):
    cases = {case["id"]: case for case in read(results_path)["cases"]}
    assert kept
    for case in kept:
        assert cases[case["id"]]["samples_ms"][: len(case["samples_ms"])] == case["samples_ms"]
    assert all(case["process_samples"] == [3, 3] for case in cases.values())


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_resume_keeps_what_was_finished(textune, stand_in, stuck_run, journal, tmp_path, stop):
    stuck_run.send_signal(stop)
    assert ("--resume" in stuck_run.communicate()[1]) == (stop == signal.SIGINT)
    assert stuck_run.returncode == -stop
    kept = journalled(journal)
    with journal.open("a") as file:
        file.write('{"position":1,"case":{"id":"to')
    done = textune("sweep", "spec.json", *FLAGS, "--resume", env=stand_in())
    assert f"kept {len(BLOCKS)} cases" in done.stderr
    assert_kept(kept, tmp_path / "out.json")
    assert len(read(tmp_path / "out.json")["best"]) == 2
    assert not journal.exists()


def test_another_runs_journal_is_refused_and_kept(textune, stand_in, stuck_run, journal):
    stuck_run.kill()
    stuck_run.wait()
    text = journal.read_text()
    resume = ("sweep", "spec.json", *FLAGS, "--resume")
    for flags, settings, difference in [
        (("--seed", 2), {}, "spec"),
        (("--shard", "0/2"), {}, "shard"),
        (("--device", "cuda:1"), {"gpus": 2}, "device"),
        ((), {"driver": "13.1"}, "driver"),
    ]:
        done = textune(*resume, *flags, env=stand_in(**settings), status=2)
        assert f"another {difference}" in done.stderr
        assert journal.read_text() == text
    kernels = json.loads(text.split("\n")[0])["identity"]["kernel source"]
    journal.write_text(text.replace(kernels, "0" * 16))
    assert "another kernel source" in textune(*resume, env=stand_in(), status=2).stderr


def test_two_runs_never_share_an_output(textune, stand_in, stuck_run, journal, tmp_path):
    text = journal.read_text()
    done = textune("sweep", "spec.json", *FLAGS, env=stand_in(), status=2)
    assert "another run is writing" in done.stderr
    assert journal.read_text() == text

    # Once the first is dead the second may start, and sets its journal aside.
    stuck_run.kill()
    done = textune("sweep", "spec.json", *FLAGS, env=stand_in())
    assert "out.json.journal.old" in done.stderr
    assert (tmp_path / "out.json.journal.old").read_text() == text


def test_resume_with_no_journal_starts_afresh(textune, write_spec, stand_in, tmp_path):
    spec = write_spec(rotations())
    done = textune("sweep", spec, "-o", "out.json", "--resume", *QUICK, env=stand_in())
    assert "nothing to resume" in done.stderr
    assert len(read(tmp_path / "out.json")["cases"]) == len(BLOCKS)


def test_a_full_disk_stops_the_run_until_there_is_room(
    build, textune, write_spec, stand_in, journal, tmp_path
):
    last_night = json.dumps(noisy_run(1))
    (tmp_path / "out.json").write_text(last_night)
    arguments = ("sweep", write_spec(rotations(4)), *FLAGS)
    log = tmp_path / "log"
    run = start(build, tmp_path, *arguments, env=stand_in(log=log))
    # The first worker runs by now, and so keeps the room that its compiler needs.
    wait_until(log.exists)
    resource.prlimit(run.pid, resource.RLIMIT_FSIZE, (9000, 9000))
    assert "out.json.journal: can't be written" in run.communicate()[1]
    assert run.returncode == 2
    assert (tmp_path / "out.json").read_text() == last_night
    kept = journalled(journal)
    textune(*arguments, "--resume", env=stand_in())
    assert_kept(kept, tmp_path / "out.json")


def test_a_compiler_without_room_is_not_blamed_on_the_kernel(
    build, write_spec, stand_in, journal, tmp_path
):
    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (9000, 9000))

    arguments = ("sweep", write_spec(rotations()), *FLAGS)
    run = start(build, tmp_path, *arguments, env=stand_in(), preexec_fn=limit_files)
    assert "no room to compile" in run.communicate()[1]
    assert run.returncode == 2
    assert not journalled(journal)


def test_no_restart_destroys_an_earlier_journal(textune, stand_in, stuck_run, journal, tmp_path):
    stuck_run.kill()
    stuck_run.wait()
    long_one = journal.read_text()
    short_one = "\n".join(long_one.split("\n")[:3]) + "\n"
    textune("sweep", "spec.json", *FLAGS, env=stand_in())
    journal.write_text(short_one)
    textune("sweep", "spec.json", *FLAGS, env=stand_in())
    assert {file.read_text() for file in tmp_path.glob("*.old*")} == {long_one, short_one}


def test_an_interrupted_tune_prints_the_best_so_far(build, write_spec, stand_in, journal, tmp_path):
    spec = write_spec({"image": {"extent": [40, 24], "format": "f32"}, "pattern": "warp"})
    arguments = ("tune", spec, "--budget", "600s", "-o", "out.json")
    run = start(build, tmp_path, *arguments, env=stand_in(), stdout=subprocess.PIPE)
    wait_until(lambda: any(case["status"] == "ok" for case in journalled(journal)))
    run.send_signal(signal.SIGINT)
    printed, said = run.communicate()
    assert run.returncode == -signal.SIGINT
    assert "--resume" in said
    assert "so far" in said + printed
    assert "warp/" in printed


def test_resume_refuses_after_an_edit_to_a_header_on_the_include_path(
    build, textune, write_spec, stand_in, tmp_path
):
    (tmp_path / "include").mkdir()
    (tmp_path / "include/gain.h").write_text("#define GAIN 2.0f\n")
    (tmp_path / "k.cu").write_text(
        "#include <gain.h>\n"
        "KERNEL void k(SOURCE(image), GLOBAL float* out) {\n"
        "  const int x = global_x(), y = global_y();\n"
        "  if (x < 8 && y < 8) out[y * 8 + x] = GAIN * sample_2d(image, x, y).c[0];\n"
        "}\n"
    )
    out = {"name": "out", "kind": "out", "type": "f32"}
    kernel = {"file": "k.cu", "entry": "k", "options": ["-Iinclude"], "arguments": [out]}
    hanging = {"image": {"extent": [9, 8]}, "pattern": "warp", "variant": {"block": "4x4"}}
    write_spec(
        [{"image": {"extent": [8, 8]}, "kernel": kernel, "variant": {"storage": "global"}}, hanging]
    )
    log = tmp_path / "log"
    env = stand_in(fault="hang:block 4x4x1", log=log)
    run = start(build, tmp_path, "sweep", "spec.json", *FLAGS, env=env)
    wait_until(lambda: log.exists() and "fault hang" in log.read_text())
    run.kill()
    run.wait()
    (tmp_path / "include/gain.h").write_text("#define GAIN 3.0f\n")
    done = textune("sweep", "spec.json", *FLAGS, "--resume", env=stand_in(), status=2)
    assert "another edition of the data and kernel files" in done.stderr


@pytest.mark.parametrize(("timeout", "status"), [("30s", 0), ("2m", 0), ("30", 0), ("soon", 2)])
def test_a_timeout_may_have_a_unit(textune, write_spec, timeout, status):
    textune("sweep", write_spec(rotations()), "--dry-run", "--timeout", timeout, status=status)
