"""Keeps a figure's labels from overlapping, which shows only once it is laid out."""

import itertools
from collections.abc import Sequence

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.text import Annotation, Text
from matplotlib.transforms import Bbox

MOVABLE = "movable"
# Where a note may stand, in points from its mark, with the nearest places first.
PLACES = [(x, y) for y in (5, -11, 15, -21, 25, -31, 35, -41) for x in (4, -4)]


def note(panel: Axes, text: str, where: tuple[float, float], colour: str) -> None:
    """Labels a mark. `settle` moves the label to a free place nearby."""
    label = panel.annotate(text, where, PLACES[0], textcoords="offset points", size=8, color=colour)
    label.set(label=MOVABLE, in_layout=False)


def settle(figure: Figure) -> None:
    """Lays the figure out for good."""
    figure.draw_without_rendering()
    turned = [_turn_crowded_ticks(panel) for panel in figure.axes]
    if any(turned):
        figure.draw_without_rendering()
    figure.set_layout_engine("none")  # Laying out costs as much as drawing, so it isn't repeated.
    for panel in figure.axes:
        _place_notes(panel)


def _are_crowded(labels: Sequence[Text]) -> bool:
    boxes = sorted((label.get_window_extent().padded(1) for label in labels), key=lambda b: b.x0)
    return any(left.overlaps(right) for left, right in itertools.pairwise(boxes))


def _turn_crowded_ticks(panel: Axes) -> bool:
    low, high = sorted(panel.get_xlim())
    labels = [
        label
        for label in panel.get_xticklabels()
        if label.get_text() and low <= label.get_position()[0] <= high and not label.get_rotation()
    ]
    if not _are_crowded(labels):
        return False
    panel.tick_params(axis="x", labelrotation=90)
    return True


def _place_notes(panel: Axes) -> None:
    notes = [t for t in panel.texts if isinstance(t, Annotation) and t.get_label() == MOVABLE]
    marks = (panel.transData.transform(label.xy) for label in notes)
    taken = [Bbox([mark, mark]).padded(3) for mark in marks]
    for label in notes:
        for place in PLACES:
            label.set(position=place, ha="left" if place[0] > 0 else "right")
            box = label.get_window_extent().padded(1)
            if (
                not box.count_overlaps(taken)
                and panel.bbox.padded(8).count_contains(box.corners()) == 4
            ):
                taken.append(box)
                break
        else:
            label.set_visible(False)
