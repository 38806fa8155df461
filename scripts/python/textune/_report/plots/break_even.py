"""How many launches a texture needs to pay for its set-up."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import NDArray

from textune._report import canvas
from textune._report.canvas import COLOURS, SERIES, Plot
from textune._report.contest import Case, Contest
from textune._report.grouping import labels, spread

TITLE = "Break-even reuse"
LAUNCHES = "launches for each set-up"


@dataclass(frozen=True)
class Race:
    contest: Contest
    texture: Case
    loads: Case

    @property
    def saving_ms(self) -> float:
        return self.loads.time_ms - self.texture.time_ms

    @property
    def extra_setup_ms(self) -> float:
        return self.texture.setup_ms - self.loads.setup_ms

    @property
    def pays_from(self) -> float:
        """The first launch count at which the texture is ahead."""
        if self.saving_ms > self.extra_setup_ms:
            return 1
        if self.saving_ms <= 0:
            return math.inf
        return math.ceil(self.extra_setup_ms / self.saving_ms)

    @property
    def pays_until(self) -> float:
        """A slower texture with less set-up is ahead only up to this launch count."""
        if self.saving_ms >= 0 or self.pays_from > 1:
            return math.inf
        return math.floor(self.extra_setup_ms / self.saving_ms)

    @property
    def turning_point(self) -> float:
        return self.pays_until if self.pays_until < math.inf else self.pays_from

    @property
    def outlook(self) -> str:
        if self.pays_until < math.inf:
            return f"up to launch {self.pays_until:,}"
        return f"from launch {self.pays_from:,}" if self.pays_from < math.inf else "never"

    def speedups(
        self, launches: NDArray[np.float64], texture_ms: float, loads_ms: float
    ) -> NDArray[np.float64]:
        loads_total_ms = self.loads.setup_ms + launches * loads_ms
        return loads_total_ms / (self.texture.setup_ms + launches * texture_ms)


def draw(contests: Sequence[Contest]) -> Iterator[Plot]:
    races = [
        Race(c, c.best_texture, c.best_global) for c in contests if c.best_texture and c.best_global
    ]
    if not any(race.texture.setup_ms or race.loads.setup_ms for race in races):
        return
    paying = [race.turning_point for race in races if race.pays_from < math.inf]
    last = max(100, 4 * max(paying, default=0))
    if len(races) <= len(SERIES) or not paying:
        shown = spread(races, len(SERIES))
        caption = (
            "The speed-up once creating, copying and converting are counted, with its 95% "
            "interval. A dot marks the launch from which the texture has paid for that, or up to "
            "which a slower one with less set-up stays ahead."
        ) + canvas.shown_of(len(shown), len(races), "problems")
        caption += "" if paying else " No texture that ran pays, at any launch count."
        yield Plot("break-even", TITLE, caption, _curves(shown, last))
    else:
        caption = (
            "The share of problems whose best texture variant is ahead after so many launches, "
            "once creating, copying and converting are counted."
        )
        yield Plot("break-even", TITLE, caption, _share_paid(races, last))


def _curves(races: list[Race], last: float) -> Figure:
    contests = [race.contest for race in races]
    figure = canvas.new_figure(TITLE, contests, 4)
    panel = figure.subplots()
    launches = np.geomspace(1, last, 100)
    keys = []
    for race, name, (colour, marker) in zip(races, labels(contests), SERIES, strict=False):
        speedups = race.speedups(launches, race.texture.time_ms, race.loads.time_ms)
        low, high = (
            race.speedups(launches, race.texture.interval_ms[1 - end], race.loads.interval_ms[end])
            for end in (0, 1)
        )
        panel.fill_between(launches, low, high, color=colour, alpha=0.12, linewidth=0)
        pays = race.pays_from < math.inf
        place = [int(np.searchsorted(launches, race.turning_point))] if pays else []
        (line,) = panel.plot(launches, speedups, color=colour, marker=marker, markevery=place)
        keys.append((f"{name}: {race.outlook}", line))
    canvas.log_x(panel, LAUNCHES)
    canvas.speedup_axis(panel, "y", "texture speed-up, with set-up")
    canvas.legend(figure, keys, columns=2)
    return figure


def _share_paid(races: list[Race], last: float) -> Figure:
    figure = canvas.new_figure(TITLE, [race.contest for race in races], 3.2)
    panel = figure.subplots()
    paying = np.sort([race.pays_from for race in races])
    ended = np.sort([race.pays_until + 1 for race in races])
    launches = np.unique([1, *paying[np.isfinite(paying)], *ended[np.isfinite(ended)], last])
    ahead = np.searchsorted(paying, launches, "right") - np.searchsorted(ended, launches, "right")
    shares = 100 * ahead / len(races)
    panel.step(launches, shares, where="post", color=COLOURS["texture"])
    panel.fill_between(launches, shares, step="post", color=COLOURS["texture"], alpha=0.15)
    summary = f"The texture pays in {np.isfinite(paying).sum():,} of {len(races):,} problems"
    panel.text(0.01, 0.97, summary, transform=panel.transAxes, va="top")
    panel.set(ylim=(0, 100), xlim=(1, last), ylabel=f"share of {len(races):,} problems (%)")
    canvas.log_x(panel, LAUNCHES)
    return figure
