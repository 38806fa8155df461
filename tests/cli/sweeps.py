"""What the tests of sweeps, journals, faults and shards share."""

import json
import os
import subprocess
import time

QUICK = ("--processes", "1", "--samples", "3")
BLOCKS = ("16x16", "32x4", "8x8")


def rotations(count=1, **more):
    """Tiny problems that share their kernels, so that one compile serves every test."""
    return {
        "image": {"extent": [40, 24], "format": "f32"},
        "pattern": {"name": "warp", "angle": {"sweep": [10 + 5 * i for i in range(count)]}},
        "variant": {"storage": "global", "block": {"sweep": list(BLOCKS)}},
        **more,
    }


def read(path):
    return json.loads(path.read_text())


def journalled(path):
    lines = path.read_text().split("\n")[:-1] if path.exists() else []
    return [record["case"] for record in map(json.loads, lines) if "case" in record]


def start(build, folder, *arguments, env=None, **options):
    return subprocess.Popen(
        [build / "bin/textune", *map(str, arguments)],
        cwd=folder,
        env={**os.environ, **(env or {})},
        **{"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE, "text": True, **options},
    )


def wait_until(condition, patience_s=120):
    deadline = time.monotonic() + patience_s
    while not (value := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.02)
    return value
