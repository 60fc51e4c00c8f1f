"""Rebuild kernels.wasm from the C files beside it: `python -m untaught.nn.kernels.compile`."""

import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).parent
ZIG = [sys.executable, "-m", "ziglang"]
# Only what every browser that runs Pyodide has. The compiler's default takes in newer features.
CPU = "-mcpu=mvp+simd128+bulk_memory+mutable_globals+nontrapping_fptoint+sign_ext"
# No contraction into fused multiply-adds: the same bits must come out everywhere.
FLAGS = f"--target=wasm32-emscripten {CPU} -O3 -g0 -ffp-contract=off -fPIC -fvisibility=hidden"


def compile_kernels(target: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        bare = ["-ffreestanding", "-nostdlib", "-c", str(HERE / "module.c"), "-o", "module.o"]
        subprocess.run([*ZIG, "cc", *FLAGS.split(), *bare], cwd=folder, check=True)
        link = ["--experimental-pic", "-shared", "--strip-all", "--unresolved-symbols=import-dynamic"]
        subprocess.run([*ZIG, "wasm-ld", *link, "module.o", "-o", target.resolve()], cwd=folder, check=True)


if __name__ == "__main__":
    compile_kernels(HERE / "kernels.wasm")
