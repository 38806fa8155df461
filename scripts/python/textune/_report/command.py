"""What `textune report` runs, once it has checked its arguments and the results files."""

import argparse
import gc
import itertools
import json
import logging
import sys
import warnings
from pathlib import Path

from textune._program import Error
from textune._report import canvas, page, plots
from textune._report.contest import contests_of
from textune._report.plots import history
from textune._results import Record, load


def write_draft(path: Path, content: bytes) -> None:
    """The command moves drafts to their places, once it has seen that they replace nothing dear."""
    try:
        path.write_bytes(content)
    except OSError as error:
        raise Error(f"{path}: can't be written: {error.strerror}; make room there") from error


def load_runs(paths: list[Path]) -> dict[str, Record]:
    """By file name, which is all that the page should give away, unless two share one."""
    distinct = len({path.name for path in paths}) == len(set(paths))
    return {path.name if distinct else str(path): load(path).document for path in paths}


def given_picture(path: Path) -> page.Picture:
    try:
        content = path.read_bytes()
    except OSError as error:
        raise Error(f"--picture: {path} can't be read: {error.strerror}") from error
    if not content.startswith(b"\x89PNG"):
        raise Error(f"--picture: {path} is not a PNG file; save it as one")
    return page.Picture("picture", path.stem, "", {"png": content})


def write_report(
    paths: list[Path], output: Path, folder: Path | None, past: Record, picture_file: Path | None
) -> None:
    given = [given_picture(picture_file)] if picture_file else []
    runs = load_runs(paths)
    contests = [contest for name, run in runs.items() for contest in contests_of(name, run)]
    canvas.use_style()
    drawn = itertools.chain(plots.draw_all(contests), history.draw(past, contests))
    pictures = [page.picture_of(plot) for plot in drawn]
    write_draft(output, page.render(runs, contests, pictures + given).encode(errors="replace"))
    if folder:
        for picture in pictures:
            for suffix, content in picture.files.items():
                write_draft(folder / f"{picture.name}.{suffix}", content)


def main() -> int:
    parser = argparse.ArgumentParser()
    parser.add_argument("results", type=Path, nargs="+")
    parser.add_argument("--output", type=Path)
    parser.add_argument("--plots", type=Path)
    parser.add_argument("--history", type=Path)
    parser.add_argument("--picture", type=Path)
    arguments = parser.parse_args()

    gc.disable()  # Millions of long-lived records: collecting them would take longer than drawing.
    logging.disable(logging.WARNING)
    warnings.filterwarnings("ignore", r"Glyph \d+|Matplotlib currently does not support")
    past = json.loads(arguments.history.read_bytes()) if arguments.history else {"series": []}
    try:
        write_report(arguments.results, arguments.output, arguments.plots, past, arguments.picture)
    except Error as error:
        print(f"textune: {error}", file=sys.stderr)
        return error.status
    except KeyboardInterrupt:
        return 130
    return 0
