"""Fixtures for tests that use textune as a user does: through its command."""

import json
import os
import subprocess
from functools import partial
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("TEXTUNE_BUILD_DIR", ROOT / "build"))


@pytest.fixture(scope="session")
def root():
    return ROOT


@pytest.fixture(scope="session")
def build():
    return BUILD


@pytest.fixture(scope="session")
def test_data():
    folder = ROOT / os.environ.get("TEXTUNE_TEST_DATA", "../shared/data")
    if not folder.is_dir():
        pytest.skip(f"no test data in {folder}; set TEXTUNE_TEST_DATA")
    return folder.resolve()


@pytest.fixture(autouse=True)
def own_device_locks(tmp_path_factory, monkeypatch):
    """Tests run side by side, and one that waited for another would say so on stderr."""
    monkeypatch.setenv("TEXTUNE_LOCK_DIR", str(tmp_path_factory.mktemp("locks")))


@pytest.fixture
def in_own_folder(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def validating():
    """The environment in which Vulkan runs under its validation layer."""
    layer = BUILD / "validation-layer"
    found = {"VK_LAYER_PATH": str(layer)} if layer.exists() else {}
    return {"VK_INSTANCE_LAYERS": "VK_LAYER_KHRONOS_validation", **found}


@pytest.fixture
def run_program(tmp_path):
    """Runs a program in the test's own folder, and checks its exit status unless that is None."""

    def run(*command, status=0, env=None, timeout=600, stdin=None):
        done = subprocess.run(
            list(map(str, command)),
            cwd=tmp_path,
            env={**os.environ, **(env or {})},
            stdin=stdin,
            capture_output=True,
            text=True,
            timeout=timeout,
            check=False,
        )
        assert status in (None, done.returncode), f"{done.stderr}\n{done.stdout}"
        return done

    return run


@pytest.fixture
def textune(run_program):
    return partial(run_program, BUILD / "bin/textune")


@pytest.fixture(scope="session")
def stand_in():
    """Makes the environment in which cuda:0 is the stand-in: gpus=2 sets STAND_IN_GPUS=2."""
    folder = str(BUILD / "stand-in")
    library_path = os.pathsep.join(filter(None, [folder, os.environ.get("LD_LIBRARY_PATH")]))

    def environment(**settings):
        return {
            "LD_LIBRARY_PATH": library_path,
            "TEXTUNE_NVRTC": folder,
            **{f"STAND_IN_{name.upper()}": str(value) for name, value in settings.items()},
        }

    return environment


@pytest.fixture
def cuda_program(tmp_path, run_program, stand_in):
    """Builds a program that uses the CUDA runtime; the result runs it on the stand-in."""
    compiler = BUILD / "stand-in/stand-in-nvcc"
    if not compiler.exists():
        pytest.skip("the CUDA runtime's headers are not installed")

    def build(source, include_dirs=(), defines=()):
        program = tmp_path / f"{Path(source).stem}-{len(list(tmp_path.iterdir()))}"
        options = [*(f"-I{path}" for path in include_dirs), *(f"-D{name}" for name in defines)]
        run_program(compiler, source, program, *options)
        return partial(run_program, program, env=stand_in())

    return build


@pytest.fixture
def write_spec(tmp_path):
    def write(spec, name="spec.json"):
        path = tmp_path / name
        path.write_text(json.dumps(spec))
        return path

    return write
