"""Prints a record of textune-probe, and where a second record is given, how the two differ."""

import argparse
import json
import statistics
from pathlib import Path

from probe import Probe


def read_record(path: Path) -> list[Probe]:
    return [json.loads(line) for line in path.read_text().splitlines() if line]


def differing_fetches(probe: Probe, other: Probe) -> int | None:
    """None unless both fetched values."""
    if "words" not in probe["result"] or "words" not in other["result"]:
        return None
    pairs = zip(probe["result"]["words"].split(), other["result"]["words"].split(), strict=True)
    return len({i // 4 for i, (one, two) in enumerate(pairs) if one != two})


def outcome(probe: Probe) -> str:
    result = probe["result"]
    if "error" in result:
        return f"refused: {result['error'].splitlines()[0]}"
    if "cycles_per_fetch" in result:
        return f"{statistics.median(result['cycles_per_fetch']):.0f} cycles a fetch"
    if "gfetches_per_s" in result:
        spread = max(result["samples_ms"]) / min(result["samples_ms"]) - 1
        return (
            f"{result['gfetches_per_s']:.4g} Gfetch/s, {result['per_clock_per_sm']:.2f} a clock "
            f"and SM; spread {spread:.1%}, {result['throttled_samples']} throttled"
        )
    extras = "".join(f", {key} {result[key]}" for key in ("levels", "most_texels") if key in result)
    return f"{len(probe['fetches'])} fetches recorded{extras}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("record", type=Path)
    parser.add_argument("replay", type=Path, nargs="?")
    options = parser.parse_args()
    record = read_record(options.record)
    replay = (
        {(p["topic"], p["name"]): p for p in read_record(options.replay)} if options.replay else {}
    )
    print(*{probe["device"] for probe in record})
    for probe in record:
        other = replay.get((probe["topic"], probe["name"]))
        differing = differing_fetches(probe, other) if other else None
        note = "" if differing is None else f"; {differing} differ"
        print(f"{probe['topic']:11}{probe['name']:56}{outcome(probe)}{note}")


if __name__ == "__main__":
    main()
