"""Results regrouped as the report shows them: one contest for each problem on each device."""

import json
import math
import statistics
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from textune._results import Record, flatten

Side = Literal["texture", "global", "constant"]
Outcome = Literal["texture", "global", "tie", "noisy", "alone"]
# The tuner's rule: times this close are a tie, and the second limit holds where intervals overlap.
TIE_RATIO = 1.01
OVERLAPPING_TIE_RATIO = 1.04
# Noise only adds time, so a side that is this much slower even at its best has lost.
CLEAR_RATIO = 1.25
# In a spec these two also name filters, so people are shown other words.
LABELS = {"linear": "texel buffer", "point": "texel fetches"}


def positive(value: object) -> float | None:
    """A figure that a log axis can show, or None."""
    return float(value) if isinstance(value, int | float) and 1e-30 < value < 1e30 else None


@dataclass(frozen=True)
class Device:
    id: str
    name: str
    record: Record = field(compare=False)

    @property
    def is_cpu(self) -> bool:
        return self.record.get("kind") == "cpu"

    @property
    def title(self) -> str:
        return f"{self.name} ({self.id}, {'CPU' if self.is_cpu else 'GPU'})"


class Case:
    """A view of one case's record. Only the keys that every results file has are relied on."""

    __slots__ = ("id", "record", "side", "status", "time_ms", "variant")

    def __init__(self, record: Record) -> None:
        self.record = record
        self.id: str = record["id"]
        self.status: str = record["status"]
        self.variant: Record = record.get("variant") or {}
        samples = record.get("samples_ms") or [0]
        self.time_ms = positive(record.get("time_ms")) or positive(statistics.median(samples)) or 0
        storages = {str(method.get("storage", "global")) for method in self.methods}
        self.side: Side = "global"
        if storages != {"global"}:
            self.side = "texture" if storages - {"global", "constant"} else "constant"

    @property
    def methods(self) -> list[Record]:
        others = self.variant.get("inputs")
        return [self.variant, *others.values()] if isinstance(others, dict) else [self.variant]

    @property
    def method_name(self) -> str:
        """The variant without its launch shape, such as "array, hardware, f16"."""
        keys = ("storage", "fetch", "layout", "packing", "narrow")
        unremarkable = (None, "source", "given", "none")
        return " + ".join(
            ", ".join(
                LABELS.get(str(method[key]), str(method[key]))
                for key in keys
                if method.get(key) not in unremarkable
            )
            for method in self.methods
        )

    @property
    def sound(self) -> bool:
        return self.status == "ok" and self.time_ms > 0

    @property
    def setup_ms(self) -> float:
        return positive(self.record.get("setup_ms")) or 0

    @property
    def interval_ms(self) -> tuple[float, float]:
        """95%, of the median: as recorded, else from the samples' order statistics."""
        bounds = self.record.get("interval_ms")
        if not bounds or not all(map(positive, bounds)):
            samples = sorted(filter(positive, self.record.get("samples_ms") or [])) or [
                self.time_ms
            ]
            rank = max(0, int((len(samples) - 1.96 * math.sqrt(len(samples))) / 2) - 1)
            bounds = samples[rank], samples[-1 - rank]
        return min(bounds[0], self.time_ms), max(bounds[1], self.time_ms)


@dataclass(frozen=True)
class Estimate:
    value: float
    low: float
    high: float


@dataclass(eq=False)
class Contest:
    source: str
    device: Device
    problem: Record
    problem_id: str
    cases: list[Case] = field(default_factory=list)
    best: Record = field(default_factory=dict)

    @cached_property
    def axes(self) -> dict[str, str]:
        """The problem's settings by dotted key, as text."""
        return {key: _axis_text(key, value) for key, value in flatten(self.problem).items()}

    @cached_property
    def tuned(self) -> bool:
        """Whether a search chose the cases. A sweep's are at their default launch shapes."""
        return any(case.record.get("evaluation") for case in self.cases)

    def cost_ms(self, case: Case) -> Estimate:
        """What the tuner minimises, for one launch: with `reuse`, set-up is shared out."""
        reuse = positive(self.problem.get("reuse"))
        share = case.setup_ms / reuse if reuse else 0
        low, high = case.interval_ms
        return Estimate(case.time_ms + share, low + share, high + share)

    def _champion(self, side: Side) -> Case | None:
        """The recorded choice where there is one, since a tie goes to the simpler variant."""
        entrants = [case for case in self.cases if case.sound and case.side == side]
        chosen = (self.best.get("case"), self.best.get("global"))
        recorded = next((case for case in entrants if case.id in chosen), None)
        return recorded or min(entrants, key=lambda case: self.cost_ms(case).value, default=None)

    @cached_property
    def best_texture(self) -> Case | None:
        return self._champion("texture")

    @cached_property
    def best_global(self) -> Case | None:
        return self._champion("global")

    @property
    def champions(self) -> list[Case]:
        return [case for case in (self.best_global, self.best_texture) if case]

    @cached_property
    def speedup(self) -> Estimate | None:
        """Of the best texture variant over the best global one."""
        if not self.best_texture or not self.best_global:
            return None
        texture, loads = self.cost_ms(self.best_texture), self.cost_ms(self.best_global)
        return Estimate(
            loads.value / texture.value, loads.low / texture.high, loads.high / texture.low
        )

    @cached_property
    def outcome(self) -> Outcome:
        if not self.speedup:
            return "alone"
        tied = {self.best.get("case"), *(self.best.get("ties") or [])}
        overlap = self.speedup.low <= 1 <= self.speedup.high
        gap = max(self.speedup.value, 1 / self.speedup.value)
        close = gap <= (OVERLAPPING_TIE_RATIO if overlap else TIE_RATIO)
        if close or all(case.id in tied for case in self.champions):
            return "tie"
        faster, slower = sorted(map(self.cost_ms, self.champions), key=lambda cost: cost.value)
        if overlap and slower.low <= CLEAR_RATIO * faster.value:
            return "noisy"
        return "texture" if self.speedup.value > 1 else "global"


def _axis_text(key: str, value: object) -> str:
    if isinstance(value, list):
        items = [_axis_text(key, item) for item in value]
        if key.endswith(("extent", "block")):
            return "×".join(items)
        return items[0] if len(set(items)) == 1 else ",".join(items)
    if isinstance(value, str):
        return value.rsplit("/", 1)[-1]  # A file's folder says nothing about the problem.
    return f"{value:.10g}" if isinstance(value, float) else json.dumps(value)


def contests_of(source: str, document: Record) -> list[Contest]:
    devices = {d["id"]: Device(d["id"], d.get("name", d["id"]), d) for d in document["devices"]}
    winners = {(best.get("device"), best["case"]): best for best in document.get("best") or []}
    contests: dict[tuple[str, str], Contest] = {}
    for record in document["cases"]:
        case, device, problem = Case(record), record["device"], record.get("problem") or {}
        key = device, record.get("problem_id") or json.dumps(problem, sort_keys=True)
        if key not in contests:
            problem_id = record.get("problem_id") or case.id.rsplit("/", 1)[0]
            known = devices.get(device) or Device(device, device, {})
            contests[key] = Contest(source, known, problem, problem_id)
        contests[key].cases.append(case)
        if best := winners.get((device, case.id)) or winners.get((None, case.id)):
            contests[key].best = best
    return list(contests.values())
