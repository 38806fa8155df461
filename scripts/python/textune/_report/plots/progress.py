"""The tuner's progress."""

import itertools
import math
from collections.abc import Iterator, Sequence

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from textune._report import canvas
from textune._report.canvas import COLOURS, MARKERS, Plot
from textune._report.contest import Case, Contest
from textune._report.grouping import grouped

TITLE = "The tuner's progress"
CAPTION = (
    "Each variant in the order in which the search tried it. Hollow marks were dropped: they were "
    "timed briefly and earlier than the finalists, so one may lie below the winner by chance. A "
    "line that is still falling at its end asks for a larger budget. Whiskers are the finalists' "
    "95% intervals."
)


def draw(contests: Sequence[Contest]) -> Iterator[Plot]:
    tuned = [contest for contest in contests if len(_trials(contest)) > 1]
    return canvas.panel_plot("progress", TITLE, CAPTION, tuned, _search)


def _evaluation(case: Case) -> int:
    return int(case.record.get("evaluation") or 0)


def _trials(contest: Contest) -> list[Case]:
    trials = (c for c in contest.cases if c.time_ms and c.status in ("ok", "dropped"))
    return sorted(filter(_evaluation, trials), key=_evaluation)


def _search(panel: Axes, contest: Contest) -> dict[str, Artist]:
    trials = _trials(contest)
    keys: dict[str, Artist] = {}
    for (side, sound), cases in grouped(trials, lambda case: (case.side, case.sound)).items():
        (keys[canvas.SIDE_NAMES[side] + ("" if sound else ", dropped")],) = panel.plot(
            list(map(_evaluation, cases)),
            [contest.cost_ms(case).value for case in cases],
            MARKERS[side],
            color=COLOURS[side],
            mfc=COLOURS[side] if sound else "none",
            markersize=4,
            alpha=0.75,
            rasterized=len(trials) > 500,
        )
    finalists = [case for case in trials if case.sound]
    canvas.interval_bars(panel, contest, finalists, list(map(_evaluation, finalists)))
    keys["best so far"] = _best_so_far(panel, contest, trials)
    elapsed_s = trials[-1].record.get("elapsed_s")
    panel.set_xlabel("evaluations" + (f" (in {elapsed_s:.0f} s)" if elapsed_s else ""))
    panel.xaxis.set_major_locator(MaxNLocator(integer=True, nbins=6))
    canvas.log_y(panel, "time for a launch (ms)")
    return keys


def _best_so_far(panel: Axes, contest: Contest, trials: list[Case]) -> Artist:
    """It ends at the fastest finalist: a dropped time below that one's is no gain."""
    costs = [contest.cost_ms(case).value for case in trials]
    final = min((cost for case, cost in zip(trials, costs, strict=True) if case.sound), default=0)
    so_far = itertools.accumulate((cost if cost >= final else math.inf for cost in costs), min)
    places = list(map(_evaluation, trials))
    return panel.step(places, list(so_far), where="post", color="black", linewidth=1.2)[0]
