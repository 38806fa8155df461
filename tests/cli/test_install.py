"""The one install that needs no second build. scripts/check-installs tries them all."""

import os
import subprocess
import sys


def test_an_installed_prefix_can_move_and_serves_a_consumer_project(root, build, tmp_path):
    def run(*command):
        environment = os.environ | {"TEXTUNE_PYTHON": sys.executable}
        done = subprocess.run(
            command, cwd=tmp_path, env=environment, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    run("cmake", "--install", build, "--prefix", "first")
    prefix = (tmp_path / "first").rename(tmp_path / "moved here")
    program = prefix / "bin/textune"
    spec = ["stream", "--extent=64x64", "--set=variant.storage=array", "--set=variant.block=8x4"]
    run(
        program, "sweep", *spec, "--device=opencl:0", "--samples=3", "--processes=1", "-o", "r.json"
    )
    run(program, "report", "r.json", "-o", "report.html")
    assert "data:image/png" in (tmp_path / "report.html").read_text()

    settings = [f"-DCMAKE_PREFIX_PATH={prefix}", f"-DRESULTS={tmp_path}/r.json"]
    run("cmake", "-S", root / "tests/install/consumer", "-B", "app", "-G", "Ninja", *settings)
    run("cmake", "--build", "app")
    assert run("app/consumer") == "block 8x4\n"
