"""Runs what the manual shows: each page's `$ ` lines in ```console blocks, in an empty folder."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
PAGES = [*ROOT.glob("README.md"), *sorted(ROOT.glob("docs/**/*.md"))]
# A command goes on over a closing backslash, and to the end of a here-document.
COMMAND = re.compile(
    r"^\$ ([^\n]*<<-?\s*['\"]?(\w+)['\"]?[^\n]*\n.*?^\2$|(?:[^\n]*\\\n)*[^\n]*)",
    re.MULTILINE | re.DOTALL,
)


def commands_in(text):
    blocks = re.findall(r"^```console\n(.*?)^```", text, re.MULTILINE | re.DOTALL)
    return [match[1] for block in blocks for match in COMMAND.finditer(block)]


def test_commands_are_told_from_their_output():
    text = "```console\n$ a \\\n  b\nout\n$ cat <<'END' >f\n$ x\nEND\n$ c\n```\n```sh\n$ d\n```"
    assert commands_in(text) == ["a \\\n  b", "cat <<'END' >f\n$ x\nEND", "c"]


@pytest.mark.parametrize(
    "page", [page for page in PAGES if commands_in(page.read_text())], ids=lambda page: page.name
)
def test_the_commands_of_a_page_work(page, build, tmp_path):
    if page.name == "README.md":
        (tmp_path / "examples").symlink_to(ROOT / "examples")
    path = [build / "bin", Path(sys.executable).parent, os.environ["PATH"]]
    done = subprocess.run(
        ["bash", "-exc", "\n".join(commands_in(page.read_text()))],
        cwd=tmp_path,
        env=os.environ
        | {"PATH": os.pathsep.join(map(str, path)), "PYTHONPATH": f"{ROOT}/scripts/python"},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=600,
        check=False,
    )
    assert done.returncode == 0, done.stderr[-4000:]


def test_every_link_to_a_file_leads_somewhere():
    broken = [
        f"{page.name}: {target}"
        for page in PAGES
        for target in re.findall(r"\]\(([\w./-]+)(?:#[^)]*)?\)", page.read_text())
        if not (page.parent / target).exists()
    ]
    assert broken == []
