"""Sorts contests into series, and names them by what tells them apart."""

import re
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import TypeVar

from textune._report.contest import Contest

Item = TypeVar("Item")
Key = TypeVar("Key", bound=Hashable)

# Their values need no key beside them to be understood.
SELF_EXPLANATORY = (".name", ".type", "image.extent", "image.format", ".filter", ".address", "data")
ESSENTIALS = ("pattern.name", "image.extent", "image.format", "sampler.filter")


def grouped(items: Iterable[Item], key: Callable[[Item], Key]) -> dict[Key, list[Item]]:
    groups: dict[Key, list[Item]] = {}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    return groups


def families(contests: Iterable[Contest], along: tuple[str, ...]) -> list[list[Contest]]:
    """Groups of two or more contests that differ in nothing but the axes that end in `along`."""

    def the_rest(contest: Contest) -> Hashable:
        fixed = tuple(item for item in contest.axes.items() if not item[0].endswith(along))
        return contest.source, contest.device, fixed

    return [family for family in grouped(contests, the_rest).values() if len(family) > 1]


def spread(items: Sequence[Item], count: int) -> list[Item]:
    """At most `count` of the items, evenly spaced, from the first to the last."""
    if len(items) <= count:
        return list(items)
    return [items[place * (len(items) - 1) // (count - 1)] for place in range(count)]


def natural(text: str) -> list[str]:
    """A sort key that puts unorm8 before unorm16."""
    return [part.zfill(20) if part.isdigit() else part for part in re.split(r"(\d+)", text)]


def varying_axes(contests: Sequence[Contest]) -> list[str]:
    values: dict[str, set[str]] = {}
    for contest in contests:
        for key, value in contest.axes.items():
            values.setdefault(key, set()).add(value)
    keys = [key for key, seen in values.items() if len(seen) > 1]
    # The output mostly follows the image, so it only counts where nothing else differs.
    keys = [key for key in keys if not key.startswith("output.")] or keys
    return sorted(keys, key=lambda key: key != "pattern.name")


def describe(contest: Contest, keys: Iterable[str]) -> str:
    return ", ".join(
        value if key.endswith(SELF_EXPLANATORY) else f"{key.rsplit('.', 1)[-1]}={value}"
        for key in keys
        if (value := contest.axes.get(key)) not in (None, "null", "")
    )


def labels(contests: Sequence[Contest], without: tuple[str, ...] = ()) -> list[str]:
    """A short name for each contest. It leaves out the axes that end in `without`."""
    keys = [key for key in varying_axes(contests) if not key.endswith(without)]
    if not keys:
        keys = [key for key in ESSENTIALS if not key.endswith(without)]
    names = [describe(contest, keys) or contest.problem_id for contest in contests]
    if len(keys) > 6:  # An id is shorter then, as it leaves out defaults.
        names = _shortened([_id_parts(contest, without) for contest in contests])
    devices = {contest.device for contest in contests}
    if "device" not in without and len(devices) > 1:
        ids_differ = len({device.id for device in devices}) == len(devices)
        names = [
            f"{contest.device.id if ids_differ else contest.device.name}, {name}"
            for name, contest in zip(names, contests, strict=True)
        ]
    uses = Counter(names)
    return [
        name if uses[name] == 1 else f"{name} ({contest.source}, {contest.device.id})"
        for name, contest in zip(names, contests, strict=True)
    ]


def in_common(contests: Sequence[Contest]) -> str:
    """The essentials that `labels` leaves out because all the contests share them."""
    shared = [key for key in ESSENTIALS if len({c.axes.get(key) for c in contests}) == 1]
    return describe(contests[0], shared) if len(shared) > 1 else ""


def _id_parts(contest: Contest, without: tuple[str, ...]) -> list[str]:
    keys = {key.rsplit(".", 1)[-1] for key in without}
    extent = contest.axes.get("image.extent", "").replace("×", "x") if "extent" in keys else None
    pattern, *parts = contest.problem_id.split("/")
    return [pattern, *(part for part in parts if part.split("=")[0] not in keys and part != extent)]


def _shortened(ids: Sequence[list[str]]) -> list[str]:
    """Keeps each id's pattern, and the parts that set it apart from the others of that pattern."""
    shared = {
        pattern: set.intersection(*map(set, alike if len(alike) > 1 else ids))
        for pattern, alike in grouped(ids, lambda parts: parts[0]).items()
    }
    return [
        " ".join([pattern, *(part for part in parts if part not in shared[pattern])])
        for pattern, *parts in ids
    ]
