"""The regression gate."""

import json
from collections.abc import Sequence
from dataclasses import dataclass

from textune._program import StrPath, run
from textune._results import Record, Results, as_file


@dataclass(frozen=True, repr=False)
class Comparison:
    """`document` is what `textune compare --json` prints. A comparison is true if it passed."""

    document: Record

    @property
    def passed(self) -> bool:
        return bool(self.document["passed"])

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        counts = [f"{count} {name}" for name, count in self.document["counts"].items() if count]
        outcome = "passed" if self.passed else "failed"
        return f"<textune.Comparison: {outcome}; {', '.join(counts) or 'no cases'}>"


def compare(
    base: Results | StrPath,
    new: Results | StrPath,
    *,
    threshold: str | float | None = None,
    flags: Sequence[str] = (),
) -> Comparison:
    """Judges `new` against `base`, which may also be a history. A regression raises nothing.

    `threshold` is the slowdown that fails a case, as "10%" or as 0.1.
    """
    if threshold is not None:
        percent = threshold if isinstance(threshold, str) else f"{100 * threshold:g}%"
        flags = [f"--threshold={percent}", *flags]
    with as_file(base) as before, as_file(new) as after:
        printed = run("compare", before, after, "--json", *flags, reports_failure=True)
    return Comparison(json.loads(printed))
