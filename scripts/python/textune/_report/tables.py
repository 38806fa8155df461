"""The page's tables, as rows of text. The page's script sorts, filters and pages them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from textune._report.answer import verdict
from textune._report.contest import Case, Contest

DROPPED = "the search timed it briefly, and found faster variants"
# What the compiler made of a case: each heading has its key and its unit.
CODE_COLUMNS = {
    "Registers": ("registers", 1),
    "Spilled (B)": ("spill_bytes", 1),
    "Shared (KiB)": ("shared_bytes", 1024),
    "Occupancy (%)": ("occupancy", 0.01),
}


@dataclass(frozen=True)
class Table:
    name: str
    title: str
    columns: dict[str, str]  # Each heading, with "number", "code" or "text".
    rows: list[list[str]]


def _figure(value: object, unit: float = 1) -> str:
    return f"{value / unit:.4g}" if isinstance(value, int | float) else ""


def _where(contest: Contest, name_source: bool) -> str:
    return f"{contest.device.id} in {contest.source}" if name_source else contest.device.id


def problems(contests: Sequence[Contest], name_sources: bool) -> Table:
    columns = {
        "Problem": "code",
        "Device": "text",
        "Texture (ms)": "number",
        "Global (ms)": "number",
        "Texture speed-up": "number",
        "Verdict": "text",
    }
    rows = [
        [
            contest.problem_id,
            _where(contest, name_sources),
            _figure(contest.best_texture and contest.best_texture.time_ms),
            _figure(contest.best_global and contest.best_global.time_ms),
            f"{contest.speedup.value:.2f}" if contest.speedup else "",
            verdict(contest),
        ]
        for contest in contests
    ]
    return Table("problems", "Problems", columns, rows)


def skipped(contests: Sequence[Contest]) -> Table:
    # A dropped case's reason holds its own times, which would give each a row.
    counts = Counter(
        (case.status, DROPPED if case.status == "dropped" else _reason(case))
        for contest in contests
        for case in contest.cases
        if case.status != "ok"
    )
    rows = [[str(count), status, reason] for (status, reason), count in counts.most_common()]
    columns = {"Cases": "number", "Status": "text", "Reason": "text"}
    return Table("skipped", "Why cases were skipped", columns, rows)


def cases(contests: Sequence[Contest], name_sources: bool) -> Table:
    columns = {
        "Case": "code",
        "Device": "text",
        "Status": "text",
        "Time (ms)": "number",
        "95% interval (ms)": "number",
        "Set-up (ms)": "number",
        "Largest error": "number",
        "Extra (MiB)": "number",
        "Reason": "text",
    }
    rows = [_case_row(c, case, _where(c, name_sources)) for c in contests for case in c.cases]
    records = [case.record for contest in contests for case in contest.cases]
    if any(record.get("registers") for record in records):
        columns |= dict.fromkeys(CODE_COLUMNS, "number")
        for row, record in zip(rows, records, strict=True):
            row += (_figure(record.get(key), unit) for key, unit in CODE_COLUMNS.values())
    return Table("cases", "Every case", columns, rows)


def _reason(case: Case) -> str:
    return str(case.record.get("reason") or "")


def _case_row(contest: Contest, case: Case, where: str) -> list[str]:
    status = case.status
    if case.id == contest.best.get("case"):
        status += ", best"
    elif case.id in (contest.best.get("ties") or ()):
        status += ", tie"
    figures = [""] * 5
    if case.time_ms:
        figures = [
            _figure(case.time_ms),
            " – ".join(map(_figure, case.interval_ms)),
            _figure(case.record.get("setup_ms")),
            _figure(case.record.get("max_error")),
            _figure(case.record.get("extra_bytes"), 2**20),
        ]
    reason = _reason(case)
    if case.status == "dropped" and case.time_ms:
        # Taken earlier and from fewer samples, so it must not be sorted among the finalists' times.
        figures[:2] = "", ""
        reason += f" (timed at {_figure(case.time_ms)} ms in the search)"
    return [case.id, where, status, *figures, reason]
