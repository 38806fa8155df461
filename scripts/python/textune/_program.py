"""Finds and runs the textune program."""

import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import warnings
from pathlib import Path

StrPath = str | os.PathLike[str]


class Error(RuntimeError):
    """`status` is the command's: 1 a check failed, 2 bad input, 3 no device or toolchain."""

    def __init__(self, message: str, status: int = 2) -> None:
        super().__init__(message)
        self.status = status


class InputError(Error, ValueError):
    """An argument has the wrong shape, device or value."""


class ArgumentTypeError(InputError, TypeError):
    """An argument is missing, unknown or of the wrong type."""


def find_program() -> str:
    package = Path(__file__).resolve().parent
    in_wheel = package / "bin"
    in_checkout = package.parent.parent.parent / "build/bin"
    in_prefix = package.parent.parent.parent.parent / "bin"
    folders = [str(in_wheel), str(in_checkout), str(in_prefix), os.environ.get("PATH", "")]
    program = shutil.which("textune", path=os.pathsep.join(folders))
    if program is None:
        raise Error(f"no textune program in {in_wheel} or on PATH; install textune with pip", 3)
    return program


def environment() -> dict[str, str]:
    """This Python has the report's dependencies, so `textune report` should use it."""
    return {"TEXTUNE_PYTHON": sys.executable, **os.environ}


class _ProgressBar:
    """Redraws one line on standard error for each of the command's lines of progress."""

    def __init__(self, wanted: bool | None) -> None:
        is_seen = sys.stderr is not None and (sys.stderr.isatty() or "ipykernel" in sys.modules)
        self._wanted = is_seen if wanted is None else wanted
        self._width = 0

    def show(self, line: str) -> None:
        found = re.fullmatch(r"\w+: +(\d+)%(.*)\n", line)
        if not found or not self._wanted:
            return
        self._width = shutil.get_terminal_size().columns - 1
        bar = ("#" * (int(found[1]) // 5)).ljust(20, "-")
        self._draw(f"[{bar}] {found[1]:>3}%{found[2]}")

    def erase(self) -> None:
        if self._width:
            self._draw("")

    def _draw(self, text: str) -> None:
        print(f"\r{text:{self._width}.{self._width}}", end="\r", file=sys.stderr, flush=True)


def run(
    *arguments: StrPath,
    stdin: str = "",
    progress: bool | None = False,
    reports_failure: bool = False,
) -> str:
    """Returns the command's output. With `reports_failure`, that may tell of a failed check."""
    bar = _ProgressBar(progress)
    said = []
    with tempfile.TemporaryFile() as given, tempfile.TemporaryFile() as printed:
        given.write(stdin.encode())
        given.seek(0)
        with subprocess.Popen(
            [find_program(), *arguments],
            stdin=given,
            stdout=printed,
            stderr=subprocess.PIPE,
            env=environment(),
            errors="replace",
        ) as process:
            try:
                for line in process.stderr or ():
                    said.append(line)
                    bar.show(line)
            except BaseException:
                process.terminate()
                raise
            finally:
                bar.erase()
        printed.seek(0)
        output = printed.read().decode(errors="replace")
    status, messages = process.returncode, "".join(said)
    for warning in re.findall("^textune: warning: (.*)", messages, re.MULTILINE):
        warnings.warn(warning, stacklevel=4)
    if status == 0 or (status == 1 and reports_failure and output):
        return output
    # The last message, which may run over several lines, as a compiler's log does.
    message = re.split("^textune: ", messages, flags=re.MULTILINE)[-1].strip()
    raise Error(message or f"ended with status {status}", status)


def main() -> None:
    """The `textune` command of a pip install."""
    program = find_program()
    # Python ignores these, and the program would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    os.execve(program, [program, *sys.argv[1:]], environment())
