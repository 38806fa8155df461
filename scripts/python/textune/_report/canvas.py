"""What the plots have in common: colours, axes, and text that is never markup."""

import math
import re
import textwrap
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

import matplotlib
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import XAxis, YAxis
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator, NullLocator

from textune._report.contest import Case, Contest, Estimate
from textune._report.grouping import grouped, in_common, labels, spread

# Okabe and Ito's colours, which stay apart for colour-blind readers. Shapes repeat the meaning.
COLOURS = {
    "texture": "#D55E00",
    "global": "#0072B2",
    "constant": "#009E73",
    "tie": "#777777",
    "noisy": "#BBBBBB",
}
MARKERS = {"texture": "o", "global": "s", "constant": "^", "tie": "D", "noisy": "X"}
SIDE_NAMES = {"texture": "texture", "global": "global loads", "constant": "constant memory"}
SERIES = list(
    zip(
        ["#000000", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#0072B2", "#777777"],
        "osD^vPX*",
        strict=True,
    )
)
WIDTH_INCHES = 10
MOST_PANELS = 6
# By the decades that an axis spans.
STEPS_IN_A_DECADE = {1.3: (1, 2, 3, 5), 2: (1, 2, 5), 3: (1, 3), math.inf: (1,)}
CPU_NOTE = "CPU timings predict nothing about GPUs"
SPEEDUP = "texture speed-up over global loads"


@dataclass(frozen=True)
class Plot:
    name: str
    title: str
    caption: str
    figure: Figure


def use_style() -> None:
    matplotlib.rcdefaults()  # The user's settings might send labels through TeX.
    # A figure is laid out once for all formats, so its text must be as wide in each of them.
    matplotlib.rc("text", parse_math=False, hinting="none")
    matplotlib.rc("font", size=9.5)
    matplotlib.rc("axes", titlesize=9.5, axisbelow=True, grid=True, edgecolor="#999999")
    matplotlib.rc("axes.spines", top=False, right=False)
    matplotlib.rc("grid", color="#E8E8E8")
    matplotlib.rc("lines", markersize=5)
    matplotlib.rc("legend", frameon=False)
    matplotlib.rc("svg", hashsalt="textune")  # The same results give the same files.


def plain(text: str, width: int = 48, lines: int = 2) -> str:
    """The user's text, cut to size, without the control characters that an SVG can't hold."""
    printable = "".join(letter if letter.isprintable() else " " for letter in text[:1000])
    return textwrap.fill(printable, width, max_lines=lines, placeholder=" …")


def new_figure(title: str, contests: Sequence[Contest], height_inches: float) -> Figure:
    """A figure that names its devices, so that it can be shown away from the page."""
    devices = list(grouped(contests, lambda contest: contest.device))
    heading = " – ".join(filter(None, [title, plain(in_common(contests), 70, lines=1)]))
    lines = [heading, plain("; ".join(device.title for device in devices), 120)]
    if any(device.is_cpu for device in devices):
        lines.append(CPU_NOTE)
    figure = Figure(figsize=(WIDTH_INCHES, height_inches + 0.8), layout="constrained")
    figure.suptitle("\n".join(filter(None, lines)), fontsize=10, x=0.01, ha="left")
    return figure


def panel_figure(
    title: str, contests: Sequence[Contest], names: Sequence[str], columns: int = 3
) -> tuple[Figure, list[Axes]]:
    """One titled panel for each name."""
    columns = 2 if len(names) == 4 else min(columns, len(names))
    rows = math.ceil(len(names) / columns)
    figure = new_figure(title, contests, 3.9 if rows == 1 else 3.1 * rows)
    panels = [figure.add_subplot(rows, columns, place + 1) for place in range(len(names))]
    for panel, name in zip(panels, names, strict=True):
        if name != in_common(contests):
            panel.set_title(plain(name, 90 // columns, lines=3))
    return figure, panels


def panel_plot(
    name: str,
    title: str,
    caption: str,
    contests: Sequence[Contest],
    draw_panel: Callable[[Axes, Contest], dict[str, Artist]],
    *,
    most: int = MOST_PANELS,
    columns: int = 3,
) -> Iterator[Plot]:
    """A panel for each of a few contests, if there are any. `draw_panel` gives its legend keys."""
    if not contests:
        return
    shown = spread(contests, most)
    figure, panels = panel_figure(title, shown, spread(labels(contests), most), columns)
    keys: dict[str, Artist] = {}
    for contest, panel in zip(shown, panels, strict=True):
        keys.update(draw_panel(panel, contest))
    legend(figure, keys.items())
    yield Plot(name, title, caption + shown_of(len(shown), len(contests), "problems"), figure)


def shown_of(shown: int, total: int, things: str) -> str:
    return "" if shown == total else f" {shown} of the {total:,} {things} are shown."


def figure_text(value: float) -> str:
    if 1000 <= abs(value) < 1e6:
        return f"{value:,.0f}"
    if 0 < abs(value) < 1e-3:
        return re.sub(r"\.?0*e-0?", "e-", f"{value:.2e}")
    return f"{value:.3g}".replace("e+0", "e").replace("e+", "e")


def log_ticks(axis: XAxis | YAxis, text: Callable[[float], str] = figure_text) -> None:
    """Plain numbers on a log axis, as many as its range has room for. Call it after drawing."""
    low, high = sorted(axis.get_view_interval())
    if high < 1.5 * low:  # A narrow range would make noise look like a difference.
        middle = math.sqrt(low * high)
        low, high = middle / 1.25, middle * 1.25
        axis.axes.set(**{f"{axis.axis_name}lim": (low, high)})
    decades = math.log10(high / low)
    if decades < 0.9:
        axis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
    else:
        steps = next(steps for most, steps in STEPS_IN_A_DECADE.items() if decades < most)
        axis.set_major_locator(LogLocator(subs=steps, numticks=6))
    axis.set_minor_locator(NullLocator())
    axis.set_major_formatter(FuncFormatter(lambda value, _: text(value)))


def log_x(panel: Axes, label: str) -> None:
    panel.set(xscale="log", xlabel=label)
    log_ticks(panel.xaxis)


def log_y(panel: Axes, label: str) -> None:
    panel.set(yscale="log", ylabel=label)
    log_ticks(panel.yaxis)


def speedup_axis(panel: Axes, direction: str, label: str = SPEEDUP) -> None:
    """A log axis around 1×, so that twice and half as fast look alike. Call it after drawing."""
    axis = panel.xaxis if direction == "x" else panel.yaxis
    panel.set(**{f"{direction}scale": "log", f"{direction}label": label})
    low, high = axis.get_view_interval() if panel.lines or panel.patches else (0.5, 2)
    panel.set(**{f"{direction}lim": (min(low, 0.8), max(high, 1.25))})
    (panel.axvline if direction == "x" else panel.axhline)(1, color="black", linewidth=0.8)
    log_ticks(axis, lambda value: f"{figure_text(value)}×")
    if 4 < max(high, 1) / min(low, 1) < 64:
        axis.set_major_locator(LogLocator(base=2, numticks=8))


def whiskers(estimates: Sequence[Estimate]) -> list[list[float]]:
    return [[e.value - e.low for e in estimates], [e.high - e.value for e in estimates]]


def interval_bars(
    panel: Axes, contest: Contest, cases: Sequence[Case], xs: Sequence[float]
) -> None:
    """Draws the 95% interval of each case's cost, upright at its x."""
    costs = [contest.cost_ms(case) for case in cases]
    colours = [COLOURS[case.side] for case in cases]
    panel.vlines(
        xs, [c.low for c in costs], [c.high for c in costs], colours, linewidth=1, alpha=0.6
    )


def side_key(side: str, linestyle: Literal["", "-"] = "") -> tuple[str, Artist]:
    line = Line2D([], [], color=COLOURS[side], marker=MARKERS[side], linestyle=linestyle)
    return SIDE_NAMES.get(side, side), line


def legend(figure: Figure, keys: Iterable[tuple[str, Artist]], columns: int = 6) -> None:
    entries = list(keys)
    # The space keeps a name that starts with an underscore from being left out.
    names = [" " + plain(name, 120 // min(columns, len(entries))) for name, _ in entries]
    figure.legend([key for _, key in entries], names, loc="outside lower center", ncols=columns)
