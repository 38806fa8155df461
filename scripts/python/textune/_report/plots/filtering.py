"""What mip filtering and anisotropy cost, against the error that they remove."""

from collections.abc import Iterator, Sequence

from matplotlib.artist import Artist
from matplotlib.axes import Axes

from textune._report import canvas, labelling
from textune._report.canvas import SERIES, Plot
from textune._report.contest import Case, Contest, positive
from textune._report.grouping import describe, families, grouped, labels, spread, varying_axes

TITLE = "Mip and anisotropy: cost against error"
QUALITY = ("anisotropy", "mip_filter", "levels", "lod_bias", "min_lod", "max_lod")
Point = tuple[Contest, Case]


def draw(contests: Sequence[Contest]) -> Iterator[Plot]:
    judged = [contest for contest in contests if any(map(_error, contest.champions))]
    series = families(judged, QUALITY) or [[contest] for contest in judged]
    if not series:
        return
    shown = spread(series, 4)
    firsts = [family[0] for family in shown]
    figure, panels = canvas.panel_figure(TITLE, firsts, labels(firsts, QUALITY), columns=2)
    keys = [k for k in varying_axes([c for f in shown for c in f]) if k.endswith(QUALITY[1:])]
    styles: dict[str, tuple[str, str]] = {}
    lines: dict[str, Artist] = {}
    for family, panel in zip(shown, panels, strict=True):
        for name, points in _lines(family, keys).items():
            style = styles.setdefault(name, SERIES[len(styles) % len(SERIES)])
            lines[name] = _trade_off(panel, points, *style)
        panel.set_xscale("log")
        panel.margins(0.12)
        canvas.log_x(panel, "time for a launch (ms)")
        panel.set_ylabel("RMS error (sampled units)")
    canvas.legend(figure, list(lines.items())[: len(SERIES)], columns=2)
    caption = (
        "Each point is one setting's best variant, and its error is the RMS distance from a "
        "supersampled image. The numbers give the anisotropy, and whiskers are 95% intervals. "
        "Lower left is better."
    ) + canvas.shown_of(len(shown), len(series), "series")
    yield Plot("filtering", TITLE, caption, figure)


def _error(case: Case) -> float:
    return positive(case.record.get("supersampled_error")) or 0


def _anisotropy(contest: Contest) -> float:
    return positive(contest.problem.get("sampler", {}).get("anisotropy")) or 1


def _lines(family: list[Contest], keys: list[str]) -> dict[str, list[Point]]:
    def name(point: Point) -> str:
        return ", ".join(filter(None, [canvas.SIDE_NAMES[point[1].side], describe(point[0], keys)]))

    points = ((c, case) for c in sorted(family, key=_anisotropy) for case in c.champions)
    return grouped((point for point in points if _error(point[1])), name)


def _trade_off(panel: Axes, points: list[Point], colour: str, marker: str) -> Artist:
    # Past the footprint's own ratio, more anisotropy changes nothing: such points share a note.
    for alike in grouped(points, lambda point: f"{_error(point[1]):.2e}").values():
        contest, case = alike[0]
        note = f"{_anisotropy(contest):g}×" + (" and up" if len(alike) > 1 else "")
        where = case.time_ms, _error(case)
        labelling.note(panel, note, where, colour)
    times, errors = [case.time_ms for _, case in points], [_error(case) for _, case in points]
    lows, highs = zip(*(case.interval_ms for _, case in points), strict=True)
    panel.hlines(errors, lows, highs, color=colour, alpha=0.6, linewidth=1)
    return panel.plot(times, errors, color=colour, marker=marker, linewidth=1)[0]
