"""Rebuild kernels.wasm from the C files beside it: `python -m untaught.nn.kernels.compile`."""

import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).parent
ZIG = [sys.executable, "-m", "ziglang"]
# No contraction into fused multiply-adds: the same bits must come out everywhere.
FLAGS = "--target=wasm32-emscripten -O3 -g0 -msimd128 -ffp-contract=off -fPIC -fvisibility=hidden"


def compile_kernels(target: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        objects = []
        for source in sorted(HERE.glob("*.c")):
            objects.append(f"{source.stem}.o")
            bare = ["-ffreestanding", "-nostdlib", "-c", str(source), "-o", objects[-1]]
            subprocess.run([*ZIG, "cc", *FLAGS.split(), *bare], cwd=folder, check=True)
        link = [
            "wasm-ld",
            "--experimental-pic",
            "-shared",
            "--strip-all",
            *objects,
            "-o",
            str(target.resolve()),
        ]
        subprocess.run([*ZIG, *link], cwd=folder, check=True)


if __name__ == "__main__":
    compile_kernels(HERE / "kernels.wasm")
