"""Time against the bytes that a texel takes, across formats."""

import math
from collections.abc import Iterator, Sequence

from matplotlib.axes import Axes

from textune._report import canvas
from textune._report.canvas import COLOURS, MARKERS, Plot
from textune._report.contest import Contest
from textune._report.grouping import families, grouped, labels, natural, spread

TITLE = "Time against bytes a texel"
FORMATS = ("image.format", "output.format")


def draw(contests: Sequence[Contest]) -> Iterator[Plot]:
    sized = [contest for contest in contests if contest.champions and _texel_bytes(contest)]
    series = [f for f in families(sized, FORMATS) if len(set(map(_texel_bytes, f))) > 1]
    if not series:
        return
    shown = spread(series, 3)
    names = labels([family[0] for family in shown], without=FORMATS)
    figure, panels = canvas.panel_figure(TITLE, [c for f in shown for c in f], names, columns=1)
    for family, panel in zip(shown, panels, strict=True):
        _times(panel, family)
    canvas.legend(figure, [canvas.side_key(side) for side in ("global", "texture")])
    caption = (
        "The best variant of each side for each format, with 95% intervals. Formats in one band "
        "take as many bytes for a texel of the source. A variant may read a copy that takes more."
    ) + canvas.shown_of(len(shown), len(series), "series")
    yield Plot("bytes-a-texel", TITLE, caption, figure)


def _texel_bytes(contest: Contest) -> float:
    """Blocks at the edges may be partly empty, so the result is rounded to half a byte."""
    image = contest.problem.get("image", {})
    faces = 6 if str(image.get("type")).startswith("cube") else 1
    try:
        sides = list(image["extent"])
        if str(image["format"]).startswith("bc"):
            sides[:2] = [4 * math.ceil(side / 4) for side in sides[:2]]
        texels = math.prod(sides) * image.get("layers", 1) * faces
        return float(round(2 * contest.champions[0].record["source_bytes"] / texels) / 2)
    except (KeyError, TypeError, ValueError, ArithmeticError):
        return 0


def _format(contest: Contest) -> str:
    return canvas.plain(str(contest.problem["image"]["format"]), 16, lines=1)


def _times(panel: Axes, family: list[Contest]) -> None:
    family.sort(key=lambda contest: (_texel_bytes(contest), natural(_format(contest))))
    points = [(place, case) for place, contest in enumerate(family) for case in contest.champions]
    for side, line in grouped(points, lambda point: point[1].side).items():
        places, times = [place for place, _ in line], [case.time_ms for _, case in line]
        lows, highs = ([case.interval_ms[end] for _, case in line] for end in (0, 1))
        panel.vlines(places, lows, highs, color=COLOURS[side], linewidth=1)
        panel.plot(places, times, color=COLOURS[side], marker=MARKERS[side], linestyle="")
    start = -0.5
    for band, (size_bytes, alike) in enumerate(grouped(family, _texel_bytes).items()):
        panel.axvspan(start, start + len(alike), color="#000000", alpha=0.05 * (band % 2), lw=0)
        where = panel.get_xaxis_transform()
        middle = start + len(alike) / 2
        panel.text(middle, 0.98, f"{size_bytes:g} B", transform=where, ha="center", va="top")
        start += len(alike)
    panel.set_xticks(range(len(family)), list(map(_format, family)), rotation=35, ha="right")
    panel.set(xlim=(-0.5, start), yscale="log")
    panel.margins(y=0.2)
    panel.grid(axis="x", visible=False)
    canvas.log_y(panel, "time for a launch (ms)")
