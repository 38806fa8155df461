"""Checks that includes point one way, and that each back end stays in its folder."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

INCLUDE = re.compile(r'\s*#\s*include\s*([<"])([^>"]+)')
VENDOR_HEADERS = {"cuda": r"(cuda\w*|nvrtc|nvml)\.h", "opencl": r"CL/.*", "vulkan": r"vulkan/.*"}
REGISTRY = "src/backends/registry.cpp"
# This folder reads users' kernels, whose languages have the names of two back ends.
LANGUAGES = {"source": {"cuda", "opencl"}}
COMMENT_OR_TEXT = re.compile(r'''//.*|'(?:\\.|[^'\\])'|"(?:\\.|[^"\\])*"''')


def folders_in_order(root: Path) -> list[Path]:
    """The top CMakeLists.txt adds the folders in the order in which they may see each other."""
    text = (root / "CMakeLists.txt").read_text()
    return [root / name for name in re.findall(r"add_subdirectory\((src/\w+|tuner)\)", text)]


def include_fault(header: str, quoted: bool, forbidden: set[str], foreign: list[str]) -> str | None:
    if quoted and (header.startswith("../") or header.split("/")[0] in forbidden):
        return f"includes {header}: this folder may not depend on that one"
    for name in foreign:
        if re.fullmatch(f"backends/{name}/.*|{VENDOR_HEADERS.get(name, '')}", header):
            return f"includes {header}: it belongs in src/backends/{name} alone"
    return None


def naming_fault(line: str, foreign: list[str]) -> str | None:
    """Comments and messages may speak of a back end. Code may not, nor compare with its name."""
    code = COMMENT_OR_TEXT.sub(lambda text: text[0] if text[0][1:-1] in foreign else "", line)
    for name in foreign:
        if name in code.lower():
            return f"names the back end {name}: ask a Backend what it can do, not which one it is"
    return None


def faults(root: Path) -> Iterator[str]:
    folders = folders_in_order(root)
    backends = [path.name for path in root.glob("src/backends/*") if path.is_dir()]
    # The host code of an emitted header is shared by all back ends too.
    shared_host_code = [*root.glob("kernels/host/**/*.h"), *root.glob("kernels/emit/**/*.h")]
    for place, folder in enumerate(folders):
        # The tuner sees parameters and a callback, and nothing of textures.
        others = folders if folder.name == "tuner" else folders[place:]
        forbidden = {other.name for other in others if other != folder}
        paths = [*folder.rglob("*.[ch]pp"), *(shared_host_code if folder.name == "emit" else [])]
        for path in sorted(paths):
            file = path.relative_to(root).as_posix()
            foreign = [
                name
                for name in backends
                if file != REGISTRY and not file.startswith(f"src/backends/{name}/")
            ]
            unnamed = [name for name in foreign if name not in LANGUAGES.get(folder.name, set())]
            for number, line in enumerate(path.read_text().splitlines(), 1):
                match = INCLUDE.match(line)
                why = (
                    include_fault(match[2], match[1] == '"', forbidden, foreign)
                    if match
                    else naming_fault(line, unnamed)
                )
                if why:
                    yield f"{file}:{number}: {why}"


if __name__ == "__main__":
    top = Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).resolve().parents[1]
    sys.exit("\n".join(faults(top)) or None)
