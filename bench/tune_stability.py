#!/usr/bin/env python3
"""Tunes one problem ten times, then times every winner and tie together against their best.

Each tune has a seed of its own. Finished tunes are kept in --work, and not repeated.
"""

import argparse
import json
import subprocess
import sys
from pathlib import Path
from typing import Any

PROBLEM = {"pattern": {"name": "warp", "angle": 30}, "sampler": {"filter": "linear"}}


def results_of(textune: Path, output: Path, spec: dict[str, Any], *command: str) -> Any:
    if not output.exists():
        subprocess.run(
            [textune, *command, "-", "-o", output],
            input=json.dumps(spec),
            text=True,
            check=True,
            stdout=sys.stderr,
        )
    return json.loads(output.read_text())


def leaders_of(results: Any) -> list[str]:
    """The winner's variant and then its ties', as JSON."""
    variants = {case["id"]: json.dumps(case["variant"]) for case in results["cases"]}
    best = results["best"][0]
    return [variants[name] for name in [best["case"], *best["ties"]]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--textune", type=Path, default=Path("build/bin/textune"))
    parser.add_argument("--work", type=Path, default=Path("build/tune-stability"))
    parser.add_argument("--budget", default="30s")
    parser.add_argument("--tunes", type=int, default=10)
    arguments = parser.parse_args()
    arguments.work.mkdir(parents=True, exist_ok=True)
    tunes = [
        results_of(
            arguments.textune,
            arguments.work / f"tune-{seed}.json",
            {**PROBLEM, "seed": seed},
            *("tune", "--budget", arguments.budget),
        )
        for seed in range(1, arguments.tunes + 1)
    ]
    named = sorted({variant for results in tunes for variant in leaders_of(results)})
    together = results_of(
        arguments.textune,
        arguments.work / "together.json",
        {**PROBLEM, "variant": {"sweep": [json.loads(variant) for variant in named]}},
        # A sweep interleaves only 12 variants at a time, so many short passes even out the drift.
        *("sweep", "--processes", "20", "--samples", "10"),
    )
    cases = {json.dumps(case["variant"]): case for case in together["cases"]}
    best_ms = min(case["time_ms"] for case in cases.values())
    print("| Tune | Evaluations | Winner | Over the best | Its ties |\n|---|---|---|---|---|")
    for number, results in enumerate(tunes, 1):
        leaders = [cases[variant] for variant in leaders_of(results)]
        winner, *ties = (f"{case['time_ms'] / best_ms:.3f}" for case in leaders)
        name = leaders[0]["id"].removeprefix(leaders[0]["problem_id"] + "/")
        evaluations = max(case.get("evaluation") or 0 for case in results["cases"])
        print(f"| {number} | {evaluations} | {name} | {winner} | {', '.join(ties)} |")


if __name__ == "__main__":
    main()
