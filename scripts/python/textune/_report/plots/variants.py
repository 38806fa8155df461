"""Each method's best time, for a few problems."""

from collections.abc import Iterator, Sequence

from matplotlib.axes import Axes

from textune._report import canvas
from textune._report.canvas import COLOURS, Plot
from textune._report.contest import Case, Contest
from textune._report.grouping import grouped, labels, spread

TITLE = "The best time of each method"
MOST_BARS = 14


def draw(contests: Sequence[Contest]) -> Iterator[Plot]:
    timed = [contest for contest in contests if sum(case.sound for case in contest.cases) > 1]
    if not timed:
        return
    shown = spread(timed, 4)
    figure, panels = canvas.panel_figure(TITLE, shown, labels(shown), columns=2)
    sides = {side for c, panel in zip(shown, panels, strict=True) for side in _bars(panel, c)}
    canvas.legend(figure, map(canvas.side_key, sorted(sides)))
    caption = (
        "Each way to store and fetch, at its best launch shape, with the 95% interval. Pale bars "
        "are variants that the tuner dropped early, or that are past the error limit."
    )
    yield Plot(
        "variants", TITLE, caption + canvas.shown_of(len(shown), len(timed), "problems"), figure
    )


def _leaders(contest: Contest) -> list[Case]:
    def standing(case: Case) -> tuple[bool, bool, float]:
        return case.id != contest.best.get("case"), not case.sound, contest.cost_ms(case).value

    timed = [c for c in contest.cases if c.time_ms and c.status in ("ok", "dropped", "over_error")]
    methods = grouped(sorted(timed, key=standing), lambda case: case.method_name).values()
    leaders = [cases[0] for cases in methods][:MOST_BARS]
    return sorted(leaders, key=lambda case: contest.cost_ms(case).value)


def _bars(panel: Axes, contest: Contest) -> set[str]:
    leaders = _leaders(contest)
    costs = [contest.cost_ms(case) for case in leaders]
    # A hopeless variant runs off the edge, or it would squeeze the contest into a corner.
    right = min(max(cost.high for cost in costs), 8 * costs[0].value)
    for row, (case, cost) in enumerate(zip(leaders, costs, strict=True)):
        length = min(cost.value, right)
        panel.barh(row, length, 0.7, color=COLOURS[case.side], alpha=1 if case.sound else 0.35)
        end = min(cost.high, right)
        panel.hlines(row, min(cost.low, right), end, color="black", linewidth=1)
        won = case.id == contest.best.get("case")
        note = " best" if won else " over error" if case.status == "over_error" else ""
        text = f" {'» ' if cost.value > right else ''}{canvas.figure_text(cost.value)}{note}"
        panel.text(end, row, text, va="center", fontsize=8, weight="bold" if won else "normal")
    names = [canvas.plain(case.method_name, 34, lines=1) for case in leaders]
    panel.set_yticks(range(len(leaders)), names, fontsize=8)
    panel.set(ylim=(max(4, len(leaders)) - 0.4, -0.6), xlim=(0, right * 1.25))
    panel.set_xlabel("time for a launch (ms)")
    panel.locator_params(axis="x", nbins=5)
    panel.xaxis.set_major_formatter(lambda value, _: canvas.figure_text(value))
    panel.grid(axis="y", visible=False)
    return {case.side for case in leaders}
