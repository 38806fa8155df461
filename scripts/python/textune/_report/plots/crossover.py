"""Where textures overtake global loads, as a pattern's angle, scale or other number changes."""

import itertools
import math
from collections.abc import Iterator, Sequence

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes

from textune._report import canvas
from textune._report.canvas import SERIES, Plot
from textune._report.contest import Contest, Estimate
from textune._report.grouping import families, grouped, labels, varying_axes

UNITS = {"angle": "angle (degrees)", "scale": "scale (×)"}
MOST_PARAMETERS = 4
Curve = list[tuple[float, Estimate]]


def draw(contests: Sequence[Contest]) -> Iterator[Plot]:
    compared = [contest for contest in contests if contest.speedup]
    keys = [key for key in varying_axes(compared) if key.startswith("pattern.")]
    keys.sort(key=lambda key: key.removeprefix("pattern.") not in UNITS)
    plots = (_plot(compared, key) for key in keys if key.removeprefix("pattern.").isidentifier())
    yield from itertools.islice(filter(None, plots), MOST_PARAMETERS)


def _number(contest: Contest, key: str) -> float:
    try:
        return float(contest.axes[key])
    except (KeyError, ValueError):
        return math.nan


def _plot(contests: Sequence[Contest], key: str) -> Plot | None:
    along = (key, "output.extent")
    series = families((c for c in contests if math.isfinite(_number(c, key))), along)
    series = [family for family in series if len({c.axes[key] for c in family}) > 1]
    if not series:
        return None
    curves = [
        sorted(((_number(c, key), c.speedup) for c in family if c.speedup), key=lambda p: p[0])
        for family in series
    ]
    parameter = key.removeprefix("pattern.")
    title = f"The crossover against {parameter}"
    firsts = [family[0] for family in series]
    figure = canvas.new_figure(title, firsts, 4)
    panel = figure.subplots()
    caption = "Textures are faster above 1×, and global loads below. "
    if len(curves) <= len(SERIES):
        lines = [_line(panel, curve, *style) for curve, style in zip(curves, SERIES, strict=False)]
        canvas.legend(figure, zip(labels(firsts, without=along), lines, strict=True), columns=3)
        caption += "Whiskers are 95% intervals."
    else:
        canvas.legend(figure, _summary(panel, curves))
        caption += f"There are {len(curves):,} series, so their spread is shown."
    _parameter_axis(panel, parameter, sorted({x for curve in curves for x, _ in curve}))
    canvas.speedup_axis(panel, "y")
    return Plot(f"crossover-{parameter}", title, caption, figure)


def _line(panel: Axes, curve: Curve, colour: str, marker: str) -> Artist:
    xs = [x for x, _ in curve]
    lows, highs = [s.low for _, s in curve], [s.high for _, s in curve]
    panel.vlines(xs, lows, highs, color=colour, alpha=0.6, linewidth=1)
    return panel.plot(xs, [s.value for _, s in curve], color=colour, marker=marker)[0]


def _summary(panel: Axes, curves: list[Curve]) -> list[tuple[str, Artist]]:
    columns = grouped((point for curve in curves for point in curve), lambda point: point[0])
    xs = sorted(columns)
    least, low, median, high, most = np.transpose(
        [np.percentile([s.value for _, s in columns[x]], [0, 25, 50, 75, 100]) for x in xs]
    )
    return [
        ("all series", panel.fill_between(xs, least, most, color="#E4E4E4", linewidth=0)),
        ("the middle half", panel.fill_between(xs, low, high, color="#B0B0B0", linewidth=0)),
        ("median", panel.plot(xs, median, color="black", marker="o" if len(xs) < 50 else "")[0]),
    ]


def _parameter_axis(panel: Axes, parameter: str, values: list[float]) -> None:
    label = UNITS.get(parameter, parameter)
    panel.set_xlabel(label)
    if parameter != "angle" and values[0] > 0 and values[-1] >= 8 * values[0]:
        canvas.log_x(panel, label)
    if len(values) <= 13:
        panel.set_xticks(values, [canvas.figure_text(value) for value in values])
