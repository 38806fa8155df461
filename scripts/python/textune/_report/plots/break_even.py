"""How many launches a texture needs to pay for its set-up."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from matplotlib.figure import Figure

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
    def pays_from(self) -> float:
        saving_ms = self.loads.time_ms - self.texture.time_ms
        if saving_ms <= 0:
            return math.inf
        return max(1, math.ceil((self.texture.setup_ms - self.loads.setup_ms) / saving_ms))


def draw(contests: Sequence[Contest]) -> Iterator[Plot]:
    races = [
        Race(c, c.best_texture, c.best_global) for c in contests if c.best_texture and c.best_global
    ]
    if not any(race.texture.setup_ms or race.loads.setup_ms for race in races):
        return
    paying = [race.pays_from for race in races if race.pays_from < math.inf]
    last = max(100, 4 * max(paying, default=0))
    if len(races) <= len(SERIES) or not paying:
        shown = spread(races, len(SERIES))
        caption = (
            "The speed-up once creating, copying and converting are counted. A dot marks the "
            "launch from which the texture has paid for that."
        ) + canvas.shown_of(len(shown), len(races), "problems")
        caption += "" if paying else " No texture that ran pays, at any launch count."
        yield Plot("break-even", TITLE, caption, _curves(shown, last))
    else:
        caption = (
            "The share of problems whose best texture variant has paid for creating, copying and "
            "converting. In the rest it never does."
        )
        yield Plot("break-even", TITLE, caption, _share_paid(races, last))


def _curves(races: list[Race], last: float) -> Figure:
    contests = [race.contest for race in races]
    figure = canvas.new_figure(TITLE, contests, 4)
    panel = figure.subplots()
    launches = np.geomspace(1, last, 100)
    keys = []
    for race, name, (colour, marker) in zip(races, labels(contests), SERIES, strict=False):
        texture_ms, loads_ms = (
            c.setup_ms + launches * c.time_ms for c in (race.texture, race.loads)
        )
        speedups = loads_ms / texture_ms
        pays = race.pays_from < math.inf
        place = [int(np.searchsorted(launches, race.pays_from))] if pays else []
        (line,) = panel.plot(launches, speedups, color=colour, marker=marker, markevery=place)
        keys.append((f"{name}: {f'from launch {race.pays_from:,}' if pays else 'never'}", line))
    canvas.log_x(panel, LAUNCHES)
    canvas.speedup_axis(panel, "y", "texture speed-up, with set-up")
    canvas.legend(figure, keys, columns=2)
    return figure


def _share_paid(races: list[Race], last: float) -> Figure:
    figure = canvas.new_figure(TITLE, [race.contest for race in races], 3.2)
    panel = figure.subplots()
    paying = np.sort([race.pays_from for race in races])
    launches = np.unique([1, *paying[np.isfinite(paying)], last])
    shares = 100 * np.searchsorted(paying, launches, side="right") / len(races)
    panel.step(launches, shares, where="post", color=COLOURS["texture"])
    panel.fill_between(launches, shares, step="post", color=COLOURS["texture"], alpha=0.15)
    summary = f"The texture pays in {np.isfinite(paying).sum():,} of {len(races):,} problems"
    panel.text(0.01, 0.97, summary, transform=panel.transAxes, va="top")
    panel.set(ylim=(0, 100), xlim=(1, last), ylabel=f"share of {len(races):,} problems (%)")
    canvas.log_x(panel, LAUNCHES)
    return figure
