"""Time against the bytes that a texel takes, across formats."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from matplotlib.artist import Artist
from matplotlib.axes import Axes

from textune._report import canvas
from textune._report.canvas import COLOURS, MARKERS, Plot
from textune._report.contest import Case, Contest
from textune._report.grouping import families, grouped, labels, natural, spread

TITLE = "Time against bytes a texel"
FORMATS = ("image.format", "output.format")
# Each way to read has a name, a place beside the format's tick, and a style.
WAYS: dict[str, tuple[str, float, dict[str, Any]]] = {
    "global": ("global loads", -0.15, {"color": COLOURS["global"], "marker": MARKERS["global"]}),
    "texture": ("texture", 0, {"color": COLOURS["texture"], "marker": MARKERS["texture"]}),
    "decoded": ("a decoded copy", 0.15, {"color": "#555555", "marker": "D", "mfc": "white"}),
}


def draw(contests: Sequence[Contest]) -> Iterator[Plot]:
    sized = [contest for contest in contests if contest.champions and _texel_bytes(contest)]
    series = [f for f in families(sized, FORMATS) if len(set(map(_texel_bytes, f))) > 1]
    if not series:
        return
    shown = spread(series, 3)
    names = labels([family[0] for family in shown], without=FORMATS)
    figure, panels = canvas.panel_figure(TITLE, [c for f in shown for c in f], names, columns=1)
    keys: dict[str, Artist] = {}
    for family, panel in zip(shown, panels, strict=True):
        keys |= _times(panel, family)
    canvas.legend(figure, keys.items())
    caption = (
        "The best variant of each kind for each format, with 95% intervals. Formats in one band "
        "take as many bytes a texel. A decoded copy takes more, and its set-up is not counted."
    ) + canvas.shown_of(len(shown), len(series), "series")
    yield Plot("bytes-a-texel", TITLE, caption, figure)


def _format(contest: Contest) -> str:
    return contest.axes.get("image.format", "")


def _texel_bytes(contest: Contest) -> float:
    """It is 0 for a name that is no format's."""
    name = _format(contest)
    if re.fullmatch("bc[1-7]h?(_srgb|_signed)?", name):
        return 0.5 if name[2] in "14" else 1
    if plain := re.fullmatch("[a-z]{1,5}(8|16|32|64)(?:x([0-9]{1,2}))?", name):
        return int(plain[1]) / 8 * int(plain[2] or 1)
    return 4 if name in ("rgb10a2", "rg11b10f", "rgb9e5") else 0


def _way(case: Case) -> str:
    return "decoded" if case.variant.get("packing") == "decoded" else case.side


def _times(panel: Axes, family: list[Contest]) -> dict[str, Artist]:
    family.sort(key=lambda contest: (_texel_bytes(contest), natural(_format(contest))))
    keys: dict[str, Artist] = {}
    for place, contest in enumerate(family):
        for way, cases in grouped((c for c in contest.cases if c.sound), _way).items():
            if way not in WAYS:
                continue
            name, shift, style = WAYS[way]
            best = min(cases, key=lambda case: case.time_ms)
            panel.vlines(place + shift, *best.interval_ms, color=style["color"], linewidth=1)
            keys[name] = panel.plot(place + shift, best.time_ms, linestyle="", **style)[0]
    start = -0.5
    for band, (size_bytes, alike) in enumerate(grouped(family, _texel_bytes).items()):
        panel.axvspan(start, start + len(alike), color="#000000", alpha=0.05 * (band % 2), lw=0)
        where = panel.get_xaxis_transform()
        middle = start + len(alike) / 2
        panel.text(middle, 0.98, f"{size_bytes:g} B", transform=where, ha="center", va="top")
        start += len(alike)
    panel.set_xticks(range(len(family)), list(map(_format, family)), rotation=25, ha="right")
    panel.set(xlim=(-0.5, start), yscale="log")
    panel.margins(y=0.2)
    panel.grid(axis="x", visible=False)
    canvas.log_y(panel, "time for a launch (ms)")
    return keys
