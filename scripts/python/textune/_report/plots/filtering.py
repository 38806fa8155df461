"""What mip filtering and anisotropy cost, against the error that they remove."""

from collections.abc import Iterator, Sequence

from matplotlib.axes import Axes

from textune._report import canvas
from textune._report.canvas import COLOURS, MARKERS, Plot
from textune._report.contest import Case, Contest, positive
from textune._report.grouping import describe, families, grouped, labels, spread, varying_axes

TITLE = "Mip and anisotropy: cost against error"
QUALITY = ("anisotropy", "mip_filter", "levels", "lod_bias", "min_lod", "max_lod")
MOST_NOTES = 12


def draw(contests: Sequence[Contest]) -> Iterator[Plot]:
    judged = [contest for contest in contests if any(map(_error, contest.champions))]
    series = families(judged, QUALITY) or [[contest] for contest in judged]
    if not series:
        return
    shown = spread(series, 4)
    firsts = [family[0] for family in shown]
    figure, panels = canvas.panel_figure(TITLE, firsts, labels(firsts, QUALITY), columns=2)
    sides = {side for f, panel in zip(shown, panels, strict=True) for side in _trade_off(panel, f)}
    canvas.legend(figure, [canvas.side_key(side) for side in sorted(sides)])
    caption = (
        "Each point is one setting's best variant, and its error is the RMS distance from a "
        "supersampled image. Lines join rising anisotropy. Lower left is better."
    ) + canvas.shown_of(len(shown), len(series), "series")
    yield Plot("filtering", TITLE, caption, figure)


def _error(case: Case) -> float:
    return positive(case.record.get("supersampled_error")) or 0


def _anisotropy(contest: Contest) -> float:
    return positive(contest.problem.get("sampler", {}).get("anisotropy")) or 1


def _trade_off(panel: Axes, family: list[Contest]) -> set[str]:
    keys = varying_axes(family)
    others = [key for key in keys if not key.endswith("anisotropy")]
    points = [(c, case) for c in sorted(family, key=_anisotropy) for case in c.champions]
    points = [point for point in points if _error(point[1])]
    lines = grouped(points, lambda point: (point[1].side, describe(point[0], others)))
    for (side, _), line in lines.items():
        times, errors = [case.time_ms for _, case in line], [_error(case) for _, case in line]
        panel.plot(times, errors, color=COLOURS[side], marker=MARKERS[side], linewidth=1)
    for (_, setting), line in spread(list(lines.items()), MOST_NOTES):
        for contest, case in line:
            notes = [f"{_anisotropy(contest):g}×"] if len(others) < len(keys) else []
            notes += [canvas.plain(setting, 24)] if case is line[-1][1] else []
            where = case.time_ms, _error(case)
            panel.annotate(" ".join(notes), where, (4, 4), textcoords="offset points", size=7.5)
    panel.set_xscale("log")
    panel.margins(0.2, 0.15)
    canvas.log_x(panel, "time for a launch (ms)")
    panel.set_ylabel("RMS error (units of the sampled value)")
    return {side for side, _ in lines}
