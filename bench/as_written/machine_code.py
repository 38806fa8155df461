"""What redirecting a CUDA kernel's texture calls costs in machine code for sm_90.

It needs no GPU, but ptxas and nvdisasm must be on the path. Each further SPEC is a kernel as
written whose `variant` lists array storage, and gets the comparison with the untouched kernel.
"""

import argparse
import re
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

from twins import TWINS


@dataclass(frozen=True)
class Code:
    registers: int
    instructions: int
    fetches: int


def printed(*command: str | Path) -> str:
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    return done.stdout + done.stderr


def code_of(ptx: Path) -> Code:
    cubin = ptx.with_suffix(".cubin")
    report = printed("ptxas", "-arch=sm_90", "-v", ptx, "-o", cubin)
    listing = printed("nvdisasm", "-c", cubin)
    opcodes = re.findall(r"/\*[0-9a-f]{4,}\*/\s+(?:@\S+ )?([A-Z0-9]+)", listing)
    return Code(
        int(re.findall(r"Used (\d+) registers", report)[0]),
        sum(opcode != "NOP" for opcode in opcodes),
        sum(opcode in ("TEX", "TLD", "TLD4", "TXD") for opcode in opcodes),
    )


def codes_of(textune: str, spec: Path) -> dict[str, Code]:
    with tempfile.TemporaryDirectory() as folder:
        printed(textune, "check", spec, "--target", "sm_90", "--dump", folder)
        return {
            next(kind for kind in ("untouched", "array", "global") if kind in ptx.name): code_of(
                ptx
            )
            for ptx in Path(folder).glob("*.ptx")
        }


def show_hardware(name: str, codes: dict[str, Code]) -> None:
    ours, theirs = codes["array"], codes["untouched"]
    print(
        f"{name}: array against untouched: {ours.registers} and {theirs.registers} registers, "
        f"{ours.fetches} and {theirs.fetches} texture instructions, "
        f"{ours.instructions} and {theirs.instructions} in all"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("specs", nargs="*", type=Path, metavar="SPEC")
    parser.add_argument("--textune", default="build/bin/textune")
    options = parser.parse_args()
    for name, twin in TWINS.items():
        with tempfile.TemporaryDirectory() as folder:
            written = twin.write(Path(folder, "a"), "cuda", "cuda", ["global", "array"])
            own = twin.write(Path(folder, "b"), "cuda", "source", ["global"])
            codes = codes_of(options.textune, written)
            direct = codes_of(options.textune, own)["global"].instructions
        show_hardware(name, codes)
        through = codes["global"].instructions
        print(f"{name}: global, tex over sample: {through} / {direct} = {through / direct:.3f}")
    for spec in options.specs:
        show_hardware(spec.stem, codes_of(options.textune, spec))


if __name__ == "__main__":
    main()
