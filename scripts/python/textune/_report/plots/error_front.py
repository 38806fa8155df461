"""Time against error, and the front of variants whose extra time buys precision."""

import math
from collections.abc import Iterator, Sequence

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from textune._report import canvas
from textune._report.canvas import COLOURS, MARKERS, Plot
from textune._report.contest import Case, Contest, positive
from textune._report.grouping import grouped

TITLE = "Time against error"
CAPTION = (
    "The largest error of one fetch, against float64, in the units of the sampled value. The front "
    "joins the fastest variant and each slower one that at least halves the error. Whiskers are "
    "95% intervals."
)


def draw(contests: Sequence[Contest]) -> Iterator[Plot]:
    judged = [contest for contest in contests if _has_a_choice(contest)]
    return canvas.panel_plot("error", TITLE, CAPTION, judged, _front)


def _judged(contest: Contest) -> list[Case]:
    return [
        case
        for case in contest.cases
        if case.time_ms
        and case.status in ("ok", "over_error")
        and case.record.get("max_error") is not None
    ]


def _error(case: Case) -> float:
    return positive(case.record["max_error"]) or 0


def _has_a_choice(contest: Contest) -> bool:
    """Errors within a factor of two of each other are the same rounding, differently ordered."""
    errors = [_error(case) for case in _judged(contest)]
    return len(errors) > 1 and max(errors) > 2 * min(errors)


def _front(panel: Axes, contest: Contest) -> dict[str, Artist]:
    cases = _judged(contest)
    limit = positive(contest.problem.get("max_error"))
    # A log axis has no zero, so exact variants get a tick of their own, left of the rest.
    zero = 10 ** (math.floor(math.log10(min(filter(None, [*map(_error, cases), limit])))) - 1)
    points = sorted((_error(c) or zero, contest.cost_ms(c).value, c.side, c.sound) for c in cases)
    canvas.interval_bars(panel, contest, cases, [_error(case) or zero for case in cases])
    keys: dict[str, Artist] = {}
    for (side, sound), group in grouped(points, lambda point: point[2:]).items():
        errors, times = [point[0] for point in group], [point[1] for point in group]
        fill = COLOURS[side] if sound else "white"
        (dots,) = panel.plot(errors, times, MARKERS[side], color=COLOURS[side], mfc=fill)
        keys[canvas.SIDE_NAMES[side] + ("" if sound else ", over the limit")] = dots
    front: list[tuple[float, float]] = []  # From the most exact to the fastest.
    for error, time_ms, *_ in sorted(points, key=lambda point: point[1]):
        if not front or error < front[0][0] / 2:
            front.insert(0, (error, time_ms))
    errors = [point[0] for point in front] + [points[-1][0]]
    times = [point[1] for point in front] + [front[-1][1]]
    panel.step(errors, times, where="post", color="black", linewidth=1, zorder=1)
    keys["front"] = Line2D([], [], color="black", linewidth=1)
    if limit:
        keys["max_error"] = panel.axvline(limit, color="#555555", linestyle="--", linewidth=1)
    canvas.log_x(panel, "largest error (sampled units)")
    if points[0][0] == zero:
        left, right = panel.get_xlim()
        ticks = [tick for tick in panel.get_xticks() if 5 * zero < tick <= right]
        panel.set_xticks([zero, *ticks], ["0", *map(canvas.figure_text, ticks)])
        panel.set_xlim(left, right)
    canvas.log_y(panel, "time for a launch (ms)")
    return keys
