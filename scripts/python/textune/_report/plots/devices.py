"""The same problems on several devices."""

from collections.abc import Iterator, Sequence

from matplotlib.lines import Line2D

from textune._report import canvas
from textune._report.canvas import SERIES, Plot
from textune._report.contest import Contest
from textune._report.grouping import grouped, labels, spread

TITLE = "Devices side by side"
MOST_ROWS = 24


def draw(contests: Sequence[Contest]) -> Iterator[Plot]:
    timed = [contest for contest in contests if contest.champions]
    devices = list(grouped(timed, lambda contest: contest.device))[: len(SERIES)]
    if len(devices) < 2:
        return
    timed = [contest for contest in timed if contest.device in devices]
    # Default sizes follow the device, so two runs of one spec may have no problem in common.
    # Each size then gets a row of its own.
    shared = _on_several_devices(timed) or [
        [contest] for row in _on_several_devices(timed, ("extent", "levels")) for contest in row
    ]
    if not shared:
        return
    rows = spread(shared, MOST_ROWS)
    figure = canvas.new_figure(TITLE, timed, 1.3 + max(0.4, 0.12 * len(devices)) * len(rows))
    times, ratios = figure.subplots(1, 2, sharey=True)
    for place, row in enumerate(rows):
        for contest in row:
            number = devices.index(contest.device)
            colour, marker = SERIES[number]
            y = place + 0.6 * ((number + 0.5) / len(devices) - 0.5)
            winner = min(map(contest.cost_ms, contest.champions), key=lambda cost: cost.value)
            for panel, value in ((times, winner), (ratios, contest.speedup)):
                if value:
                    reach = canvas.whiskers([value])
                    panel.errorbar(value.value, y, xerr=reach, color=colour, marker=marker)
    times.set_yticks(
        range(len(rows)), map(canvas.plain, labels([row[0] for row in rows], without=("device",)))
    )
    times.set_ylim(len(rows) - 0.5, -0.5)
    canvas.log_x(times, "best time for a launch (ms)")
    canvas.speedup_axis(ratios, "x")
    keys = [Line2D([], [], color=colour, marker=marker, linestyle="") for colour, marker in SERIES]
    canvas.legend(figure, zip((device.title for device in devices), keys, strict=False), columns=2)
    caption = "The best time on each device, and what textures gain there, with 95% intervals."
    caption += canvas.shown_of(len(rows), len(shared), "problems")
    yield Plot("devices", TITLE, caption, figure)


def _on_several_devices(
    contests: Sequence[Contest], ignored: tuple[str, ...] = ()
) -> list[list[Contest]]:
    """The groups that ran on several devices, and differ only in axes that end in `ignored`."""

    def problem(contest: Contest) -> frozenset[tuple[str, str]]:
        return frozenset(item for item in contest.axes.items() if not item[0].endswith(ignored))

    rows = grouped(contests, problem).values()
    return [row for row in rows if len({contest.device for contest in row}) > 1]
