"""Each module draws one kind of plot, and yields nothing where the run has no data for it."""

from collections.abc import Iterator, Sequence

from textune._report.canvas import Plot
from textune._report.contest import Contest
from textune._report.plots import (
    break_even,
    compression,
    crossover,
    devices,
    error_front,
    filtering,
    heat_map,
    progress,
    variants,
    versus,
    working_set,
)

IN_PAGE_ORDER = (
    versus.draw,
    variants.draw,
    heat_map.draw,
    compression.draw,
    working_set.draw,
    crossover.draw,
    filtering.draw,
    error_front.draw,
    break_even.draw,
    progress.draw,
    devices.draw,
)


def draw_all(contests: Sequence[Contest]) -> Iterator[Plot]:
    """Tuned and untuned problems get separate plots, since tuning alone would set them apart."""
    swept = [contest for contest in contests if not contest.tuned]
    tuned = [contest for contest in contests if contest.tuned]
    for draw in IN_PAGE_ORDER:
        if not swept or not tuned:
            yield from draw(contests)
            continue
        names = set()
        for plot in draw(swept):
            names.add(plot.name)
            yield _marked(plot, "untuned", plot.name)
        for plot in draw(tuned):
            yield _marked(plot, "tuned", plot.name + ("-tuned" if plot.name in names else ""))


def _marked(plot: Plot, kind: str, name: str) -> Plot:
    title = f"{plot.title} ({kind})"
    heading = plot.figure.texts[0]
    heading.set_text(heading.get_text().replace(plot.title, title, 1))
    return Plot(name, title, plot.caption, plot.figure)
