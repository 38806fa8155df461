"""The cost of `report` on 10,000 and on 100,000 cases, made as in scale.py.

python bench/gate/report_scale.py [TEXTUNE]
"""

import os
import sys
import tempfile
import time
from pathlib import Path

from scale import ROOT, write_run


def main() -> None:
    textune = sys.argv[1] if len(sys.argv) > 1 else str(ROOT / "build/bin/textune")
    print("| Cases | Wall s | CPU s | Peak MB | Page MB |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        results, page = Path(folder, "results.json"), Path(folder, "report.html")
        command = [textune, "report", str(results), "-o", str(page)]
        for count in (10_000, 100_000):
            write_run(results, count)
            start = time.monotonic()
            child = os.posix_spawn(textune, command, os.environ)
            _, status, usage = os.wait4(child, 0)
            assert status == 0, "report failed"
            print(
                f"| {count:,} | {time.monotonic() - start:.1f} "
                f"| {usage.ru_utime + usage.ru_stime:.1f} | {usage.ru_maxrss / 1e3:.0f} "
                f"| {page.stat().st_size / 1e6:.1f} |"
            )


if __name__ == "__main__":
    main()
