"""A results file as Python values."""

import contextlib
import json
import os
import tempfile
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from textune._function import Function
from textune._program import Error, StrPath, run

if TYPE_CHECKING:
    import pandas

Record = dict[str, Any]


def flatten(record: Mapping[str, Any], prefix: str = "") -> Record:
    """{"image": {"format": "f32"}} becomes {"image.format": "f32"}."""
    flat = {}
    for key, value in record.items():
        if isinstance(value, dict):
            flat.update(flatten(value, f"{prefix}{key}."))
        else:
            flat[prefix + key] = value
    return flat


def _agrees(stored: object, wanted: object) -> bool:
    """One value stands for all axes, as it does in a spec."""
    listed = list(wanted) if isinstance(wanted, tuple) else wanted
    if isinstance(stored, list) and not isinstance(listed, list):
        return bool(stored) and all(item == listed for item in stored)
    return stored == listed


def _is_problem(case: Record, problem: str | Mapping[str, Any]) -> bool:
    if isinstance(problem, str):
        return case.get("problem_id") == problem
    stored = flatten(case["problem"])
    return all(_agrees(stored.get(key), value) for key, value in flatten(problem).items())


@dataclass(frozen=True, repr=False)
class Results:
    """`document` is the file's JSON, unchanged."""

    document: Record
    _folder: Path = field(default=Path(), init=False, compare=False)
    # This keeps a temporary folder of the arrays that the results name.
    _files: object = field(default=None, init=False, compare=False)

    def __repr__(self) -> str:
        cases, winners = self.document["cases"], self.document.get("best", [])
        devices = ", ".join(f"{d['id']} ({d['name']})" for d in self.document["devices"])
        sound = sum(case["status"] == "ok" for case in cases)
        lines = [f"{best['case']}: {best.get('verdict', 'the winner')}" for best in winners[:5]]
        if len(winners) > len(lines):
            lines.append(f"and {len(winners) - len(lines)} more winners")
        head = f"textune.Results: {len(cases)} cases, {sound} ok, on {devices}"
        return "<" + "\n  ".join([head, *lines]) + ">"

    def records(self) -> list[Record]:
        """One flat dictionary a case, with keys such as "time_ms" and "variant.storage"."""
        return [flatten(case) for case in self.document["cases"]]

    def to_dataframe(self) -> "pandas.DataFrame":
        """`records` as a data frame. It needs pandas, which textune does not install."""
        import pandas

        return pandas.DataFrame(self.records())

    def best(
        self, device: str | None = None, problem: str | Mapping[str, Any] | None = None
    ) -> Record:
        """The winning case, with the keys of its `best` record, such as "verdict", added.

        `device` is an id or a name. `problem` is a problem id, or part of a spec, such as
        {"pattern": {"angle": 30}}. Raises LookupError unless exactly one winner matches.
        """
        names = {entry["id"]: entry["name"] for entry in self.document["devices"]}
        records: dict[str, list[Record]] = {}
        for record in self.document.get("best", []):
            records.setdefault(record["case"], []).append(record)
        winners = [
            {**record, **case}
            for case in self.document["cases"]
            for record in records.get(case["id"], [])
            if record.get("device", case["device"]) == case["device"]
        ]
        matches = [
            winner
            for winner in winners
            if device in (None, winner["device"], names.get(winner["device"]))
            and (problem is None or _is_problem(winner, problem))
        ]
        if len(matches) != 1:
            shown = [f"{w.get('problem_id', w['id'])} on {w['device']}" for w in matches or winners]
            raise LookupError(
                f"{len(matches)} winners match device={device!r} and problem={problem!r}; "
                f"there are winners for {', '.join(shown[:5]) or 'nothing'}"
            )
        return matches[0]

    def compile(
        self,
        device: str | None = None,
        problem: str | Mapping[str, Any] | None = None,
        case: str | None = None,
    ) -> Function:
        """The case with the least update and launch together, as a function of arrays.

        `device` is where to run, and `problem` is as for `best`. `case` is the id of another case.
        """
        document = with_whole_paths(self)
        if problem is not None:
            cases = [each for each in document["cases"] if _is_problem(each, problem)]
            if not cases:
                raise LookupError(f"no case matches problem={problem!r}")
            document = {**document, "cases": cases, "best": []}
        return Function(json.dumps(document), device or "", case or "", self._files)

    def emit(
        self,
        path: StrPath | None = None,
        *,
        lang: str | None = None,
        case: str | None = None,
        name: str | None = None,
    ) -> str:
        """The same as `textune.emit`, for these results."""
        return emit(self, path, lang=lang, case=case, name=name)

    def report(self, path: StrPath) -> None:
        """Writes the page that `textune report` would."""
        with as_file(self) as results:
            run("report", results, "-o", path)


def emit(
    results: Results | StrPath,
    path: StrPath | None = None,
    *,
    lang: str | None = None,
    case: str | None = None,
    name: str | None = None,
) -> str:
    """Returns the header that `textune emit` makes, and writes it to `path` if one is given."""
    given = {"--output": path, "--lang": lang, "--case": case, "--name": name}
    flags = [f"{flag}={os.fspath(value)}" for flag, value in given.items() if value is not None]
    with as_file(results) as file:
        printed = run("emit", file, *flags)
    return printed if path is None else Path(path).read_text(errors="replace")


@contextlib.contextmanager
def as_file(results: Results | StrPath) -> Iterator[StrPath]:
    if not isinstance(results, Results):
        yield results
        return
    with tempfile.TemporaryDirectory(prefix="textune-") as scratch:
        path = Path(scratch, "results.json")
        path.write_text(json.dumps(with_whole_paths(results)))
        yield path


def with_whole_paths(results: Results) -> Record:
    """The document with absolute paths, so that it means the same in any folder."""
    files = {Path(file["path"]) for file in results.document.get("files", [])}

    def whole(path: str) -> str:
        # Ids show what follows "/./" in a path, so that mark is kept.
        start, mark, rest = path.partition("/./")
        return os.path.normpath(results._folder / start) + mark + rest

    def anchored(value: Any, key: str) -> Any:
        if isinstance(value, dict):
            return {name: anchored(member, name) for name, member in value.items()}
        if isinstance(value, list):
            return [anchored(item, key) for item in value]
        if not isinstance(value, str):
            return value
        if key == "options" and value.startswith("-I"):
            return "-I" + whole(value[2:])
        return whole(value) if key not in ("entry", "name") and Path(value) in files else value

    return dict(anchored(results.document, "")) if files else results.document


def load(path: StrPath) -> Results:
    """Reads a results file. Raises Error for a truncated, foreign or newer one."""
    try:
        document = json.loads(Path(path).read_bytes())
    except (OSError, ValueError, RecursionError) as error:
        raise Error(f"{path}: can't be read as results: {error}") from error
    if not isinstance(document, dict) or document.get("schema") != "textune.results":
        raise Error(f"{path}: not a textune results file; give one that sweep or tune wrote")
    if document.get("version") != 1:
        raise Error(f"{path}: version {document.get('version')} is not known; upgrade textune")
    results = Results(document)
    object.__setattr__(results, "_folder", Path(path).resolve().parent)
    return results
