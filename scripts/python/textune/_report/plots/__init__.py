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
    for draw in IN_PAGE_ORDER:
        yield from draw(contests)
