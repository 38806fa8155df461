"""Checks that includes point one way, and that each back end's headers stay in its folder."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

INCLUDE = re.compile(r'\s*#\s*include\s*([<"])([^>"]+)')
CONFINED = {
    "src/backends/cuda": re.compile(r"(cuda\w*|nvrtc|nvml)\.h|backends/cuda/.*"),
    "src/backends/opencl": re.compile(r"CL/.*|backends/opencl/.*"),
}


def folders_in_order(root: Path) -> list[Path]:
    """The top CMakeLists.txt adds the folders in the order in which they may see each other."""
    text = (root / "CMakeLists.txt").read_text()
    return [root / name for name in re.findall(r"add_subdirectory\((src/\w+|tuner)\)", text)]


def fault(header: str, quoted: bool, file: str, forbidden: set[str]) -> str | None:
    if quoted and (header.startswith("../") or header.split("/")[0] in forbidden):
        return "this folder may not depend on that one"
    for home, pattern in CONFINED.items():
        # Discovery, beside the back ends, has to name them in order to open them.
        opens_back_end = quoted and file.startswith("src/backends/")
        if pattern.fullmatch(header) and not file.startswith(home) and not opens_back_end:
            return f"it belongs in {home} alone"
    return None


def faults(root: Path) -> Iterator[str]:
    folders = folders_in_order(root)
    for place, folder in enumerate(folders):
        # The tuner sees parameters and a callback, and nothing of textures.
        others = folders if folder.name == "tuner" else folders[place:]
        forbidden = {other.name for other in others if other != folder}
        for path in sorted(folder.rglob("*.[ch]pp")):
            file = path.relative_to(root).as_posix()
            for number, line in enumerate(path.read_text().splitlines(), 1):
                match = INCLUDE.match(line)
                if match and (why := fault(match[2], match[1] == '"', file, forbidden)):
                    yield f"{file}:{number}: includes {match[2]}: {why}"


if __name__ == "__main__":
    top = Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).resolve().parents[1]
    sys.exit("\n".join(faults(top)) or None)
