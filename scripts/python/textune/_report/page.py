"""Puts the answer, the plots and the tables into one HTML page."""

import base64
import io
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import jinja2

from textune._report import labelling, tables
from textune._report.answer import headline
from textune._report.canvas import Plot
from textune._report.contest import Contest
from textune._report.grouping import grouped
from textune._results import Record


@dataclass(frozen=True)
class Picture:
    name: str
    title: str
    caption: str
    files: dict[str, bytes]  # By suffix.


def picture_of(plot: Plot) -> Picture:
    labelling.settle(plot.figure)
    files = {}
    for suffix, metadata in (("png", {"Software": None}), ("svg", {"Date": None})):
        buffer = io.BytesIO()
        plot.figure.savefig(buffer, format=suffix, dpi=150, metadata=metadata)
        files[suffix] = buffer.getvalue()
    return Picture(plot.name, plot.title, plot.caption, files)


def render(runs: dict[str, Record], contests: Sequence[Contest], pictures: list[Picture]) -> str:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["base64"] = lambda content: base64.b64encode(content).decode()
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False}
    several = len(runs) > 1
    listings = [
        tables.problems(contests, several),
        tables.skipped(contests),
        tables.cases(contests, several),
    ]
    return environment.get_template("page.html").render(
        answer=headline(contests),
        runs=runs,
        devices=list(grouped(contests, lambda contest: contest.device)),
        statuses=Counter(case.status for contest in contests for case in contest.cases),
        pictures=pictures,
        tables=[table for table in listings if table.rows],
    )
