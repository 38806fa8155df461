"""Rate against working set, beside the device's caches and ceilings."""

from collections.abc import Callable, Iterator, Sequence

from matplotlib.axes import Axes
from matplotlib.ticker import LogLocator

from textune._report import canvas
from textune._report.canvas import COLOURS, MARKERS, Plot
from textune._report.contest import Case, Contest, positive
from textune._report.grouping import families, grouped, labels, spread

TITLE = "Rate against working set"
SIZES = ("extent", "layers", "levels", "row_pitch", "slice_pitch")


def draw(contests: Sequence[Contest]) -> Iterator[Plot]:
    sized = [c for c in contests if c.champions and _bytes(c) and _fetches(c.champions[0])]
    series = [f for f in families(sized, SIZES) if len({_bytes(contest) for contest in f}) > 1]
    if not series:
        return
    longest = max(map(len, series))
    shown = spread([family for family in series if 2 * len(family) > longest], 4)
    names = labels([family[0] for family in shown], without=SIZES)
    figure, panels = canvas.panel_figure(
        TITLE,
        [c for family in shown for c in family],
        [name for name in names for _ in "ab"],
        columns=2,
    )
    for family, fetches, traffic in zip(shown, panels[::2], panels[1::2], strict=True):
        family.sort(key=_bytes)
        _rates(fetches, family, _fetches, "samples (10⁹/s)")
        _ceiling(fetches, family[0], "cached_gtexels_per_s", "cached texel rate")
        _rates(traffic, family, _traffic_bytes, "read and written (GB/s)")
        _ceiling(traffic, family[0], "copy_gb_per_s", "copy bandwidth")
    canvas.legend(figure, [canvas.side_key(side, "-") for side in ("global", "texture")])
    caption = (
        "The best variant of each side as the source grows. Dotted lines are the device's cache "
        "sizes, and dashed lines its measured ceilings."
    ) + canvas.shown_of(len(shown), len(series), "series")
    yield Plot("working-set", TITLE, caption, figure)


def _bytes(contest: Contest) -> float:
    return positive(contest.champions[0].record.get("source_bytes")) or 0


def _fetches(case: Case) -> float:
    return positive(case.record.get("fetches")) or 0


def _traffic_bytes(case: Case) -> float:
    keys = ("source_bytes", "table_bytes", "output_bytes")
    return sum(positive(case.record.get(key)) or 0 for key in keys)


def _size_text(size_bytes: float) -> str:
    for unit in ("B", "KiB", "MiB"):
        if size_bytes < 1024:
            return f"{size_bytes:.4g} {unit}"
        size_bytes /= 1024
    return f"{size_bytes:.4g} GiB"


def _rates(panel: Axes, family: list[Contest], work: Callable[[Case], float], label: str) -> None:
    points = [(_bytes(contest), case) for contest in family for case in contest.champions]
    for side, line in grouped(points, lambda point: point[1].side).items():
        sizes = [size for size, _ in line]
        rates = [work(case) / case.time_ms / 1e6 for _, case in line]
        lows, highs = ([work(c) / c.interval_ms[end] / 1e6 for _, c in line] for end in (1, 0))
        panel.plot(sizes, rates, color=COLOURS[side], marker=MARKERS[side])
        panel.fill_between(sizes, lows, highs, color=COLOURS[side], alpha=0.15, linewidth=0)
    for key, name in (("l1_bytes", "L1"), ("l2_bytes", "last-level cache")):
        if size := positive(family[0].device.record.get(key)):
            panel.axvline(size, color="#555555", linestyle=":", linewidth=1)
            where = panel.get_xaxis_transform()
            panel.text(
                size, 0.5, name, transform=where, rotation=90, ha="right", va="center", size=8
            )
    panel.set(xscale="log", xlabel="working set", ylabel=label)
    canvas.log_ticks(panel.xaxis, _size_text)
    panel.xaxis.set_major_locator(LogLocator(base=4, numticks=7))


def _ceiling(panel: Axes, contest: Contest, key: str, name: str) -> None:
    if rate := positive(contest.device.record.get(key)):
        panel.axhline(rate, color="#555555", linestyle="--", linewidth=1)
        panel.text(0.02, rate, name, transform=panel.get_yaxis_transform(), va="bottom", size=8)
    panel.set_ylim(0, 1.1 * max(rate or 0, panel.get_ylim()[1]))
